"""Waits for devices: until they are there, and until they are in the wanted states."""

import asyncio
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from homeassistant.const import EVENT_SERVICE_REGISTERED, EVENT_STATE_CHANGED, STATE_UNAVAILABLE
from homeassistant.core import Event, EventStateChangedData, HomeAssistant, callback
from homeassistant.helpers.event import async_track_state_change_event

from ....kernel import HostCall
from ....user.wcdcos.abi import ActionFailed, Json

type Expect = Mapping[str, str | list[str]]

AVAILABLE_WITHIN = 300
_WAITING = "waiting"


def failure(call: HostCall, message: str, code: str, **details: Json) -> ActionFailed:
    """An error that is worth another attempt, though none after the job's expiry."""
    return ActionFailed(message, code=code, deadline=deadline_of(call), **details)


def deadline_of(call: HostCall) -> float | None:
    # A job that began in time must still close its valve after a long delay.
    return call.expires_at if call.expires_at and call.created_at < call.expires_at else None


async def until_available(
    hass: HomeAssistant, call: HostCall, lacking: Callable[[], list[str]], within: float | None
) -> None:
    """Wait until `lacking` gives no more causes. Without `within`, the expiry sets the limit."""
    deadline = deadline_of(call)
    left = None if deadline is None else deadline - time.time()
    if call.saved == _WAITING and left is not None and left < 0:
        raise failure(call, "The job expired while it waited for a device.", "unavailable")
    if not lacking():
        return
    if deadline is not None:
        await call.save(_WAITING)
    await call.idle()
    limits = [limit for limit in (within, left) if limit is not None]
    arrived = asyncio.Event()

    @callback
    def wake(event: Event[Any]) -> None:
        arrived.set()

    listeners = (
        hass.bus.async_listen(EVENT_STATE_CHANGED, wake, _came_back),
        hass.bus.async_listen(EVENT_SERVICE_REGISTERED, wake),
    )
    try:
        causes = await _until_none(lacking, arrived, min(limits, default=AVAILABLE_WITHIN))
    finally:
        for stop in listeners:
            stop()
    if causes:
        raise failure(call, f"Gave up waiting: {'; '.join(causes)}.", "unavailable")


@callback
def _came_back(data: EventStateChangedData) -> bool:
    return data["old_state"] is None or data["old_state"].state == STATE_UNAVAILABLE


def unmet(hass: HomeAssistant, expect: Expect) -> list[str]:
    return [
        entity_id
        for entity_id, wanted in expect.items()
        if (state := hass.states.get(entity_id)) is None or state.state not in _listed(wanted)
    ]


async def until_expected(hass: HomeAssistant, expect: Expect, within: float) -> list[str]:
    """The entities that did not reach their states in time."""
    pending = dict(expect)
    changed = asyncio.Event()

    # Judged at each change, since a state such as `open` may be over before our task runs.
    @callback
    def note(event: Event[EventStateChangedData] | None = None) -> None:
        state = event.data["new_state"] if event else None
        for entity_id in set(pending).difference(unmet(hass, pending)):
            del pending[entity_id]
        if state and state.state in _listed(pending.get(state.entity_id, [])):
            del pending[state.entity_id]
        changed.set()

    note()
    stop = async_track_state_change_event(hass, list(pending), note)
    try:
        return await _until_none(lambda: list(pending), changed, within)
    finally:
        stop()


def describe_unmet(hass: HomeAssistant, expect: Expect, entity_ids: list[str]) -> str:
    def describe(entity_id: str) -> str:
        state, wanted = hass.states.get(entity_id), '" or "'.join(_listed(expect[entity_id]))
        seen = f'is "{state.state}"' if state else "does not exist"
        return f'{entity_id} was to be "{wanted}", but {seen}.'

    return " ".join(map(describe, entity_ids))


async def _until_none(
    remaining: Callable[[], list[str]], changed: asyncio.Event, seconds: float
) -> list[str]:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while remaining():
                changed.clear()
                await changed.wait()
    return remaining()


def _listed(wanted: str | list[str]) -> list[str]:
    return [wanted] if isinstance(wanted, str) else wanted

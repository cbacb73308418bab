"""Waits for devices: until they are there, and until they are in the wanted states."""

import asyncio
import time
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, suppress

from homeassistant.const import ENTITY_MATCH_ALL, EVENT_SERVICE_REGISTERED, EVENT_STATE_CHANGED
from homeassistant.core import Event, EventStateChangedData, HomeAssistant, callback
from homeassistant.helpers.entity_registry import EVENT_ENTITY_REGISTRY_UPDATED
from homeassistant.helpers.event import async_track_state_change_event
from homeassistant.helpers.start import async_at_started
from homeassistant.util.hass_dict import HassKey

from ....kernel import HostCall

type Expect = Mapping[str, str | list[str]]

AVAILABLE_WITHIN = 300
_LOADING_SECONDS = 60
_START: HassKey[tuple[float, float]] = HassKey("wcdcos_start")
"""When wcdcOS was first set up in this run, and until when entities may still be loading."""


def note_start(hass: HomeAssistant) -> None:
    set_up = time.time()

    @callback
    def started(hass: HomeAssistant) -> None:
        hass.data[_START] = set_up, time.time() + _LOADING_SECONDS

    started(hass)
    async_at_started(hass, started)


def loading_until(hass: HomeAssistant, call: HostCall) -> float:
    """Up to then, an entity that a job knew before the restart may only be late, and not gone."""
    set_up, loaded = hass.data[_START]
    return loaded if call.submitted_at < set_up else 0


def limit(call: HostCall, within: float | None, deadline: float | None) -> float:
    """When a wait that begins now is over. Without `within`, the job's expiry sets that."""
    limits = [deadline] if deadline is not None and deadline == call.expires_at else []
    if within is not None or not limits:
        limits.append(time.time() + (AVAILABLE_WITHIN if within is None else within))
    return min(limits)


@contextmanager
def waking(hass: HomeAssistant, names: Collection[str], wake: Callable[[], None]) -> Iterator[None]:
    """Call `wake` when one of these entities or actions changes, or what a target stands for may.

    At a start, thousands of others come while we wait, and each is no reason to look again.
    """
    # `homeassistant.turn_on` needs the `turn_on` of its entities' domains.
    verbs = {name.partition(".")[2] for name in names}
    hear, listen = callback(lambda _: wake()), hass.bus.async_listen
    listeners = [
        async_track_state_change_event(hass, names, hear),
        listen(EVENT_SERVICE_REGISTERED, hear, callback(lambda it: it["service"] in verbs)),
        listen(EVENT_ENTITY_REGISTRY_UPDATED, hear),
    ]
    if ENTITY_MATCH_ALL in names:
        listeners.append(
            listen(EVENT_STATE_CHANGED, hear, callback(lambda it: not it["old_state"]))
        )
    try:
        yield
    finally:
        for stop in listeners:
            stop()


def unmet(hass: HomeAssistant, expect: Expect) -> list[str]:
    return [
        entity_id
        for entity_id, wanted in expect.items()
        if (state := hass.states.get(entity_id)) is None or state.state not in _listed(wanted)
    ]


async def until_expected(hass: HomeAssistant, expect: Expect, until: float) -> list[str]:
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
        with suppress(TimeoutError):
            async with asyncio.timeout(until - time.time()):
                while pending:
                    changed.clear()
                    await changed.wait()
        return list(pending)
    finally:
        stop()


def describe_unmet(hass: HomeAssistant, expect: Expect, entity_ids: list[str]) -> str:
    def describe(entity_id: str) -> str:
        state, wanted = hass.states.get(entity_id), '" or "'.join(_listed(expect[entity_id]))
        seen = f'is "{state.state}"' if state else "does not exist"
        return f'{entity_id} was to be "{wanted}", but {seen}.'

    return " ".join(map(describe, entity_ids))


def _listed(wanted: str | list[str]) -> list[str]:
    return [wanted] if isinstance(wanted, str) else wanted

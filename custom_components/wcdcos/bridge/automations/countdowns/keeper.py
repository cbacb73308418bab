"""What all countdowns share: their notes, the start-up, and the order of what is overdue."""

import asyncio
from collections.abc import Callable, Collection, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from homeassistant.const import ATTR_RESTORED, STATE_UNAVAILABLE, STATE_UNKNOWN
from homeassistant.core import Context, HomeAssistant, State, callback
from homeassistant.helpers.event import async_track_state_change_event
from homeassistant.util import dt as dt_util
from homeassistant.util.hass_dict import HassKey

from ...host.devices.targets import in_scenes
from .notes import Notebook

type Config = dict[str, Any]

KEEPER: HassKey[Keeper] = HassKey("wcdcos_countdowns")

LOADING = timedelta(minutes=15)
"""For this long after a start, a device that is away may only be loading."""
_TARGETS_LOADING = timedelta(minutes=2)
# An overdue run may wait for hours, so the next one gives it only a head start.
_HEAD_START_SECONDS = 2


def is_away(state: State | None) -> bool:
    return state is None or state.state in (STATE_UNAVAILABLE, STATE_UNKNOWN)


def is_loaded(state: State | None) -> bool:
    return state is not None and not state.attributes.get(ATTR_RESTORED)


@dataclass(frozen=True)
class Owner:
    """An automation, or one trigger of an app."""

    name: str
    fire: Callable[[Config, Context | None], Coroutine[Any, Any, Any]]
    variables: Config = field(default_factory=dict)
    """What its triggers' templates see."""
    devices: Collection[str] = ()
    """The entities that its conditions and actions need."""
    last_run: float = 0
    """When it last ran before we began to watch it."""
    most_late: float = 3600
    """A time trigger that is later than this is left out."""
    begins: bool = True
    """If not, it only finishes the counts that are stored."""


@dataclass(eq=False)
class _Turn:
    due: float
    concerns: set[str]
    over: asyncio.Event = field(default_factory=asyncio.Event)


class Keeper:
    def __init__(self, hass: HomeAssistant, notes: Notebook) -> None:
        self.hass = hass
        self.notes = notes
        self.began = dt_util.utcnow()
        """When Home Assistant had started, or wcdcOS if that was later."""
        self._turns: list[_Turn] = []
        self._tasks: set[asyncio.Task[None]] = set()

    def close(self) -> None:
        self.hass.data.pop(KEEPER, None)
        for task in self._tasks:
            task.cancel()

    @property
    def loading(self) -> bool:
        """Whether a device that is away says nothing about its state."""
        return self.hass.is_stopping or dt_util.utcnow() < self.began + LOADING

    def in_turn(
        self, owner: Owner, due: float, claim: Callable[[], tuple[Config, Context | None] | None]
    ) -> None:
        """Fire with what `claim` gives, once the devices are there and older deadlines are met."""
        turn = _Turn(due, {owner.name, *owner.devices})
        self._turns.append(turn)

        async def fire() -> None:
            try:
                await self._loaded({*owner.devices, *in_scenes(self.hass, owner.devices)})
                for other in list(self._turns):
                    if other.due < due and other.concerns & turn.concerns:
                        await other.over.wait()
                if cause := claim():
                    run = self.hass.async_create_task(owner.fire(*cause), "wcdcos trigger")
                    await asyncio.wait([run], timeout=_HEAD_START_SECONDS)
            finally:
                self._turns.remove(turn)
                turn.over.set()

        # Not eager, so that all that is overdue at a start has its turn before the first goes.
        task = self.hass.async_create_background_task(fire(), "wcdcos deadline", eager_start=False)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _loaded(self, devices: Collection[str]) -> None:
        changed = asyncio.Event()
        stop = async_track_state_change_event(self.hass, devices, callback(lambda _: changed.set()))
        left = self.began + _TARGETS_LOADING - dt_util.utcnow()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(left.total_seconds()):
                    while any(self.hass.states.is_state(it, STATE_UNAVAILABLE) for it in devices):
                        changed.clear()
                        await changed.wait()
        finally:
            stop()

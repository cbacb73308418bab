"""`cancel_on_change`: cancels a job when anybody else changes one of its entities."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from homeassistant.const import EVENT_CALL_SERVICE, STATE_UNAVAILABLE, STATE_UNKNOWN
from homeassistant.core import (
    CALLBACK_TYPE,
    Context,
    CoreState,
    Event,
    EventStateChangedData,
    HomeAssistant,
    State,
    callback,
)
from homeassistant.helpers.event import async_track_state_change_event
from homeassistant.util.hass_dict import HassKey

from ....kernel import HOME, SYSTEM, HostCall, HostHandler, Kernel
from ....kernel import Event as KernelEvent
from ....user.wcdcos.errors import Error
from ....user.wcdcos.values import Json
from ...host.devices import targets
from ...host.devices.actors import job_of
from ...setup.runtime import WcdcosEntry

_WATCHER: HassKey[_Watcher] = HassKey("wcdcos_overruling")

_REPORT_SECONDS = 300
_GAPS = (STATE_UNAVAILABLE, STATE_UNKNOWN)
_UNDER_WAY = ("locking", "unlocking", "opening", "closing", "arming", "disarming", "buffering")
# The states that an action cannot have led to.
_OPPOSITES = {
    "turn_on": ("off",),
    "turn_off": ("on", "playing"),
    "lock": ("unlocked", "unlocking", "open", "opening"),
    "unlock": ("locked", "locking"),
    **dict.fromkeys(("open_cover", "open_valve"), ("closed", "closing")),
    **dict.fromkeys(("close_cover", "close_valve"), ("open", "opening")),
}


@dataclass
class _Entity:
    state: str | None
    """The last real one. Dropping off the network and coming back is no change."""
    unreported: list[tuple[str, float]] = field(default_factory=list)
    """The job's actions on it whose outcome the device has yet to report, with their times."""
    last_action: str = ""

    def claims(self, new: str) -> bool:
        """Whether a new state can be a device's report of what the job did."""
        self.unreported = [it for it in self.unreported if it[1] > time.monotonic()]
        for index, (action, _) in enumerate(self.unreported):
            # A lock that jams goes from `locking` back to `unlocked`.
            if new not in _OPPOSITES.get(action, ()) or self.state in _UNDER_WAY:
                del self.unreported[: index + (new not in _UNDER_WAY)]
                return True
        return False


@dataclass
class _Watch:
    job_id: str
    submitted_in: str | None
    entities: dict[str, _Entity]
    stop: CALLBACK_TYPE = lambda: None

    def is_overruled(self, old: State, new: State) -> bool:
        entity, context = self.entities[new.entity_id], new.context
        own = job_of(context) == self.job_id
        if entity.state in (None, new.state):
            # A sensor's attributes drift by themselves, so only those that somebody set count.
            changed = entity.state is None or old.attributes != new.attributes
            came_back = old.state == STATE_UNAVAILABLE
            return changed and not (own or came_back) and self._is_deliberate(context)
        by_person = context.user_id is not None and job_of(context) is None
        if not by_person and entity.claims(new.state):
            return False
        if own:
            # For five seconds an entity keeps our context, even for a hand on its switch.
            return new.state in _OPPOSITES.get(entity.last_action, ())
        return context.id != self.submitted_in

    def _is_deliberate(self, context: Context) -> bool:
        return bool(context.user_id or context.parent_id) and context.id != self.submitted_in


class _Watcher:
    def __init__(self, hass: HomeAssistant, kernel: Kernel) -> None:
        self._hass = hass
        self._kernel = kernel
        self._watches: dict[str, _Watch] = {}

    async def adopt(self, job_ids: list[str] | None) -> None:
        """Watch for these jobs, or with None for all, if they are unfinished and ask for it."""
        asking = await self._kernel.unfinished_with(HOME, "cancel_on_change", job_ids)
        for job_id, context, entity_ids in asking:
            self.begin(job_id, context, entity_ids)

    def begin(self, job_id: str, context: str | None, entity_ids: list[str]) -> None:
        if job_id not in self._watches:
            entities = {it: _Entity(_real(self._hass.states.get(it))) for it in entity_ids}
            watch = self._watches[job_id] = _Watch(job_id, context, entities)
            changed = partial(self._changed, watch)
            watch.stop = async_track_state_change_event(self._hass, entity_ids, changed)

    @callback
    def hear_kernel(self, event: KernelEvent) -> None:
        if event.kind == "finished" and self._watches:
            for finished in event.data:
                self._drop(finished.job_id)
        elif event.kind == "revived":
            self._hass.async_create_task(self.adopt(event.data))

    @callback
    def hear_action(self, event: Event[Any]) -> None:
        """Note a job's actions, also those of the scripts, scenes and groups that it calls."""
        if not (self._watches and (watch := self._watches.get(job_of(event.context) or ""))):
            return
        action, data = f"{event.data['domain']}.{event.data['service']}", event.data["service_data"]
        with suppress(Error):
            aimed = targets.resolve(self._hass, action, data)
            for entity_id in watch.entities.keys() & {*aimed.entities, *aimed.named}:
                entity = watch.entities[entity_id]
                entity.last_action = event.data["service"]
                entity.unreported.append((entity.last_action, time.monotonic() + _REPORT_SECONDS))

    @callback
    def stop(self) -> None:
        del self._hass.data[_WATCHER]
        for job_id in list(self._watches):
            self._drop(job_id)

    @callback
    def _changed(self, watch: _Watch, event: Event[EventStateChangedData]) -> None:
        old, new = event.data["old_state"], event.data["new_state"]
        if new is None or _real(new) is None:
            return
        # While Home Assistant starts, entities trade their restored states for real ones.
        settled = self._hass.state is CoreState.running or new.context.user_id
        if old is not None and settled and watch.is_overruled(old, new):
            self._drop(watch.job_id)
            self._hass.async_create_task(self._cancel(watch.job_id, new))
        watch.entities[new.entity_id].state = new.state

    async def _cancel(self, job_id: str, new: State) -> None:
        reason = f"Somebody else changed {new.entity_id}."[:255]
        with suppress(Error):
            await self._kernel.call(SYSTEM, "jobs.cancel", job_id=job_id, reason=reason)

    def _drop(self, job_id: str) -> None:
        if watch := self._watches.pop(job_id, None):
            watch.stop()


def _real(state: State | None) -> str | None:
    return None if state is None or state.state in _GAPS else state.state


async def start(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    kernel = entry.runtime_data.kernel
    watcher = hass.data[_WATCHER] = _Watcher(hass, kernel)
    entry.async_on_unload(watcher.stop)
    entry.async_on_unload(kernel.listen(watcher.hear_kernel))
    entry.async_on_unload(hass.bus.async_listen(EVENT_CALL_SERVICE, watcher.hear_action))
    await watcher.adopt(None)


async def watching(hass: HomeAssistant, act: HostHandler, call: HostCall) -> Json:
    """A job's first action may come before its submitter has been answered."""
    if (entity_ids := call.arguments.get("cancel_on_change")) and _WATCHER in hass.data:
        hass.data[_WATCHER].begin(call.job_id, call.context, entity_ids)
    return await act(call)


async def watch(hass: HomeAssistant, job_ids: list[str]) -> None:
    # Otherwise wcdcOS is still loading, and `start` will find these jobs.
    if _WATCHER in hass.data:
        await hass.data[_WATCHER].adopt(job_ids)

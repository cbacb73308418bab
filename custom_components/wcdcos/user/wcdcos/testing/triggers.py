"""The Home Assistant triggers of apps that the fake home can set off."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ..errors import Invalid
from ..flows.definitions.vocabulary import listed
from ..values import Json
from .clock import VirtualClock
from .conditions import judge
from .home import holds
from .integration import kernel_module

type Trigger = dict[str, Json]
type State = dict[str, Json] | None

# For each kind that is served: the capability that it needs, and the key that names on what.
_SUBJECTS = {
    "state": ("states", "entity_id"),
    "numeric_state": ("states", "entity_id"),
    "event": ("events", "event_type"),
}
_STATE_FILTERS = ("from", "to", "not_from", "not_to")


class Triggers:
    """`state`, `numeric_state` and `event`, for one run of the kernel."""

    def __init__(self, kernel: Any, clock: VirtualClock, states: dict[str, Json]) -> None:
        self._kernel = kernel
        self._clock = clock
        self._states = states
        self._counting: dict[tuple[str, str, str], Callable[[], object]] = {}
        self._submits: list[Any] = []
        self._judging = asyncio.Lock()
        kernel.listen(lambda event: self._judge_soon() if event.kind == "firings" else None)
        self._judge_soon()

    def hear(self, event_type: str, data: dict[str, Json]) -> None:
        for app, kind, trigger in self._declared():
            cause = {"platform": kind, "id": trigger.get("id")}
            if kind == "event":
                wanted = event_type in listed(trigger["event_type"])
                if wanted and holds(data, trigger.get("event_data", {})):
                    app.identity.require("events", event_type)
                    event = {"event_type": event_type, "data": data}
                    self._start(app.name, trigger, cause | {"event": event})
            elif event_type == "state_changed" and data["entity_id"] in listed(
                trigger["entity_id"]
            ):
                app.identity.require("states", data["entity_id"])
                self._changed(app.name, trigger, cause, data)

    def raise_refusals(self) -> None:
        """Home Assistant shows a Repair when a trigger cannot submit its job. A test fails."""
        done = [it for it in self._submits if it.done()]
        self._submits = [it for it in self._submits if not it.done()]
        for submit in done:
            submit.result()

    def close(self) -> None:
        """A restart forgets the countdown of a `for`, as in Home Assistant."""
        for cancel in self._counting.values():
            cancel()
        for submit in self._submits:
            submit.cancel()

    def _judge_soon(self) -> None:
        self._submits.append(asyncio.create_task(self._judge()))

    async def _judge(self) -> None:
        """The conditions of triggers on channels, collections and files."""
        call = partial(self._kernel.call, kernel_module().SYSTEM)
        async with self._judging:
            while waiting := await call("firings.waiting"):
                for id, trigger in ((it["id"], it["trigger"]) for it in waiting):
                    holds = bool(trigger) and self._conditions_hold(trigger)
                    if refusal := await call("firings.decide", id=id, trigger=trigger, holds=holds):
                        raise Invalid(refusal)

    def _declared(self) -> Iterator[tuple[Any, str, Trigger]]:
        for app in self._kernel.apps.values():
            for trigger in app.manifest["triggers"]:
                if (kind := _kind(trigger)) in _SUBJECTS:
                    yield app, kind, trigger

    def _changed(self, app: str, trigger: Trigger, cause: Json, data: Json) -> None:
        entity_id, old, new = data["entity_id"], data["old_state"], data["new_state"]
        before, after = _value(trigger, old), _value(trigger, new)
        if cause["platform"] == "state":
            fires = _is_wanted(trigger, before, after)
            only_from = "from" in trigger and "to" not in trigger
            lasts = after not in listed(trigger["from"]) if only_from else before == after
        else:
            lasts = self._in_range(trigger, after)
            fires = lasts and not self._in_range(trigger, before)
        key = app, repr(trigger), entity_id
        if key in self._counting and not lasts:
            self._counting.pop(key)()
        if not fires:
            return
        cause |= {"entity_id": entity_id, "from_state": old, "to_state": new}
        if "for" not in trigger:
            self._start(app, trigger, cause)
            return
        self._counting.pop(key, lambda: None)()
        due = self._clock.time() + kernel_module("core.times").seconds_of(trigger["for"])
        self._counting[key] = self._clock.call_at(due, partial(self._start, app, trigger, cause))

    def _read(self, entity_id: str) -> Json:
        return self._states.get(entity_id, {"state": None, "attributes": {}})

    def _in_range(self, trigger: Trigger, value: Json) -> bool:
        above, below = (
            self._read(bound)["state"] if isinstance(bound, str) and bound[:1].isalpha() else bound
            for bound in (trigger.get("above", -1e308), trigger.get("below", 1e308))
        )
        try:
            return float(above) < float(value) < float(below)
        except TypeError, ValueError:
            return False

    def _conditions_hold(self, trigger: Trigger) -> bool:
        conditions = {"condition": "and", "conditions": listed(trigger.get("conditions") or [])}
        return judge(conditions, self._read)

    def _start(self, name: str, trigger: Trigger, cause: Json) -> None:
        if self._conditions_hold(trigger):
            self._submits.append(self._kernel.start_trigger(name, trigger, cause))


def grants_needed(trigger: Trigger) -> list[tuple[str, str]]:
    """Each capability and its target. Of other kinds of trigger, only Home Assistant can tell."""
    if (kind := _kind(trigger)) not in _SUBJECTS:
        return []
    capability, key = _SUBJECTS[kind]
    return [(capability, str(target)) for target in listed(trigger.get(key, []))]


def _kind(trigger: Trigger) -> str:
    return str(trigger.get("trigger", trigger.get("platform")))


def _value(trigger: Trigger, state: State) -> Json:
    if state is None:
        return None
    if "attribute" in trigger:
        return state["attributes"].get(trigger["attribute"])
    return state["state"]


def _is_wanted(trigger: Trigger, before: Json, after: Json) -> bool:
    # With no filter at all, a change of attributes counts too.
    if before == after and trigger.keys() & {"attribute", *_STATE_FILTERS}:
        return False
    return all(
        (value in listed(trigger[key])) != key.startswith("not_")
        for key, value in zip(_STATE_FILTERS, (before, after) * 2, strict=True)
        if trigger.get(key) is not None
    )

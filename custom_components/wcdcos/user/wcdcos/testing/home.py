"""A stand-in for Home Assistant: states that the test sets, and a list of the actions called."""

import asyncio
import inspect
import itertools
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from typing import Any

from ..errors import ActionFailed, Invalid, NotFound
from ..flows.commands import RELATIVE, subject_of
from ..flows.definitions.vocabulary import listed
from ..schema import conform
from ..values import Json
from .clock import VirtualClock
from .conditions import judge
from .model import ApiTool, prompt_of, reply_of, schema_of


@dataclass
class PendingApproval:
    message: str
    title: str | None
    _answer: asyncio.Future[Json]
    question: bool = False

    def answer(self, approved: bool | str, user_id: str = "admin") -> None:
        """A question takes a text."""
        words = {"text": approved} if isinstance(approved, str) else {}
        self._answer.set_result({"approved": bool(approved), "user_id": user_id} | words)


class FakeHome:
    def __init__(self, clock: VirtualClock) -> None:
        self.calls: list[tuple[str, dict[str, Json]]] = []
        """Every action that was called, as its name and data."""
        self.timeline: list[tuple[datetime, str, dict[str, Json]]] = []
        """The same, each with its time in front."""
        self.actions: dict[str, Callable[[dict[str, Json]], Any]] = {}
        """What an action does and responds, by name. Others do nothing. It may be `async`."""
        self.descriptions: dict[str, dict[str, Json]] = {}
        """What an agent learns of an action: its `description`, `fields` and `target`."""
        self.model: Callable[[str, dict[str, Json]], Any] | None = None
        """Answers `ctx.ask`, `ctx.turn` and agents, given the prompt and the schema."""
        self.turns: list[dict[str, Json]] = []
        """What each `ctx.turn` and each turn of an agent was given: `messages` and `tools`."""
        self.apis: dict[str, dict[str, ApiTool]] = {}
        """The tools of each LLM API, by name."""
        self.lookups: dict[str, Callable[..., Json]] = {}
        """Template functions such as `area_name`, by name. Others find nothing."""
        self._untranslated: dict[str, Callable[..., Json]] = {
            "state_translated": lambda id: self.state(id) or "unknown",
            "state_attr_translated": lambda id, name: (
                self._states.get(id, {}).get("attributes", {}).get(name)
            ),
        }
        self.approvals: list[PendingApproval] = []
        self.on_event: Callable[[str, dict[str, Json]], None] | None = None
        """While the kernel runs, this sets off the apps' triggers."""
        self._clock = clock
        self.country: str | None = None
        self._states: dict[str, dict[str, Json]] = {}
        self._orders = itertools.count(1)
        self._latest: dict[str | None, int] = {}
        """The number of the last call that set each subject."""
        self._waiting: dict[int, set[str]] = {}
        self._changed = asyncio.Event()
        self._listeners: dict[asyncio.Future[Json], Any] = {}

    def set_state(self, entity_id: str, state: object, **attributes: Json) -> None:
        """Replace an entity's state and attributes. A change fires `state_changed`."""
        old = self._states.get(entity_id)
        same = old is not None and old["state"] == str(state)
        new = self._states[entity_id] = {
            "entity_id": entity_id,
            "state": str(state),
            "attributes": attributes,
            "last_changed": old["last_changed"] if old and same else self._clock.now.isoformat(),
        }
        if new != old:
            self._wake()
            self.fire("state_changed", entity_id=entity_id, old_state=old, new_state=new)

    def state(self, entity_id: str) -> str | None:
        return self._states.get(entity_id, {}).get("state")

    def fire(self, event_type: str, /, **data: Json) -> None:
        for future, call in self._listeners.items():
            wanted = call.arguments["event_type"] == event_type
            hidden = event_type == "state_changed" and not call.who.may("states", data["entity_id"])
            if wanted and not (hidden or future.done()) and holds(data, call.arguments["data"]):
                future.set_result(data)
        if self.on_event:
            self.on_event(event_type, data)

    def handlers(self) -> dict[str, Callable[[Any], Awaitable[Json]]]:
        return {
            "ha.action": self._action,
            "ha.state": self._state,
            "ha.country": self._country,
            "ha.states": self._matching_states,
            "ha.lookup": self._lookup,
            "ha.condition": self._condition,
            "ha.wait_for_condition": self._wait_for_condition,
            "ha.wait_for_state": self._wait_for_state,
            "ha.describe_action": self._describe_action,
            "ha.wait_for_event": self._wait_for_event,
            "ha.ask": self._ask,
            "ha.turn": self._turn,
            "ha.describe_api": self._describe_api,
            "ha.call_tool": self._call_tool,
            "ha.picture": self._picture,
            "ha.user": self._user,
            "ha.confirm": self._confirm,
        }

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    async def _until(self, deadline: float, is_true: Callable[[], object]) -> bool:
        cancel = self._clock.call_at(deadline, self._wake)
        try:
            while not is_true() and self._clock.time() < deadline:
                await self._changed.wait()
        finally:
            cancel()
        return bool(is_true())

    async def _action(self, call: Any) -> Json:
        request, now = call.arguments, self._clock.time()
        name, targets = request["name"], listed(request["data"].get("entity_id", []))
        for target in targets:
            call.who.require("targets", target)
        state = dict(call.saved or {}) or {
            "order": request.get("order") or next(self._orders),
            "deadline": request["deadline"] if request.get("order") else call.deadline,
            "until": now + request["available_within"],
            "left": targets,
            "superseded": [],
        }
        again = {key: state[key] for key in ("order", "deadline")}
        if "expect_until" not in state:
            try:
                await self._reach(call, state)
            except ActionFailed as error:
                error.details |= again | {"reached": sorted({*targets} - {*state["left"]})}
                raise
            state["expect_until"] = self._clock.time() + request["expect_within"]
        excused = request["expect"] if targets and state["superseded"] == targets else ()
        expect = request["expect"].keys() - {*excused, *state["superseded"]}

        def as_expected() -> bool:
            return all(self.state(it) in listed(request["expect"][it]) for it in expect)

        if not as_expected():
            await call.acted(state)
        if not await self._until(state["expect_until"], as_expected):
            message = f"{name} did not lead to {request['expect']}."
            raise ActionFailed(message, code="expect_unmet", **again)
        return state.get("response")

    async def _reach(self, call: Any, state: dict[str, Json]) -> None:
        """Act on each target once it is there and older calls have, unless a newer one has."""
        name, data, order = call.arguments["name"], call.arguments["data"], state["order"]
        targets = listed(data.get("entity_id", []))
        state["left"] = [it for it in state["left"] if it not in call.arguments["reached"]]

        def is_stale(target: str) -> bool:
            subject = None if RELATIVE.search(name) else subject_of(name, target)
            return subject is not None and self._latest.get(subject, 0) > order

        def ready() -> list[str]:
            older = [them for number, them in self._waiting.items() if number < order]
            left = [it for it in state["left"] if not any(it in them for them in older)]
            return [it for it in left if self.state(it) != "unavailable"]

        try:
            while True:
                state["superseded"] = state["superseded"] + [*filter(is_stale, state["left"])]
                state["left"] = [it for it in state["left"] if not is_stale(it)]
                if targets and not state["left"]:
                    break
                self._waiting[order] = set(state["left"])
                if targets and not ready():
                    await (call.acted if call.begun else call.save)(dict(state))
                    await call.idle()
                    if await self._until(state["until"], ready):
                        continue
                    raise ActionFailed(
                        f"A target of {name} stayed unavailable.", code="unavailable"
                    )
                now = ready()
                await call.begin(repeatable=call.arguments["repeatable"], action=name)
                sent = data if now == targets else data | {"entity_id": now}
                self.calls.append((name, sent))
                self.timeline.append((self._clock.now, name, sent))
                for subject in (subject_of(name, it) for it in now):
                    self._latest[subject] = max(order, self._latest.get(subject, 0))
                self._waiting[order] -= set(now)
                self._wake()
                if name in self.actions:
                    state["response"] = await _resolved(self.actions[name](sent))
                state["left"] = [it for it in state["left"] if it not in now]
                if not targets:
                    break
        finally:
            self._waiting.pop(order, None)
            self._wake()
        if state["superseded"]:
            await call.log(f"{name} was superseded for {', '.join(state['superseded'])}.")

    async def _state(self, call: Any) -> Json:
        return self._states.get(call.arguments["entity_id"])

    async def _country(self, _: Any) -> Json:
        return self.country

    async def _matching_states(self, call: Any) -> Json:
        return [
            state
            for id, state in sorted(self._states.items())
            if any(fnmatchcase(id, it) for it in call.arguments["patterns"])
            and call.arguments.get("device_class")
            in (None, state["attributes"].get("device_class"))
            and call.who.may("states", id)
        ]

    async def _lookup(self, call: Any) -> Json:
        function = call.arguments["function"]
        nothing: Json = [] if function.endswith("s") else None
        answer = (self._untranslated | self.lookups).get(function)
        return [answer(*arguments) if answer else nothing for arguments in call.arguments["calls"]]

    async def _condition(self, call: Any) -> Json:
        changes = []

        def read(entity_id: str) -> Json:
            call.who.require("states", entity_id)
            if (state := self._states.get(entity_id)) is None:
                raise Invalid(f"unknown entity {entity_id}", code="invalid_condition")
            changes.append(datetime.fromisoformat(state["last_changed"]))
            return state

        holds = judge(call.arguments["condition"], read)
        return {"holds": holds, "for": (self._clock.now - max(changes)).total_seconds()}

    async def _wait_for_condition(self, call: Any) -> Json:
        while (answer := await self._condition(call))["holds"] not in call.arguments["until"]:
            await self._changed.wait()
        return answer

    async def _wait_for_state(self, call: Any) -> Json:
        while (state := await self._state(call)) == call.arguments["known"]:
            await self._changed.wait()
        return state

    async def _describe_action(self, call: Any) -> Json:
        nothing = {"description": "", "fields": {}, "target": False}
        return nothing | self.descriptions.get(call.arguments["name"], {})

    async def _wait_for_event(self, call: Any) -> Json:
        entity_id = call.arguments["data"].get("entity_id")
        if call.arguments["event_type"] == "state_changed" and isinstance(entity_id, str):
            call.who.require("states", entity_id)
        future = asyncio.get_running_loop().create_future()
        self._listeners[future] = call
        try:
            return await future
        finally:
            del self._listeners[future]

    async def _ask(self, call: Any) -> Json:
        if self.model is None:
            raise ActionFailed("Set home.model to answer ctx.ask.", code="no_model")
        prompt, output = call.arguments["prompt"], call.arguments["output"]
        answer = await _resolved(self.model(prompt, output))
        return conform(output, answer) if call.arguments["check"] else answer

    async def _turn(self, call: Any) -> Json:
        if self.model is None:
            raise ActionFailed("Set home.model to answer a turn.", code="no_model")
        self.turns.append(request := call.arguments)
        given = await _resolved(self.model(prompt_of(request), schema_of(request)))
        return reply_of(given, f"{call.job}_{call.seq}")

    def _api(self, call: Any) -> dict[str, ApiTool]:
        if (name := call.arguments["api"]) not in self.apis:
            raise NotFound(f'There is no API "{name}".')
        return self.apis[name]

    async def _describe_api(self, call: Any) -> Json:
        tools = [
            {"name": name}
            | {it: getattr(tool, it) for it in ("description", "parameters", "read_only")}
            for name, tool in self._api(call).items()
            if call.who.may("tools", name)
        ]
        return {"prompt": "", "tools": tools}

    async def _call_tool(self, call: Any) -> Json:
        name, arguments = call.arguments["name"], call.arguments["arguments"]
        if (tool := self._api(call).get(name)) is None:
            raise NotFound(f'There is no tool "{name}".')
        await call.begin(repeatable=tool.read_only, tool=name)
        self.calls.append((name, arguments))
        self.timeline.append((self._clock.now, name, arguments))
        return await _resolved(tool.run(arguments))

    async def _picture(self, call: Any) -> Json:
        """No file is stored, as no model looks at it."""
        return {"scope": call.arguments["scope"], "path": f"{call.arguments['entity_id']}.jpg"}

    async def _user(self, call: Any) -> Json:
        name = call.arguments["name"]
        person = self._states.get(name, {}).get("attributes", {})
        if name.startswith("person.") and "user_id" not in person:
            raise NotFound(f'Give "{name}" a user_id with home.set_state.')
        return person.get("user_id", name)

    async def _confirm(self, call: Any) -> Json:
        answer = asyncio.get_running_loop().create_future()
        given = call.arguments
        pending = PendingApproval(
            given["message"], given["title"], answer, bool(given.get("question"))
        )
        self.approvals.append(pending)
        try:
            return await answer
        finally:
            self.approvals.remove(pending)


def holds(data: Json, wanted: Json) -> bool:
    """Whether `data` has all that `wanted` has, at any depth."""
    if not isinstance(wanted, dict):
        return bool(data == wanted)
    return isinstance(data, dict) and all(
        key in data and holds(data[key], value) for key, value in wanted.items()
    )


async def _resolved(value: Any) -> Any:
    return await value if inspect.isawaitable(value) else value

"""Home Assistant, as a job sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack, overload

from .errors import ActionFailed, TimedOut
from .functions import Call, Duration, seconds_of
from .hints import decode, schema_of
from .runtime import Process
from .schema import Schema
from .turns import Reply, TurnOptions, call_model, take_turn
from .values import Json


class State(str):
    """An entity's state. It compares as its text, so `await ctx.state(door) == "open"` works."""

    entity_id: str
    state: str
    attributes: dict[str, Any]
    last_changed: str


@dataclass(frozen=True)
class Approval:
    """A person's answer. It is true only for a yes."""

    approved: bool
    user_id: str | None = None
    """Who answered; None when nobody did."""

    def __bool__(self) -> bool:
        return self.approved


class AskOptions(TypedDict, total=False):
    """The options of `ctx.ask`."""

    model: str | None
    """An `ai_task` entity. By default, Home Assistant's preferred one."""
    timeout: Duration | None
    """Raise `TimeoutError` after this long, and do not try again."""
    check: bool
    """With False, an answer that does not fit is given as it came, instead of failing."""
    attachments: list[str]
    """Paths in the app's files, such as photos, for the model to look at."""


class Home:
    """The calls of `Context` that reach Home Assistant."""

    _process: Process

    async def action(
        self,
        name: str,
        data: Mapping[str, Json] | None = None,
        expect: Mapping[str, str | Sequence[str]] | None = None,
        repeatable: bool = False,
        *,
        available_within: Duration = 300,
        expect_within: Duration = 10,
    ) -> Any:
        """Call an action once it and its targets are available, and give its response, if any.

        Args:
            expect: The states that entities must reach, or else the attempt fails.
            repeatable: Whether it may be called again when a crash hides the outcome.
        """
        request = {
            "name": name,
            "data": data or {},
            "expect": expect or {},
            "repeatable": repeatable,
            "available_within": seconds_of(available_within),
            "expect_within": seconds_of(expect_within),
        }

        async def attempt(last: Exception | None) -> Json:
            # Targets that already did as expected are left alone by the next attempt.
            details = last.details if isinstance(last, ActionFailed) else {}
            again = {"reached": details.get("reached", [])}
            if "order" in details:
                again |= {"order": details["order"], "deadline": details["deadline"]}
            return await self._process.call("ha.action", request | again, name)

        return await self._process.retrying(attempt)

    async def state(self, entity_id: str) -> State | None:
        """An entity's state, or None if there is no such entity."""
        answer = await self._process.call("ha.state", {"entity_id": entity_id}, entity_id)
        if answer is None:
            return None
        state = State(answer["state"])
        vars(state).update(answer)
        return state

    async def country(self) -> str | None:
        """The country that is set in Home Assistant, such as DE."""
        code: str | None = await self._process.call("ha.country", {}, "")
        return code

    async def wait_for_event(
        self,
        event_type: str,
        data: Mapping[str, Json] | None = None,
        timeout: Duration | None = None,
    ) -> dict[str, Any]:
        """The data of the next event that holds `data`. Raises `TimeoutError` after `timeout`."""
        request = {"event_type": event_type, "data": data or {}, "timeout": seconds_of(timeout)}
        return dict(await self._process.call("ha.wait_for_event", request, event_type, idle=True))

    @overload
    async def ask(self, prompt: str, **options: Unpack[AskOptions]) -> str: ...
    @overload
    async def ask[T](self, prompt: str, output: type[T], **options: Unpack[AskOptions]) -> T: ...
    @overload
    async def ask(self, prompt: str, output: Schema, **options: Unpack[AskOptions]) -> Any: ...
    async def ask(self, prompt: str, output: Any = str, **options: Unpack[AskOptions]) -> Any:
        """One model call through an AI Task entity. `output` is a type or a JSON Schema."""
        typed = not isinstance(output, dict)
        request = {"prompt": prompt, "output": schema_of(output) if typed else output, **options}
        request["timeout"] = seconds_of(options.get("timeout"))
        answer = await call_model(self._process, "ha.ask", request)
        return decode(answer, output) if typed else answer

    async def turn(
        self,
        messages: Sequence[Mapping[str, Json]],
        tools: Sequence[Mapping[str, Json]] = (),
        **options: Unpack[TurnOptions],
    ) -> Reply:
        """One model call with a whole conversation. The tools that it asks for are yours to run.

        Args:
            messages: Each has a `role` and a `text`, or comes from a `Reply` or a `ToolCall`.
            tools: Each has a `name`, a `description`, and `parameters` as a JSON Schema.
        """
        return await take_turn(self._process, messages, tools, **options)

    async def confirm(
        self,
        message: str,
        *,
        title: str | None = None,
        notify: str | Sequence[str] = (),
        users: Sequence[str] = (),
        timeout: Duration = 86_400,
        call: Call[Any] | None = None,
    ) -> Approval:
        """Ask a person and wait, across restarts. No answer means no.

        Args:
            notify: The phones to ask, as `notify.mobile_app_...`. By default, those of
                everybody who may answer.
            users: The only users who may answer, as ids or `person.*` entities. By default, the
                administrators, the groups granted `approvals` and the owners of `notify`.
            call: What a yes allows: `ctx.submit(call, approved=True)`, once.
        """
        about = {"call": [call.function, call.arguments]} if call else {}
        answer = await self._ask_person(message, title, notify, users, timeout, about)
        return Approval(answer["approved"], answer["user_id"])

    async def ask_user(
        self,
        question: str,
        *,
        title: str | None = None,
        notify: str | Sequence[str] = (),
        users: Sequence[str] = (),
        timeout: Duration = 7 * 86_400,
    ) -> str | None:
        """As `confirm`, but for an answer in words. None if nobody gives one."""
        answer = await self._ask_person(question, title, notify, users, timeout, {"question": True})
        return answer.get("text")

    async def _ask_person(
        self,
        message: str,
        title: str | None,
        notify: str | Sequence[str],
        users: Sequence[str],
        timeout: Duration,
        more: dict[str, Json],
    ) -> dict[str, Json]:
        request = {
            "message": message,
            "title": title,
            "notify": [notify] if isinstance(notify, str) else list(notify),
            "users": list(users),
            "timeout": seconds_of(timeout),
        }
        try:
            return dict(await self._process.call("ha.confirm", request | more, idle=True))
        except TimedOut:
            return {"approved": False, "user_id": None}

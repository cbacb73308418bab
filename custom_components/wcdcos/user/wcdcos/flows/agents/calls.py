"""Carries out the calls of one turn, side by side. The model only proposes them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING

from ...errors import Error, Invalid, JobFailed, TimedOut
from ...functions import Call
from ...jobs import Job, JobOptions
from ...turns import Message, ToolCall
from ...values import Json, dumps
from ..definitions.inbox import Inbox
from .budget import Budget
from .conversation import DONE, NOT_APPROVED, said, shortened
from .tools import Arguments, Tool
from .transcript import Transcript, spelt_out

if TYPE_CHECKING:
    from ...context import Context
    from .definition import Agent

# A phone's notification holds about 4 kB, and the person must see all of the call.
_MOST_TO_APPROVE = 2000


@dataclass
class Accepted:
    call: ToolCall
    tool: Tool
    arguments: Arguments
    """With the fixed ones."""
    entry: str = ""
    """The id of its entry in the transcript."""
    result: Message | None = None
    attachment: Json = None
    seconds: float = 0

    @property
    def in_words(self) -> str:
        return f"{self.tool.title} with {spelt_out(dict(sorted(self.arguments.items())))}"


class Calls:
    def __init__(
        self,
        ctx: Context,
        agent: Agent,
        tools: Mapping[str, Tool],
        transcript: Transcript,
        left: Budget,
        root: str,
    ) -> None:
        self._ctx = ctx
        self._agent = agent
        self._tools = tools
        self._transcript = transcript
        self._left = left
        self._root = root
        self._inbox = Inbox(ctx)
        self._share = left.share(1)
        self._open = 0
        self.refused: set[str] = set()

    async def make(self, calls: list[ToolCall], may_call: bool) -> list[Message]:
        """Give a result for each call, in their order, and then any pictures that they gave."""
        accepted: list[Accepted] = []
        outcomes: list[Accepted | Message] = []
        for call in calls:
            try:
                accepted.append(self._accept(call, accepted, may_call))
            except Invalid as error:
                outcomes.append(self.refuse(call, error.message))
            else:
                outcomes.append(accepted[-1])
        if accepted:
            self._share = self._left.share(sum(it.tool.kind == "agent" for it in accepted) or 1)
            self._open = len(accepted)
            await self._transcript.along_with(*map(self._make, accepted))
            self._left.seconds -= max(it.seconds for it in accepted)
        messages = [it.result or {} if isinstance(it, Accepted) else it for it in outcomes]
        if shown := [it for it in accepted if it.attachment]:
            names = ", ".join(f"{it.tool.name} {dumps(it.call.arguments)}" for it in shown)
            messages.append(said(f"This is what came of: {names}", [it.attachment for it in shown]))
        return messages

    def refuse(self, call: ToolCall, problem: str) -> Message:
        reply = shortened({"tool": call.name, "arguments": call.arguments})
        self._transcript.add("problem", problem, reply=reply)
        return call.result(shortened(f"That was refused: {problem}"), error=True)

    def _accept(self, call: ToolCall, others: list[Accepted], may_call: bool) -> Accepted:
        if not may_call or self._left.tool_calls < 1:
            raise Invalid("No tool may be called now. Give your answer.")
        if (tool := self._tools.get(call.name)) is None:
            raise Invalid(f'There is no tool "{call.name}". There are: {", ".join(self._tools)}.')
        accepted = Accepted(call, tool, tool.accept(call.arguments))
        agents = sum(it.tool.kind == "agent" for it in others)
        if tool.kind == "agent" and self._left.turns < agents + 2:
            raise Invalid("Too few turns are left for another agent. Give your answer.")
        if tool.needs_approval and len(spelt_out(accepted.arguments).encode()) > _MOST_TO_APPROVE:
            raise Invalid(f"A call that a person approves may take {_MOST_TO_APPROVE:,} bytes.")
        is_twin = any(it.tool is tool and it.arguments == accepted.arguments for it in others)
        if is_twin and (tool.needs_approval or tool.kind in ("ask_user", "receive")):
            raise Invalid("You made this call twice in one turn.")
        self._left.tool_calls -= 1

        def told(arguments: Arguments) -> dict[str, Json]:
            return {
                "text": f"{tool.name} {spelt_out(arguments)}",
                "arguments": shortened(arguments),
            }

        # What the file has fixed, such as a lock's code, is not for whoever chats.
        chosen = {name: it for name, it in accepted.arguments.items() if name not in tool.fixed}
        accepted.entry = self._transcript.add(
            "call", public=told(chosen), tool=tool.name, **told(accepted.arguments)
        )
        return accepted

    async def _make(self, accepted: Accepted) -> None:
        tool = accepted.tool
        call = await self.job_call(accepted)
        if not tool.needs_approval or await self.approved(accepted, call):
            await self.run(accepted, call, approved=tool.needs_approval)
        self._open -= 1
        if self._open:
            # The others may take days.
            await self._transcript.write()

    async def job_call(self, accepted: Accepted) -> Call | None:
        tool, arguments = accepted.tool, accepted.arguments
        if tool.make_call is None:
            return None
        if tool.kind == "agent":
            arguments = arguments | {"budget": asdict(self._share), "root": self._root}
        call = tool.make_call(arguments)
        return await self._inbox.address(call) if tool.kind == "receive" else call

    async def approved(self, accepted: Accepted, call: Call | None) -> bool:
        """Ask a person. The kernel holds their yes for `call` alone."""
        tool, words = accepted.tool, accepted.in_words
        approved, user_id = False, None
        # A model that keeps trying must not wear the person down.
        if words not in self.refused:
            answer = await self._ctx.confirm(
                f'The agent "{self._ctx.app.id}.{self._agent.name}" asks to call {words}',
                title=f"Allow {tool.title}?",
                call=call,
                **self._agent.approval,
            )
            approved, user_id = answer.approved, answer.user_id
            self._transcript.time = await self._ctx.now()
        text = f"{tool.name} was {'approved' if approved else 'not approved'}."
        about = {"tool": tool.name, "call": accepted.entry, "user_id": user_id}
        self._transcript.add("approval", text, approved=approved, **about)
        if not approved:
            self.refused.add(words)
            accepted.result = accepted.call.result(NOT_APPROVED, error=True)
        return approved

    async def run(self, accepted: Accepted, call: Call | None, approved: bool) -> None:
        """A tool's failure is news for the model, not a failure of this run."""
        tool = accepted.tool
        options: JobOptions = {"label": tool.name, "grants": tool.grants}
        options["approved"] = approved or None
        work = self._ctx.submit(call, **options) if call else tool.perform(accepted.arguments)
        try:
            [outcome] = await self._transcript.along_with(work) if approved else [await work]
        except Error as error:
            self._ended(accepted, None, error=error)
            return
        if call:
            await self.wait(accepted, outcome)
            return
        if tool.kind == "ask_user":
            self._transcript.time = await self._ctx.now()
        self._ended(accepted, None, result=outcome)

    async def wait(self, accepted: Accepted, job: Job) -> None:
        kind, began = accepted.tool.kind, self._transcript.time.timestamp()
        # Another agent keeps to its share of the time, and its approvals do not count.
        timeout = None if kind == "agent" else max(self._left.seconds, 0)
        request = {"job_ids": [job.id], "until": "first", "timeout": timeout}
        try:
            _, result, ended = await self._ctx.syscall("jobs.wait", "first", True, **request)
        except TimedOut:
            await job.cancel()
            self._left.seconds = 0
            self._transcript.time = await self._ctx.now()
            return self._ended(accepted, job.id, error=TimedOut("The run's time ran out."))
        except JobFailed as error:
            self._transcript.time = await self._ctx.now()
            if kind == "agent":
                # A job that failed cannot say what it used.
                self._left.spend(replace(self._share, seconds=0))
            else:
                accepted.seconds = max(0, self._transcript.time.timestamp() - began)
            return self._ended(accepted, job.id, error=error)
        self._transcript.note_time(ended)
        accepted.seconds = max(0, ended - began)
        if kind == "agent":
            used, result = Budget(**result["used"]), result["output"]
            accepted.seconds = used.seconds
            self._left.spend(replace(used, seconds=0))
        elif kind == "receive":
            result = self._inbox.take(result)
        elif kind in ("camera", "files") and isinstance(result, dict) and "attachment" in result:
            accepted.attachment, result = result["attachment"], "It is attached below."
        return self._ended(accepted, job.id, result=result)

    def _ended(
        self,
        accepted: Accepted,
        job_id: str | None,
        result: Json = None,
        error: Error | None = None,
    ) -> None:
        about = {"tool": accepted.tool.name, "call": accepted.entry, "job_id": job_id}
        if error:
            told = {"code": error.code, "message": shortened(error.message)}
            self._transcript.add("result", error.message, error=told, **about)
            accepted.result = accepted.call.result(told, error=True)
        elif result is None:
            self._transcript.add("result", DONE, result=None, **about)
            accepted.result = accepted.call.result(DONE)
        else:
            result = shortened(result)
            self._transcript.add("result", dumps(result), result=result, **about)
            accepted.result = accepted.call.result(result)

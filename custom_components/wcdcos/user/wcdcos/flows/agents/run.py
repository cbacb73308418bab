"""One run of an agent. The model only proposes; this loop decides what happens."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from ...errors import Error, Invalid, JobFailed, NotFound, TimedOut
from ...home import AskOptions
from ...jobs import Job
from ...schema import Mismatch, conform
from ...values import Json, checked_json, dumps
from ..definitions.fields import with_defaults
from ..definitions.inbox import Inbox
from ..definitions.operations import ask_person
from ..definitions.vocabulary import filled
from .budget import Budget, exceeded
from .conversation import FINISH, Conversation, shortened
from .memory import Memory
from .tools import Tool, equip
from .transcript import Transcript, spelt_out

if TYPE_CHECKING:
    from ...context import Context
    from .definition import Agent

# A phone's notification holds about 4 kB, and the person must see all of the call.
_MOST_TO_APPROVE = 2000


class Run:
    def __init__(self, ctx: Context, agent: Agent, arguments: dict[str, Json]) -> None:
        self._ctx = ctx
        self._agent = agent
        self._inbox = Inbox(ctx)
        self._task: str = arguments["prompt"]
        shared = arguments.get("budget")
        self._is_delegate = shared is not None
        self._granted = agent.limits.within(Budget(**shared)) if shared else agent.limits
        self._left = replace(self._granted)
        self._tools: dict[str, Tool] = {}
        self._refused: set[str] = set()
        self._owes_answer = False

    async def finish(self) -> Json:
        self._transcript = Transcript(self._ctx, await self._ctx.now())
        await self._transcript.add("prompt", self._task, prompt=shortened(self._task))
        try:
            await self._prepare()
            answer = None
            while answer is None:
                answer = await self._turn()
        except Error as error:
            await self._transcript.add("failure", error.message, code=error.code)
            raise
        text = "\n".join(it if isinstance(it, str) else dumps(it) for it in answer.values())
        await self._transcript.add("answer", text, answer=shortened(answer))
        if self._is_delegate:
            return {"output": answer, "used": asdict(self._granted - self._left)}
        return answer

    async def _prepare(self) -> None:
        agent, notes = self._agent, {}
        tools = []
        for listing in agent.tools.values():
            try:
                tools.append(await equip(self._ctx, listing, agent.operations))
            except NotFound as error:
                # An integration that is down must not take the agent's other tools with it.
                text = f"The tool {listing.name} is left out. {error.message}"
                self._ctx.log(text, level="warning")
                await self._transcript.add("problem", text, reply=None)
        if agent.has_memory:
            memory = Memory(self._ctx, agent.name, agent.operations)
            notes = await memory.recall()
            tools += memory.tools()
        self._tools = {tool.name: tool for tool in tools}
        self._conversation = Conversation(
            agent.instructions, self._task, tools, agent.output, notes, self._transcript.time
        )

    async def _turn(self) -> dict[str, Json] | None:
        """Ask the model once and act on its reply. Gives the final answer, if that was it."""
        if self._left.turns < 1:
            raise exceeded(self._agent.name, f"{self._granted.turns} turns", "max_turns")
        may_call = bool(self._tools) and self._left.turns > 1 and self._left.tool_calls > 0
        reply = await self._ask(must_finish=self._owes_answer or not may_call)
        self._left.turns -= 1
        self._transcript.turn += 1
        try:
            if not isinstance(reply, dict) or not isinstance(reply.get("tool"), str):
                raise Invalid('The reply must be a JSON object with a "tool".')
            self._owes_answer = reply["tool"] == FINISH
            if self._owes_answer:
                return self._accept_answer(reply.get("answer"))
            tool, arguments = self._accept_call(reply, may_call)
        except Invalid as error:
            problem = error.message
        else:
            await self._call(tool, arguments)
            return None
        self._conversation.add("You replied", shortened(reply))
        self._conversation.add("That was refused", shortened(problem))
        await self._transcript.add("problem", problem, reply=shortened(reply))
        return None

    async def _ask(self, must_finish: bool) -> Json:
        prompt = self._conversation.prompt(self._left, must_finish)
        schema = self._conversation.reply_schema(must_finish)

        options: AskOptions = {
            "model": self._agent.model,
            "timeout": self._left.seconds,
            "check": False,
        }
        return await self._timed(lambda: self._ctx.ask(prompt, schema, **options))

    async def _timed(self, work: Callable[[], Awaitable[Json]]) -> Json:
        """Do `work` and charge the time that it takes. A `TimeoutError` means that none is left."""
        out_of_time = exceeded(self._agent.name, f"{self._granted.seconds:g} s", "max_time")
        if self._left.seconds <= 0:
            raise out_of_time
        began = await self._ctx.now()
        try:
            outcome = await work()
        except TimeoutError:
            raise out_of_time from None
        self._transcript.time = await self._ctx.now()
        self._left.seconds -= max(0, self._transcript.time.timestamp() - began.timestamp())
        return outcome

    def _accept_answer(self, given: Json) -> dict[str, Json]:
        if given is None:
            raise Mismatch(("answer",), "is required.")
        output = self._agent.output
        answer = with_defaults(output, conform(output, filled(given, ("answer",)), ("answer",)))
        checked_json(answer, "The answer")
        return answer

    def _accept_call(self, reply: dict[str, Json], may_call: bool) -> tuple[Tool, dict[str, Json]]:
        if not may_call:
            raise Invalid("No tool may be called now. Give your answer.")
        if (tool := self._tools.get(reply["tool"])) is None:
            known = ", ".join([*self._tools, FINISH])
            raise Invalid(f'There is no tool "{reply["tool"]}". There are: {known}.')
        arguments = tool.accept(reply.get("arguments") or {})
        if tool.is_agent and self._left.turns < 2:
            raise Invalid("Too few turns are left for another agent. Give your answer.")
        if tool.needs_approval and len(spelt_out(arguments).encode()) > _MOST_TO_APPROVE:
            raise Invalid(f"A call that a person approves may take {_MOST_TO_APPROVE:,} bytes.")
        return tool, arguments

    async def _call(self, tool: Tool, arguments: dict[str, Json]) -> None:
        self._left.tool_calls -= 1
        chosen = shortened({k: v for k, v in arguments.items() if k not in tool.fixed})
        self._conversation.add(f"You called {tool.name}", chosen)
        text = f"{tool.name} {spelt_out(arguments)}"
        await self._transcript.add("call", text, tool=tool.name, arguments=shortened(arguments))
        if tool.needs_approval and not await self._approved(tool, arguments):
            self._conversation.add(
                "It was not run", "The person did not approve. Do not ask again."
            )
            return
        outcome = await (self._delegate if tool.is_agent else self._run_tool)(tool, arguments)
        if "error" in outcome:
            self._conversation.add("It failed", outcome["error"])
            text = outcome["error"]["message"]
        else:
            outcome["result"] = shortened(outcome["result"])
            self._conversation.add("It succeeded and returned", outcome["result"])
            text = dumps(outcome["result"])
        await self._transcript.add("result", text, tool=tool.name, **outcome)

    async def _approved(self, tool: Tool, arguments: dict[str, Json]) -> bool:
        call = f"{tool.title} with {spelt_out(dict(sorted(arguments.items())))}"
        answer: dict[str, Json] = {"approved": False, "user_id": None}
        # A model that keeps trying must not wear the person down.
        if call not in self._refused:
            agent = f"{self._ctx.app.id}.{self._agent.name}"
            options = self._agent.approval | {"title": f"Allow {tool.title}?"}
            answer = await ask_person(
                self._ctx, f'The agent "{agent}" asks to call {call}', options
            )
            self._transcript.time = await self._ctx.now()
        if not answer["approved"]:
            self._refused.add(call)
        text = f"{tool.name} was {'approved' if answer['approved'] else 'not approved'}."
        await self._transcript.add("approval", text, tool=tool.name, **answer)
        return bool(answer["approved"])

    async def _run_tool(self, tool: Tool, arguments: dict[str, Json]) -> dict[str, Json]:
        async def wait(job: Job) -> Json:
            try:
                return await self._ctx.race(job, timeout=self._left.seconds)
            except TimedOut:
                await job.cancel()
                raise

        outcome: dict[str, Json] = await self._timed(lambda: self._outcome(tool, arguments, wait))
        return outcome

    async def _delegate(self, tool: Tool, arguments: dict[str, Json]) -> dict[str, Json]:
        # One turn stays here, to answer with whatever the other agent makes of the rest.
        share = replace(self._left, turns=self._left.turns - 1)
        outcome = await self._outcome(tool, arguments | {"budget": asdict(share)}, self._ctx.race)
        self._transcript.time = await self._ctx.now()
        if "result" in outcome:
            self._left -= Budget(**outcome["result"]["used"])
            outcome["result"] = outcome["result"]["output"]
        elif outcome["job_id"]:
            # A job that failed cannot say what it used.
            self._left -= replace(share, seconds=0)
        return outcome

    async def _outcome(
        self, tool: Tool, arguments: dict[str, Json], wait: Callable[[Job], Awaitable[Json]]
    ) -> dict[str, Json]:
        """Run a tool's job. Its failure is news for the model, not a failure of this run."""
        call = tool.make_call(arguments)
        if tool.receives:
            await self._inbox.address(call)
        try:
            job = await self._ctx.submit(call, label=tool.name)
        except Error as error:
            return {"job_id": None, "error": _told(error)}
        try:
            result = await wait(job)
        except JobFailed as error:
            return {"job_id": job.id, "error": _told(error)}
        return {"job_id": job.id, "result": self._inbox.take(result) if tool.receives else result}


def _told(error: Error) -> dict[str, Json]:
    return {"code": error.code, "message": shortened(error.message)}

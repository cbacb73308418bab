"""One run of an agent: turns of a model, until it answers or its budget is spent."""

import asyncio
import json
from contextlib import suppress
from dataclasses import asdict, replace
from typing import TYPE_CHECKING

from ...errors import Error, Invalid
from ...schema import conform
from ...tokens import tokens_in
from ...turns import Message, Reply, take_turn
from ...values import Json, checked_json, dumps
from ..definitions.fields import with_defaults
from ..definitions.vocabulary import filled
from .budget import Budget, exceeded
from .calls import Calls
from .chats import Chat
from .conversation import Conversation, fitted, said, shortened, size_of
from .preparation import Preparation
from .takeover import take_over
from .tools import brief
from .transcript import COLLECTION, Transcript

if TYPE_CHECKING:
    from ...context import Context
    from .definition import Agent

FINISH = "finish"

_LEAST_ROOM = 1000
_MORE_CONTEXT = "If the model can take in more, raise context_tokens in the agent's file."


class Run:
    def __init__(self, ctx: Context, agent: Agent, arguments: dict[str, Json]) -> None:
        self._ctx = ctx
        self._agent = agent
        self._arguments = arguments
        shared = arguments.get("budget")
        self._granted = agent.limits.within(Budget(**shared)) if shared else agent.limits
        self._left = replace(self._granted)
        id = arguments.get("conversation_id")
        self._chat = Chat(ctx, agent.name, id) if id else None
        self._text_will_do = agent.answers_in_text or self._chat is not None
        self._found = Preparation(ctx, agent, arguments, self._chat)
        self._finish: dict[str, Json] = {
            "name": FINISH,
            "description": "Give your answer. That ends the task.",
            "parameters": brief(agent.output),
        }

    async def finish(self) -> Json:
        ctx = self._ctx
        looking = asyncio.create_task(self._found.look_up())
        started, stored = await asyncio.gather(
            ctx.now(), ctx.process.collection(COLLECTION).find(order_by="id")
        )
        self._transcript = Transcript(ctx, started, self._chat)
        entries: list[dict[str, Json]] = [it for it in stored if it["type"] != "failure"]
        self._open_transcript(entries)
        try:
            await looking
            self._prepare()
            if entries:
                rounds = await take_over(ctx, entries, self._found.tools, self._calls)
                self._conversation.rounds = rounds
            answer = None
            while answer is None:
                answer = await self._turn()
        except Error as error:
            self._transcript.add("failure", error.message, code=error.code)
            await self._transcript.write()
            raise
        except asyncio.CancelledError:
            self._transcript.add("failure", "It was stopped.", code="cancelled")
            await self._transcript.write()
            raise
        text = "\n".join(it if isinstance(it, str) else dumps(it) for it in answer.values())
        self._transcript.add("answer", text, {"answer": answer}, answer=shortened(answer))
        await self._transcript.write()
        if "budget" in self._arguments:
            return {"output": answer, "used": asdict(self._granted - self._left)}
        return answer

    def _open_transcript(self, entries: list[dict[str, Json]]) -> None:
        transcript, task = self._transcript, self._arguments["prompt"]
        if entries:
            transcript.count, transcript.turn = int(entries[-1]["id"]), entries[-1]["turn"]
            # At least one turn is left, in which to answer.
            turns = min(transcript.turn, self._left.turns - 1)
            self._left.spend(Budget(turns, sum(it["type"] == "call" for it in entries), 0))
            return
        more = {"attachments": self._found.attachment_names}
        more |= {"follow_up": self._arguments.get("follow_up", False)}
        transcript.add(
            "prompt", task, prompt=shortened(task), **{k: v for k, v in more.items() if v}
        )

    def _prepare(self) -> None:
        agent, found = self._agent, self._found
        for text in sorted(found.left_out):
            self._warn(text)
        instructions = found.instructions(self._transcript.time)
        self._offers = [tool.offer for tool in found.tools.values()]
        if not self._text_will_do and self._offers:
            self._offers.append(self._finish)
            instructions += f"\n\nGive your answer by calling {FINISH}."
        elif not self._text_will_do:
            instructions += f"\n\nAnswer with JSON that fits: {dumps(self._finish['parameters'])}"
        self._system: Message = {"role": "system", "text": instructions}
        # An eighth is for the reply.
        fixed = size_of([self._system]) + tokens_in(self._offers)
        self._room = agent.context_tokens * 7 // 8 - fixed
        if self._room < _LEAST_ROOM:
            self._room = _LEAST_ROOM
            about = f"about {fixed:,} of {agent.context_tokens:,} tokens"
            self._warn(f"Its instructions and tools take {about}. List fewer. {_MORE_CONTEXT}")
        self._conversation = Conversation(found.earlier, said(self._task(), found.attachments))
        self._calls = Calls(self._ctx, agent, found.tools, self._transcript, self._left, found.root)

    def _task(self) -> str:
        whole: str = self._arguments["prompt"]
        task = fitted(whole, self._room * (6 if self._offers else 9) // 10)
        if task != whole:
            self._warn(f"The prompt is too long, so its end was cut. {_MORE_CONTEXT}")
        if self._arguments.get("follow_up"):
            return f"The time has come for this follow-up, which you set yourself: {task}"
        return task

    def _warn(self, text: str) -> None:
        self._ctx.log(text, level="warning")
        self._transcript.add("problem", text, reply=None)

    async def _turn(self) -> dict[str, Json] | None:
        """Ask the model once and act on its reply. Gives the final answer, if that was it."""
        may_call = self._left.turns > 1 and self._left.tool_calls > 0
        reply = await self._ask(may_call)
        finishing = [call for call in reply.calls if call.name == FINISH]
        others = [call for call in reply.calls if call.name != FINISH]
        problem = "Wait for the results of your other calls before you answer."
        if not others or (finishing and not may_call):
            try:
                given = finishing[0].arguments if finishing else self._answer_in(reply.text)
                return self._accept(given, is_text=not finishing)
            except Invalid as error:
                problem = error.message
        if not reply.calls:
            self._transcript.add("problem", problem, reply=shortened(reply.text))
            own = [reply.message] if reply.text else []
            self._conversation.rounds.append([*own, said(f"That was refused: {problem}")])
            return None
        if reply.text.strip():
            self._transcript.add("remark", reply.text)
        refusals = [self._calls.refuse(call, problem) for call in finishing]
        made = await self._calls.make(others, may_call)
        # Some providers pair results with calls by their order.
        results = [(refusals if it.name == FINISH else made).pop(0) for it in reply.calls]
        self._conversation.rounds.append([reply.message, *results, *made])
        return None

    async def _ask(self, may_call: bool) -> Reply:
        agent, left = self._agent, self._left
        out_of_time = exceeded(agent.name, f"{self._granted.seconds:g} s", "max_time")
        if left.seconds <= 0:
            raise out_of_time
        if left.turns < 1:
            raise exceeded(agent.name, f"{self._granted.turns} turns", "max_turns")
        messages, offers = [self._system, *self._conversation.within(self._room)], self._offers
        if offers and not may_call:
            offers = [self._finish]
            messages.append(said("Give your answer now."))
        turn = take_turn(
            self._ctx._process,
            messages,
            offers,
            # Found by its number, so that a run outlives a change of our wording.
            {"turn": self._transcript.turn},
            model=agent.model,
            timeout=left.seconds,
            # Without tools, a provider can hold any model to a schema.
            output=None if offers or self._text_will_do else self._finish["parameters"],
            daily_calls=agent.daily_calls,
            daily_tokens=agent.daily_tokens,
        )
        try:
            [reply] = await self._transcript.along_with(turn)
        except TimeoutError:
            raise out_of_time from None
        left.spend(Budget(1, 0, max(0, reply.finished_at - reply.started_at)))
        self._transcript.turn += 1
        self._transcript.note_time(reply.finished_at)
        return reply

    def _answer_in(self, text: str) -> Json:
        if not text.strip():
            raise Invalid("The reply was empty. Call a tool, or give your answer.")
        if self._text_will_do:
            return {"answer": text.strip()}
        with suppress(ValueError, RecursionError):
            return json.loads(text)
        how = f"by calling {FINISH}" if self._offers else "as JSON"
        raise Invalid(f"Give your answer {how}.")

    def _accept(self, given: Json, is_text: bool) -> dict[str, Json]:
        output = self._agent.output
        answer: dict[str, Json] = given
        if not (is_text and self._text_will_do):
            answer = with_defaults(output, conform(output, filled(given)))
        checked_json(answer, "The answer")
        return answer

"""The control flow of a sequence."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from dataclasses import replace

from ...errors import Error
from ...runtime import collected
from ...values import Json
from .position import Position
from .steps import Aborted, ConditionFailed, Step, Steps, Stopped
from .variables import Variables

# Home Assistant's limit on `while` and `until`. Here a turn that waits starts the count anew.
MOST_BUSY_TURNS = 10_000

# These stop a script in Home Assistant, whatever `continue_on_error` says.
_MISTAKES = ("invalid_data", "template_error")


class Walk:
    def __init__(self, steps: Steps, after_turn: Callable[[], Awaitable[None]]) -> None:
        self._steps = steps
        self._host = steps.host
        self._after_turn = after_turn
        self._silent_turns = itertools.count(1)
        self._flow: dict[str, Callable[[Step, Position], Awaitable[None]]] = {
            "choose": self._choose,
            "parallel": self._parallel,
            "repeat": self._repeat,
            "sequence": self._sequence,
        }

    async def branch(self, steps: list[Step], start: Position) -> bool:
        """Run a line of steps, from where its trail leads. Each needs a task of its own."""
        collected.set(start.branch.calls)
        return await self._block(steps, start)

    async def _block(self, steps: list[Step], block: Position) -> bool:
        """Run steps in order. A false condition ends only this block, and gives False."""
        if not block.is_on_trail:
            block.move(0)
        while (index := block.index) < len(steps):
            try:
                await self._step(steps[index], replace(block, place=f"{block.place}.{index}"))
            except ConditionFailed:
                block.move(len(steps))
                return False
            except Error as error:
                mistake = isinstance(error, Aborted) or error.code in _MISTAKES
                if mistake or not steps[index].get("continue_on_error"):
                    raise
                self._host.process.log(f"Going on after: {error.message}", "warning")
            block.move(index + 1)
        return True

    async def _step(self, step: Step, at: Position) -> None:
        enabled = step.get("enabled") if at.progress is None else None
        if enabled and not await self._host.value(f"{at.place}?", enabled, at.variables):
            return
        if flow := self._flow.get(step["kind"]):
            await flow(step, at)
        elif await self._steps.run(step, at.place, at.variables):
            for loop in at.loops:
                # The end of this turn brings it to 0.
                loop["busy"] = -1

    async def _sequence(self, step: Step, at: Position) -> None:
        if at.progress is None:
            at.note(True)
        await self._block(step["steps"], at.inside("sequence"))

    async def _choose(self, step: Step, at: Position) -> None:
        if at.progress is None:
            at.note(await self._first_that_holds(step["options"], at))
        await self._block(step["options"][at.progress]["steps"], at.inside(at.progress))

    async def _first_that_holds(self, options: list[Step], at: Position) -> int:
        """The last option is the default."""
        for number, option in enumerate(options[:-1]):
            place, conditions = f"{at.place}.{number}", option["conditions"]
            if not conditions or await self._host.test(place, conditions, at.variables):
                return number
        return len(options) - 1

    async def _parallel(self, step: Step, at: Position) -> None:
        if at.progress is None:
            at.note([{"trail": [], "variables": {}} for _ in step["branches"]])
        # A branch that fails or stops stays at that step, and does so again after a checkpoint.
        tasks = [
            asyncio.create_task(self.branch(steps, at.fork(number, at.progress[number])))
            for number, steps in enumerate(step["branches"])
        ]
        for task in tasks:
            # Or asyncio would log it as overlooked, if a checkpoint comes before the others end.
            task.add_done_callback(lambda it: it.cancelled() or it.exception())
        outcomes = await asyncio.gather(*tasks, return_exceptions=True)
        endings = [outcome for outcome in outcomes if isinstance(outcome, BaseException)]
        # A `stop` in one branch must not hide that another failed.
        failures = [ending for ending in endings if not isinstance(ending, Stopped)]
        if len(failures) > 1:
            raise failures[0] from BaseExceptionGroup("Other branches failed too", failures[1:])
        if endings:
            raise (failures or endings)[0]

    async def _repeat(self, step: Step, at: Position) -> None:
        host, place, variables = self._host, at.place, Variables({}, at.variables)
        if at.progress is None:
            over = await host.value(place, step["over"], variables) if "over" in step else None
            at.note({"turn": 1, "busy": 0, "over": over})
        loop = at.progress
        body = replace(at, variables=variables, loops=(*at.loops, loop)).inside("repeat")
        count = len(loop["over"]) if isinstance(loop["over"], list) else loop["over"]
        while count is None or loop["turn"] <= count:
            variables.own["repeat"] = _repeat_variable(loop["turn"], count, loop["over"])
            if not body.is_on_trail:
                if step.get("while") and not await host.test(place, step["while"], variables):
                    return
                if count is None and loop["busy"] >= MOST_BUSY_TURNS:
                    turns = f"{MOST_BUSY_TURNS:,}"
                    raise Aborted(f"A loop turned {turns} times without a delay or wait.")
            calls = host.process.calls_made
            await self._block(step["steps"], body)
            if "until" in step and await host.test(place, step["until"], variables) is not False:
                return
            if calls == host.process.calls_made and next(self._silent_turns) % 1000 == 0:
                await self._make_way(at)
            loop["turn"] += 1
            loop["busy"] += 1
            at.note(loop)
            await self._after_turn()

    async def _make_way(self, at: Position) -> None:
        """A loop that asks nothing of the kernel would hold up every other sequence."""
        # Going on from a checkpoint does not come back to this call.
        collected.set(None)
        await self._host.sleep(at.place, "", 0)
        collected.set(at.branch.calls)


def _repeat_variable(turn: int, count: int | None, over: Json) -> dict[str, Json]:
    variable: dict[str, Json] = {"first": turn == 1, "index": turn}
    if count:
        variable["last"] = turn == count
    if isinstance(over, list) and over[turn - 1] is not None:
        variable["item"] = over[turn - 1]
    return variable

"""The control flow of a sequence."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from ..errors import Error
from ..values import Json
from .steps import Aborted, ConditionFailed, Step, Steps, Stopped
from .variables import Variables

# Every wake replays the job's record, so a long loop starts over from a checkpoint now and then.
CALLS_TO_CHECKPOINT = 300
# Home Assistant's limit on `while` and `until`. Here a turn that waits starts the count anew.
MOST_BUSY_TURNS = 10_000

# These stop a script in Home Assistant, whatever `continue_on_error` says.
_MISTAKES = ("invalid_data", "template_error")

type Trail = tuple[tuple[int, Json], ...]
"""The way to a loop: for each block around it, the step's index and how far that step has come."""


@dataclass(frozen=True)
class Position:
    variables: Variables
    place: str = ""
    trail: Trail | None = ()
    """None inside a parallel branch, where there are no checkpoints."""
    index: int = 0

    def inside(self, block: object, progress: Json = True) -> Position:
        trail = None if self.trail is None else (*self.trail, (self.index, progress))
        return replace(self, place=f"{self.place}.{block}", trail=trail)


class Walk:
    def __init__(self, steps: Steps, resume: Trail, checkpoint: Callable[[Trail], None]) -> None:
        self._steps = steps
        self._host = steps.host
        self._resume = list(resume)
        self._checkpoint = checkpoint
        self._silent_turns = itertools.count(1)
        self._flow: dict[str, Callable[[Step, Position, Json], Awaitable[None]]] = {
            "choose": self._choose,
            "parallel": self._parallel,
            "repeat": self._repeat,
            "sequence": self._sequence,
        }

    async def block(self, steps: list[Step], outer: Position) -> bool:
        """Run steps in order. A false condition ends only this block, and gives False."""
        first, progress = self._resume.pop(0) if self._resume else (0, None)
        for index in range(first, len(steps)):
            step, at = steps[index], replace(outer, place=f"{outer.place}.{index}", index=index)
            try:
                await self._step(step, at, progress if index == first else None)
            except ConditionFailed:
                return False
            except Error as error:
                mistake = isinstance(error, Aborted) or error.code in _MISTAKES
                if mistake or not step.get("continue_on_error"):
                    raise
                self._host.process.log(f"Going on after: {error.message}", "warning")
        return True

    async def _step(self, step: Step, at: Position, progress: Json) -> None:
        enabled = step.get("enabled") if progress is None else None
        if enabled and not await self._host.value(f"{at.place}?", enabled, at.variables):
            return
        if flow := self._flow.get(step["kind"]):
            await flow(step, at, progress)
        else:
            await self._steps.run(step, at.place, at.variables)

    async def _sequence(self, step: Step, at: Position, progress: Json) -> None:
        await self.block(step["steps"], at.inside("sequence"))

    async def _choose(self, step: Step, at: Position, chosen: int | None) -> None:
        for number, option in enumerate(step["options"]):
            if chosen is None:
                place, conditions = f"{at.place}.{number}", option["conditions"]
                if conditions and not await self._host.test(place, conditions, at.variables):
                    continue
            elif number != chosen:
                continue
            await self.block(option["steps"], at.inside(number, number))
            return

    async def _parallel(self, step: Step, at: Position, progress: Json) -> None:
        branches = (
            self.block(steps, Position(Variables({}, at.variables, True), f"{at.place}.{n}", None))
            for n, steps in enumerate(step["branches"])
        )
        outcomes = await asyncio.gather(*branches, return_exceptions=True)
        endings = [outcome for outcome in outcomes if isinstance(outcome, BaseException)]
        # A `stop` in one branch must not hide that another failed.
        failures = [ending for ending in endings if not isinstance(ending, Stopped)]
        if len(failures) > 1:
            raise failures[0] from BaseExceptionGroup("Other branches failed too", failures[1:])
        if endings:
            raise (failures or endings)[0]

    async def _repeat(self, step: Step, at: Position, progress: Json) -> None:
        at = replace(at, variables=Variables({}, at.variables))
        host, place, variables = self._host, at.place, at.variables
        loop = progress or {"turn": 1, "busy": 0, "over": await self._range(step, at)}
        over, busy = loop["over"], loop["busy"]
        count = len(over) if isinstance(over, list) else over
        for turn in itertools.count(loop["turn"]):
            if count is not None and turn > count:
                return
            inside = at.inside("repeat", {"turn": turn, "busy": busy, "over": over})
            if inside.trail and host.calls >= CALLS_TO_CHECKPOINT and not self._resume:
                self._checkpoint(inside.trail)
            variables.own["repeat"] = _repeat_variable(turn, count, over)
            # The way to a checkpoint further in has been tested already.
            conditions = None if self._resume else step.get("while")
            if conditions and not await host.test(place, conditions, variables):
                return
            if count is None and busy == MOST_BUSY_TURNS:
                raise Aborted(f"A loop turned {MOST_BUSY_TURNS:,} times without a delay or wait.")
            waits, calls = self._steps.waits, host.calls
            await self.block(step["steps"], inside)
            busy = busy + 1 if waits == self._steps.waits else 0
            if "until" in step and await host.test(place, step["until"], variables) is not False:
                return
            if calls == host.calls and next(self._silent_turns) % 1000 == 0:
                # A loop that asks nothing of the kernel would hold up every other sequence.
                await host.sleep(place, "", 0)

    async def _range(self, step: Step, at: Position) -> int | list[Json] | None:
        if "over" not in step:
            return None
        over: int | list[Json] = await self._host.value(at.place, step["over"], at.variables)
        return over


def _repeat_variable(turn: int, count: int | None, over: Json) -> dict[str, Json]:
    variable: dict[str, Json] = {"first": turn == 1, "index": turn}
    if count:
        variable["last"] = turn == count
    if isinstance(over, list) and over[turn - 1] is not None:
        variable["item"] = over[turn - 1]
    return variable

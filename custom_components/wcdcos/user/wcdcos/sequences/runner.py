"""The job `home.sequence`: walks the steps, then sees to `expect`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ..errors import Fatal, LimitExceeded
from ..hints import Hint
from ..values import Json, checked_json
from ..worker.failures import StartOver
from .host import Host
from .steps import Steps, Stopped
from .variables import Variables
from .walk import Position, Trail, Walk

if TYPE_CHECKING:
    from ..context import Context


class SequenceRunner:
    name = "sequence"
    backoff = 1.0
    accepts: Mapping[str, Hint] = {}

    def describe(self) -> dict[str, Json]:
        return {"kind": "function", "description": "", "parameters": {"type": "object"}}

    async def run(self, ctx: Context, arguments: dict[str, Json]) -> Json:
        return await _Run(ctx, arguments).run()


class _Run:
    """One execution. It starts from `progress` in its arguments, which an earlier one left.

    tries: how often `expect` has been unmet.
    trail, variables: a checkpoint in a loop.
    unmet, result: the steps are done, and these entities need their last action again.
    """

    def __init__(self, ctx: Context, arguments: dict[str, Json]) -> None:
        self._ctx = ctx
        self._arguments = arguments
        self._progress: dict[str, Json] = arguments.get("progress", {})
        self._tries: int = self._progress.get("tries", 0)
        self._expect: dict[str, Json] = arguments.get("expect", {})
        options = {name: arguments.get(name) for name in ("repeatable", "available_within")}
        self._host = Host(ctx._process, options)
        self._last_actions = self._progress.get("last_actions", dict.fromkeys(self._expect))
        self._variables = Variables(dict(self._progress.get("variables", arguments["variables"])))

    async def run(self) -> Json:
        if "unmet" in self._progress:
            await self._act_again(self._progress["unmet"])
            result, completed = self._progress["result"], self._progress["completed"]
        else:
            result, completed = await self._walk()
        # A sequence that chose not to act has promised nothing.
        expect = {it: to for it, to in self._expect.items() if completed or self._last_actions[it]}
        if not expect:
            return result
        request = {"expect": expect, "within": self._arguments["expect_within"]}
        if not (failure := await self._host.effect("home.expect", "", "expect", request)):
            return result
        tries = await self._pause_or_give_up(failure)
        if not all(self._last_actions[entity_id] for entity_id in failure["unmet"]):
            raise self._start_over(tries=tries)
        done = {"result": result, "completed": completed, "last_actions": self._last_actions}
        raise self._start_over(tries=tries, unmet=failure["unmet"], **done)

    async def _walk(self) -> tuple[Json, bool]:
        """The result, and whether the last step was reached."""
        variables = self._variables
        if "trail" not in self._progress and (defaults := self._arguments.get("defaults")):
            variables.own.update(await self._host.value("defaults", defaults, variables))
        steps = Steps(self._ctx, self._host, self._last_actions)
        walk = Walk(steps, self._progress.get("trail", ()), self._checkpoint)
        try:
            return None, await walk.block(self._arguments["steps"], Position(variables))
        except Stopped as stop:
            return stop.response, False

    def _checkpoint(self, trail: Trail) -> None:
        state = {"variables": self._variables.own, "last_actions": self._last_actions}
        try:
            raise self._start_over(tries=self._tries, trail=trail, **state)
        except LimitExceeded:
            # The variables are too large for now. The record serves as well, only more slowly.
            self._host.calls = 0

    def _start_over(self, **progress: Json) -> StartOver:
        arguments = self._arguments | {"progress": progress}
        checked_json(arguments, "The sequence with its variables")
        return StartOver(arguments)

    async def _act_again(self, unmet: list[str]) -> None:
        actions = [self._last_actions[entity_id] for entity_id in unmet]
        for number, action in enumerate(actions):
            if action not in actions[:number]:
                own = [it for it in unmet if self._last_actions[it] == action]
                reached = [target for target in action["targets"] if target not in own]
                request = action["request"] | {"reached": reached}
                await self._host.act("home.action", f"again.{number}", request["name"], request)

    async def _pause_or_give_up(self, failure: dict[str, Json]) -> int:
        """Wait for the next attempt, and give the number of those that have failed."""
        process = self._host.process
        if await process.back_off(self._tries, failure["message"], failure["deadline"], []):
            return self._tries + 1
        # A retry by hand replays up to here, and must act again. It keeps the reads before the
        # last timer and forgets those after it, which is how we tell it from the first time.
        before = await self._attempts()
        await self._ctx.sleep(0)
        if await self._attempts() == before:
            raise Fatal(failure["message"], code="expect_unmet")
        return 0

    async def _attempts(self) -> int:
        return int((await self._ctx.syscall("jobs.get", job_id=self._ctx.job_id))["attempts"])

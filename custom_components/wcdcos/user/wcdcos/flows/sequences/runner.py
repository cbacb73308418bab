"""The job `home.sequence`: walks the steps, then sees to `expect`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ...errors import Fatal, LimitExceeded
from ...hints import Hint
from ...runtime import StartOver
from ...values import Json, checked_json
from .host import Host
from .position import Branch, Position
from .steps import Steps, Stopped
from .variables import Variables
from .walk import Walk

if TYPE_CHECKING:
    from ...context import Context

# Every wake replays the job's record, so a long loop starts over from a checkpoint now and then.
CALLS_TO_CHECKPOINT = 300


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
    again: the `order` and the `deadline` of the actions that are repeated for that.
    trail, variables, kept: a checkpoint in a loop, and how many calls the record kept.
    unmet, result: the steps are done, and these entities need their last action again.
    """

    def __init__(self, ctx: Context, arguments: dict[str, Json]) -> None:
        self._ctx = ctx
        self._arguments = arguments
        self._progress: dict[str, Json] = arguments.get("progress", {})
        self._tries: int = self._progress.get("tries", 0)
        self._expect: dict[str, Json] = arguments.get("expect", {})
        options = {name: arguments.get(name) for name in ("repeatable", "available_within")}
        self._again: dict[str, Json] = self._progress.get("again", {})
        # As in Home Assistant, a step whose target is gone does not keep the others from running.
        alone = [step["kind"] for step in arguments["steps"]] in (["action"], ["device"])
        options |= {"expect": bool(self._expect), "skip_missing": not alone}
        if watched := arguments.get("cancel_on_change"):
            options["cancel_on_change"] = watched
        self._host = Host(ctx._process, options | self._again)
        self._last_actions = self._progress.get("last_actions", dict.fromkeys(self._expect))
        given = arguments.get("inherited", {}) | arguments["variables"]
        self._variables = Variables(dict(self._progress.get("variables", given)))
        self._main = Branch(self._progress.get("trail", []))
        self._checkpoint_at = self._progress.get("kept", 0) + CALLS_TO_CHECKPOINT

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
        commands = {it: (self._last_actions[it] or {}).get("command") for it in expect}
        request = {"expect": expect, "within": self._arguments["expect_within"]}
        request["commands"] = {it: command for it, command in commands.items() if command}
        if not (failure := await self._host.effect("home.expect", "", "expect", request)):
            return result
        again = self._again or self._host.last
        tries = await self._pause_or_give_up(failure | again)
        # A retry by hand is a new command.
        self._again = again if tries else {}
        if not all(self._last_actions[entity_id] for entity_id in failure["unmet"]):
            raise StartOver(self._with(tries=tries))
        done = {"result": result, "completed": completed, "last_actions": self._last_actions}
        raise StartOver(self._with(tries=tries, unmet=failure["unmet"], **done))

    async def _walk(self) -> tuple[Json, bool]:
        """The result, and whether the last step was reached."""
        variables = self._variables
        if "trail" not in self._progress and (defaults := self._arguments.get("defaults")):
            variables.own.update(await self._host.value("defaults", defaults, variables))
        steps = Steps(self._ctx, self._host, self._last_actions)
        walk = Walk(steps, self._checkpoint_if_due)
        try:
            start = Position(self._main, variables)
            return None, await walk.branch(self._arguments["steps"], start)
        except Stopped as stop:
            return stop.response, False

    async def _checkpoint_if_due(self) -> None:
        """Start over from here. Other branches keep the calls of the steps that they are in."""
        process = self._host.process
        # During a replay, the record holds effects that lie beyond this point.
        if process.calls_made < self._checkpoint_at or process.is_replaying:
            return
        kept = list(self._main.all_calls())
        state = {"variables": self._variables.own, "last_actions": self._last_actions}
        try:
            arguments = self._with(
                tries=self._tries, trail=self._main.trail, kept=len(kept), **state
            )
        except LimitExceeded:
            # The variables are too large for now. The record serves as well, only more slowly.
            self._checkpoint_at = process.calls_made + CALLS_TO_CHECKPOINT
        else:
            await process.start_over_keeping(kept, arguments)

    def _with(self, **progress: Json) -> dict[str, Json]:
        arguments = self._arguments | {"progress": progress | {"again": self._again}}
        checked_json(arguments, "The sequence with its variables")
        return arguments

    async def _act_again(self, unmet: list[str]) -> None:
        actions = [self._last_actions[entity_id] for entity_id in unmet]
        for number, action in enumerate(actions):
            if action not in actions[:number]:
                own = [it for it, its in zip(unmet, actions, strict=True) if its == action]
                reached = [target for target in action["targets"] if target not in own]
                request = action["request"] | {"reached": reached}
                if self._again and action.get("command"):
                    request["order"] = action["command"]["order"]
                place = f"again.{number}"
                done = await self._host.act("home.action", place, request["name"], request)
                for entity_id in own:
                    self._last_actions[entity_id] = action | {"command": done.get("command")}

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

"""One run of a pipeline: branches of steps, each of which waits for its turn and submits jobs."""

import asyncio
import re
from datetime import datetime, time, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any

from ...errors import Error, Fatal, JobFailed
from ...functions import Call
from ...schema import Mismatch
from ...values import Json
from ..definitions import states
from ..definitions.fields import with_defaults
from ..definitions.inbox import Inbox
from ..definitions.vocabulary import ONLY_STEP, listed
from .children import WHOLE, Children, parts_of
from .conditions import Condition, is_true
from .step import Step
from .templates import LeftOut, Renderer

if TYPE_CHECKING:
    from ...context import Context
    from .definition import Pipeline

_ITEMS_AT_A_TIME = 1000


class Run:
    def __init__(self, ctx: Context, pipeline: Pipeline, arguments: dict[str, Json]) -> None:
        self._ctx = ctx
        self._pipeline = pipeline
        self._inbox = Inbox(ctx)
        self._children = Children(ctx)
        self._results: dict[str, Json] = dict.fromkeys(pipeline.steps)
        self._errors: dict[str, Json] = dict.fromkeys(pipeline.steps)
        self._failures: dict[str, list[Error]] = {}
        self._stopped: set[str] = set()
        """Steps that failed, or never started because of one that did."""
        self._refusals: dict[str, set[str]] = {name: set() for name in pipeline.steps}
        """For each step, the questions whose no it hands on to the steps after it."""
        self._answered: dict[str, set[str]] = {name: set() for name in pipeline.steps}
        """For each step, the questions whose no it lies beyond, by way of an `else`."""
        self._passed_by: set[str] = set()
        """Steps to which no way was taken."""
        inputs = {name: LeftOut(name=name) for name in pipeline.parameters["properties"]}
        given = {name: value for name, value in arguments.items() if value is not None}
        inputs |= with_defaults(pipeline.parameters, given)
        self._only: Json = inputs.pop(ONLY_STEP, None)
        is_input = not pipeline.parameters["properties"]["trigger"].get("hidden")
        trigger = inputs["trigger"] if is_input else inputs.pop("trigger")
        self._variables = {
            "inputs": inputs,
            "trigger": trigger,
            "steps": self._results,
            "errors": self._errors,
        }

    async def finish(self) -> Json:
        await self._children.load()
        if self._only:
            await self._take_only(**self._only)
        else:
            await self._take_all()
        if self._failures:
            name = next(iter(self._failures))
            error = self._errors[name]
            # A retry of this run revives the failed jobs that it finds in the exception's chain.
            causes = [it for failures in self._failures.values() for it in failures]
            message = f'The step "{name}" failed: {error["message"]}'
            raise Fatal(message, code=error["code"]) from ExceptionGroup("Failed steps", causes)
        if self._only:
            return self._results[self._only["step"]]
        return await self._renderer("").render(self._pipeline.result, self._variables)

    def _renderer(self, name: str) -> Renderer:
        return Renderer(self._ctx, self._pipeline.source, name, self._children.store)

    async def _take_all(self) -> None:
        chains = self._pipeline.chains
        if not self._children.may_calculate:
            chains = [[step] for step in self._pipeline.steps.values()]
        if len(chains) == 1:
            await self._branch(chains[0], [])
            return
        branches: dict[str, asyncio.Task[None]] = {}
        for chain in chains:
            before = [branches[other] for other in chain[0].after]
            branch = asyncio.create_task(self._branch(chain, before))
            branches |= {step.name: branch for step in chain}
        await asyncio.gather(*branches.values())

    async def _take_only(self, step: str, runs: list[str]) -> None:
        """One step, whatever the ways to it, with the results that earlier runs have."""
        if step not in self._pipeline.steps:
            raise Fatal(f'The pipeline has no step "{step}".', code="unknown_step")
        own = self._pipeline.steps[step]
        jobs = await self._children.of_runs(runs)
        try:
            for name in sorted({it for usage in own.usages for it in usage.steps} - {step}):
                await self._recall(self._pipeline.steps[name], jobs)
            await self._take(own)
            await self._children.store()
        except Error as error:
            self._fail(own, [error], _summary(error))

    async def _recall(self, step: Step, jobs: dict[str, dict[str, str]]) -> None:
        if step.name not in jobs:
            message = f'It needs the result of "{step.name}", which did not run. Run that first.'
            raise Error(message, code="no_result")
        own = jobs[step.name]
        parts = [*own] if step.has_items else [*own][-1:]
        if step.filters_items:
            # The items that it passed over have no job, but a place in the result.
            for name in sorted(step.usages[0].steps):
                await self._recall(self._pipeline.steps[name], jobs)
            renderer = self._renderer(step.name)
            parts = parts_of(listed(await renderer.render(step.items, self._variables)))
        results: list[Json] = []
        failed: list[dict[str, Json]] = []
        for index, part in enumerate(parts):
            try:
                result = await self._ctx.job(own[part]) if part in own else None
                results.append(result and self._unwrap(step, result))
            except JobFailed as error:
                failed.append({"index": index} | _summary(error))
                results.append(None)
        if failed and not step.may_fail:
            message = f'It needs the result of "{step.name}", which failed. Run that first.'
            raise Error(message, code="no_result")
        if failed:
            first = {key: failed[0][key] for key in ("code", "message")}
            self._errors[step.name] = first | ({"items": failed} if step.has_items else {})
        self._results[step.name] = results if step.has_items else results[0]

    async def _branch(self, chain: list[Step], before: list[asyncio.Task[None]]) -> None:
        for branch in before:
            await branch
        for step in chain:
            await self._reach(step)
        await self._children.store()

    async def _reach(self, step: Step) -> None:
        if self._stopped.intersection(step.after):
            self._stopped.add(step.name)
            return
        refusals = self._refusals[step.name]
        refusals.update(*(self._refusals[other] for other in step.after))
        yes = [other for other in step.ways if self._leads_on(other)]
        no = [other for other in step.otherwise if self._said_no(other)]
        if (step.ways or step.otherwise) and not (yes or no):
            self._passed_by.add(step.name)
            self._ctx.log(f'Skipped "{step.name}", as no way to it was taken.')
            return
        answered = self._answered[step.name]
        answered.update(no, *(self._answered[other] for other in (*yes, *no)))
        refusals -= answered
        if refusals - step.of_gate.steps:
            self._ctx.log(f'Skipped "{step.name}", as the answer was no.')
            return
        try:
            await self._take(step)
        except Error as error:
            self._fail(step, [error], _summary(error))
        if step.kind == "confirm" and self._was_refused(step):
            refusals.add(step.name)

    def _leads_on(self, name: str) -> bool:
        if self._pipeline.steps[name].kind == "condition":
            return self._results[name] is True
        return name not in self._passed_by

    def _said_no(self, name: str) -> bool:
        step = self._pipeline.steps[name]
        return self._was_refused(step) if step.kind == "confirm" else self._results[name] is False

    def _was_refused(self, step: Step) -> bool:
        answers = filter(None, listed(self._results[step.name]))
        return bool(self._errors[step.name]) or not all(it["approved"] for it in answers)

    async def _take(self, step: Step) -> None:
        if done := self._children.done(step):
            self._refusals[step.name].clear()
            await self._children.store()
            self._results[step.name] = self._unwrap(step, await done)
            return
        renderer = self._renderer(step.name)
        is_open = step.filters_items or self._was_complete(step)
        if not is_open and not await _holds(step, renderer, self._variables):
            self._ctx.log(f'Skipped "{step.name}", as its condition is false.')
            return
        if not step.filters_items:
            self._refusals[step.name].clear()
        if step.has_items:
            await self._take_each(step, renderer)
        elif step.until:
            await self._repeat(step, step.until)
        else:
            await self._take_once(step, renderer, self._variables)

    async def _take_once(self, step: Step, renderer: Renderer, variables: dict[str, Any]) -> None:
        call = await self._call(step, renderer, variables)
        if found := await self._children.calculate(step, call):
            self._results[step.name] = found[0]
            return
        calls = {str(variables.get("index", WHOLE)): call}
        [job] = await self._children.submit(step, calls, step.options())
        self._results[step.name] = self._unwrap(step, await job)

    async def _repeat(self, step: Step, until: Condition) -> None:
        ctx = self._ctx
        for index in range(step.rounds):
            variables = self._variables | {"index": index}
            fresh = partial(self._renderer, f"{step.name} {index}")
            await self._take_once(step, fresh(), variables)
            if self._children.has_begun(step.name, str(index + 1)):
                continue
            if self._was_complete(step):
                return
            condition = await until.resolve(fresh(), variables)
            if await states.holds(ctx, condition):
                return
            if not step.pause or (condition is False and index == step.rounds - 1):
                continue
            # A door that opens and closes again during the pause has opened.
            if condition is False:
                await ctx.sleep(step.pause)
            elif await states.comes_to(ctx, condition, [True], step.pause):
                return
            if await states.holds(ctx, await until.resolve(fresh(), variables)):
                return
        message = f"Its condition did not hold after {step.rounds:,} rounds."
        raise Error(message, code="repeat_limit")

    def _was_complete(self, step: Step) -> bool:
        """Whether the run had got past it before a retry."""
        later = (it.name for it in self._pipeline.steps.values() if step.name in it.after)
        return self._children.has_begun(step.name) and any(map(self._children.has_begun, later))

    async def _take_each(self, step: Step, renderer: Renderer) -> None:
        items = await renderer.render(step.items, self._variables)
        if not isinstance(items, list):
            cause = f'"for_each" must give a list, not {repr(items)[:60]}.'
            raise renderer.failure((*step.path, "for_each"), cause)
        calls: dict[int, Call] = {}
        for index, item in enumerate(items):
            variables = self._variables | {"item": item, "index": index}
            if not step.filters_items or await _holds(step, renderer, variables):
                self._refusals[step.name].clear()
                calls[index] = await self._call(step, renderer, variables)
            if index % _ITEMS_AT_A_TIME == _ITEMS_AT_A_TIME - 1:
                await asyncio.sleep(0)
        options = step.options()
        if limit := step.data.get("concurrency"):
            # One queue for all runs, since the limit usually protects something that they share.
            options["queue"] = queue = f"{self._pipeline.name}:{step.name}:{limit}"
            await self._ctx.syscall("queues.configure", queue, queue=queue, concurrency=limit)
        parts = parts_of(items)
        by_part = {parts[index]: call for index, call in calls.items()}
        jobs = await self._children.submit(step, by_part, options)
        ends = await self._ctx.settle(jobs)
        is_read = step.name in self._pipeline.read_steps or step.kind in ("confirm", "receive")
        is_read = is_read or bool(self._only)
        fetched = await self._ctx.results(jobs) if is_read else [None] * len(jobs)

        results: list[Json] = [None] * len(items)
        failed: dict[int, JobFailed] = {}
        for index, job, state, result in zip(calls, jobs, ends, fetched, strict=True):
            # A failed job is awaited by itself: a retry forgets that answer, and asks again.
            try:
                results[index] = self._unwrap(step, result if state == "succeeded" else await job)
            except JobFailed as error:
                failed[index] = error
        self._results[step.name] = results
        if failed:
            each = [{"index": index} | _summary(error) for index, error in failed.items()]
            first = each[0]
            message = (
                f"{len(failed):,} of {len(jobs):,} items failed. "
                f"The first, at index {first['index']}: {first['message']}"
            )
            summary = {"code": first["code"], "message": message, "items": each}
            self._fail(step, list(failed.values()), summary)

    async def _call(self, step: Step, renderer: Renderer, variables: dict[str, Any]) -> Call:
        rendered = await renderer.render(step.work, variables)
        if step.test:
            rendered["condition"] = await step.test.resolve(renderer, variables)
        try:
            if step.kind == "wait_until":
                rendered[step.kind] = _next_moment(
                    step, rendered.get(step.kind), await self._ctx.now()
                )
            call = step.call(self._pipeline.operations, rendered)
        except Mismatch as mismatch:
            raise renderer.failure(mismatch.path, mismatch.message) from None
        if self._only and step.kind == "only_new":
            # The steps that would have dealt with the items do not run.
            call.arguments["with"]["peek"] = True
        return await self._inbox.address(call) if step.kind == "receive" else call

    def _unwrap(self, step: Step, result: Json) -> Json:
        return self._inbox.take(result) if step.kind == "receive" else result

    def _fail(self, step: Step, causes: list[Error], summary: dict[str, Json]) -> None:
        self._errors[step.name] = summary
        if not step.may_fail:
            # So that a retry reads anew what a template failed on, whatever other branches do.
            self._ctx._process.note_failure(causes[0])
            self._failures[step.name] = causes
            self._stopped.add(step.name)


async def _holds(step: Step, renderer: Renderer, variables: dict[str, Any]) -> bool:
    return step.gate is True or is_true(await renderer.render(step.gate, variables))


def _next_moment(step: Step, written: Json, now: datetime) -> str:
    """A time of day is the next such time. Without a zone, it is Home Assistant's."""
    text = str(written).strip()
    try:
        if re.fullmatch(r"\d\d?(:\d\d){1,2}", text):
            clock = time.fromisoformat(text.zfill(len(text) + 2 - text.index(":")))
            moment = datetime.combine(now, clock, now.tzinfo)
            moment += timedelta(days=moment < now)
        elif isinstance(written, int | float):
            moment = datetime.fromtimestamp(written, now.tzinfo)
        else:
            moment = datetime.fromisoformat(text)
    except ValueError, OverflowError, OSError:
        problem = f"must be a time such as 07:30 or 2026-12-31 07:30, not {text[:60]!r}."
        raise Mismatch((*step.path, step.kind), problem) from None
    return moment.replace(tzinfo=moment.tzinfo or now.tzinfo).isoformat()


def _summary(error: Error) -> dict[str, Json]:
    return {"code": error.code, "message": error.message}

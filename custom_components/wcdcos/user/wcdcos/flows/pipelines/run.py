"""One run of a pipeline: a branch for each step, which waits for its turn and submits its jobs."""

import asyncio
from typing import TYPE_CHECKING, Any

from ...errors import Error, Fatal, JobFailed
from ...functions import Call
from ...schema import Mismatch
from ...values import Json
from ..definitions.fields import with_defaults
from ..definitions.inbox import Inbox
from ..definitions.vocabulary import listed
from .helpers import FALSE_WORDS
from .step import Step
from .templates import LeftOut, Renderer

if TYPE_CHECKING:
    from ...context import Context
    from .definition import Pipeline

_FALSE_TEXTS = ("", "none", "unknown", "unavailable", *FALSE_WORDS)
_ITEMS_AT_A_TIME = 1000


class Run:
    def __init__(self, ctx: Context, pipeline: Pipeline, arguments: dict[str, Json]) -> None:
        self._ctx = ctx
        self._pipeline = pipeline
        self._inbox = Inbox(ctx)
        self._results: dict[str, Json] = dict.fromkeys(pipeline.steps)
        self._errors: dict[str, Json] = dict.fromkeys(pipeline.steps)
        self._failures: dict[str, list[Error]] = {}
        self._stopped: set[str] = set()
        """Steps that failed, or never started because of one that did."""
        self._refusals: dict[str, set[str]] = {name: set() for name in pipeline.steps}
        """For each step, the questions whose no it hands on to the steps after it."""
        inputs = {name: LeftOut(name=name) for name in pipeline.parameters["properties"]}
        given = {name: value for name, value in arguments.items() if value is not None}
        inputs |= with_defaults(pipeline.parameters, given)
        self._variables = {
            "inputs": inputs,
            "trigger": inputs.get("trigger"),
            "steps": self._results,
            "errors": self._errors,
        }

    async def finish(self) -> Json:
        branches: dict[str, asyncio.Task[None]] = {}
        for name, step in self._pipeline.steps.items():
            before = [branches[other] for other in step.after]
            branches[name] = asyncio.create_task(self._branch(step, before))
        await asyncio.gather(*branches.values())
        if self._failures:
            name = next(iter(self._failures))
            error = self._errors[name]
            # A retry of this run revives the failed jobs that it finds in the exception's chain.
            causes = [it for failures in self._failures.values() for it in failures]
            message = f'The step "{name}" failed: {error["message"]}'
            raise Fatal(message, code=error["code"]) from ExceptionGroup("Failed steps", causes)
        renderer = Renderer(self._ctx, self._pipeline.source, "")
        return await renderer.render(self._pipeline.result, self._variables)

    async def _branch(self, step: Step, before: list[asyncio.Task[None]]) -> None:
        for branch in before:
            await branch
        if self._stopped.intersection(step.after):
            self._stopped.add(step.name)
            return
        refusals = self._refusals[step.name]
        refusals.update(*(self._refusals[other] for other in step.after))
        if refusals - step.of_condition.steps:
            self._ctx.log(f'Skipped "{step.name}", as the answer was no.')
            return
        try:
            await self._take(step)
        except Error as error:
            self._fail(step, [error], _summary(error))
        if step.kind == "confirm" and self._was_refused(step):
            refusals.add(step.name)

    def _was_refused(self, step: Step) -> bool:
        answers = filter(None, listed(self._results[step.name]))
        return bool(self._errors[step.name]) or not all(it["approved"] for it in answers)

    async def _take(self, step: Step) -> None:
        renderer = Renderer(self._ctx, self._pipeline.source, step.name)
        if not step.filters_items and not await _holds(step, renderer, self._variables):
            self._ctx.log(f'Skipped "{step.name}", as its condition is false.')
            return
        if not step.filters_items:
            self._refusals[step.name].clear()
        if step.has_items:
            await self._take_each(step, renderer)
        else:
            call = await self._call(step, renderer, self._variables)
            job = await self._ctx.submit(call, **step.options())
            self._results[step.name] = self._unwrap(step, await job)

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
        jobs = await self._ctx.submit_all(calls.values(), **options)
        states = await self._ctx.settle(jobs)
        is_read = step.name in self._pipeline.read_steps or step.kind in ("confirm", "receive")
        fetched = await self._ctx.results(jobs) if is_read else [None] * len(jobs)

        results: list[Json] = [None] * len(items)
        failed: dict[int, JobFailed] = {}
        for index, job, state, result in zip(calls, jobs, states, fetched, strict=True):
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
        try:
            call = step.call(self._pipeline.operations, rendered)
        except Mismatch as mismatch:
            raise renderer.failure(mismatch.path, mismatch.message) from None
        return await self._inbox.address(call) if step.kind == "receive" else call

    def _unwrap(self, step: Step, result: Json) -> Json:
        return self._inbox.take(result) if step.kind == "receive" else result

    def _fail(self, step: Step, causes: list[Error], summary: dict[str, Json]) -> None:
        self._errors[step.name] = summary
        if not step.may_fail:
            self._failures[step.name] = causes
            self._stopped.add(step.name)


async def _holds(step: Step, renderer: Renderer, variables: dict[str, Any]) -> bool:
    value = await renderer.render(step.condition, variables)
    return value.strip().lower() not in _FALSE_TEXTS if isinstance(value, str) else bool(value)


def _summary(error: Error) -> dict[str, Json]:
    return {"code": error.code, "message": error.message}

"""Runs a batch: calls a function with the arguments of many jobs, and reports on each."""

from collections.abc import Mapping
from pathlib import Path

from ..abi import BATCH_SUFFIX
from ..context import Context
from ..errors import Error, Invalid
from ..functions import BatchFunction
from ..hints import Hint
from ..values import Json, batches, checked_json
from .failures import report


class BatchRun:
    accepts: Mapping[str, Hint] = {}

    def __init__(self, function: BatchFunction, folder: Path) -> None:
        self.name = function.name + BATCH_SUFFIX
        self.backoff = function.backoff
        self._function = function
        self._folder = folder

    def describe(self) -> dict[str, Json]:
        described = self._function.describe()
        own = {"kind": "internal", "description": "", "parameters": {"type": "object"}}
        return {it: described[it] for it in ("retries", "backoff", "timeout", "concurrency")} | own

    async def run(self, ctx: Context, arguments: dict[str, Json]) -> Json:
        outcomes = await self._function.run_all(ctx, arguments["calls"])
        told = [
            [str(job), *self._told(it)] for job, it in zip(arguments["jobs"], outcomes, strict=True)
        ]
        for group in batches(told, "The result", part=2):
            results = {job: value for job, is_result, value in group if is_result}
            errors = {job: value for job, is_result, value in group if not is_result}
            await ctx.syscall("jobs.finish_batch", results=results, errors=errors)
        return None

    def _told(self, outcome: Json) -> tuple[bool, Json]:
        if not isinstance(outcome, Exception):
            try:
                checked_json(outcome, "The result")
            except Invalid as error:
                return self._told(error)
            return True, outcome
        error_report = report(outcome, self._folder)
        # The kernel keeps much less. Together they must fit in one value.
        error_report["message"] = error_report["message"][:50_000]
        error_report["traceback"] = error_report["traceback"][-100_000:]
        retryable = not isinstance(outcome, Error) or outcome.retryable
        return False, {"error": error_report, "retryable": retryable}

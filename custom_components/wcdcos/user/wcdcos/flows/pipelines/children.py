"""Submits a run's jobs. After a retry on a new version, it finds the earlier ones by their step."""

import hashlib
import json
from collections import Counter
from typing import TYPE_CHECKING, NamedTuple

from ...errors import Fatal
from ...functions import Call
from ...jobs import Job, JobOptions
from ...values import MIB, Json, checked_json, dumps
from ..definitions.operations import calculate
from .step import Step

if TYPE_CHECKING:
    from ...context import Context

WHOLE = "-"
"""The part of a step that has one job. Others have one for each item or round."""


class _Earlier(NamedTuple):
    id: str
    state: str
    kind: str | None = None
    part: str | None = None
    call: str | None = None
    """These three are its tag, which a job that format 1 stored lacks."""


_sorted_json = json.JSONEncoder(sort_keys=True).encode


def _digest(value: Json) -> str:
    return hashlib.sha256(_sorted_json(value).encode()).hexdigest()[:16]


def parts_of(items: list[Json]) -> list[str]:
    """An item is known by its content, as a fix may move it in its list."""
    seen: Counter[str] = Counter()
    parts = []
    for digest in map(_digest, items):
        seen[digest] += 1
        parts.append(f"{digest}.{seen[digest]}")
    return parts


class Children:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._earlier: dict[str, dict[str, _Earlier]] = {}
        """By step and part: the job that succeeded, or else the latest."""
        self._unstored: list[tuple[Step, str, str]] = []
        """Each with its call and its result, as JSON."""
        self._unstored_size = 0
        self.may_calculate = "only_jobs" not in ctx._process.start["notes"]
        """Not in a run that began before format 3, whose record has a submit for each step."""

    async def load(self) -> None:
        if "restarted" in self._ctx._process.start["notes"]:
            await self._load()

    async def of_runs(self, job_ids: list[str]) -> dict[str, dict[str, str]]:
        """By step and part, the jobs that other runs have ended. A later run's count."""
        found: dict[str, dict[str, _Earlier]] = {}
        for job_id in job_ids:
            other = Children(self._ctx)
            await other._load(job_id=job_id)
            found |= other._earlier
        return {
            step: {part: job.id for part, job in jobs.items()}
            for step, jobs in found.items()
            if all(job.state in ("succeeded", "failed") for job in jobs.values())
        }

    async def _load(self, **whose: str) -> None:
        after = 0
        while page := await self._ctx.syscall("jobs.children", after=after, **whose):
            for number, label, tag, state in page:
                job = _Earlier(f"j{number}", state, *(tag or "").split())
                known = self._earlier.setdefault(label, {})
                part = job.part or f"?{len(known)}"
                if state == "succeeded" or part not in known or known[part].state != "succeeded":
                    known[part] = job
            after = page[-1][0]

    def has_begun(self, step: str, part: str | None = None) -> bool:
        known = self._earlier.get(step, {})
        return bool(known) if part is None else part in known

    def done(self, step: Step) -> Job | None:
        """The earlier job of a step that has only one, if that settles the step."""
        if step.has_items or step.until or not self._earlier:
            return None
        [earlier] = self._find(step, [WHOLE])
        return self._ctx.job(earlier.id) if earlier and _settles(earlier, step) else None

    async def calculate(self, step: Step, call: Call) -> list[Json]:
        """Do a job's work here if it makes no call, and give its result as the only item."""
        if not (step.is_calculation and self.may_calculate) or self.has_begun(step.name):
            return []
        try:
            if not (found := calculate(step.kind, call.arguments)):
                return []
            arguments = checked_json(call.arguments, "A job's arguments")
            result = checked_json(found[0], "The result")
        except Exception:
            # As a job it fails in the usual way, and can be retried.
            return []
        self._unstored.append((step, f"[{dumps(call.function)},{arguments}]", result))
        self._unstored_size += len(arguments) + len(result)
        if self._unstored_size > MIB:
            await self.store()
        return found

    async def store(self) -> None:
        """Store the jobs that `calculate` has done. This comes before any other call.

        A retry keeps the reads before it, so it must not follow those of a step that may yet fail.
        """
        done, self._unstored, self._unstored_size = self._unstored, [], 0
        if done:
            steps, calls, results = zip(*done, strict=True)
            labels = [step.name for step in steps]
            names = dumps({"labels": labels, "tags": [f"{it.kind} {WHOLE}" for it in steps]})
            request = f'{{"calls":[{",".join(calls)}],"results":[{",".join(results)}],{names[1:]}'
            await self._ctx._process.tell("jobs.add_succeeded", request, " ".join(labels))

    async def submit(self, step: Step, calls: dict[str, Call], options: JobOptions) -> list[Job]:
        """A job for each part's call. What has succeeded is not repeated."""
        await self.store()
        jobs: dict[str, Job] = {}
        for (part, call), earlier in zip(calls.items(), self._find(step, [*calls]), strict=True):
            digest = _digest([call.function, call.arguments])
            call.tag = f"{step.kind} {part} {digest}"
            if earlier is None or not (_settles(earlier, step) or earlier.call == digest):
                continue
            jobs[part] = self._ctx.job(earlier.id)
            if earlier.state == "cancelled" or (earlier.state == "failed" and not step.may_fail):
                await self._ctx.syscall("jobs.retry", job_id=earlier.id)
        new = [part for part in calls if part not in jobs]
        submitted = await self._ctx.submit_all([calls[part] for part in new], **options)
        jobs.update(zip(new, submitted, strict=True))
        return [jobs[part] for part in calls]

    def _find(self, step: Step, parts: list[str]) -> list[_Earlier | None]:
        known = self._earlier.get(step.name, {})
        untagged = [job for job in known.values() if job.part is None]
        if len(untagged) == len(parts):
            return [known.get(part) or job for part, job in zip(parts, untagged, strict=True)]
        shape = _shape(parts[0]) if parts else None
        if shape and any(
            job.state == "succeeded" and _shape(job.part) != shape for job in known.values()
        ):
            raise Fatal(
                "It has partly run, and its jobs no longer match its items or rounds. "
                "Undo that change, or start a new run.",
                code="replay_diverged",
            )
        return [known.get(part) for part in parts]


def _shape(part: str | None) -> str | None:
    return part and ("whole" if part == WHOLE else "item" if "." in part else "round")


def _settles(earlier: _Earlier, step: Step) -> bool:
    """An approval holds only for the question that was shown, so only an equal call takes it."""
    if earlier.state != "succeeded" or step.kind == "confirm":
        return False
    return earlier.kind in (None, step.kind) or "receive" not in (earlier.kind, step.kind)

"""Jobs as promises."""

from collections.abc import Generator, Iterable, Mapping
from datetime import datetime
from typing import Any, Literal, TypedDict

from .errors import Invalid
from .functions import Duration, seconds_of
from .hints import Hint, decode
from .runtime import Process
from .values import Json


class JobOptions(TypedDict, total=False):
    """The options of `ctx.submit`."""

    after: Iterable[Job[Any] | str] | Job[Any] | None
    delay: Duration | None
    at: datetime | str | None
    key: str | None
    if_exists: Literal["keep", "replace"]
    queue: str | None
    priority: int
    retries: int | None
    timeout: Duration | None
    expires_after: Duration | None
    detach: bool
    label: str | None
    grants: Mapping[str, Json] | None
    """All that the job and its descendants may do, written like `permissions` in app.yaml."""
    approved: bool | None
    """Refuse the call unless a person has said yes to `ctx.confirm(..., call=call)`."""


def options_to_wire(options: JobOptions) -> dict[str, Json]:
    wire: dict[str, Json] = {name: it for name, it in options.items() if it is not None}
    for name in wire.keys() & {"delay", "timeout", "expires_after"}:
        wire[name] = seconds_of(wire[name])
    if isinstance(wire.get("at"), datetime):
        wire["at"] = wire["at"].isoformat()
    if "after" in wire:
        after = wire["after"]
        wire["after"] = job_ids([after] if isinstance(after, Job | str) else after)
    return wire


def job_ids(jobs: Iterable[Job[Any] | str]) -> list[str]:
    ids = [job.id if isinstance(job, Job) else job for job in jobs]
    if not all(isinstance(id, str) for id in ids):
        raise Invalid("Expected jobs. Get each with: job = await ctx.submit(...)")
    return ids


class Job[R = Any]:
    """A stored job. Awaiting it gives its result, or raises `JobFailed`."""

    __slots__ = ("_process", "_returns", "id")

    def __init__(self, process: Process, id: str, returns: Hint = Any) -> None:
        self.id = id
        self._process = process
        self._returns = returns

    def __repr__(self) -> str:
        return f"Job({self.id!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Job) and other.id == self.id

    def __hash__(self) -> int:
        # By id, so that a set of jobs has the same order on a replay.
        return hash(self.id)

    def __await__(self) -> Generator[Any, None, R]:
        return self._result().__await__()

    async def _result(self) -> Any:
        if found := await self._process.gathered(self.id):
            return decode(found[0], self._returns)
        return await wait_for_one(self._process, [self], "first")

    async def cancel(self) -> None:
        """Cancel it and its descendants. A finished job stays as it is."""
        await self._process.call("jobs.cancel", {"job_id": self.id})

    async def status(self) -> dict[str, Json]:
        """Its state, result, error and times, as the action `get_job` gives them."""
        status: dict[str, Json] = await self._process.call("jobs.get", {"job_id": self.id})
        return status


async def wait_for_one(
    process: Process, jobs: list[Job[Any]], until: str, timeout: Duration | None = None
) -> Any:
    arguments = {"job_ids": job_ids(jobs), "until": until, "timeout": seconds_of(timeout)}
    winner, result, *_ = await process.call("jobs.wait", arguments, until, idle=True)
    return decode(result, next((job._returns for job in jobs if job.id == winner), Any))

"""`ctx`: all that a job can ask of the kernel."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, NoReturn, Unpack, overload
from zoneinfo import ZoneInfo

from .connections import Connection
from .errors import Invalid
from .functions import Call, Duration, seconds_of
from .hints import decode
from .home import Home
from .jobs import Job, JobOptions, job_ids, options_to_wire, wait_for_one
from .messages import Messaging
from .resources import Resource, resource_at
from .runtime import Process, StartOver, in_step
from .scopes import Scope
from .values import Json, batches


@dataclass(frozen=True)
class Caller:
    """Who submitted a job: `app:<name>`, `user:<id>`, `automations`, `voice` or `system`."""

    name: str
    origin: str
    """Who submitted the job that this one descends from."""

    @property
    def user_id(self) -> str | None:
        """The Home Assistant user behind this work, if there is one."""
        kind, _, id = self.origin.partition(":")
        return id if kind == "user" else None


class Context(Home, Messaging):
    """Each call is recorded: after a restart it gives the same answer and repeats nothing."""

    def __init__(self, process: Process) -> None:
        self._process = process

    @property
    def job_id(self) -> str:
        return self._process.id

    @cached_property
    def app(self) -> Scope:
        return Scope(self._process, "app", self._process.app)

    @cached_property
    def process(self) -> Scope:
        return Scope(self._process, "process", self._process.id)

    @cached_property
    def pipeline(self) -> Scope:
        return Scope(self._process, "pipeline", self._process.start["pipeline"])

    @cached_property
    def personal(self) -> Scope:
        """Documents that the app keeps for `caller.origin`, whom no other caller's job reaches."""
        return Scope(self._process, "personal", f"{self._process.app}:{self.caller.origin}")

    @cached_property
    def caller(self) -> Caller:
        return Caller(*self._process.start["caller"])

    @cached_property
    def settings(self) -> Mapping[str, Any]:
        """The app's settings as they were when this job first read them."""
        self._process.notify("settings.keep", {})
        return dict(self._process.start["settings"])

    def resource(self, uri: str) -> Resource:
        """What a URI names: `document://app/beds/north`, `file://app/a.txt`, `entity://sun.sun`."""
        return resource_at(self, self._process, uri)

    async def submit[R](self, call: Call[R], **options: Unpack[JobOptions]) -> Job[R]:
        """Store a job. It is never lost once this returns."""
        [job] = await self.submit_all([call], **options)
        return job

    async def submit_all[R](
        self, calls: Iterable[Call[R]], **options: Unpack[JobOptions]
    ) -> list[Job[R]]:
        """Store many jobs with the same options, a thousand to a commit."""
        calls = list(calls)
        if not all(isinstance(call, Call) for call in calls):
            raise Invalid('Submit a call, such as water("north") or Call("app.export").')
        wire = options_to_wire(options)
        ids: list[str] = []
        pairs = ([call.function, call.arguments] for call in calls)
        for group in batches(pairs, "A job's arguments", part=1):
            request = wire | {"calls": group}
            tags = [call.tag for call in calls[len(ids) : len(ids) + len(group)]]
            tagged = request | {"tags": tags} if all(tags) else request
            ids += await self._process.call("jobs.submit", tagged, group[0][0], identity=request)
        return [Job(self._process, id, call.returns) for id, call in zip(ids, calls, strict=False)]

    def job(self, id: str) -> Job[Any]:
        """A job by its id, to await or cancel."""
        return Job(self._process, id)

    async def race[R](self, *jobs: Job[R], timeout: Duration | None = None) -> R:
        """The outcome of the first job to end. The others go on."""
        result: R = await wait_for_one(self._process, list(jobs), "first", timeout)
        return result

    async def any[R](self, *jobs: Job[R], timeout: Duration | None = None) -> R:
        """The result of the first job to succeed. Raises `JobFailed` if none does."""
        result: R = await wait_for_one(self._process, list(jobs), "success", timeout)
        return result

    async def settle(self, jobs: Iterable[Job[Any]]) -> list[str]:
        """Wait until all have ended and give their states. Cheaper than awaiting each."""
        states: list[str] = []
        for ids in batches(job_ids(jobs), "An id"):
            request = {"job_ids": ids, "until": "all"}
            states += await self._process.call("jobs.wait", request, "all", idle=True)
        return states

    async def results[R](self, jobs: Iterable[Job[R]]) -> list[R | None]:
        """The results of many jobs, with None for each that has not succeeded. It does not wait."""
        jobs = list(jobs)
        found: list[Json] = []
        while ids := job_ids(jobs[len(found) : len(found) + 1000]):
            found += await self._process.call("jobs.results", {"job_ids": ids})
        return [decode(it, job._returns) for job, it in zip(jobs, found, strict=True)]

    @overload
    async def step[R](
        self, work: Callable[..., Awaitable[R]], /, *args: Any, on: str | None, **kwargs: Any
    ) -> R: ...
    @overload
    async def step[R](
        self, work: Callable[..., R], /, *args: Any, on: str | None, **kwargs: Any
    ) -> R: ...
    @overload
    async def step[**P, R](
        self, work: Callable[P, Awaitable[R]], /, *args: P.args, **kwargs: P.kwargs
    ) -> R: ...
    @overload
    async def step[**P, R](
        self, work: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs
    ) -> R: ...
    async def step(self, work: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Run outside work and record its result. It may block, and after a crash may run again.

        An `async` step may read documents, files and secrets; those reads are not recorded.
        With `on`, it runs on a node with that tag, and has only its arguments.
        """
        return await self._process.step(work, *args, **kwargs)

    async def now(self) -> datetime:
        """The time, in Home Assistant's time zone."""
        timestamp, zone = await self._process.call("time.now", {})
        return datetime.fromtimestamp(timestamp, ZoneInfo(zone))

    async def sleep(self, seconds: Duration) -> None:
        """Wait. A restart does not move the deadline."""
        await self._process.call("time.sleep", {"seconds": seconds_of(seconds)}, idle=True)

    def start_over(self, call: Call[Any]) -> NoReturn:
        """End this run and begin the same job again with new arguments and an empty record.

        This keeps a function that loops for months as cheap to replay as on its first day.
        """
        if call.function.rpartition(".")[2] != self._process.runnable.name:
            raise Invalid(f"start_over takes a call of {self._process.runnable.name} itself.")
        raise StartOver(call.arguments)

    async def secret(self, name: str) -> str:
        """One of the app's secrets. It is read afresh on every replay and never recorded."""
        return str(await self._process.request("secrets.read", {"name": name}))

    async def store_secret(self, name: str, value: str | None) -> None:
        """Keep a secret that the app obtained, or with None forget it.

        Call it inside the step that obtains the secret, so that no step result holds it.
        """
        request = {"name": name, "value": value}
        if in_step.get():
            await self._process.request("secrets.store", request)
        else:
            await self._process.call(
                "secrets.store", request, name, identity={"name": name}, outside=True
            )

    async def connections(self, kind: str | None = None) -> list[Connection]:
        """The connections that an administrator has added for this app, of one kind or all."""
        listed = await self._process.call("connections.list", {"kind": kind})
        return [Connection(**connection) for connection in listed]

    async def is_switched_on(self) -> bool:
        """Whether the app's switch is on. Ask it in work that keeps itself going."""
        on: bool = await self._process.call("apps.is_on", {})
        return on

    def log(self, *parts: object, level: str = "info") -> _Sent:
        """Add a line to this job's log. `print` and `logging` do the same."""
        self._process.log(" ".join(map(str, parts)), level)
        return _Sent()

    def progress(self, done: float, total: float) -> _Sent:
        """Show how far this job has come."""
        self._process.notify("jobs.progress", {"done": done, "total": total})
        return _Sent()

    async def syscall(self, name: str, label: str = "", idle: bool = False, /, **args: Json) -> Any:
        """Make any recorded call of the kernel's table. `idle` marks one that waits."""
        return await self._process.call(name, args, label, idle=idle)


class _Sent:
    """Nothing to wait for, but every other `ctx` call is awaited, so these may be too."""

    def __await__(self) -> Any:
        return iter(())

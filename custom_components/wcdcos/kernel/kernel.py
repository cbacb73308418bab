"""The kernel as the event loop sees it."""

import asyncio
import json
import logging
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..user.wcdcos.errors import Unavailable
from ..user.wcdcos.values import Json, dumps
from . import gate, inbox
from .apps import catalog, connections, triggers, versions
from .apps.installing.installer import Installer
from .apps.loader import Loader
from .core.app import App, Problem
from .core.clock import Cancel, Clock, SystemClock
from .core.identity import Identity
from .core.offload import Offload
from .core.request import Kind
from .core.state import Event
from .core.times import NEVER
from .core.writer import Writer
from .cycle import Cycle
from .nodes.nodes import Nodes
from .process.jobs import queries
from .process.journal.approvals import Approvals
from .process.journal.commands import Commands
from .process.journal.host import HostHandler
from .process.journal.host_tasks import HostCalls
from .process.workers import lifecycle
from .process.workers.launch import Launcher
from .process.workers.pool import Pool
from .recovery import backups, opening, restart
from .security.vault import Vault
from .storage import files, history
from .storage.host_notes import HostNotes
from .storage.hosted import HostedJobs
from .syscalls import SYSCALLS
from .system import System

_LOGGER = logging.getLogger(__name__)

# How long a stop waits for actions in flight, so that few are left `interrupted`.
_GRACE_SECONDS = 3


class Kernel:
    """Create it, `open` it, `activate` it when work may start, and `close` it."""

    def __init__(
        self,
        root: Path,
        cache: Path,
        launcher: Launcher,
        *,
        shipped_apps: Path | None = None,
        time_zone: str = "UTC",
        clock: Clock | None = None,
        threaded: bool = True,
    ) -> None:
        self.root = root
        self._cache = cache
        self.clock = clock or SystemClock()
        self._time_zone = time_zone
        self._threaded = threaded
        self._listeners: list[Callable[[Event], None]] = []
        self._waiters: dict[str, set[asyncio.Future[Json]]] = {}
        self._cancel_timer: Cancel = lambda: None
        self._unwatch_clock: Cancel = lambda: None
        self._halting: asyncio.Task[None] | None = None
        self._backup_deadline: backups.Deadline | None = None
        self._closed = False
        self._cycle = Cycle(self.clock, self._arm, self._announce)
        self.writer = Writer(self._cycle, threaded)
        self.pool = Pool(launcher, self.writer, lambda: self._system, inbox)
        self._host_calls = HostCalls(self.run, self.clock)
        self.approvals = Approvals(self.run)
        self.commands = Commands(self.run)
        self.nodes = Nodes(self.run)
        self.notes = HostNotes(self.run)
        self.hosted = HostedJobs(self.run)
        self._loader = Loader(
            root / "apps", shipped_apps, root / versions.FOLDER, cache / "code", launcher, self.run
        )
        self.installer = Installer(root, self._loader, self.run, self.call, self.listen)
        self.host: dict[str, HostHandler] = self._host_calls.handlers
        """Whoever embeds the kernel puts its handlers of `ha.*` and `home.*` syscalls here."""
        self.host["nodes.step"] = self.nodes.serve

    @property
    def _system(self) -> System:
        return self._cycle.system

    @property
    def apps(self) -> Mapping[str, App]:
        """The apps that have loaded. The mapping is replaced, never changed."""
        return self._system.apps

    @property
    def problems(self) -> Mapping[str, Problem]:
        """What is wrong with apps, by name. The mapping is replaced, never changed."""
        return self._system.problems

    async def open(self) -> None:
        """Open the database. The apps are as they last loaded; `reload` looks at their folders."""

        def open_database() -> None:
            has_run = (self.root / versions.FOLDER).exists() or (self._cache / "code").exists()
            db = opening.open_database(self.root / "wcdcos.db", has_run, self.clock.time())
            try:
                system = System(
                    root=self.root,
                    db=db,
                    run=self.run,
                    time_zone=self._time_zone,
                    threaded=self._threaded,
                    vault=Vault(self.root / "secrets.json"),
                    host=self._host_calls,
                    pool=self.pool,
                    reads=[name for name, it in SYSCALLS.items() if it.kind is Kind.READ],
                    is_loading=lambda: self._loader.loads > 0,
                    is_built_in=self._loader.is_built_in,
                )
                catalog.restore(system)
                backups.note_restore(system, self._cache)
            except BaseException:
                db.close()
                raise
            self._cycle.system = system

        try:
            await self.writer.run(open_database, alone=True)
        except BaseException:
            await self.writer.close(lambda: None)
            raise
        self._unwatch_clock = self.clock.watch(self._clock_stepped)

    async def activate(self) -> None:
        """Let jobs run."""
        if not self._halting:
            with suppress(Unavailable):
                await self.run(restart.activate)

    async def halt(self, grace: float = _GRACE_SECONDS) -> None:
        """Stop all work promptly, for good. Until `close`, requests are still served and stored."""
        self._halting = self._halting or asyncio.create_task(self._halt(grace), name="wcdcos halt")
        await asyncio.shield(self._halting)

    async def close(self, grace: float = _GRACE_SECONDS) -> None:
        """Stop promptly. Unfinished jobs are not unwound; they go on after the next `open`."""
        if not self._closed:
            self._closed = True
            await self.halt(grace)
            await self._system.offloader.close()
            await self.writer.close(self._cycle.close)

    async def _halt(self, grace: float) -> None:
        self._unwatch_clock()
        self._forget_deadline()
        self._cancel_timer()
        await self.installer.close()
        await self._loader.close()
        with suppress(Unavailable):
            await self.writer.run(partial(setattr, self._system, "active", False), alone=True)
        backups.let_files_change(self._system)
        await self.pool.close()
        await self._host_calls.close(grace)
        await self.nodes.close()
        for waiter in [waiter for waiters in self._waiters.values() for waiter in waiters]:
            if not waiter.done():
                waiter.set_result(None)

    async def begin_backup(self, is_running: Callable[[], bool | None] = lambda: None) -> None:
        """Should `end_backup` never come, a `backups.Deadline` stands in for it."""
        self._forget_deadline()
        self._backup_deadline = backups.Deadline(self.clock, is_running, self._give_up_backup)
        await self.writer.run(partial(backups.begin, self._system), alone=True)

    def _forget_deadline(self) -> None:
        if self._backup_deadline:
            self._backup_deadline.cancel()

    def _give_up_backup(self) -> None:
        self.writer.post(partial(backups.end, self._system), alone=True)
        self._tick()

    async def end_backup(self) -> None:
        self._forget_deadline()
        await self.writer.run(partial(backups.end, self._system), alone=True)
        self._tick()

    def run[T](self, work: Callable[[System], T]) -> asyncio.Future[T]:
        """Run the kernel's own work in a transaction. It skips the syscall table."""
        return self.writer.run(lambda: work(self._system))

    async def call(
        self, who: Identity, syscall: str, /, *, context: str | None = None, **arguments: Json
    ) -> Json:
        """Make a syscall as `who`. Its answer, or its `Error`, comes after the commit."""
        call = partial(
            gate.call_from_outside, who=who, name=syscall, arguments=arguments, context=context
        )
        outcome = await self.run(call)
        while isinstance(outcome, Offload):
            done = await self._system.offloader.perform(who.name, outcome.work)
            outcome = await self.run(partial(call, offloaded=done))
        return outcome

    async def wait(self, who: Identity, job_id: str, timeout: float | None = None) -> Json:
        """A job's description once it has ended, or as it stands when `timeout` is over."""
        waiter: asyncio.Future[Json] = asyncio.get_running_loop().create_future()
        self._add_waiter(job_id, waiter)
        try:
            # Once closed, the call's own error would not say that the job goes on.
            if not self._closed:
                job = await self.call(who, "jobs.get", job_id=job_id)
                if job["finished_at"] is not None:
                    return job
            with suppress(TimeoutError):
                await asyncio.wait_for(waiter, timeout)
            if self._halting:
                raise Unavailable("wcdcOS stopped. The job goes on afterwards.")
            return await self.call(who, "jobs.get", job_id=job_id)
        finally:
            waiter.cancel()

    async def submit_awaited(
        self, who: Identity, call: list[Json], context: str, ended: asyncio.Future[Json]
    ) -> str:
        """As `jobs.submit` and then `wait`, in half as many turns. Cancel `ended` when done.

        It gets the job's `state`, `result` and `error`, or None if the kernel halts first.
        """

        def submit(system: System) -> str:
            [id] = gate.call_from_outside(system, who, "jobs.submit", {"calls": [call]}, context)
            system.on_loop.append(partial(self._add_waiter, id, ended))
            return str(id)

        return await self.run(submit)

    def _add_waiter(self, job_id: str, waiter: asyncio.Future[Json]) -> None:
        def remove(_: object) -> None:
            self._waiters[job_id].discard(waiter)
            if not self._waiters[job_id]:
                del self._waiters[job_id]

        self._waiters.setdefault(job_id, set()).add(waiter)
        waiter.add_done_callback(remove)
        if self._halting and not waiter.done():
            waiter.set_result(None)

    def listen(self, listener: Callable[[Event], None]) -> Cancel:
        """Hear of what has been committed. Listeners do their own permission checks.

        jobs: some job changed. finished: a list of `Finished`. apps: `apps` or `problems` changed.
        document: {scope, collection, id, change, document}. file: {scope, path}.
        message: {channel, message, sender}. grants: a group changed.
        installs: what `installs.list` gives has changed. switches: one was flipped.
        schedules: one was changed or has moved on.
        revived: the ids of jobs that were retried. hosted: a job is for the host to take up.
        firings: one waits for the host to judge its trigger's conditions.
        approval_over: a request for approval was answered, has timed out or was taken back.
        storage: the error that stops writes, or None when they work again.
        """
        self._listeners.append(listener)
        return partial(self._listeners.remove, listener)

    async def reload(self, only: Collection[str] | None = None, *, resume: bool = True) -> None:
        """Load the apps whose folders changed, and give those with a problem another try.

        A watcher's news of a change may come after it was loaded, so it does not `resume` an app
        that is paused.
        """
        if not self._halting:
            await self.installer.resume()
            await self._loader.reload(only, resume)

    async def configure(
        self, app: str, *, secrets: Mapping[str, str], settings: Mapping[str, Json]
    ) -> None:
        """Give an app what an administrator has set for it. It is kept in memory only."""

        def apply() -> None:
            self._system.vault.configure(app, secrets)
            self._system.settings[app] = json.loads(dumps(settings))

        await self.writer.run(apply, alone=True)

    async def limit_history(self, most_bytes: int) -> None:
        """Bound finished jobs and audit entries together. It is kept in memory only."""
        await self.run(partial(history.limit, most_bytes=most_bytes))

    async def set_time_zone(self, name: str) -> None:
        await self.run(partial(lifecycle.change_time_zone, name=name))

    async def files_changed(self, app: str, paths: list[str]) -> None:
        """Tell watchers of changes that somebody made straight in an app's folder of files."""
        await self.run(lambda system: files.note_outside_changes(system, f"app:{app}", paths))

    def start_trigger(
        self,
        app: str,
        trigger: dict[str, Json],
        cause: Json,
        context: str | None = None,
        files: Mapping[str, bytes] | None = None,
        by: str | None = None,
    ) -> asyncio.Future[str | None]:
        """Submit the job of a trigger in an app's manifest, which the host has seen fire.

        `files` go into the scope of its pipeline. `by` is the job that set it off, if one did.
        """
        return self.run(
            lambda it: triggers.start_if_declared(it, app, trigger, cause, context, files or {}, by)
        )

    def submit_attached(
        self,
        who: Identity,
        call: tuple[str, dict[str, Json]],
        attached: dict[str, Json],
        label: str,
        context: str | None = None,
    ) -> asyncio.Future[str]:
        """Submit an administrator's job, with further arguments that its signature refuses."""
        return self.run(lambda it: triggers.start_by_hand(it, who, call, attached, label, context))

    async def secret(self, app: str, name: str) -> str | None:
        """For the host, to check a caller of the app. It never reaches a job this way."""
        return await self.run(lambda it: it.vault.secrets(app).get(name))

    async def keep_connections(self, ids: list[str]) -> None:
        """Drop the secrets that apps have obtained for any other connection."""
        await self.run(partial(connections.forget_others, kept=ids))

    async def unfinished_with(
        self, app: str, argument: str, job_ids: list[str] | None = None, function: str | None = None
    ) -> list[tuple[str, str | None, Json]]:
        """Without `job_ids` or `function`, it reads every unfinished job."""
        return await self.run(
            lambda it: queries.unfinished_with(it, app, argument, job_ids, function)
        )

    async def unfinished_names(self, most: int) -> list[str]:
        return await self.run(partial(queries.unfinished_names, most=most))

    async def open_calls(self, job_id: str) -> list[dict[str, Json]]:
        return await self.run(partial(queries.open_calls, job_id=job_id))

    async def database_bytes(self) -> int:
        return await self.run(lambda system: system.db.size())

    def _arm(self, when: float) -> None:
        self._cancel_timer()
        if when != NEVER and not self._halting:
            self._cancel_timer = self.clock.call_at(when, self._tick)

    def _tick(self) -> None:
        self.writer.post(self._cycle.forget_timer)

    def _clock_stepped(self, seconds: float) -> None:
        self.writer.post(partial(self._cycle.clock_stepped, seconds))
        self._tick()

    def _announce(self, events: list[Event]) -> None:
        for event in events:
            if event.kind == "finished" and self._waiters:
                for finished in event.data:
                    for waiter in self._waiters.get(finished.job_id, ()):
                        if not waiter.done():
                            finished.awaited = True
                            waiter.set_result(finished.outcome())
            for listener in list(self._listeners):
                try:
                    listener(event)
                except Exception:
                    _LOGGER.exception("A listener failed on %s", event.kind)

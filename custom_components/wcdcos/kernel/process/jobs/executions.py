"""The workers that exist, and the jobs that are in them. All of it is lost in a crash."""

from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from ....user.wcdcos import abi
from ....user.wcdcos.values import Json, dumps
from ...core.database import IN_LIST, among
from ...core.writer import Thunk
from ...storage import upkeep
from . import states as readiness

if TYPE_CHECKING:
    from ...apps.catalog import App
    from ...system import System

IDLE_SECONDS = 30
# A worker stays longer for a job whose replay would be long, such as a loop.
_IDLE_SECONDS_A_CALL = 0.5
# Only a worker's end frees a waiting job's 11 kB, so a crowded one is replaced: early if its jobs
# would replay quickly, and late if not.
MANY_WAITING = 500
MOST_WAITING = 5000
_MOST_LINGERING = 2
_CALLS_OF_A_QUICK_REPLAY = 4
PROCESSES_KEPT = 100
# How long a worker's loop may stand still: with other jobs in it, and with one job alone.
_SHARED_HANG_SECONDS = 30
_ALONE_HANG_SECONDS = 300


@dataclass(eq=False, slots=True)
class Worker:
    app: App
    alone: bool
    """It runs jobs one by one, because they were in a worker that died."""
    ready: bool = False
    retiring: bool = False
    gone: bool = False
    jobs: dict[int, Execution] = field(default_factory=dict)
    running: dict[str, set[Execution]] = field(default_factory=dict)
    """By function: its jobs that are not waiting."""
    behind: set[str] = field(default_factory=set)
    """Functions with more jobs ready than it had room for."""
    calls: int = 0
    """The recorded calls of all its jobs."""
    idle_since: float | None = None
    idle_for: float = IDLE_SECONDS
    patience: float | None = None

    def running_jobs(self) -> list[Execution]:
        return [process for processes in self.running.values() for process in processes]


@dataclass(eq=False, slots=True)
class Execution:
    """A process: one execution of a job."""

    worker: Worker
    job: int
    number: int
    app: str
    function: str
    pipeline: int
    depth: int
    caller: str
    origin: str
    context: str | None
    timeout: float | None
    settings: dict[str, Json]
    calls: int = 0
    sent: int = 0
    secrets_read: frozenset[str] = frozenset()
    parked_at: int | None = None
    """How many messages the worker had heard when it said that the job only waits."""

    @property
    def running(self) -> bool:
        return self in self.worker.running.get(self.function, ())

    def count_calls(self, calls: int) -> None:
        self.calls += calls
        self.worker.calls += calls


def set_running(system: System, process: Execution, running: bool) -> None:
    worker = process.worker
    if running:
        worker.idle_since = None
        worker.running.setdefault(process.function, set()).add(process)
    elif process.running:
        worker.running[process.function].remove(process)
        if not worker.running[process.function]:
            del worker.running[process.function]
        for function in worker.behind:
            system.lanes[process.app, function] = None


def _store_state(system: System, process: Execution, running: bool) -> None:
    set_running(system, process, running)
    system.db.run(
        "UPDATE jobs SET state = ?, strikes = strikes * ? WHERE id = ?",
        ("running" if running else "waiting", running, process.job),
    )
    system.jobs_changed = True


def resume(system: System, process: Execution) -> None:
    process.parked_at = None
    if not process.running:
        _store_state(system, process, True)


def park_those_at_rest(system: System) -> None:
    """A job waits only if nothing that would wake it is still on its way to the worker."""
    parking, system.parking = system.parking, []
    awaiting_news = {process for process, _ in system.outgoing} if parking else set()
    for process in parking:
        if process.running and process.parked_at == process.sent and process not in awaiting_news:
            _store_state(system, process, False)
            if process.worker.alone:
                retire(system, process.worker)


def leave(system: System, processes: list[Execution], outcome: str) -> None:
    """These executions are over."""
    upkeep.executions_ended(system)
    for process in processes:
        set_running(system, process, False)
        del system.executions[process.job], process.worker.jobs[process.job]
        process.worker.calls -= process.calls
    is_listed, listed = among([process.job for process in processes])
    system.db.run(
        "UPDATE processes SET finished_at = ?, outcome = ?"
        f" WHERE job {is_listed} AND finished_at IS NULL",
        (system.now, outcome, listed),
    )


def retire(system: System, worker: Worker) -> None:
    """Give it no new job, and stop it once none of its jobs is running."""
    if not worker.retiring:
        worker.retiring = True
        readiness.stir(system, worker.app.name)


def dismiss(system: System, worker: Worker, outcome: str) -> list[Execution]:
    """End a worker without unwinding anything. Give the jobs that were running in it."""
    running = worker.running_jobs()
    # An answer that the worker will now never get is in the job's record.
    woken = {it.job for it, _ in system.outgoing if it.worker is worker and it.job in worker.jobs}
    leave(system, running, outcome)
    leave(system, list(worker.jobs.values()), "parked")
    readiness.change(
        system,
        "state = 'queued'",
        f"id {IN_LIST} AND finished_at IS NULL",
        dumps([*woken, *(process.job for process in running)]),
    )
    readiness.stir(system, worker.app.name)
    worker.gone = True
    system.workers.remove(worker)
    system.on_loop.append(partial(system.pool.kill, worker))
    return running


def _is_crowded(system: System, worker: Worker) -> bool:
    waiting = len(worker.jobs) - sum(map(len, worker.running.values()))
    if waiting > MOST_WAITING:
        return True
    if waiting <= MANY_WAITING or worker.calls > len(worker.jobs) * _CALLS_OF_A_QUICK_REPLAY:
        return False
    # One slow job keeps a replaced worker alive, and many of those would cost more than they free.
    lingering = sum(it.retiring and it.app is worker.app for it in system.workers)
    return lingering < _MOST_LINGERING


def stop_idle(system: System) -> float | None:
    """Stop workers that have nothing to do, and say when the next one may be stopped."""
    next_stop = None
    for worker in list(system.workers):
        outdated = system.apps.get(worker.app.name) is not worker.app
        if outdated or _is_crowded(system, worker):
            retire(system, worker)
        if worker.running or not (worker.ready or worker.retiring):
            worker.idle_since = None
            continue
        if worker.idle_since is None or worker.idle_since > system.now:
            worker.idle_since = system.now
            longest = max((process.calls for process in worker.jobs.values()), default=0)
            worker.idle_for = max(IDLE_SECONDS, longest * _IDLE_SECONDS_A_CALL)
        stop_at = worker.idle_since + (0 if worker.retiring or worker.alone else worker.idle_for)
        if stop_at <= system.now:
            dismiss(system, worker, "parked")
        else:
            next_stop = min(stop_at, next_stop or stop_at)
    return next_stop


def flush(system: System) -> list[Thunk]:
    """What the event loop must tell the workers and their watchdogs once this has committed."""
    messages: dict[Worker, list[str]] = {}
    outgoing, system.outgoing = system.outgoing, []
    for process, message in outgoing:
        if system.executions.get(process.job) is process:
            process.sent += 1
            resume(system, process)
            messages.setdefault(process.worker, []).append(message)
    thunks: list[Thunk] = [
        partial(system.pool.send, worker, b"".join(abi.frames(texts)))
        for worker, texts in messages.items()
    ]
    for worker in system.workers:
        patience = _patience(worker)
        if patience != worker.patience:
            worker.patience = patience
            thunks.append(partial(system.pool.watch, worker, patience))
    return thunks


def _patience(worker: Worker) -> float | None:
    if not worker.running:
        return None
    timeouts = [process.timeout for process in worker.running_jobs() if process.timeout]
    if worker.alone:
        return min(timeouts, default=_ALONE_HANG_SECONDS)
    return min([*timeouts, _SHARED_HANG_SECONDS])

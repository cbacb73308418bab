"""The workers that exist, and the jobs that are in them. All of it is lost in a crash."""

from dataclasses import dataclass, field

from ...core.app import App
from ...core.database import among
from ...core.request import Process
from . import states
from .state import JobsState

IDLE_SECONDS = 30
PROCESSES_KEPT = 100


@dataclass(eq=False, slots=True)
class Worker:
    app: App
    alone: bool
    """It runs jobs one by one, because they were in a worker that died."""
    newest: App
    """The newest version of its app when it started. It retires with that one."""
    trial: bool = False
    """It only tries whether jobs of earlier versions can move to its own."""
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
class Execution(Process):
    """A process, with what the kernel knows of it in its worker."""

    worker: Worker = field(kw_only=True)
    calls: int = 0
    size: int = 0
    """The bytes of its record."""
    sent: int = 0
    parked_at: int | None = None
    """How many messages the worker had heard when it said that the job only waits."""

    @property
    def running(self) -> bool:
        return self in self.worker.running.get(self.function, ())

    def count_calls(self, calls: int) -> None:
        self.calls += calls
        self.worker.calls += calls


def set_running(system: JobsState, process: Execution, running: bool) -> None:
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


def resume(system: JobsState, process: Execution) -> None:
    process.parked_at = None
    if not process.running:
        set_running(system, process, True)
        states.resume(system, process.job)


def park_waiting(system: JobsState) -> None:
    """A job waits only if nothing that would wake it is still on its way to the worker."""
    parking, system.parking = system.parking, []
    awaiting_news = {process for process, _ in system.outgoing} if parking else set()
    for process in parking:
        if process.running and process.parked_at == process.sent and process not in awaiting_news:
            set_running(system, process, False)
            states.park(system, process.job)
            if process.worker.alone:
                retire(system, process.worker)


def leave(system: JobsState, processes: list[Execution], outcome: str) -> None:
    """These executions are over."""
    # Their next ones may number calls alike, so the host must first have let go of these.
    system.commit_first |= outcome != "succeeded"
    for hook in system.on_left:
        hook()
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


def retire(system: JobsState, worker: Worker) -> None:
    """Give it no new job, and stop it once none of its jobs is running."""
    if not worker.retiring:
        worker.retiring = True
        states.stir(system, worker.app.name)


def evict(system: JobsState, processes: list[Execution]) -> None:
    """Take waiting jobs out of their workers, so that they replay when they wake."""
    # An answer that a worker will now never get is in the job's record.
    woken = {process for process, _ in system.outgoing}.intersection(processes)
    for worker in {process.worker for process in processes}:
        retire(system, worker)
    leave(system, processes, "parked")
    states.requeue(system, [process.job for process in woken])

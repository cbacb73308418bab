"""When a worker stops, and what it is sent after a turn."""

from functools import partial

from ....user.wcdcos import abi
from ...core.writer import Thunk
from ..jobs import states
from ..jobs.executions import IDLE_SECONDS, Execution, Worker, evict, leave, resume, retire
from . import trials
from .state import WorkersState

# A worker stays longer for a job whose replay would be long, such as a loop.
_IDLE_SECONDS_A_CALL = 0.5
# Only a worker's end frees a waiting job's 11 kB, so a crowded one is replaced: early if its jobs
# would replay quickly, and late if not.
MANY_WAITING = 500
MOST_WAITING = 5000
_MOST_LINGERING = 2
_CALLS_OF_A_QUICK_REPLAY = 4
# How long a worker's loop may stand still: as it loads, with other jobs in it, and with one alone.
_LOAD_SECONDS = 120
_SHARED_HANG_SECONDS = 30
_ALONE_HANG_SECONDS = 300


def dismiss(system: WorkersState, worker: Worker, outcome: str) -> list[Execution]:
    """End a worker without unwinding anything. Give the jobs that were running in it."""
    trials.worker_gone(system, worker)
    running = worker.running_jobs()
    leave(system, running, outcome)
    states.requeue(system, [process.job for process in running])
    evict(system, list(worker.jobs.values()))
    states.stir(system, worker.app.name)
    worker.gone = True
    system.workers.remove(worker)
    system.on_loop.append(partial(system.pool.kill, worker))
    return running


def _is_crowded(system: WorkersState, worker: Worker) -> bool:
    waiting = len(worker.jobs) - sum(map(len, worker.running.values()))
    if waiting > MOST_WAITING:
        return True
    if waiting <= MANY_WAITING or worker.calls > len(worker.jobs) * _CALLS_OF_A_QUICK_REPLAY:
        return False
    # One slow job keeps a replaced worker alive, and many of those would cost more than they free.
    lingering = sum(it.retiring and it.app is worker.app for it in system.workers)
    return lingering < _MOST_LINGERING


def evict_outdated(system: WorkersState) -> None:
    """After an edit, a job that waits must wake in the dispatcher, which tries the new code."""
    for worker in system.workers:
        if system.apps.get(worker.app.name) is not worker.newest:
            retire(system, worker)
            waiting = [process for process in worker.jobs.values() if not process.running]
            if waiting and worker.app.name in system.apps:
                evict(system, waiting)


def stop_idle(system: WorkersState) -> float | None:
    """Stop workers that have nothing to do, and say when the next one may be stopped."""
    next_stop = None
    for worker in list(system.workers):
        if _is_crowded(system, worker):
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


def flush(system: WorkersState) -> list[Thunk]:
    """Give the sends of this turn's messages, to the workers and to their watchdogs."""
    messages: dict[Worker, list[str]] = {}
    outgoing, system.outgoing = system.outgoing, []
    for process, message in outgoing:
        if process.worker.jobs.get(process.job) is process:
            process.sent += 1
            resume(system, process)
            messages.setdefault(process.worker, []).append(message)
    sends: list[Thunk] = [
        partial(system.pool.send, worker, b"".join(abi.frames(texts)))
        for worker, texts in messages.items()
    ]
    for worker in system.workers:
        patience = _patience(worker)
        if patience != worker.patience:
            worker.patience = patience
            # With the messages, or the commit that they wait for would count as the worker's time.
            sends.append(partial(system.pool.watch, worker, patience))
    return sends


def _patience(worker: Worker) -> float | None:
    if not worker.running:
        return None if worker.ready else _LOAD_SECONDS
    timeouts = [process.timeout for process in worker.running_jobs() if process.timeout]
    if worker.alone:
        return min(timeouts, default=_ALONE_HANG_SECONDS)
    return min([*timeouts, _SHARED_HANG_SECONDS])


def change_time_zone(system: WorkersState, name: str) -> None:
    if name != system.time_zone:
        system.time_zone = name
        system.next_due = 0
        for worker in system.workers:
            retire(system, worker)

"""Workers that die, hang or cannot start, and the problems that keep an app from running."""

from dataclasses import replace

from ....user.wcdcos.errors import Error
from ....user.wcdcos.yamlfile import DefinitionError
from ...core.app import App, Problem
from ..jobs import columns, states
from ..jobs.executions import Worker
from ..jobs.state import FailedStart
from ..journal import records
from . import lifecycle, outcomes
from .launch import LaunchError
from .state import WorkersState

KEEPS_CRASHING = "keeps_crashing"
MOST_CRASHES = 10
"""Guilty jobs in a row, with no job succeeding between them, that pause an app."""
# The pause ends by itself, as the app's other jobs have done no wrong.
PAUSE_SECONDS = 30
_FIRST_RETRY = 5
_SLOWEST_RETRY = 3600


def worker_started(system: WorkersState, worker: Worker) -> None:
    worker.ready = True
    name = worker.app.name
    system.failed_starts.pop((name, worker.app.digest), None)
    problem = system.problems.get(name)
    if problem and problem.retry_at is not None and problem.code != KEEPS_CRASHING:
        set_problem(system, name, None)
    states.stir(system, name)


def start_failed(
    system: WorkersState, worker: Worker, error: LaunchError | DefinitionError
) -> None:
    """Its jobs stay queued, as the cause may pass: a network that is down, say."""
    name = worker.app.name
    lifecycle.dismiss(system, worker, "died")
    earlier = system.failed_starts.get((name, worker.app.digest))
    count = earlier.times + 1 if earlier else 1
    retry_at = system.now + min(_FIRST_RETRY * 2 ** min(count - 1, 30), _SLOWEST_RETRY)
    system.wake_at(retry_at)
    place = error.details if isinstance(error, DefinitionError) else {"cause": str(error)}
    place = system.vault.redact(name, place)
    system.failed_starts[name, worker.app.digest] = FailedStart(count, retry_at, place["cause"])
    if system.apps.get(name) is worker.app and not worker.trial:
        set_problem(system, name, Problem(error.code, **place, blocks=True, retry_at=retry_at))


def may_launch(system: WorkersState, app: App) -> bool:
    """The newest version's pause after a failed start is its app's problem."""
    failed = system.failed_starts.get((app.name, app.digest))
    return app is system.apps[app.name] or not failed or failed.retry_at <= system.now


def worker_died(system: WorkersState, worker: Worker, reason: str, hung: bool = False) -> None:
    """A job is found guilty only when it ran alone. The others are run again, one by one."""
    name = worker.app.name
    reason = system.vault.redact(name, reason)
    if not worker.ready:
        start_failed(system, worker, LaunchError("worker_failed", f"Its worker ended: {reason}."))
        return
    running = lifecycle.dismiss(system, worker, "hung" if hung else "died")
    if not running:
        return
    [first, *others] = running
    timed_out = hung and not others and first.timeout == worker.patience
    if timed_out:
        message = f"The job ran for longer than its timeout of {first.timeout:g} s."
        error = {"code": "timeout", "message": message}
    elif hung:
        error = {
            "code": "worker_hung",
            "message": f"The job blocked its worker for {worker.patience:g} s.",
        }
    else:
        error = {"code": "worker_died", "message": f"The job ended its worker: {reason}."}
    if timed_out or (worker.alone and not others):
        if records.stop_short(system, first.job, Error(error["message"], code=error["code"])):
            columns.suspect(system, [first.job])
        else:
            records.rewind(system, first.job)
            outcomes.after_failure(system, first, error, retryable=True)
        if not hung:
            _count_crash(system, name, reason)
    else:
        columns.suspect(system, [process.job for process in running])


def _count_crash(system: WorkersState, name: str, reason: str) -> None:
    system.crashes[name] = system.crashes.get(name, 0) + 1
    if system.crashes[name] < MOST_CRASHES:
        return
    del system.crashes[name]
    cause = (
        f"A job ended its worker {MOST_CRASHES} times in a row ({reason}). "
        f"Each time that happens, the app is paused for {PAUSE_SECONDS} s."
    )
    until = system.now + PAUSE_SECONDS
    problem = Problem(KEEPS_CRASHING, cause, "main.py", blocks=True, retry_at=until)
    set_problem(system, name, problem)


def set_problem(system: WorkersState, name: str, problem: Problem | None) -> None:
    if system.problems.get(name) != problem:
        system.emit("apps")
    others = {key: it for key, it in system.problems.items() if key != name}
    system.problems = others if problem is None else others | {name: problem}
    if problem is not None:
        system.wake_at(problem.retry_at)
    states.stir(system, name)


def is_runnable(system: WorkersState, name: str) -> bool:
    app, problem = system.apps.get(name), system.problems.get(name)
    if app is None or not (app.code or app.hosted):
        return False
    if problem is None or not problem.blocks:
        return True
    return problem.retry_at is not None and problem.retry_at <= system.now


def retry_blocked(system: WorkersState) -> float | None:
    """Give apps that are paused or could not start another try, and say when the next is due."""
    times = {name: it.retry_at for name, it in system.problems.items() if it.retry_at is not None}
    for name, retry_at in times.items():
        if retry_at > system.now:
            continue
        if (problem := system.problems[name]).code == KEEPS_CRASHING:
            # The pause is over, and the problem stays until an administrator has seen to it.
            set_problem(system, name, replace(problem, blocks=False, retry_at=None))
        states.stir(system, name)
    later = [retry_at for retry_at in times.values() if retry_at > system.now]
    for (name, _), (_, retry_at, _) in system.failed_starts.items():
        if retry_at > system.now:
            later.append(retry_at)
        else:
            states.stir(system, name)
    return min(later, default=None)

"""Workers that die, hang or cannot start."""

from typing import TYPE_CHECKING

from ....user.wcdcos.values import dumps
from ....user.wcdcos.yamlfile import DefinitionError
from ...apps import catalog
from ...apps.catalog import Problem
from ...core.database import IN_LIST
from ..jobs import executions
from ..jobs import states as readiness
from ..jobs.executions import Worker
from ..journal import records
from . import outcomes
from .launch import LaunchError

if TYPE_CHECKING:
    from ...system import System

MOST_CRASHES = 10
"""Guilty jobs in a row, with no job succeeding between them, that pause an app."""
# The pause ends by itself, as the app's other jobs have done no wrong.
PAUSE_SECONDS = 30
_FIRST_RETRY = 5
_SLOWEST_RETRY = 3600


def worker_started(system: System, worker: Worker) -> None:
    worker.ready = True
    name = worker.app.name
    problem = system.problems.get(name)
    if problem and problem.retry_at is not None and problem.code != catalog.KEEPS_CRASHING:
        catalog.set_problem(system, name, None)
        system.crashes.pop(name, None)
    readiness.stir(system, name)


def start_failed(system: System, worker: Worker, error: LaunchError | DefinitionError) -> None:
    """Its jobs stay queued, as the cause may pass: a network that is down, say."""
    name = worker.app.name
    executions.dismiss(system, worker, "died")
    count = system.crashes[name] = system.crashes.get(name, 0) + 1
    retry_at = system.now + min(_FIRST_RETRY * 2 ** min(count - 1, 30), _SLOWEST_RETRY)
    place = error.details if isinstance(error, DefinitionError) else {"cause": str(error)}
    place = system.vault.redact(name, place)
    if system.apps.get(name) is worker.app:
        catalog.set_problem(
            system, name, Problem(error.code, **place, blocks=True, retry_at=retry_at)
        )


def worker_died(system: System, worker: Worker, reason: str, hung: bool = False) -> None:
    """A job is found guilty only when it ran alone. The others are run again, one by one."""
    name = worker.app.name
    reason = system.vault.redact(name, reason)
    if not worker.ready:
        start_failed(system, worker, LaunchError("worker_failed", f"Its worker ended: {reason}."))
        return
    running = executions.dismiss(system, worker, "hung" if hung else "died")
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
        records.rewind(system, first.job)
        outcomes.after_failure(system, first, error, retryable=True)
        if not hung:
            _count_crash(system, name, reason)
    else:
        listed = dumps([process.job for process in running])
        system.db.run(f"UPDATE jobs SET strikes = 1 WHERE id {IN_LIST}", (listed,))


def _count_crash(system: System, name: str, reason: str) -> None:
    system.crashes[name] = system.crashes.get(name, 0) + 1
    if system.crashes[name] < MOST_CRASHES:
        return
    del system.crashes[name]
    cause = (
        f"A job ended its worker {MOST_CRASHES} times in a row ({reason}). "
        f"Each time that happens, the app is paused for {PAUSE_SECONDS} s."
    )
    until = system.now + PAUSE_SECONDS
    problem = Problem(catalog.KEEPS_CRASHING, cause, "main.py", blocks=True, retry_at=until)
    catalog.set_problem(system, name, problem)

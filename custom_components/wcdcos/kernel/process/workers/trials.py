"""Decides whether jobs of an old version move to the newest, as they wake.

They move if the new code, in a worker that can have no effect, makes exactly their recorded calls.
"""

import json

from ....user.wcdcos.abi import APPROVAL
from ....user.wcdcos.schema import Mismatch, conform
from ....user.wcdcos.values import dumps
from ...core import rows
from ...core.app import App
from ...core.database import IN_LIST, Row
from ..jobs import columns, executions, states
from ..jobs.executions import Execution, Worker
from . import starting
from .state import Trial, WorkersState

_AT_ONCE = 32
# Only its end frees what a worker has replayed.
_MOST_CALLS_A_WORKER = 100_000

_SAME = "kin.app = ?2 AND +kin.version = ?3 AND kin.finished_at IS NULL"
_FAMILY = f"""
WITH RECURSIVE up(id, parent, depth) AS (
    SELECT id, parent, depth FROM jobs WHERE id = ?1 UNION ALL
    SELECT kin.id, kin.parent, kin.depth FROM up CROSS JOIN jobs AS kin ON kin.id = up.parent
    WHERE +{_SAME}
), family(id) AS (
    SELECT id FROM (SELECT id FROM up ORDER BY depth LIMIT 1) UNION ALL
    SELECT kin.id FROM family CROSS JOIN jobs AS kin ON kin.parent = family.id WHERE +{_SAME}
)
SELECT id, function, started_at, tried, stays,
    EXISTS (SELECT 1 FROM records WHERE job = id AND seq > 0) AS has_calls,
    EXISTS (SELECT 1 FROM records WHERE job = id AND spare AND effect) AS has_spare
FROM family CROSS JOIN jobs USING (id)
"""
# Until the job has made a call after the answer, it has not acted on it.
_AWAITS_APPROVAL = f"""
SELECT 1 FROM records AS asked WHERE job {IN_LIST} AND syscall = '{APPROVAL}'
AND (wait IS NOT NULL OR answer IS NOT NULL AND NOT EXISTS (
    SELECT 1 FROM records WHERE job = asked.job AND seq > asked.seq AND turn > asked.turn))
"""


def screen(system: WorkersState, old: App, jobs: list[Row]) -> list[Row]:
    """Of these ready jobs, those that go on in `old`. The others move, or wait for their trial."""
    newest = system.apps[old.name]
    running = {
        process.pipeline
        for worker in system.workers
        if (worker.app.name, worker.app.digest) == (old.name, old.digest)
        for process in worker.running_jobs()
    }
    stays: dict[int, bool] = {}
    for job in jobs:
        number = job["id"]
        if number in stays or number in system.trials:
            continue
        if job["tried"] == newest.digest:
            stays[number] = True
        elif job["pipeline"] in running and not _awaits_approval(system, [number]):
            # A running job cannot move, so its family is tried at a later wake.
            stays[number] = True
        else:
            family = system.db.rows(_FAMILY, (number, old.name, old.digest))
            stays |= dict.fromkeys((it["id"] for it in family), _decide(system, old, family))
    return [job for job in jobs if stays.get(job["id"])]


def _decide(system: WorkersState, old: App, family: list[Row]) -> bool:
    """Tell whether the family is already known to stay."""
    newest, numbers = system.apps[old.name], [job["id"] for job in family]
    if reason := _obstacle(system, old, newest, family):
        columns.stay(system, numbers, newest.digest, reason)
        return True
    begun = [job["id"] for job in family if job["has_calls"]]
    worker = starting.find_worker(system, newest, alone=False, trial=True)
    if waiting := [system.executions[it] for it in numbers if it in system.executions]:
        executions.evict(system, waiting)
    if not begun:
        columns.move_to_newest(system, numbers)
        states.stir(system, old.name)
    elif worker is None:
        starting.launch(system, newest, alone=False, trial=True)
    elif worker.ready:
        trial = Trial(worker, numbers, begun)
        system.trials |= dict.fromkeys(numbers, trial)
        _replay_more(system, trial)
    return False


def _awaits_approval(system: WorkersState, jobs: list[int]) -> bool:
    return bool(system.db.value(f"{_AWAITS_APPROVAL} LIMIT 1", (dumps(jobs),)))


def _obstacle(system: WorkersState, old: App, newest: App, family: list[Row]) -> str | None:
    """A reason to stay that takes no replay to see."""
    if _awaits_approval(system, [job["id"] for job in family]):
        return "An approval was asked for on the old code, and holds only for that."
    if (newest.name, newest.digest) in system.failed_starts:
        return "The new version did not start."
    for job in family:
        name = job["function"]
        was, now = old.description_of(name), newest.functions.get(name)
        if job["tried"] == newest.digest:
            return str(job["stays"])
        if job["has_spare"]:
            return "It acted after a failure, and no trial can tell whether the new code would."
        if now is None:
            return f'The new version has no "{name}".'
        if job["started_at"] and was.get("fingerprint") != now.get("fingerprint"):
            return f'"{name}" keeps the definition that it began with.'
        if was["parameters"] != now["parameters"]:
            text = system.db.value("SELECT arguments FROM jobs WHERE id = ?", (job["id"],))
            try:
                conform(now["parameters"], json.loads(text))
            except Mismatch:
                return f'The arguments of "{name}" do not fit its new parameters.'
    return None


def _replay_more(system: WorkersState, trial: Trial) -> None:
    while trial.untried and len(trial.replaying) < _AT_ONCE:
        sql = f"SELECT {starting.COLUMNS} FROM jobs WHERE id = ? AND finished_at IS NULL"
        if job := system.db.row(sql, (trial.untried.pop(),)):
            trial.replaying.add(job["id"])
            starting.hand_over(system, trial.worker, job)
    if not trial.replaying:
        _end(system, trial, None)


def replayed(system: WorkersState, process: Execution, reason: str | None) -> None:
    """A worker has tried one job. With a `reason`, its family stays."""
    trial = system.trials[process.job]
    if reason is None:
        _leave(system, trial, process.job)
        _replay_more(system, trial)
        return
    if len(trial.family) > 1:
        reason = f"It moves only with its parent and children. {rows.job_id(process.job)}: {reason}"
    _end(system, trial, system.vault.redact(process.app, reason))


def worker_gone(system: WorkersState, worker: Worker) -> None:
    for trial in {it for it in system.trials.values() if it.worker is worker}:
        _end(system, trial, "The new code ended or blocked the worker that tried it.")


def _leave(system: WorkersState, trial: Trial, job: int) -> None:
    trial.replaying.remove(job)
    executions.set_running(system, trial.worker.jobs.pop(job), False)
    if trial.worker.calls > _MOST_CALLS_A_WORKER:
        executions.retire(system, trial.worker)


def _end(system: WorkersState, trial: Trial, reason: str | None) -> None:
    for job in list(trial.replaying):
        _leave(system, trial, job)
    for job in trial.family:
        del system.trials[job]
    tried = trial.worker.app
    # After yet another edit, they are tried again.
    if system.apps.get(tried.name) is tried:
        sql = f"SELECT id FROM jobs WHERE id {IN_LIST} AND finished_at IS NULL"
        unfinished = system.db.column(sql, (dumps(trial.family),))
        if reason is None:
            columns.move_to_newest(system, unfinished)
        else:
            columns.stay(system, unfinished, tried.digest, reason)
    states.stir(system, tried.name)

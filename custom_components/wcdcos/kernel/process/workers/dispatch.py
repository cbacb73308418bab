"""Hands ready jobs to workers, many to a commit."""

import json
from functools import partial

from ....user.wcdcos.values import dumps
from ...core.app import App, settings_of
from ...core.database import Row, among
from ..jobs import executions, states
from ..jobs.executions import PROCESSES_KEPT, Execution, Worker
from ..journal import records
from ..scheduler import deadlock, hosted, queues
from . import crashes, lifecycle
from .launch import WorkerSpec
from .state import WorkersState

# Each function has a window of its own, so a fan-out holds up no other function or app.
WINDOW = 256

_READY = """
SELECT id, function, pipeline, depth, caller, origin, context, queue, retries, timeout, holding,
    executions, started_at, cursors, arguments
FROM jobs INDEXED BY jobs_ready
WHERE state = 'queued' AND held = 0 AND app = ? AND function = ? AND strikes = ?
ORDER BY holding DESC, priority DESC, place LIMIT ?
"""
_BYTES_A_TURN = 4 * 1024 * 1024


def dispatch(system: WorkersState) -> None:
    executions.park_waiting(system)
    system.lanes |= system.batching.release(system.now)
    # Twice, because stopping a worker that retired may free jobs for its successor.
    for _ in range(2):
        for name in list(system.queues):
            queues.let_through(system, name)
        system.queues.clear()
        deadlock.check_new_waits(system)
        lanes, system.lanes = system.lanes, {}
        for app, function in lanes:
            if f"{app}.{function}" == hosted.NAME:
                system.emit("hosted")
            elif crashes.is_runnable(system, app):
                _fill(system, system.apps[app], function)
        system.wake_at(lifecycle.stop_idle(system))
        if not system.lanes:
            break


def _fill(system: WorkersState, app: App, function: str) -> None:
    limit = app.functions.get(function, {}).get("concurrency")
    for alone in (True, False):
        worker = _find_worker(system, app, alone)
        if worker is None:
            room = 1
        elif not worker.ready:
            continue
        elif alone:
            room = 0 if worker.running else 1
        else:
            room = WINDOW - len(worker.running.get(function, ()))
        jobs, more = _take(system, app.name, function, alone, max(room, 0), limit)
        if worker and more:
            worker.behind.add(function)
        elif worker:
            worker.behind.discard(function)
        if jobs and worker:
            _start(system, worker, jobs, holding=limit is not None)
        elif jobs:
            worker = Worker(app, alone)
            system.workers.append(worker)
            system.on_loop.append(
                partial(system.pool.launch, worker, WorkerSpec.of(app, system.time_zone))
            )


def _find_worker(system: WorkersState, app: App, alone: bool) -> Worker | None:
    for worker in system.workers:
        if worker.app is app and worker.alone == alone and not worker.retiring:
            return worker
    return None


def _take(
    system: WorkersState, app: str, function: str, alone: bool, room: int, limit: int | None
) -> tuple[list[Row], bool]:
    """The jobs to start, and whether more are ready."""
    slots = room
    if limit is not None:
        sql = "SELECT count(*) FROM jobs WHERE holding = 1 AND app = ? AND function = ?"
        slots = limit - system.db.value(sql, (app, function))
    jobs: list[Row] = []
    size, more = 0, False
    cursor = system.db.run(_READY, (app, function, alone, room + 1))
    for job in cursor:
        slots -= not job["holding"]
        size += len(job["arguments"])
        more = len(jobs) == room or (bool(jobs) and size > _BYTES_A_TURN)
        if more or (slots < 0 and not job["holding"]):
            break
        jobs.append(job)
    cursor.close()
    return jobs, more


def _start(system: WorkersState, worker: Worker, jobs: list[Row], holding: bool) -> None:
    db, app = system.db, worker.app
    numbers = [job["id"] for job in jobs]
    states.start(system, numbers, holding)
    is_listed, listed = among(numbers)
    db.run(
        "INSERT INTO processes (job, number, started_at)"
        f" SELECT id, executions, ? FROM jobs WHERE id {is_listed}",
        (system.now, listed),
    )
    current_settings = settings_of(system, app)
    for job in jobs:
        number, messages, settings = job["id"], list[str](), None
        if job["executions"]:
            messages, settings = records.replay_messages(system, app.name, number)
            oldest = job["executions"] + 1 - PROCESSES_KEPT
            db.run("DELETE FROM processes WHERE job = ? AND number <= ?", (number, oldest))
        if job["queue"] and job["started_at"] is None:
            queues.note_start(system, job["queue"])
        process = Execution(
            *(number, job["executions"] + 1, app.name, job["function"], job["pipeline"]),
            *(job["depth"], job["caller"], job["origin"], job["context"], job["timeout"]),
            current_settings if settings is None else settings,
            version=app,
            worker=worker,
        )
        start = {
            "function": job["function"],
            "pipeline": f"p{job['pipeline']}",
            "caller": [job["caller"], job["origin"]],
            "retries": job["retries"],
            "timeout": job["timeout"],
            "settings": process.settings,
            "cursors": job["cursors"] and json.loads(job["cursors"]),
        }
        messages.append(f'["start",{number},{dumps(start)[:-1]},"arguments":{job["arguments"]}}}]')
        # The worker counts the messages that follow these.
        process.sent = -len(messages)
        process.count_calls(len(messages) - 1)
        system.outgoing += [(process, message) for message in messages]
        system.executions[number] = worker.jobs[number] = process
        executions.set_running(system, process, True)

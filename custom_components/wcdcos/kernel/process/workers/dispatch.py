"""Hands ready jobs to workers, many to a commit."""

from itertools import product

from ...core.app import App
from ...core.database import Row, among
from ..jobs import executions, states
from ..jobs.executions import PROCESSES_KEPT, Worker
from ..scheduler import deadlock, queues
from . import batches, crashes, lifecycle, starting, trials
from .state import WorkersState

# Each function has a window of its own, so a fan-out holds up no other function or app.
WINDOW = 256

_READY = f"""
SELECT {starting.COLUMNS} FROM jobs INDEXED BY jobs_ready
WHERE state = 'queued' AND held = 0 AND app = ? AND function = ? AND strikes = ? AND version IS ?
ORDER BY holding DESC, priority DESC, place LIMIT ?
"""
_BYTES_A_TURN = 4 * 1024 * 1024


def dispatch(system: WorkersState) -> None:
    executions.park_waiting(system)
    lifecycle.evict_outdated(system)
    system.lanes |= system.batching.release(system.now)
    # Twice, because stopping a worker that retired may free jobs for its successor.
    for _ in range(2):
        for name in list(system.queues):
            queues.let_through(system, name)
        system.queues.clear()
        deadlock.check_new_waits(system)
        lanes, system.lanes = system.lanes, {}
        for app, function in lanes:
            if app in system.apps and function == system.apps[app].host_function:
                system.emit("hosted")
            elif crashes.is_runnable(system, app):
                _fill(system, system.apps[app], function)
        system.wake_at(lifecycle.stop_idle(system))
        if not system.lanes:
            break


def _fill(system: WorkersState, newest: App, function: str) -> None:
    versions = [*system.old_versions.get(newest.name, {}).values(), newest]
    described = [app.functions[function] for app in versions if function in app.functions]
    slots = limit = described[-1].get("concurrency") if described else None
    if limit is not None:
        sql = "SELECT count(*) FROM jobs WHERE holding = 1 AND app = ? AND function = ?"
        names = _names_of(function, described[-1].get("fingerprint"), versions)
        slots = limit - sum(system.db.value(sql, (newest.name, name)) for name in names)
    for app, alone in product(versions, (True, False)):
        is_old = app is not newest
        worker = starting.find_worker(system, app, alone)
        if worker is None or not worker.ready:
            room = WINDOW if is_old else int(worker is None)
        elif alone:
            room = 0 if worker.running else 1
        else:
            room = max(WINDOW - len(worker.running.get(function, ())), 0)
        lane = app.name, function, alone, app.digest if is_old else None
        size = None if alone else app.description_of(function).get("batch")
        if size:
            # Its `concurrency` counts batches.
            wanted = size if worker and worker.ready else room
            room = wanted * batches.room(system, app, function, worker)
        taken, more = _take(system, lane, room, room if slots is None or size else slots)
        jobs = trials.screen(system, app, taken) if taken and is_old else taken
        if slots is not None:
            # Those that wait for a trial or a worker keep their turn.
            slots -= sum(not job["holding"] for job in taken)
        if worker and more:
            worker.behind.add(function)
        elif worker:
            worker.behind.discard(function)
        if jobs and worker is None:
            if crashes.may_launch(system, app):
                starting.launch(system, app, alone)
        elif jobs and worker and worker.retiring:
            system.lanes[app.name, function] = None
        elif jobs and worker and worker.ready:
            jobs = batches.gather(system, worker, function, jobs) if size else jobs
            if jobs:
                _start(system, worker, jobs, holding=limit is not None)


def _names_of(function: str, fingerprint: str | None, versions: list[App]) -> set[str]:
    """A renamed function shares its slots with the jobs that began under its old name."""
    return {function} | {
        name
        for old in versions[:-1]
        for name, described in old.functions.items()
        if fingerprint and described.get("fingerprint") == fingerprint
        if name not in versions[-1].functions
    }


def _take(
    system: WorkersState, lane: tuple[str, str, bool, str | None], room: int, slots: int
) -> tuple[list[Row], bool]:
    """The jobs to start, and whether more are ready."""
    jobs: list[Row] = []
    size, more = 0, False
    cursor = system.db.run(_READY, (*lane, room + 1))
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
    db = system.db
    numbers = [job["id"] for job in jobs]
    states.start(system, numbers, holding)
    is_listed, listed = among(numbers)
    db.run(
        "INSERT INTO processes (job, number, started_at)"
        f" SELECT id, executions, ? FROM jobs WHERE id {is_listed}",
        (system.now, listed),
    )
    for job in jobs:
        if job["executions"]:
            oldest = job["executions"] + 1 - PROCESSES_KEPT
            db.run("DELETE FROM processes WHERE job = ? AND number <= ?", (job["id"], oldest))
        if job["queue"] and job["started_at"] is None:
            queues.note_start(system, job["queue"])
        system.executions[job["id"]] = starting.hand_over(system, worker, job)

"""Finds or launches a worker, and hands it a job with its record."""

import json
from dataclasses import replace
from functools import partial

from ....user.wcdcos.abi import SETTINGS_SEQ
from ....user.wcdcos.values import Json, dumps
from ...core.app import App, settings_of
from ...core.database import Row
from ..jobs import executions
from ..jobs.executions import Execution, Worker
from ..journal import records, replays
from .launch import WorkerSpec
from .state import WorkersState

COLUMNS = (
    "id, function, pipeline, depth, caller, origin, context, retries, timeout, executions,"
    " queue, holding, midway, started_at, cursors, arguments, tried, grants"
)
"""What `hand_over` and its callers need of a job's row."""


def find_worker(system: WorkersState, app: App, alone: bool, trial: bool = False) -> Worker | None:
    for worker in system.workers:
        fits = worker.app is app and (worker.alone, worker.trial) == (alone, trial)
        if fits and not worker.retiring and worker.newest is system.apps[app.name]:
            return worker
    return None


def launch(system: WorkersState, app: App, alone: bool, trial: bool = False) -> None:
    """Its app's lanes are looked at again once it is ready."""
    worker = Worker(app, alone, system.apps[app.name], trial)
    system.workers.append(worker)
    spec = WorkerSpec.of(system, app, worker.newest)
    spec = replace(spec, network=False) if trial else spec
    system.expected.add(worker)
    system.ahead.append(partial(system.pool.launch, worker, spec))


def hand_over(system: WorkersState, worker: Worker, job: Row) -> Execution:
    number, function, pipeline, depth, caller, origin, context, retries, timeout, earlier = job[:10]
    app, settings = worker.app, settings_of(system, worker.app)
    process = worker.jobs[number] = Execution(
        *(number, earlier + 1, app.name, function, pipeline, depth, caller, origin, context),
        *(timeout, settings, app, job["grants"]),
        worker=worker,
    )
    start = {
        "function": function,
        "pipeline": f"p{pipeline}",
        "caller": [caller, origin],
        "retries": retries,
        "timeout": timeout,
    }
    if earlier:
        start |= _past_of(system, process, job)
    if worker.trial:
        start["trial"] = True
    if process.settings:
        start["settings"] = process.settings
    message = f'["start",{number},{dumps(start)[:-1]},"arguments":{job["arguments"]}}}]'
    system.outgoing.append((process, message))
    system.expected.add(process)
    # The worker counts the messages that follow these.
    process.sent = -process.calls - 1
    executions.set_running(system, process, True)
    return process


def _past_of(system: WorkersState, process: Execution, job: Row) -> dict[str, Json]:
    """Send a job's record, and give what its start must say of its earlier executions."""
    worker, settings = process.worker, process.settings
    notes, has_exact = replays.send_record(system, process)
    process.has_own_definition = "definition" in notes
    if (kept := notes.pop("settings", None)) is not None:
        # It may have moved to a version that has more settings.
        added = {it: settings[it] for it in worker.app.manifest["settings"] if it not in kept}
        process.settings = kept | added
        if added and not worker.trial:
            records.set_note(system, process.job, SETTINGS_SEQ, "settings", process.settings)
    return {
        "cursors": job["cursors"] and json.loads(job["cursors"]),
        "notes": notes,
        "unwound": not job["midway"],
        "reads": system.reads if has_exact and not worker.trial else [],
    }

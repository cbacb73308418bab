"""Jobs that the host runs itself. We keep their checkpoints, and give them to no worker.

They are listed, cancelled, retried and held as any job is. One that is queued is the host's to take
up, which the event `hosted` tells it.
"""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...user.wcdcos.values import Json
from ..core import rows
from ..core.identity import HOME
from ..core.state import Run
from ..process.jobs import columns, states
from ..process.jobs.executions import PROCESSES_KEPT
from ..process.jobs.states import State as State
from ..process.journal.notes import LINE_LENGTH, LINES_KEPT
from ..process.scheduler import cancel, endings
from .state import StorageState

FUNCTION = "run"
NAME = f"{HOME}.{FUNCTION}"
NOT_STORED = ""
"""In place of a new job's id, while the disk is full."""


class NewJob(NamedTuple):
    caller: str
    context: str
    label: str
    arguments: str


class Checkpoint(NamedTuple):
    text: str
    parts: Mapping[str, str]
    """What `text` refers to. A name stands for its content, which is written only once."""


class Snapshot(NamedTuple):
    token: str
    state: State
    checkpoint: Checkpoint
    waiting_for: str
    notes: list[str]
    is_resumed: bool
    new: NewJob
    """For when the job is not stored yet."""


@dataclass
class Outcome:
    state: State
    error: dict[str, Json] | None = None
    result: str | None = None
    checkpoint: Checkpoint | None = None
    """What a retry goes on from."""
    notes: list[str] = field(default_factory=list)


class Stored(NamedTuple):
    job_id: str
    token: str
    checkpoint: Checkpoint | None


class HostedJobs:
    def __init__(self, run: Run[StorageState]) -> None:
        self._run = run

    def write(
        self, outcomes: Mapping[str, Outcome], snapshot: Snapshot | None
    ) -> asyncio.Future[str | None]:
        """End some jobs, by their tokens, and save one. Give its id, or None if it has ended."""

        def work(system: StorageState) -> str | None:
            for token, outcome in outcomes.items():
                _end(system, token, outcome)
            return snapshot and _save(system, snapshot)

        return self._run(work)

    def adopt(self, token: str, child_id: str) -> asyncio.Future[None]:
        """Make a job that the host has submitted for one of its own a child of that."""
        return self._run(lambda system: _adopt(system, token, child_id))

    def unfinished(self, only_queued: bool = False) -> asyncio.Future[list[Stored]]:
        """Oldest first, and without those that are held after a restore."""
        return self._run(lambda system: _unfinished(system, only_queued))

    def waiting(self) -> asyncio.Future[dict[str, Json]]:
        """What each job that waits has said that it waits for, by its id."""
        return self._run(_waiting)


def _save(system: StorageState, snapshot: Snapshot) -> str | None:
    job = _find(system, snapshot.token)
    if job is None and system.full:
        # The reserve is for the jobs that have begun.
        return NOT_STORED
    if job is None:
        job = _insert(system, snapshot.new, snapshot.state)
    elif system.db.value("SELECT finished_at FROM jobs WHERE id = ?", (job,)):
        return None
    else:
        states.report(system, job, snapshot.state)
        if snapshot.is_resumed:
            _begin_process(system, job)
    system.db.run(
        "INSERT INTO checkpoints (job, token, waiting_for, checkpoint) VALUES (?1, ?2, ?3, ?4)"
        " ON CONFLICT (job) DO UPDATE SET waiting_for = ?3, checkpoint = ?4",
        (job, snapshot.token, snapshot.waiting_for, snapshot.checkpoint.text),
    )
    _keep_parts(system, job, snapshot.checkpoint.parts)
    _log(system, job, snapshot.notes)
    system.jobs_changed = True
    return rows.job_id(job)


def _keep_parts(system: StorageState, job: int, parts: Mapping[str, str]) -> None:
    db = system.db
    stored = set(db.column("SELECT name FROM checkpoint_parts WHERE job = ?", (job,)))
    for name in stored.difference(parts):
        db.run("DELETE FROM checkpoint_parts WHERE job = ? AND name = ?", (job, name))
    for name in parts.keys() - stored:
        db.run("INSERT INTO checkpoint_parts VALUES (?, ?, ?)", (job, name, parts[name]))


def _end(system: StorageState, token: str, outcome: Outcome) -> None:
    if (job := _find(system, token)) is None:
        return
    db = system.db
    _log(system, job, outcome.notes)
    _end_process(system, job, outcome.state)
    if outcome.state == "succeeded":
        db.run("DELETE FROM checkpoints WHERE job = ?", (job,))
    else:
        text, parts = outcome.checkpoint or (None, {})
        db.run("UPDATE checkpoints SET checkpoint = ? WHERE job = ?", (text, job))
        _keep_parts(system, job, parts)
    for child in db.column("SELECT id FROM jobs WHERE parent = ? AND finished_at IS NULL", (job,)):
        cancel.cancel_tree(system, child, "cancelled", "The run that it was part of has ended.")
    endings.end(system, [endings.Ending(job, outcome.state, outcome.result, outcome.error)])


def _adopt(system: StorageState, token: str, child_id: str) -> None:
    if (job := _find(system, token)) is not None:
        columns.attach(system, rows.number_of(child_id), job)


def _unfinished(system: StorageState, only_queued: bool) -> list[Stored]:
    among = "state = 'queued'" if only_queued else f"state IN {states.UNFINISHED}"
    found = system.db.rows(
        "SELECT id, token, checkpoint FROM checkpoints CROSS JOIN jobs ON id = checkpoints.job"
        f" WHERE +{among} AND NOT EXISTS (SELECT 1 FROM links WHERE links.job = id AND met = 0)"
        " ORDER BY checkpoints.job"
    )
    return [
        Stored(rows.job_id(job), token, Checkpoint(text, _parts_of(system, job)) if text else None)
        for job, token, text in found
    ]


def _waiting(system: StorageState) -> dict[str, Json]:
    found = system.db.rows(
        "SELECT id, waiting_for FROM checkpoints CROSS JOIN jobs ON id = checkpoints.job"
        " WHERE +state = 'waiting'"
    )
    return {rows.job_id(job): rows.parsed(reasons) for job, reasons in found}


def _parts_of(system: StorageState, job: int) -> dict[str, str]:
    sql = "SELECT name, content FROM checkpoint_parts WHERE job = ?"
    return dict(map(tuple, system.db.rows(sql, (job,))))


def _find(system: StorageState, token: str) -> int | None:
    job: int | None = system.db.value("SELECT job FROM checkpoints WHERE token = ?", (token,))
    return job


def _insert(system: StorageState, new: NewJob, state: State) -> int:
    system.last_job += 1
    job, turn = system.last_job, system.turn()
    system.db.run(
        "INSERT INTO jobs (id, pipeline, app, function, state, caller, origin, context, label,"
        " arguments, place, since, created_at, started_at, depth, priority, held, retries,"
        " attempts) VALUES (?1, ?1, ?2, ?3, ?4, ?5, ?5, ?6, ?7, ?8, ?9, ?9, ?10, ?10,"
        " 0, 0, 0, 0, 1)",
        (job, HOME, FUNCTION, state, *new, turn, system.now),
    )
    _begin_process(system, job)
    return job


def _begin_process(system: StorageState, job: int) -> None:
    _end_process(system, job, "stopped")
    number = 1 + _last_process(system, job)
    sql = "INSERT INTO processes (job, number, started_at) VALUES (?, ?, ?)"
    system.db.run(sql, (job, number, system.now))
    sql = "DELETE FROM processes WHERE job = ? AND number <= ?"
    system.db.run(sql, (job, number - PROCESSES_KEPT))


def _end_process(system: StorageState, job: int, outcome: str) -> None:
    system.db.run(
        "UPDATE processes SET finished_at = ?, outcome = ? WHERE job = ? AND finished_at IS NULL",
        (system.now, outcome, job),
    )


def _last_process(system: StorageState, job: int) -> int:
    return int(system.db.value("SELECT max(number) FROM processes WHERE job = ?", (job,)) or 0)


def _log(system: StorageState, job: int, notes: list[str]) -> None:
    for note in notes:
        line = 1 + (system.db.value("SELECT max(line) FROM logs WHERE job = ?", (job,)) or 0)
        values = job, line, _last_process(system, job), system.now, note[:LINE_LENGTH]
        system.db.run("INSERT INTO logs VALUES (?, ?, ?, ?, 'warning', ?)", values)
        system.db.run("DELETE FROM logs WHERE job = ? AND line <= ?", (job, line - LINES_KEPT))

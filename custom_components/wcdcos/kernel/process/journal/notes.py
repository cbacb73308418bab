"""The calls that concern only the job that makes them: time, steps, its log and its progress."""

from typing import Any

from ....user.wcdcos.abi import SETTINGS_SEQ
from ....user.wcdcos.values import MAX_STEP_RESULT, Json, checked_json
from ...core.request import Name, Seconds, Wait
from ..jobs import columns
from . import records
from .answers import Recorded
from .state import JournalState, Request

LINES_KEPT = 1000
LINE_LENGTH = 4000


def now(request: Request) -> Json:
    return [request.system.now, request.system.time_zone]


def sleep(request: Request, seconds: float = 0, until: float | None = None) -> Json:
    """A time that has already passed is no error: the sleep is just over."""
    seconds = seconds if until is None else until - request.system.now
    return Wait(None, min(max(seconds, 0), 10**10))


def back_off(request: Request, seconds: Seconds) -> Json:
    """The pause before another attempt at a step or action. It answers with its own `seq`."""
    columns.count_attempt(request.system, request.job.job)
    return Wait(request.seq, seconds)


def begin_step(request: Request) -> None:
    """As any unrecorded answer, this one comes when all that led to the step is on disk."""


def record_step(request: Request, value: Any = None, error: dict[str, Any] | None = None) -> Json:
    answer = {"value": value} if error is None else {"error": error}
    checked_json(answer, "A step's result", MAX_STEP_RESULT + 100, spare_levels=3)
    return Recorded(answer)


def log(request: Request, message: str, level: Name = "info") -> None:
    process = request.job
    add_line(request.system, process.app, process.job, process.number, message, level)


def add_line(
    system: JournalState, app: str, job: int, process: int, message: str, level: str
) -> None:
    text = system.vault.redact(app, message)[:LINE_LENGTH]
    line = 1 + (system.db.value("SELECT max(line) FROM logs WHERE job = ?", (job,)) or 0)
    system.db.run(
        "INSERT INTO logs VALUES (?,?,?,?,?,?)", (job, line, process, system.now, level, text)
    )
    if line > LINES_KEPT:
        system.db.run("DELETE FROM logs WHERE job = ? AND line <= ?", (job, line - LINES_KEPT))
    system.jobs_changed = True


def progress(request: Request, done: float, total: float) -> None:
    columns.set_progress(request.system, request.job.job, {"done": done, "total": total})


def keep_settings(request: Request) -> None:
    """A replay must see the settings that the job's decisions were based on."""
    process = request.job
    sql = "SELECT 1 FROM records WHERE job = ? AND seq = ?"
    if not request.system.db.value(sql, (process.job, SETTINGS_SEQ)):
        records.set_note(request.system, process.job, SETTINGS_SEQ, "settings", process.settings)

"""What becomes of a job when its function returns or raises."""

from ....user.wcdcos.durations import retry_pause
from ....user.wcdcos.errors import Invalid, LimitExceeded
from ....user.wcdcos.schema import Schema, conform
from ....user.wcdcos.values import Json, checked_json
from ...core import rows
from ...security import redaction
from ..jobs import executions, states
from ..jobs.executions import Execution
from ..journal import records
from ..scheduler import endings, retention
from ..scheduler.endings import Ending
from .state import WorkersState

_REWIND = ("forget", "spare", "last")
_TEXT: Schema = {"type": "string"}
_FAILURE: Schema = {
    "type": "object",
    "properties": {
        "error": {
            "type": "object",
            "properties": {
                "code": _TEXT,
                "message": _TEXT,
                "traceback": _TEXT,
                "causes": {"type": "array", "items": _TEXT | {"maxLength": 20}},
            },
            "required": ["code", "message"],
        },
        "retryable": {"type": "boolean"},
        **{name: {"type": "array", "items": {"type": "integer"}} for name in _REWIND},
    },
    "required": ["error", "retryable"],
}
_KEPT: Schema = {
    "type": "object",
    "propertyNames": _TEXT | {"pattern": "[1-9][0-9]{0,17}"},
    "additionalProperties": _TEXT | {"maxLength": 255},
}


def result_text(process: Execution, result: Json) -> str:
    try:
        text = checked_json(result, "The result")
        redaction.refuse(process.secrets_read, "The result", result)
    except RecursionError as error:
        raise LimitExceeded(str(error)) from None
    return text


def succeed(system: WorkersState, results: dict[Execution, Json]) -> None:
    ended = []
    for process, result in results.items():
        if system.executions.get(process.job) is not process:
            continue
        try:
            text = result_text(process, result)
        except Invalid as error:
            fail(system, process, {"code": error.code, "message": error.message}, False)
        else:
            ended.append((process, Ending(process.job, "succeeded", text)))
            system.crashes.pop(process.app, None)
    if ended:
        executions.leave(system, [process for process, _ in ended], "succeeded")
        endings.end(system, [ending for _, ending in ended])


def reported_failure(system: WorkersState, process: Execution, report: dict[str, Json]) -> None:
    report = conform(_FAILURE, report)
    rewind = (report.get(it, []) for it in _REWIND)
    fail(system, process, *read_failure(system, process, report), *rewind)


def read_failure(
    system: WorkersState, process: Execution, report: dict[str, Json]
) -> tuple[dict[str, Json], bool]:
    """The error to store, and whether the job may be run again."""
    report = conform(_FAILURE, report)
    told = report["error"]
    texts = [told["code"], told["message"], told.get("traceback", "")]
    code, message, traceback = system.vault.redact(process.app, texts)
    error = {
        "code": code[:100],
        "message": message[:4000],
        "traceback": traceback[-16_000:],
        "causes": told.get("causes", [])[:10_000],
    }
    return error, report["retryable"]


def fail(
    system: WorkersState,
    process: Execution,
    error: dict[str, Json],
    retryable: bool,
    *rewind: list[int],
) -> None:
    records.rewind(system, process.job, *rewind)
    cancelling = system.db.value("SELECT cancelling FROM jobs WHERE id = ?", (process.job,))
    executions.leave(system, [process], "cancelled" if cancelling else "failed")
    after_failure(system, process, error, retryable)


def after_failure(
    system: WorkersState, process: Execution, error: dict[str, Json], retryable: bool
) -> None:
    """End the job, or schedule its rerun."""
    [job] = system.db.rows(
        "SELECT cancelling, error, reruns, retries FROM jobs WHERE id = ?", (process.job,)
    )
    if job["cancelling"]:
        endings.end(system, [Ending(process.job, "cancelled", None, rows.parsed(job["error"]))])
    elif not retryable or job["reruns"] >= job["retries"]:
        endings.end(system, [Ending(process.job, "failed", None, error)])
    else:
        backoff = process.worker.app.functions.get(process.function, {}).get("backoff", 1)
        pause = retry_pause(backoff, job["reruns"])
        states.rerun(system, process.job, pause, error)


def start_over(
    system: WorkersState,
    process: Execution,
    arguments: dict[str, Json],
    cursors: dict[str, Json],
    kept: dict[str, str],
) -> None:
    try:
        kept = conform(_KEPT, kept)
        text = checked_json(arguments, "A job's arguments")
        redaction.refuse(process.secrets_read, "An argument of start_over", arguments)
        positions = checked_json(cursors, "The job's places in its channels")
    except Invalid as error:
        fail(system, process, {"code": error.code, "message": error.message}, False)
        return
    if system.db.value("SELECT cancelling FROM jobs WHERE id = ?", (process.job,)):
        fail(system, process, {}, False)
        return
    executions.leave(system, [process], "started_over")
    records.keep_only(system, process.job, {int(seq): digest for seq, digest in kept.items()})
    system.db.run("DELETE FROM links WHERE job = ? AND kind = 'ref'", (process.job,))
    retention.let_children_go(system, process.job)
    states.start_over(system, process.job, text, positions)

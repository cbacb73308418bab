"""Answers as a record stores them: sealed if they hold a secret, and a long one only once."""

import hashlib
from dataclasses import dataclass

from ....user.wcdcos.abi import MAX_FRAME
from ....user.wcdcos.errors import Error, Invalid, LimitExceeded
from ....user.wcdcos.values import MIB, Json, dumps
from ..jobs.executions import Execution
from .state import JournalState

IS_NAME = "substr(answer, 1, 1) = '\"'"
"""In SQL: a record holds the name of a long answer. An answer itself is never a JSON string."""

_MOST = MAX_FRAME - MIB
_LONG = 1024


@dataclass(frozen=True, slots=True)
class Recorded:
    """An answer that is already in its wire form: {"value": ...} or {"error": ...}."""

    answer: dict[str, Json]


def encode(outcome: Json) -> str:
    """One that cannot be sent becomes an error, and fails no batch."""
    if isinstance(outcome, Error):
        answer = {"error": outcome.to_wire()}
    else:
        answer = outcome.answer if isinstance(outcome, Recorded) else {"value": outcome}
    try:
        text = dumps(answer)
        size = len(text.encode())
    except (ValueError, TypeError, RecursionError) as error:
        return encode(Invalid(f"The answer is not JSON: {error!s:.200}", code="not_json"))
    if size > _MOST:
        limit = f"the limit is {_MOST // MIB} MiB"
        return encode(LimitExceeded(f"The answer takes {size:,} bytes; {limit}."))
    return text


def store(system: JournalState, job: int, text: str) -> str:
    """Give what the job's record is to hold for this answer."""
    db, process = system.db, system.executions.get(job)
    name = f'"{hashlib.sha256(text.encode()).hexdigest()[:32]}"' if len(text) > _LONG else None
    if name and db.value("SELECT 1 FROM answers WHERE job = ? AND name = ?", (job, name)):
        return name
    app = process.app if process else db.value("SELECT app FROM jobs WHERE id = ?", (job,))
    stored = system.vault.seal(app, text, process.secrets_read if process else {})
    size = len(stored.encode())
    if process:
        process.size += size
    if name:
        db.run("INSERT INTO answers VALUES (?,?,?,?)", (job, name, size, stored))
    return name or stored


def load(system: JournalState, process: Execution, stored: str | None) -> str:
    """The answer exactly as it was first given, or else an error."""
    if stored and stored.startswith('"'):
        sql = "SELECT answer FROM answers WHERE job = ? AND name = ?"
        stored = system.db.value(sql, (process.job, stored))
    try:
        if stored is None:
            raise Invalid("A part of the job's record is lost.", code="record_lost")
        text, read = system.vault.unseal(process.app, stored)
    except Invalid as error:
        return encode(error)
    # A step that read a secret does not run again, and its result may hold it.
    process.secrets_read |= read
    return text


def drop_unused(system: JournalState, jobs: set[int]) -> None:
    system.db.run_each(
        "DELETE FROM answers WHERE job = ?1"
        f" AND name NOT IN (SELECT answer FROM records WHERE job = ?1 AND {IS_NAME})",
        [(job,) for job in jobs],
    )

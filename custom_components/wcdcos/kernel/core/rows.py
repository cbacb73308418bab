"""Jobs' ids, and their rows."""

import json
import re
from typing import TYPE_CHECKING, Literal, overload

from ...user.wcdcos.errors import NotFound
from ...user.wcdcos.values import Json
from .database import Row, among

if TYPE_CHECKING:
    from ..system import System

type State = Literal[
    "blocked", "scheduled", "queued", "running", "waiting", "succeeded", "failed", "cancelled"
]
UNFINISHED = ("blocked", "scheduled", "queued", "running", "waiting")
HEAD = "id, app, function, caller, pipeline, state, finished_at"

# The letter keeps Home Assistant's templates from turning an id into a number.
_ID = re.compile("j([1-9][0-9]{0,17})")


@overload
def job_id(number: int) -> str: ...
@overload
def job_id(number: int | None) -> str | None: ...
def job_id(number: int | None) -> str | None:
    return None if number is None else f"j{number}"


def number_of(id: str) -> int:
    if found := _ID.fullmatch(id):
        return int(found[1])
    raise _unknown(id)


def load(system: System, id: str) -> Row:
    row = system.db.row("SELECT * FROM jobs WHERE id = ?", (number_of(id),))
    if row is None:
        raise _unknown(id)
    return row


def load_heads(system: System, ids: list[str]) -> list[Row]:
    """The small columns of these jobs, each once."""
    numbers = {number_of(id) for id in ids}
    if not numbers:
        return []
    is_listed, listed = among(list(numbers))
    found = system.db.rows(f"SELECT {HEAD} FROM jobs WHERE id {is_listed}", (listed,))
    if len(found) < len(numbers):
        raise _unknown(job_id(min(numbers - {row["id"] for row in found})))
    return found


def name_of(row: Row) -> str:
    return f"{row['app']}.{row['function']}"


def parsed(text: str | None) -> Json:
    return None if text is None else json.loads(text)


def _unknown(id: str) -> NotFound:
    return NotFound(f'There is no job "{id[:100]}".', code="unknown_job")

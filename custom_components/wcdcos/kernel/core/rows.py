"""Jobs' ids, and their rows."""

import json
import re
from typing import overload

from ...user.wcdcos.errors import NotFound
from ...user.wcdcos.values import Json
from .database import Row, among
from .state import CoreState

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


def load(system: CoreState, id: str) -> Row:
    row = system.db.row("SELECT * FROM jobs WHERE id = ?", (number_of(id),))
    if row is None:
        raise _unknown(id)
    return row


def load_heads(system: CoreState, ids: list[str]) -> list[Row]:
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


def tree(only: str = "1") -> str:
    """SQL for `tree(id)`: the job in the first parameter, and its descendants through `only`."""
    return (
        f"WITH RECURSIVE tree(id) AS (SELECT id FROM jobs WHERE id = ? AND {only} UNION ALL"
        f" SELECT jobs.id FROM tree CROSS JOIN jobs ON parent = tree.id WHERE {only})"
    )

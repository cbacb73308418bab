"""Adds up a field over documents, exactly."""

import json
import re
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Annotated, Any

from ...user.wcdcos.errors import LimitExceeded
from ...user.wcdcos.values import Json
from ..core import scans
from ..core.request import Name
from .finding import Search, selection
from .query import Settings, field_sql
from .state import Request

MOST_GROUPS = 100_000
_PREFIX = re.compile(r"(.+)\[:(\d{1,4})\]")
_MOST_DIGITS = 40


def sum_up(
    request: Request,
    scope: str,
    collection: Name,
    field: Name,
    by: Annotated[list[Name], {"maxItems": 10}] | None = None,
    where: dict[str, Any] | None = None,
    search: Search | None = None,
) -> Json:
    """For each value of the `by` fields: the count, and the sums above and below zero, as text.

    `date[:7]` groups by a field's first seven characters. What is no number adds nothing.
    """
    (condition, values), settings = selection(request.system, scope, collection, where, search)
    # Decimals stay text, or they would not be exact.
    exact = {"defaults": settings.get("defaults", {})}
    keys = ", ".join(_key_sql(it, exact) for it in by or ()) or "NULL"
    sql = (
        f"SELECT json_group_array({field_sql(field, exact)}), {keys} FROM documents"
        f" WHERE {condition} GROUP BY {keys} ORDER BY {keys} LIMIT {MOST_GROUPS + 1}"
    )
    rows = scans.run(request, lambda connection: connection.execute(sql, values).fetchall())
    if len(rows) > MOST_GROUPS:
        raise LimitExceeded(f"A sum may have at most {MOST_GROUPS:,} groups.")
    return [
        {"key": dict(zip(by or (), key, strict=False))}
        | _added(json.loads(listed, parse_float=Decimal))
        for listed, *key in rows
    ]


def _key_sql(field: str, settings: Settings) -> str:
    if prefix := _PREFIX.fullmatch(field):
        return f"substr({field_sql(prefix[1], settings)}, 1, {prefix[2]})"
    return field_sql(field, settings)


def _added(values: list[Json]) -> dict[str, Json]:
    positive = negative = Decimal(0)
    for value in values:
        with suppress(InvalidOperation):
            number = Decimal(str(value))
            if not number.is_finite() or abs(number.adjusted()) > _MOST_DIGITS:
                continue
            if number > 0:
                positive += number
            else:
                negative += number
    return {"count": len(values), "positive": f"{positive:f}", "negative": f"{negative:f}"}

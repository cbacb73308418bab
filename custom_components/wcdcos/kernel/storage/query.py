"""Turns `where` and `order_by` into SQL. Values are always parameters."""

import base64
import json
import math
import re
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation

from ...user.wcdcos.errors import Invalid, LimitExceeded
from ...user.wcdcos.schema import suggest
from ...user.wcdcos.values import Json, checked_json, dumps
from ..core.database import IN_LIST, canonical
from .packing import source_of

_COMPARISONS = {"gt": ">", "gte": ">=", "lt": "<", "lte": "<="}
_SYMBOLS = {sign: name for name, sign in _COMPARISONS.items()} | {"=": "eq", "==": "eq", "!=": "ne"}
OPERATORS = ("eq", "ne", *_COMPARISONS, "in", "not_in", "exists", "contains")
FIELD = re.compile(r'[^."\\\x00]+(\.[^."\\\x00]+)*')
_COMPARING = re.compile(rf".+(__({'|'.join(OPERATORS)})|[<>]=?|[ !=]=)")
_MOST_CONDITIONS = 100
_ESCAPES = {0: "\x010", 1: "\x011"}

type Sql = tuple[str, list[Json]]
type Settings = Mapping[str, Json]
"""A collection's. Its `decimals` and `defaults` count here."""


def _path(field: str) -> str:
    if not FIELD.fullmatch(field) or len(field) > 255:
        raise Invalid(f"{field[:100]!r} is no field. Write a nested one as shop.name.")
    escaped = field.replace("'", "''")
    plain, nested = (f"""'$."{it}"'""" for it in (escaped, escaped.replace(".", '"."')))
    # A key may have a dot in it, as an entity's id does.
    return f"iif(json_type(data, {plain}) IS NULL, {nested}, {plain})" if "." in field else plain


def field_sql(field: str, settings: Settings) -> str:
    """A field's value. An index serves a query only if both spell it exactly like this."""
    if field == "id":
        return "id"
    value = f"json_extract(data, {_path(field)})"
    if field in settings.get("defaults", ()):
        usual, _ = _default_sql(field, settings)
        value = f"iif(json_type(data, {_path(field)}) IS NULL, {usual}, {value})"
    if field not in settings.get("decimals", ()):
        return value
    # A cast alone would turn "n/a" into 0.
    return f"iif(CAST({value} AS REAL) = {value}, CAST({value} AS REAL), NULL)"


def _json_sql(value: Json) -> str:
    return "'" + dumps(value).replace("'", "''") + "'"


def _default_sql(field: str, settings: Settings) -> tuple[str, str]:
    """Its value and its type."""
    if not (source := source_of(default := settings["defaults"][field])):
        return f"json_extract({_json_sql(default)}, '$')", f"json_type({_json_sql(default)})"
    is_text = f"{_kind_sql(source, settings)} = 'text'"
    text = field_sql(source, {"defaults": settings["defaults"]})
    return f"iif({is_text}, {text}, NULL)", f"iif({is_text}, 'text', NULL)"


def written_out_sql(field: str, settings: Settings) -> str:
    """A row's `data` with the field's default in it, where that applies."""
    default, (value, kind) = settings["defaults"][field], _default_sql(field, settings)
    value = f"'' || {value}" if source_of(default) else f"json({_json_sql(default)})"
    return f"iif({kind} IS NULL, data, json_insert(data, {_path(field)}, {value}))"


def _kind_sql(field: str, settings: Settings) -> str:
    kind = "'text'" if field == "id" else f"json_type(data, {_path(field)})"
    if field in settings.get("defaults", ()):
        return f"coalesce({kind}, {_default_sql(field, settings)[1]})"
    return kind


def as_stored(settings: Settings) -> Settings:
    """For what rows really hold, which is all that a sparse index lists."""
    return {"decimals": settings.get("decimals", ())}


def _needs_default(field: str, operands: list[Json], settings: Settings) -> bool:
    """Whether a row that leaves the field out could be taken for one of these, or should be."""
    if field not in settings.get("defaults", ()):
        return False
    usual = settings["defaults"][field]
    if source_of(usual) or field in settings.get("decimals", ()):
        return True
    return any(it is None or it == usual for it in operands)


def where_sql(where: dict[str, Json] | None, settings: Settings) -> Sql:
    for field, test in (where or {}).items():
        if _is_foreign(field, test):
            raise Invalid(
                f'"{field[:100]}" is no field. Write a comparison as {{amount: {{gt: 5}}}}, and a '
                "choice as {bed: {in: [north, south]}}. All conditions must hold."
            )
    conditions = [
        _condition(field, _operator(field, operator), operand, settings)
        for field, test in (where or {}).items()
        for operator, operand in (test if isinstance(test, dict) and test else {"eq": test}).items()
    ]
    if len(conditions) > _MOST_CONDITIONS:
        raise LimitExceeded(f"A query may have at most {_MOST_CONDITIONS} conditions.")
    sql = " AND ".join(f"({sql})" for sql, _ in conditions) or "1"
    return sql, [value for _, values in conditions for value in values]


def _is_foreign(field: str, test: Json) -> bool:
    """How other query languages write a condition. As a field's name it would match nothing."""
    if field.lower().removeprefix("$") in ("or", "and", "not"):
        return isinstance(test, list)
    return bool(_COMPARING.fullmatch(field)) and not isinstance(test, dict)


def _operator(field: str, written: str) -> str:
    operator = _SYMBOLS.get(written, written.removeprefix("$"))
    if operator not in OPERATORS:
        raise Invalid(
            f'"{written}" is no comparison.{suggest(operator, OPERATORS)} '
            f'For a nested field, write "{field}.{written}".'
        )
    return operator


def _condition(field: str, operator: str, operand: Json, settings: Settings) -> Sql:
    if operator in ("ne", "not_in"):
        sql, values = _condition(field, "eq" if operator == "ne" else "in", operand, settings)
        return f"NOT coalesce({sql}, 0)", values
    if operator == "in" and not isinstance(operand, list):
        raise Invalid(f'"in" on "{field}" needs a list.')
    operands = operand if operator == "in" else [operand]
    if operator in ("eq", "in") and not _needs_default(field, operands, settings):
        settings = as_stored(settings)
    value, kind = field_sql(field, settings), _kind_sql(field, settings)
    if operator == "exists":
        if not isinstance(operand, bool):
            raise Invalid(f'"exists" on "{field}" needs true or false.')
        return f"{kind} IS {'NOT ' if operand else ''}NULL", []
    if operator == "contains":
        sql, values = _compare("item.value", "item.type", "=", operand)
        items = f"SELECT 1 FROM json_each(data, {_path(field)}) AS item WHERE {sql}"
        sql = f"{kind} = 'array' AND EXISTS ({items})"
        if isinstance(operand, str):
            return f"{sql} OR {kind} = 'text' AND instr({value}, ?)", [*values, operand]
        return sql, values
    if field in settings.get("decimals", ()):
        operands, kind = [_as_number(field, each) for each in operands], "'real'"
    elif field == "id":
        operands = [str(each) if type(each) is int else each for each in operands]
    if operator == "in":
        return _one_of(value, kind, operands)
    if operator != "eq" and type(operands[0]) not in (str, int, float):
        raise Invalid(f'"{operator}" on "{field}" needs a number or a text.')
    return _compare(value, kind, _COMPARISONS.get(operator, "="), operands[0])


def _compare(value: str, kind: str, sign: str, operand: Json) -> Sql:
    """SQLite takes true for 1 and puts all text above all numbers, so the type must fit too."""
    if operand is None:
        return f"{value} IS NULL", []
    if isinstance(operand, bool):
        return f"{value} = {int(operand)} AND {kind} = '{dumps(operand)}'", []
    if isinstance(operand, dict | list):
        same = f"iif({kind} IN ('array', 'object'), canonical({value}) = ?, 0)"
        return same, [canonical(operand)]
    kinds = "('text')" if isinstance(operand, str) else "('integer', 'real')"
    # Without the hint, SQLite would sooner read all in order than sort what an index finds.
    test = f"{value} = ?" if sign == "=" else f"likelihood({value} {sign} ?, 0.01)"
    return f"{test} AND {kind} IN {kinds}", [operand]


def in_list(values: Sequence[Json]) -> tuple[str, str]:
    """`IN_LIST` and its parameter, for users' texts. Older SQLite cuts a JSON text at a NUL."""
    if "\\u0000" not in (listed := dumps(values)):
        return IN_LIST, listed
    escaped = [it.translate(_ESCAPES) if type(it) is str else it for it in values]
    text = "replace(replace(value, char(1) || '0', char(0)), char(1) || '1', char(1))"
    return f"IN (SELECT iif(type = 'text', {text}, value) FROM json_each(?))", dumps(escaped)


def _one_of(value: str, kind: str, operands: list[Json]) -> Sql:
    among, plain = in_list([each for each in operands if type(each) in (str, int, float)])
    listed = f"{value} {among} AND {kind} IN ('text', 'integer', 'real')"
    others = {dumps(each): each for each in operands if type(each) not in (str, int, float)}
    if len(others) > _MOST_CONDITIONS:
        raise LimitExceeded(f'"in" may list at most {_MOST_CONDITIONS} lists or mappings.')
    options = [
        (listed, [plain]),
        *(_compare(value, kind, "=", it) for it in others.values()),
    ]
    return " OR ".join(f"({sql})" for sql, _ in options), [it for _, each in options for it in each]


def _as_number(field: str, operand: Json) -> float | None:
    if operand is None:
        return None
    with suppress(InvalidOperation, ValueError):
        if math.isfinite(number := float(Decimal(str(operand)))):
            return number
    raise Invalid(f'"{field}" is a decimal number, and {str(operand)[:100]!r} is none.')


class Ordering:
    """An order that ends in the order of insertion, so that a cursor names one place in it."""

    def __init__(self, order_by: str | list[str] | None, settings: Settings) -> None:
        fields = order_by.split(",") if isinstance(order_by, str) else order_by or []
        if len(fields) > 10:
            raise LimitExceeded("A query may be ordered by at most 10 fields.")
        self.keys = [self._key(field.strip(), settings) for field in fields]
        self.keys.append(("number", bool(self.keys) and self.keys[0][1]))
        self.sql = ", ".join(f"{sql} {'DESC' if down else 'ASC'}" for sql, down in self.keys)
        self.columns = ", ".join(sql for sql, _ in self.keys)
        self._mark = zlib.crc32(self.sql.encode())

    @staticmethod
    def _key(field: str, settings: Settings) -> tuple[str, bool]:
        name, _, direction = field.rpartition(" ")
        if name and direction.lower() in ("asc", "desc"):
            return field_sql(name.strip(), settings), direction.lower() == "desc"
        return field_sql(field.removeprefix("-"), settings), field.startswith("-")

    def cursor(self, values: list[Json]) -> str:
        return "c" + base64.urlsafe_b64encode(dumps([self._mark, *values]).encode()).decode()

    def after(self, cursor: str | None) -> Sql:
        if cursor is None:
            return "1", []
        try:
            mark, *values = json.loads(base64.urlsafe_b64decode(cursor[1:]))
            pairs = list(zip(self.keys, values, strict=True))
            checked_json(values, "The cursor", len(cursor))
            if mark != self._mark or any(isinstance(value, dict | list) for value in values):
                raise ValueError
        except ValueError, TypeError, RecursionError:
            raise Invalid("The cursor does not come from this query.") from None
        sql, parameters = "0", list[Json]()
        for (key, down), value in reversed(pairs):
            # A missing field sorts first.
            if value is None:
                beyond, own = "0" if down else f"{key} IS NOT NULL", []
            elif down and key != "number":
                beyond, own = f"{key} < ? OR {key} IS NULL", [value]
            else:
                beyond, own = f"{key} {'<' if down else '>'} ?", [value]
            if sql == "0":
                sql, parameters = beyond, own
            else:
                sql = f"{beyond} OR ({key} IS ? AND ({sql}))"
                parameters = [*own, value, *parameters]
        (key, down), value = pairs[0]
        if not down and value is not None:
            # It says nothing new, but lets an index start at the right place.
            return f"{key} >= ? AND ({sql})", [value, *parameters]
        return f"({sql})", parameters

"""Checks values against the part of JSON Schema that signatures and definitions use."""

import difflib
import math
import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from .errors import Invalid
from .values import Json

type Schema = dict[str, Any]
type Path = tuple[str | int, ...]

_WORDS = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "null": "empty",
    "array": "a list",
    "object": "a mapping",
}
_FORMATS: dict[str, tuple[Callable[[str], object], str]] = {
    "date": (date.fromisoformat, "a date such as 2026-12-31"),
    "time": (time.fromisoformat, "a time such as 07:30"),
    "date-time": (datetime.fromisoformat, "a date and time such as 2026-12-31 07:30"),
    "decimal": (lambda text: Decimal(text) * 0, "a decimal number such as 12.50"),
}
_EXACT = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}
_EXACT |= {list: "array", dict: "object"}


class Mismatch(Invalid):
    """A value that does not fit its schema. `path` leads to the part at fault."""

    def __init__(self, path: Path, problem: str) -> None:
        name = ".".join(map(str, path))
        super().__init__(f'"{name}" {problem}' if path else f"The value {problem}")
        self.path = path


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that helps with a misspelt name."""
    names = sorted(known)
    if close := difflib.get_close_matches(name, names, 1):
        return f' Did you mean "{close[0]}"?'
    return f" Known: {', '.join(names[:20])}." if names else ""


def conform(schema: Schema, value: Json, path: Path = ()) -> Json:
    """Give `value` as the schema wants it, or raise `Mismatch`.

    Numbers and their text convert both ways, since Home Assistant's templates blur the two.
    """
    if options := schema.get("anyOf"):
        return _any_of(options, value, path)
    kind = schema.get("type")
    if kind is not None and _EXACT.get(type(value)) != kind:
        value = _coerce(kind, value, path)
    if kind == "object":
        return _object(schema, value, path)
    if kind == "array" and (items := schema.get("items")):
        return [conform(items, item, (*path, index)) for index, item in enumerate(value)]
    if len(schema) > 1 or kind is None:
        _constraints(schema, value, path)
    return value


def _any_of(options: list[Schema], value: Json, path: Path) -> Json:
    kind = _EXACT.get(type(value))
    failure = None
    # An option of the value's own type goes first, so that nothing converts without need.
    for option in sorted(options, key=lambda option: option.get("type", kind) != kind):
        try:
            return conform(option, value, path)
        except Mismatch as mismatch:
            failure = failure or mismatch
    raise failure or Mismatch(path, "fits nothing.")


def _coerce(kind: str, value: Json, path: Path) -> Json:
    if isinstance(value, {"object": dict, "array": list | tuple, "string": str}.get(kind, ())):
        return value
    if isinstance(value, int | float | str) and not isinstance(value, bool):
        if kind == "string":
            return str(value)
        try:
            number = float(value)
        except ValueError, OverflowError:
            number = math.nan
        if kind == "number" and math.isfinite(number):
            return number if isinstance(value, str) else value
        if kind == "integer" and number.is_integer():
            return int(Decimal(value))
    raise Mismatch(path, f"must be {_WORDS[kind]}, not {_show(value)}.")


def _object(schema: Schema, value: dict[str, Json], path: Path) -> dict[str, Json]:
    properties = schema.get("properties", {})
    others = schema.get("additionalProperties", True)
    if others is True and not properties:
        return value
    result = {}
    for name, item in value.items():
        if name in properties:
            result[name] = conform(properties[name], item, (*path, name))
        elif others is False:
            raise Mismatch((*path, name), f"is not known here.{suggest(str(name), properties)}")
        else:
            conform(schema.get("propertyNames", {}), name, (*path, name))
            result[name] = item if others is True else conform(others, item, (*path, name))
    for name in schema.get("required", ()):
        if name not in value:
            raise Mismatch((*path, name), "is required.")
    return result


def _constraints(schema: Schema, value: Json, path: Path) -> None:
    wanted = None
    if "enum" in schema and value not in schema["enum"]:
        wanted = f"one of {', '.join(map(str, schema['enum']))}"
    elif "minimum" in schema and value < schema["minimum"]:
        wanted = f"at least {schema['minimum']:,}"
    elif "maximum" in schema and value > schema["maximum"]:
        wanted = f"at most {schema['maximum']:,}"
    elif "minLength" in schema and len(value) < schema["minLength"]:
        wanted = "filled in"
    elif "maxLength" in schema and len(value) > schema["maxLength"]:
        wanted = f"within the limit of {schema['maxLength']:,} characters"
    elif "pattern" in schema and not re.fullmatch(schema["pattern"], value):
        wanted = schema.get("title") or f"of the form {schema['pattern']}"
    elif schema.get("format") in _FORMATS:
        parse, example = _FORMATS[schema["format"]]
        try:
            parse(value)
        except ValueError, ArithmeticError:
            wanted = example
    if wanted:
        raise Mismatch(path, f"must be {wanted}, not {_show(value)}.")


def _show(value: Json) -> str:
    if isinstance(value, dict | list) or value is None:
        return _WORDS.get(_EXACT.get(type(value), ""), "that")
    text = repr(value)
    return text if len(text) <= 60 else f"a value of {len(str(value)):,} characters"

"""Turns type annotations into schemas, and annotated values into JSON and back."""

import base64
import dataclasses
import enum
import functools
import inspect
import typing
from annotationlib import Format
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Annotated, Any, Literal, cast, get_args, get_origin

from .schema import Mismatch, Schema, conform
from .values import Json

type Hint = Any


@dataclasses.dataclass(frozen=True, eq=False)
class Selector:
    """Picks a field's widget in Home Assistant: `Annotated[str, Selector({"entity": {}})]`."""

    config: dict[str, Any]


_PLAIN = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}
_LISTS = (list, tuple, set, frozenset, Sequence, Iterable)
_CONVERTED: dict[type, tuple[Schema, Callable[[Any], Json], Callable[[Json], Any]]] = {
    datetime: (
        {"type": "string", "format": "date-time"},
        datetime.isoformat,
        datetime.fromisoformat,
    ),
    date: ({"type": "string", "format": "date"}, date.isoformat, date.fromisoformat),
    time: ({"type": "string", "format": "time"}, time.isoformat, time.fromisoformat),
    Decimal: ({"type": "string", "format": "decimal"}, str, Decimal),
    timedelta: (
        {"type": "number", "format": "seconds"},
        timedelta.total_seconds,
        lambda seconds: timedelta(seconds=seconds),
    ),
    bytes: (
        {"type": "string", "contentEncoding": "base64"},
        lambda data: base64.b64encode(data).decode(),
        base64.b64decode,
    ),
}


def hints_of(target: Any) -> dict[str, Hint]:
    """The annotations of a function or class. A name that is not defined counts as `Any`."""
    return typing.get_type_hints(target, include_extras=True, format=Format.FORWARDREF)


_fields_of = functools.cache(hints_of)


def _bare(hint: Hint) -> tuple[Hint, tuple[Hint, ...], list[Any]]:
    """Strip aliases and wrappers: the hint's class, its arguments and its `Annotated` notes."""
    notes: list[Any] = []
    while True:
        origin: Hint = get_origin(hint)
        if isinstance(hint, typing.TypeAliasType):
            hint = hint.__value__
        elif origin in (Annotated, typing.Required, typing.NotRequired):
            hint, *more = get_args(hint)
            notes += more
        else:
            return origin or (type(None) if hint is None else hint), get_args(hint), notes


def schema_of(hint: Hint, within: tuple[Hint, ...] = ()) -> Schema:
    if hint in within:
        return {}
    cls, args, notes = _bare(hint)
    schema = _schema(cls, args, (*within, hint))
    for note in notes:
        if isinstance(note, Selector):
            schema["selector"] = note.config
        elif isinstance(note, str):
            schema["description"] = note
        elif isinstance(note, dict):
            schema |= note
    return schema


def _schema(cls: Hint, args: tuple[Hint, ...], within: tuple[Hint, ...]) -> Schema:
    if cls in _PLAIN:
        return {"type": _PLAIN[cls]}
    if cls in _CONVERTED:
        return dict(_CONVERTED[cls][0])
    if cls is typing.Union:
        return {"anyOf": [schema_of(arg, within) for arg in args]}
    if isinstance(cls, enum.EnumType):
        cls, args = Literal, tuple(member.value for member in cast("type[enum.Enum]", cls))
    if cls is Literal:
        values = list(args)
        kinds = {_PLAIN.get(type(value)) for value in values}
        return {"enum": values} | ({"type": kinds.pop()} if len(kinds) == 1 else {})
    if cls in _LISTS:
        mixed = cls is tuple and args[1:] != (...,)
        return {"type": "array", "items": schema_of(args[0], within) if args and not mixed else {}}
    if cls in (dict, Mapping):
        values_schema = schema_of(args[1], within) if args else {}
        return {"type": "object", "additionalProperties": values_schema or True}
    if typing.is_typeddict(cls):
        properties = {name: schema_of(hint, within) for name, hint in _fields_of(cls).items()}
        return {"type": "object", "properties": properties, "required": [*cls.__required_keys__]}
    if isinstance(cls, type) and dataclasses.is_dataclass(cls):
        return parameters_schema(inspect.signature(cls).parameters.values(), hints_of(cls), within)
    return {}


def parameters_schema(
    parameters: Iterable[inspect.Parameter], hints: dict[str, Hint], within: tuple[Hint, ...] = ()
) -> Schema:
    """The schema of the keyword arguments that these parameters take."""
    schema: Schema = {"type": "object", "properties": {}, "required": []}
    schema["additionalProperties"] = False
    for parameter in parameters:
        hint = hints.get(parameter.name, Any)
        if parameter.kind is parameter.VAR_KEYWORD:
            schema["additionalProperties"] = True
            continue
        field = schema["properties"][parameter.name] = schema_of(hint, within)
        if parameter.default is parameter.empty:
            schema["required"].append(parameter.name)
        elif type(default := encode(parameter.default, hint)) in _PLAIN and default is not None:
            field["default"] = default
    return schema


def encode(value: Any, hint: Hint) -> Json:
    """Convert the parts of `value` that `hint` declares and JSON lacks. The rest stays as it is."""
    if hint is Any or type(value) in _PLAIN:
        return value
    cls, args, _ = _bare(hint)
    if cls is typing.Union:
        return encode(value, next((arg for arg in args if _holds(arg, value)), Any))
    if not _holds(hint, value):
        return value
    if cls in _CONVERTED:
        return _CONVERTED[cls][1](value)
    if isinstance(value, enum.Enum):
        return value.value
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value) if field.init]
        return _each_field(encode, {name: getattr(value, name) for name in names}, cls, args)
    if isinstance(value, dict):
        return _each_field(encode, value, cls, args)
    return _each_item(encode, value, cls, args) if cls in _LISTS else value


def decode(data: Json, hint: Hint) -> Any:
    """The reverse of `encode`."""
    if hint is Any or data is None or (type(data) is hint and hint in _PLAIN):
        return data
    cls, args, _ = _bare(hint)
    if cls is typing.Union:
        options = [arg for arg in args if arg is not type(None)]
        if len(options) > 1:
            options = [arg for arg in options if _fits(arg, data)] or [Any]
        return decode(data, options[0])
    if cls in _CONVERTED:
        return _CONVERTED[cls][2](data)
    if isinstance(cls, enum.EnumType):
        return cls(data)
    if isinstance(data, dict):
        fields = _each_field(decode, data, cls, args)
        return cls(**fields) if isinstance(cls, type) and dataclasses.is_dataclass(cls) else fields
    if isinstance(data, list) and cls in _LISTS:
        items = _each_item(decode, data, cls, args)
        return cls(items) if cls in (tuple, set, frozenset) else items
    return data


type _Convert = Callable[[Any, Hint], Any]


def _each_field(convert: _Convert, value: dict[str, Any], cls: Hint, args: tuple[Hint, ...]) -> Any:
    if typing.is_typeddict(cls) or dataclasses.is_dataclass(cls):
        hints = _fields_of(cls)
        return {name: convert(item, hints.get(name, Any)) for name, item in value.items()}
    if len(args) == 2 and args[1] is not Any:
        return {name: convert(item, args[1]) for name, item in value.items()}
    return value


def _each_item(convert: _Convert, items: Any, cls: Hint, args: tuple[Hint, ...]) -> list[Any]:
    if cls is tuple and len(args) == len(items) and args[1:] != (...,):
        return [convert(item, arg) for item, arg in zip(items, args, strict=True)]
    return [convert(item, args[0] if args else Any) for item in items]


def _holds(hint: Hint, value: Any) -> bool:
    cls, args, _ = _bare(hint)
    if cls is typing.Union:
        return any(_holds(arg, value) for arg in args)
    if typing.is_typeddict(cls):
        return isinstance(value, dict)
    is_class = isinstance(cls, type) and cls is not Any and not typing.is_protocol(cls)
    return is_class and isinstance(value, cls)


def _fits(hint: Hint, data: Json) -> bool:
    try:
        return bool(conform(schema_of(hint), data) == data)
    except Mismatch:
        return False

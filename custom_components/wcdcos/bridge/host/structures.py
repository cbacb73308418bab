"""Fits a JSON Schema to what every model provider takes, and the answer back to the schema.

The providers share little: an object at the top, and fields that each have one plain type.
So a field of any other shape travels as JSON in a text.
"""

import json
from contextlib import suppress
from typing import Any

import probatio

from ...user.wcdcos.schema import Schema
from ...user.wcdcos.values import Json, checked_json, dumps

_SCALARS = {"string": str, "integer": int, "number": float, "boolean": bool}
_WRAPPER = "answer"


class Structure:
    def __init__(self, schema: Schema) -> None:
        self._is_wrapped = _shape(schema) != "object"
        wrapper = {"type": "object", "properties": {_WRAPPER: schema}, "required": [_WRAPPER]}
        self._schema = wrapper if self._is_wrapped else schema
        self._is_text = schema.get("type") == "string" and not schema.keys() & {"enum", "format"}

    def for_provider(self) -> probatio.Schema | None:
        return None if self._is_text else probatio.Schema(_validator(self._schema))

    def restore(self, data: Json) -> Json:
        """The provider's data in the schema's own shape, as far as it has that shape."""
        if self._is_text:
            return data
        data = _restore(self._schema, data)
        return data.get(_WRAPPER) if self._is_wrapped and isinstance(data, dict) else data


def _options(schema: Schema) -> list[Schema]:
    return [it for it in schema.get("anyOf", [schema]) if it.get("type") != "null"]


def _may_be_empty(schema: Schema) -> bool:
    return len(_options(schema)) < len(schema.get("anyOf", [schema]))


def _shape(schema: Schema) -> str | None:
    """The type that a provider is asked for, or None for JSON in a text."""
    kind: str | None = schema.get("type")
    return None if kind == "null" or (kind == "object" and not schema.get("properties")) else kind


def _single(schema: Schema) -> Schema:
    """`schema` without its empty option, which a provider expresses by leaving the field out."""
    options = _options(schema)
    return options[0] if len(options) == 1 else schema


def _validator(schema: Schema) -> Any:
    shape = _shape(schema)
    if shape == "array":
        return [_validator(schema.get("items", {}))]
    if shape != "object":
        return (
            probatio.In(schema["enum"])
            if shape and "enum" in schema
            else _SCALARS[shape or "string"]
        )
    fields = {}
    for name, field in schema["properties"].items():
        required = name in schema.get("required", ()) and not _may_be_empty(field)
        marker = probatio.Required if required else probatio.Optional
        fields[marker(name, description=_description(field))] = _validator(_single(field))
    return fields


def _description(field: Schema) -> str | None:
    single = _single(field)
    notes = [field.get("description")]
    if _shape(single) is None:
        notes.append(f"JSON, written as text, that fits {dumps(single)}")
    elif limits := {key: single[key] for key in ("format", "minimum", "maximum") if key in single}:
        notes.append(dumps(limits))
    return " ".join(filter(None, notes)) or None


def _restore(schema: Schema, data: Json) -> Json:
    shape = _shape(schema)
    if shape is None and isinstance(data, str):
        # What is not JSON, or not JSON that can be stored, stays text for the check to judge.
        with suppress(ValueError, RecursionError):
            value = json.loads(data)
            checked_json(value, "It")
            return value
    if shape == "array" and isinstance(data, list):
        return [_restore(schema.get("items", {}), item) for item in data]
    if shape != "object" or not isinstance(data, dict):
        return data
    fields, required = schema["properties"], schema.get("required", ())
    empty = {name: None for name in required if _may_be_empty(fields.get(name, {}))}
    return empty | {
        name: _restore(_single(fields[name]), item) if name in fields else item
        for name, item in data.items()
        # Some providers fill every optional field with null.
        if item is not None or name in required
    }

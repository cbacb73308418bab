"""Fields, as Home Assistant writes them, and the JSON Schema that checks their values."""

from collections.abc import Mapping

from ...schema import Path, Schema, conform
from ...values import Json
from .vocabulary import ENTITY, FLAG, MAPPING, NAME, TEXT, by_name, filled, one_or_many, record

FIELD = record(
    {
        "name": TEXT,
        "description": TEXT,
        "selector": MAPPING,
        "default": {},
        "example": {},
        "required": FLAG,
    }
)
FIELDS = by_name(FIELD)

_STRING: Schema = {"type": "string"}
_NUMBER: Schema = {"type": "number"}
_BY_SELECTOR: dict[str, Schema] = {
    "boolean": FLAG,
    "color_rgb": {"type": "array", "items": {"type": "integer", "minimum": 0, "maximum": 255}},
    "color_temp": _NUMBER,
    "date": _STRING | {"format": "date"},
    "datetime": _STRING | {"format": "date-time"},
    "entity": ENTITY,
    "number": _NUMBER,
    "time": _STRING | {"format": "time"},
} | dict.fromkeys(
    ("area", "country", "device", "floor", "icon", "label", "language", "select", "state", "text"),
    _STRING,
)


def selector_kind(field: Mapping[str, Json]) -> str | None:
    return next(iter(field.get("selector") or ()), None)


def field_schema(field: Mapping[str, Json], path: Path = ()) -> Schema:
    """What a field's selector allows. A selector that is not known here allows any value."""
    kind = selector_kind(field) or ""
    path = (*path, "selector", kind)
    config = filled(field["selector"][kind], path) if kind else {}
    schema = dict(_BY_SELECTOR.get(kind, {}))
    if kind == "number":
        for key, bound in (("min", "minimum"), ("max", "maximum")):
            if key in config:
                schema[bound] = conform(_NUMBER, config[key], (*path, key))
    elif kind == "select" and not config.get("custom_value"):
        option = {"anyOf": [_STRING, MAPPING | {"properties": {"value": _STRING}}]}
        options = conform({"type": "array", "items": option}, config.get("options"), path)
        schema["enum"] = [it.get("value") if isinstance(it, dict) else it for it in options]
    if schema and config.get("multiple"):
        schema = one_or_many(schema) if kind == "entity" else {"type": "array", "items": schema}
    if description := field.get("description") or field.get("name"):
        schema["description"] = description
    return schema


def fields_schema(fields: Json, path: Path) -> Schema:
    """The schema of a pipeline's inputs or an agent's output."""
    schema = record({})
    for name, written in conform(MAPPING, fields, path).items():
        place = (*path, name)
        conform(NAME, name, place)
        field = conform(FIELD, filled(written, place), place)
        own = schema["properties"][name] = field_schema(field, place)
        if "default" in field:
            own["default"] = conform(own, field["default"], (*place, "default"))
        elif field.get("required", True):
            schema["required"].append(name)
        if kind := selector_kind(field):
            own["selector"] = {kind: field["selector"][kind] or {}}
    return schema


def with_defaults(schema: Schema, values: Mapping[str, Json]) -> dict[str, Json]:
    properties = schema["properties"]
    return {name: it["default"] for name, it in properties.items() if "default" in it} | {**values}

"""Turns the schema of a value into the field that Home Assistant shows for it."""

from contextlib import suppress

import probatio
from homeassistant.helpers.selector import validate_selector

from ...user.wcdcos.schema import Schema
from ...user.wcdcos.values import Json

_BY_FORMAT = {"date": "date", "time": "time", "date-time": "datetime", "seconds": "duration"}
_BY_TYPE = {"string": "text", "boolean": "boolean"}


def essence(schema: Schema) -> Schema:
    """The schema without its "or nothing", which a form expresses by an empty field."""
    options = [it for it in schema.get("anyOf", ()) if it.get("type") != "null"]
    return options[0] | schema if len(options) == 1 else schema


def readable(name: str) -> str:
    words = name.replace("_", " ")
    return words[:1].upper() + words[1:]


def fields_of(parameters: Schema) -> dict[str, Json]:
    """The `fields` of an action's description."""
    fields = {}
    for name, schema in parameters.get("properties", {}).items():
        if schema.get("hidden"):
            continue
        schema = essence(schema)
        field = fields[name] = {
            "name": readable(name),
            "description": schema.get("description", ""),
            "required": name in parameters.get("required", ()),
            "selector": selector_of(schema),
        }
        if "default" in schema:
            field["default"] = _shown(schema["default"], field["selector"])
    return fields


def selector_of(schema: Schema) -> dict[str, Json]:
    """The app's own choice, unless Home Assistant does not know that, or else one for the type."""
    if "selector" in schema:
        with suppress(probatio.Invalid):
            return validate_selector(schema["selector"])
    return validate_selector(_for_type(schema))


def _for_type(schema: Schema) -> dict[str, Json]:
    kind = schema.get("type", "")
    if "enum" in schema and kind in ("string", "integer"):
        return {"select": {"options": list(map(str, schema["enum"]))}}
    if widget := _BY_FORMAT.get(schema.get("format", "")) or _BY_TYPE.get(kind):
        return {widget: {}}
    if kind in ("integer", "number"):
        bounds = {it[:3]: schema[it] for it in ("minimum", "maximum") if it in schema}
        return {"number": {"mode": "box", "step": 1 if kind == "integer" else "any", **bounds}}
    if kind == "array":
        [(widget, config)] = selector_of(schema.get("items") or {}).items()
        if "multiple" in config and widget != "object":
            return {widget: config | {"multiple": True}}
    return {"object": {}}


def _shown(default: Json, selector: dict[str, Json]) -> Json:
    if "duration" in selector and isinstance(default, int | float):
        minutes, seconds = divmod(default, 60)
        return {"hours": int(minutes // 60), "minutes": int(minutes % 60), "seconds": seconds}
    return str(default) if "select" in selector and isinstance(default, int) else default

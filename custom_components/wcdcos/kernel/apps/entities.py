"""The sections of app.yaml that offer an app's documents as entities."""

from collections.abc import Iterator

from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.schema import Schema
from ...user.wcdcos.values import Json
from ..core.identity import Identity
from ..storage.query import field_sql, where_sql
from .shapes import FLAG, TEXT, mapping

_NUMBER: Schema = {"type": "number"}
_WHERE: Schema = {"type": "object"}
_LOOKS = {
    "name": TEXT,
    "icon": TEXT | {"pattern": "[a-z]+:[a-z0-9-]+", "title": "an icon such as mdi:bank"},
}
_VALUE = _LOOKS | dict.fromkeys(("collection", "document", "field", "device_class"), TEXT)
_CONTROL = {"run": TEXT, "arguments": {"type": "object"}, "allow": {"type": "array", "items": TEXT}}
_PLACE = "collection", "document", "field"

SENSOR = mapping(
    "collection",
    **_VALUE,
    where=_WHERE,
    unit=TEXT,
    state_class={
        "type": "string",
        "enum": ["measurement", "measurement_angle", "total", "total_increasing"],
    },
    sum={"type": "array", "minItems": 1, "items": mapping(add=TEXT, subtract=TEXT, where=_WHERE)},
    unit_field=TEXT,
    period={"type": "string", "enum": ["day", "month", "year"]},
    date_field=TEXT,
)
CONTROLS: dict[str, Schema] = {
    "switches": mapping(*_PLACE, **_VALUE, **_CONTROL, default=FLAG),
    "numbers": mapping(
        *_PLACE,
        **_VALUE,
        **_CONTROL,
        unit=TEXT,
        **dict.fromkeys(("default", "min", "max", "step"), _NUMBER),
    ),
    "buttons": mapping("run", **_LOOKS, **_CONTROL, device_class=TEXT),
    "todo_lists": mapping("collection", **_LOOKS, **_CONTROL, collection=TEXT),
}
"""Those that people can change."""
SECTIONS = {
    "sensors": SENSOR,
    "binary_sensors": mapping("collection", **_VALUE, where=_WHERE),
    **CONTROLS,
}
_WRITES = {
    "switches": ("insert", "update"),
    "numbers": ("insert", "update"),
    "todo_lists": ("insert", "update", "delete"),
}


def declared(manifest: dict[str, Json]) -> Iterator[tuple[str, str, dict[str, Json]]]:
    """Each entity, after its section and key."""
    for section in SECTIONS:
        for key, entity in manifest[section].items():
            yield section, key, entity


def range_of(number: dict[str, Json]) -> tuple[float, float]:
    return number.get("min", 0), number.get("max", 100)


def fault(who: Identity, entity: dict[str, Json], section: str = "sensors") -> str | None:
    for verb in ("read", *_WRITES.get(section, ())) if "collection" in entity else ():
        if not who.may(f"documents.{verb}", who.name):
            return who.denial(f"documents.{verb}", who.name).message
    if "document" in entity and entity.keys() & {"where", "sum"}:
        return 'A sensor counts by "where", adds up a "sum" or shows a "document": only one.'
    if "field" in entity and "document" not in entity:
        return 'A "field" needs the id of its "document".'
    if "sum" not in entity and (stray := entity.keys() & {"unit_field", "period", "date_field"}):
        return f'"{min(stray)}" belongs to a "sum".'
    if ("period" in entity) != ("date_field" in entity):
        return 'A "period" and a "date_field" need each other.'
    terms = entity.get("sum", ())
    if any(("add" in term) == ("subtract" in term) for term in terms):
        return 'Each part of a "sum" names one field, as "add" or as "subtract".'
    low, high = range_of(entity)
    if section == "numbers" and not (low <= entity.get("default", low) <= high and low < high):
        return f'"min" ({low:g}) must be below "max" ({high:g}), with "default" between them.'
    if entity.get("step", 1) <= 0:
        return '"step" must be above 0.'
    try:
        for part in (entity, *terms):
            where_sql(part.get("where"), {})
            for key in part.keys() & {"add", "subtract", "unit_field", "date_field"}:
                field_sql(part[key], {})
    except Invalid as error:
        return error.message
    return None

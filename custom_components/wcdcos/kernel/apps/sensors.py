"""The `sensors` section of app.yaml: the data that an app offers to show as entities."""

from ...user.wcdcos.abi import Invalid, Json, Schema
from ..security.identity import Identity
from ..storage.query import where_sql

_TEXT: Schema = {"type": "string", "minLength": 1, "maxLength": 255}

SCHEMA: Schema = {
    "type": "object",
    "properties": {
        "name": _TEXT,
        "collection": _TEXT,
        "where": {"type": "object"},
        "document": _TEXT,
        "field": _TEXT,
        "unit": _TEXT,
        "icon": _TEXT | {"pattern": "[a-z]+:[a-z0-9-]+", "title": "an icon such as mdi:bank"},
    },
    "required": ["collection"],
    "additionalProperties": False,
}


def fault(who: Identity, sensor: dict[str, Json]) -> str | None:
    if not who.may("documents.read", who.name):
        return who.denial("documents.read", who.name).message
    if "where" in sensor and "document" in sensor:
        return 'A sensor counts by "where", or shows a "document", but not both.'
    if "field" in sensor and "document" not in sensor:
        return 'A "field" needs the id of its "document".'
    try:
        where_sql(sensor.get("where"), ())
    except Invalid as error:
        return error.message
    return None

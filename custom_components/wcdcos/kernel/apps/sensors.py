"""The `sensors` section of app.yaml: the data that an app offers to show as entities."""

from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.values import Json
from ..core.identity import Identity
from ..storage.query import where_sql
from .shapes import TEXT, mapping

SCHEMA = mapping(
    "collection",
    name=TEXT,
    collection=TEXT,
    where={"type": "object"},
    document=TEXT,
    field=TEXT,
    unit=TEXT,
    icon=TEXT | {"pattern": "[a-z]+:[a-z0-9-]+", "title": "an icon such as mdi:bank"},
)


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

"""A change to an app's entity. Its document and the job of its function are stored together."""

from typing import Annotated, Any

from ...user.wcdcos.errors import Invalid, NotFound, PermissionDenied
from ...user.wcdcos.values import Json
from ..core.app import DEFAULT_ALLOW, MANIFEST
from ..core.request import Name
from ..schedules.state import Request
from ..storage import documents, fields, finding
from . import entities, triggers

type Section = Annotated[str, {"enum": list(entities.CONTROLS)}]


def change(
    request: Request,
    app: Name,
    section: Section,
    key: Name,
    value: bool | float | None = None,
    items: dict[str, dict[str, Any] | None] | None = None,
) -> None:
    """Set a `value`, press a button, or set the fields of a list's `items`. Null deletes one."""
    system, who = request.system, request.who
    owner = system.apps.get(app)
    if owner is None or (entity := owner.manifest[section].get(key)) is None:
        raise NotFound(f'The app "{app}" has no "{key}" under {section}.')
    request.scope, request.detail = f"app:{app}", {"entity": f"{section}.{key}"}
    if who.app != app and who.groups.isdisjoint(["admins", *entity.get("allow", DEFAULT_ALLOW)]):
        advice = f" To allow it, add the group to {section}.{key}.allow in apps/{app}/{MANIFEST}."
        raise PermissionDenied(f"{who.title} may not change this.{'' if who.app else advice}")

    as_app = Request(system, owner.identity, context=request.context)
    causes: list[dict[str, Json]] = [{}]
    if section == "todo_lists":
        causes = [it for item in (items or {}).items() for it in _set_item(as_app, entity, *item)]
    elif section != "buttons":
        _check_value(section, entity, value)
        causes = _set_value(as_app, entity, value)
    request.changed = bool(causes)
    for cause in causes if "run" in entity else ():
        # A queue of its own keeps the changes in order.
        start = {"queue": f"{section} {key}"} | entity
        triggers.start(system, owner, start, cause | {"entity": key}, request.context)


def _check_value(section: str, entity: dict[str, Json], value: Json) -> None:
    low, high = entities.range_of(entity)
    if section == "switches" and not isinstance(value, bool):
        raise Invalid("A switch takes true or false.")
    if section == "numbers" and not (type(value) in (int, float) and low <= value <= high):
        raise Invalid(f"This takes a number from {low:g} to {high:g}.")


def _set_value(request: Request, entity: dict[str, Json], value: Json) -> list[dict[str, Json]]:
    place = request.who.name, entity["collection"], entity["document"]
    document = finding.get(request, *place)["document"] or {}
    if (before := fields.get(document, entity["field"])) == value:
        return []
    documents.put(request, *place, fields.changed(document, entity["field"], value))
    return [{"value": value, "before": entity.get("default") if before is None else before}]


def _set_item(
    request: Request, entity: dict[str, Json], id: str, given: dict[str, Json] | None
) -> list[dict[str, Json]]:
    """An item keeps the fields that its app has added."""
    place = request.who.name, entity["collection"], id
    before = finding.get(request, *place)["document"]
    item = None if given is None else (before or {"id": id}) | given
    if item == before:
        return []
    if item is None:
        documents.delete(request, *place)
    else:
        documents.put(request, *place, item)
    return [{"value": item, "before": before}]

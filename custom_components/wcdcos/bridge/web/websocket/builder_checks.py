"""What is wrong with a pipeline or agent that is being edited, and what its app must be granted."""

from collections.abc import Mapping
from pathlib import PurePath

from homeassistant.core import HomeAssistant

from ....kernel import App, Identity, identity_of, parse_manifest
from ....user.wcdcos.errors import Error
from ....user.wcdcos.flows.checking import check as check_definition
from ....user.wcdcos.schema import Schema
from ....user.wcdcos.values import HANDS_ON_CONTROL, Json
from ....user.wcdcos.yamlfile import DefinitionError
from ...host.conditions import checked_condition
from .builder_triggers import lacking


def callable_from(name: str, apps: Mapping[str, App]) -> dict[str, Schema]:
    """The parameters of an app's own functions, and of the others' exports."""
    return {
        f"{app.name}.{function}": app.functions[function]["parameters"]
        for app in apps.values()
        for function in (app.functions if app.name == name else app.exports)
    }


async def verdict(
    hass: HomeAssistant,
    app: str,
    file: str,
    definition: str,
    manifest: str,
    functions: Mapping[str, Schema] | None,
) -> dict[str, Json]:
    """The `errors` of both texts, and what is `missing` from the manifest."""
    checked = await hass.async_add_executor_job(check_definition, file, definition, app, functions)
    errors, needs = [{"file": file} | error for error in checked["errors"]], checked["needs"]
    try:
        source = await hass.async_add_executor_job(parse_manifest, manifest, app)
    except DefinitionError as error:
        return {"errors": [*errors, error.details | {"path": []}], "missing": None}
    who, permissions = identity_of(source.data), needs["permissions"]
    for found in checked.get("conditions", ()):
        try:
            _, entities = await checked_condition(hass, found.pop("condition"))
            permissions["states"] = sorted({*permissions.get("states", ()), *entities})
        except Error as error:
            step = found["path"][1]
            errors.append(found | {"file": file, "step": step, "cause": error.message})
    for index, trigger in enumerate(source.data["triggers"]):
        if trigger["run"] == PurePath(file).stem and trigger.keys() & {"trigger", "platform"}:
            try:
                for capability, name in await lacking(hass, who, trigger):
                    permissions[capability] = sorted({*permissions.get(capability, ()), name})
            except Error as error:
                fault = source.error(("triggers", index), f"A trigger is wrong. {error.message}")
                errors.append(fault.details | {"path": []})
    return {"errors": errors, "missing": _missing(needs, source.data)}


def _missing(needs: dict[str, Json], manifest: dict[str, Json]) -> dict[str, Json] | None:
    who = identity_of(manifest)
    permissions: dict[str, Json] = {}
    for permission, wanted in needs["permissions"].items():
        if wanted is True:
            permissions[permission] = not who.may(permission)
        else:
            permissions[permission] = [it for it in wanted if not _holds(who, permission, it)]
    others: dict[str, Json] = {
        "network": needs.get("network") and not manifest["network"],
        "secrets": [it for it in needs.get("secrets", ()) if it not in manifest["secrets"]],
    }
    permissions, others = ({k: v for k, v in it.items() if v} for it in (permissions, others))
    return {"permissions": permissions} | others if permissions or others else None


def _holds(who: Identity, permission: str, name: str) -> bool:
    if permission in ("app", "pipeline"):
        return who.may(name, who.name if permission == "app" else "pipeline:*")
    if permission == "apis" or (permission == "actions" and name.startswith(HANDS_ON_CONTROL)):
        return name in who.grants[permission]
    return who.may(permission, name)

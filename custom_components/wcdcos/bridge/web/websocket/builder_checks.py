"""What is wrong with a pipeline or agent that is being edited, and what its app must be granted."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import PurePath

from homeassistant.core import HomeAssistant

from ....kernel import App, Identity, identity_of, parse_manifest
from ....user.wcdcos.errors import Error
from ....user.wcdcos.flows.checking import check as check_definition
from ....user.wcdcos.flows.checking import parse
from ....user.wcdcos.flows.pipelines.definition import Pipeline
from ....user.wcdcos.schema import Mismatch, Schema, conform
from ....user.wcdcos.values import HANDS_ON_CONTROL, Json
from ....user.wcdcos.yamlfile import DefinitionError, YamlFile
from ...host.conditions import checked_condition
from .builder_blanks import blanks
from .builder_triggers import lacking, webhook_secret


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
    draft = None
    with suppress(DefinitionError):
        draft = await hass.async_add_executor_job(parse, file, definition)
    if isinstance(draft, Pipeline):
        known = [error["path"] for error in errors]
        errors += [
            _fault(draft.source, it) | {"step": it.path[1]}
            for it in await blanks(hass, draft)
            if list(it.path) not in known
        ]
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
    if draft and not any(it.path[:1] != ("steps",) for it in draft.faults):
        errors += _wrong_arguments(source, draft.name, draft.parameters)
    for index, trigger in enumerate(source.data["triggers"]):
        if trigger["run"] == PurePath(file).stem:
            try:
                for capability, name in await lacking(hass, who, trigger):
                    permissions[capability] = sorted({*permissions.get(capability, ()), name})
                if secret := webhook_secret(trigger):
                    needs["secrets"] = sorted({*needs.get("secrets", ()), secret})
            except Error as error:
                fault = source.error(("triggers", index), f"A trigger is wrong. {error.message}")
                errors.append(fault.details | {"path": []})
    return {"errors": errors, "missing": _missing(needs, source.data)}


def _fault(source: YamlFile, mismatch: Mismatch) -> dict[str, Json]:
    return source.error(mismatch.path, mismatch.message).details | {"path": list(mismatch.path)}


def _wrong_arguments(manifest: YamlFile, name: str, parameters: Schema) -> Iterator[Json]:
    """A trigger or schedule must give the inputs that the draft requires, and no others."""
    required = [it for it in parameters["required"] if it != "trigger"]
    for section in ("triggers", "schedules"):
        for index, start in enumerate(manifest.data[section]):
            if start["run"] == name:
                try:
                    conform(parameters | {"required": required}, start.get("arguments", {}))
                except Mismatch as mismatch:
                    path = (section, index, "arguments", *mismatch.path)
                    cause = f"For a {section[:-1]}, the input {mismatch}"
                    yield manifest.error(path, cause).details | {"path": list(path)}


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

"""The action `submit_sequence`."""

from collections.abc import Mapping
from typing import Any

import probatio
from homeassistant.auth.permissions.const import POLICY_CONTROL
from homeassistant.core import HomeAssistant, SupportsResponse, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.script import async_validate_actions_config

from ....kernel import AUTOMATIONS
from ....user.wcdcos.errors import Invalid, NotFound, PermissionDenied
from ....user.wcdcos.schema import suggest
from ....user.wcdcos.values import Json, checked_json
from ...actions.calls import ActionCall, register_action
from ...actions.fields import JOB_OPTIONS, duration, job_options, text
from ...actions.words import Words
from ...compat import calling_run, script_entities, scripts
from ...compat.calling_run import CallingRun
from ..telling.titles import title_of
from . import callers, overruling
from .compiling import Compiler, refuse_templates, without_text
from .packing import pack, pack_variables, unpack

_EXPECT_WITHIN = 10


def _states(value: Any) -> list[str]:
    """YAML reads a bare `on` as true."""
    words = {True: "on", False: "off"}
    states = [words[it] if isinstance(it, bool) else text(it) for it in cv.ensure_list(value)]
    if not states:
        raise probatio.Invalid("give the state that it must reach")
    return states


_FIELDS: dict[Any, Any] = JOB_OPTIONS | {
    probatio.Optional("sequence"): probatio.Any(list, dict, msg="expected a list of actions"),
    probatio.Optional("script"): text,
    probatio.Optional("block"): text,
    probatio.Optional("variables"): probatio.Any(dict, None),
    probatio.Optional("expect"): probatio.Any({cv.entity_id: _states}, None),
    probatio.Optional("expect_within"): duration,
    probatio.Optional("available_within"): duration,
    probatio.Optional("repeatable"): cv.boolean,
    probatio.Optional("cancel_on_change"): probatio.All(lambda it: it or [], cv.entity_ids),
}


@callback
def register(hass: HomeAssistant) -> None:
    register_action(hass, "submit_sequence", _submit_sequence, _FIELDS, SupportsResponse.OPTIONAL)


async def _submit_sequence(action: ActionCall) -> Json:
    hass, data = action.hass, action.data
    if len(data.keys() & ("sequence", "script", "block")) != 1:
        raise Invalid(Words("sequence_or_script"))
    caller = calling_run.find(hass, action.call.context)
    variables = callers.given_variables(caller, data.get("variables"))
    if "script" in data:
        arguments = arguments_for_script(hass, data["script"], variables)
        await _require_control(action, arguments["script"])
    elif "block" in data:
        arguments = _of_block(hass, caller, data["block"], variables)
    else:
        if caller:
            callers.refuse_early_templates(caller)
        arguments = await _inline(action, data["sequence"], variables)
    if caller and (inherited := callers.inherited(caller, arguments)):
        arguments["inherited"] = inherited
    if caller and "script" not in data and (source := _source_of(hass, caller)):
        arguments |= {"source": source.entity_id, "name": source.name, "item_id": source.item_id}
    arguments |= {name: data[name] for name in ("repeatable", "available_within") if name in data}
    if data.get("expect"):
        within = data.get("expect_within", _EXPECT_WITHIN)
        arguments |= {"expect": data["expect"], "expect_within": within}
    if data.get("cancel_on_change"):
        arguments["cancel_on_change"] = data["cancel_on_change"]
    job_id = await _submit(
        action, arguments, {"label": title_of(hass, arguments)} | job_options(data)
    )
    if "cancel_on_change" in arguments:
        await overruling.watch(hass, [job_id])
    return {"job_id": job_id}


async def _submit(action: ActionCall, arguments: Json, options: dict[str, Json]) -> str:
    calls = [["home.sequence", arguments]]
    return str((await action.syscall("jobs.submit", calls=calls, **options))[0])


def arguments_for_script(
    hass: HomeAssistant, script: str, variables: Mapping[str, Any] | None = None
) -> dict[str, Json]:
    """The arguments of a `home.sequence` job that runs a copy of a script as it is now."""
    name = script.strip().lower().removeprefix("script.")
    if not (found := scripts.find(hass, name)):
        advice = suggest(f"script.{name}", hass.states.async_entity_ids("script"))
        message = Words("unknown_script", script=script[:100], advice=advice)
        raise NotFound(message, code="unknown_script")
    entity_id, raw_config = found
    if raw_config is None:
        raise Invalid(Words("broken_script", script=entity_id), code="invalid_sequence")
    config, compiler = unpack(pack(raw_config)), Compiler(hass, inline=False)
    state = hass.states.get(entity_id)
    this = {"this": state.as_dict()} if state and "this" in repr(config) else {}
    try:
        return {
            "script": entity_id,
            "steps": compiler.block(config["sequence"]),
            "defaults": config.get("variables") and compiler.part("defaults", config["variables"]),
            "variables": pack_variables(this | dict(variables or {})),
        }
    except (probatio.Invalid, HomeAssistantError) as error:
        message = Words("invalid_script", script=entity_id, cause=error)
        raise Invalid(message, code="invalid_sequence") from None


def _source_of(hass: HomeAssistant, caller: CallingRun | None) -> script_entities.Source | None:
    return script_entities.get(hass, (caller and caller.entity_id) or "")


def _of_block(
    hass: HomeAssistant, caller: CallingRun | None, alias: str, variables: Mapping[str, Any]
) -> dict[str, Json]:
    calling_run.CALLING_RUN.require()
    source = _source_of(hass, caller)
    if not source or (steps := callers.block_named(source.config, alias)) is None:
        raise NotFound(Words("unknown_block", alias=alias[:100]), code="unknown_block")
    return {
        "script": source.entity_id,
        "steps": Compiler(hass, inline=False).block(unpack(pack(steps))),
        "variables": pack_variables(variables),
    }


async def _inline(action: ActionCall, steps: Any, variables: Any) -> dict[str, Json]:
    hass, compiler = action.hass, Compiler(action.hass, inline=True)
    packed = pack(steps)
    checked_json(packed, "The sequence")
    emptied = without_text(unpack(packed))
    refuse_templates(emptied)
    try:
        await async_validate_actions_config(hass, cv.SCRIPT_SCHEMA(emptied))
        compiled = compiler.block(unpack(packed))
    except (probatio.Invalid, HomeAssistantError, OverflowError) as error:
        raise Invalid(Words("invalid_sequence", cause=error), code="invalid_sequence") from None
    if compiler.for_admins and not (action.who.is_admin or action.who == AUTOMATIONS):
        raise PermissionDenied(compiler.for_admins[0])
    return {"steps": compiled, "variables": pack_variables(variables or {})}


async def _require_control(action: ActionCall, entity_id: str) -> None:
    user_id = action.call.context.user_id
    user = await action.hass.auth.async_get_user(user_id) if user_id else None
    if user and not user.permissions.check_entity(entity_id, POLICY_CONTROL):
        raise PermissionDenied(Words("script_not_allowed", script=entity_id))

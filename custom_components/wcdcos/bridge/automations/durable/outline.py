"""What an automation or script does and where it waits, as far as its configuration tells."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import probatio
from homeassistant.core import HomeAssistant, valid_entity_id
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import template, trigger
from homeassistant.helpers.script import Script

from ....user.wcdcos.values import Json
from ...compat import script_entities
from ...compat.script_entities import Source
from ...setup.runtime import DOMAIN

type Config = Mapping[str, Any]
type Step = dict[str, Json]

CONFIRM = f"{DOMAIN}.confirm"
WAIT_FOR_JOB = f"{DOMAIN}.wait_for_job"
_KINDS = {"call_service": "action"}
_WAITS = ("delay", "wait_template", "wait_for_trigger")
_SELECTORS = ("entity_id", "device_id", "area_id", "floor_id", "label_id")
# An edit makes a new script.
_OUTLINES: WeakKeyDictionary[Script, list[Step]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Wait:
    kind: str
    """delay, wait_template, wait_for_trigger, confirm or job."""
    source: str
    """The entity whose step it is: the one asked about, or one that it calls and waits for."""
    path: str
    seconds: float | None
    """The delay or the timeout. None if there is none, or if a template gives it."""
    entities: Sequence[str]


def steps_of(hass: HomeAssistant, source: Source) -> list[Step]:
    """Its steps as JSON, without their data, which may hold secrets.

    Each has `path`, as in Home Assistant's traces, and `kind`: action, device, scene, event, delay,
    wait_template, wait_for_trigger, condition, variables, stop, set_conversation_response, choose,
    if, repeat, parallel or sequence. Where they apply and no template gives them, it has `alias`,
    `action`, `event`, `target` (lists of ids, by `entity_id`, `area_id` and so on), `seconds`,
    `count`, `awaits_job`, and `blocks`, a list of {path, steps}. Disabled steps are left out.
    """
    if source.script not in _OUTLINES:
        _OUTLINES[source.script] = _block(hass, source.script.sequence, source.root_path)
    return _OUTLINES[source.script]


def flatten(steps: list[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        for block in step.get("blocks", ()):
            yield from flatten(block["steps"])


def waits_of(hass: HomeAssistant, source: Source) -> list[Wait]:
    """The waits that a restart would break, also in the scripts that it waits for."""
    return [
        Wait(kind, owner.entity_id, step["path"], step.get("seconds"), entities_of([step]))
        for owner, step in reachable(hass, source)
        if (kind := _kind_of_wait(step))
    ]


def awaits_job(action: str, config: Config) -> bool:
    """An export's action waits only if its response is wanted."""
    is_export = action.startswith(f"{DOMAIN}.run_")
    return action == WAIT_FOR_JOB or (is_export and "response_variable" in config)


def may_call_unknown(hass: HomeAssistant, source: Source) -> bool:
    """Whether a template chooses an action, which may then be a script that waits."""
    return any(
        step["kind"] == "action"
        and (
            "action" not in step or (step["action"] == "automation.trigger" and not step["target"])
        )
        for _, step in reachable(hass, source)
    )


def entities_of(steps: list[Step]) -> list[str]:
    return sorted(
        {it for step in flatten(steps) for it in step.get("target", {}).get("entity_id", ())}
    )


def awaited_by(hass: HomeAssistant, action: str, entity_ids: Sequence[str]) -> list[Source]:
    """The scripts or automations that an action runs to their end."""
    domain, _, name = action.partition(".")
    found: list[Source | None] = []
    if domain == "script" and name not in ("turn_on", "turn_off", "toggle", "reload"):
        found = [script_entities.behind_action(hass, name)]
    elif action == "automation.trigger":
        found = [script_entities.get(hass, entity_id) for entity_id in entity_ids]
    return [source for source in found if source]


def called_by(hass: HomeAssistant, step: Step) -> list[Source]:
    if step["kind"] != "action":
        return []
    return awaited_by(hass, step.get("action", ""), step["target"].get("entity_id", ()))


def reachable(hass: HomeAssistant, source: Source) -> Iterator[tuple[Source, Step]]:
    """Its steps, and those of all that it waits for."""
    sources = [source]
    for owner in sources:
        for step in flatten(steps_of(hass, owner)):
            yield owner, step
            sources += [it for it in called_by(hass, step) if it not in sources]


def _kind_of_wait(step: Step) -> str | None:
    if step.get("action") == CONFIRM:
        return "confirm"
    if step.get("awaits_job"):
        return "job"
    return step["kind"] if step["kind"] in _WAITS and step.get("seconds") != 0 else None


def _block(hass: HomeAssistant, configs: Sequence[Config], path: str) -> list[Step]:
    return [
        _step(hass, config, f"{path}/{index}")
        for index, config in enumerate(configs)
        if config.get("enabled") is not False
    ]


def _step(hass: HomeAssistant, config: Config, path: str) -> Step:
    kind = cv.determine_script_action(dict(config))
    step: Step = {"path": path, "kind": _KINDS.get(kind, kind), "alias": config.get("alias")}
    match kind:
        case "call_service":
            name = _fixed(config.get("action", config.get("service_template")))
            parts = [config.get(key) for key in ("data", "data_template", "target")]
            step |= {"action": name, "target": _target(hass, *parts, config)}
            step["awaits_job"] = awaits_job(name or "", config) or None
        case "device":
            name = f"{config['domain']}.{config.get('type', 'device')}"
            aim = {"entity_id": config["entity_id"]} if "entity_id" in config else config
            step |= {"action": name, "target": _target(hass, aim)}
        case "scene":
            step |= {"action": "scene.turn_on", "target": {"entity_id": [config["scene"]]}}
        case "event":
            step["event"] = config["event"]
        case "delay" | "wait_template":
            step["seconds"] = _seconds(config.get("delay", config.get("timeout")))
        case "wait_for_trigger":
            watched = [it for each in config[kind] for it in trigger.async_extract_entities(each)]
            step["seconds"] = _seconds(config.get("timeout"))
            step["target"] = _target(hass, {"entity_id": watched})
        case "repeat":
            step["count"] = _fixed(config[kind].get("count"))
    if blocks := list(_blocks(kind, config)):
        step["blocks"] = [
            {"path": f"{path}/{key}", "steps": _block(hass, steps, f"{path}/{key}")}
            for key, steps in blocks
        ]
    return {key: value for key, value in step.items() if value is not None}


def _blocks(kind: str, config: Config) -> Iterator[tuple[str, Sequence[Config]]]:
    if kind in ("choose", "parallel"):
        for index, option in enumerate(config[kind]):
            if option.get("enabled") is not False:
                yield f"{kind}/{index}/sequence", option["sequence"]
    if kind == "repeat":
        yield "repeat/sequence", config[kind]["sequence"]
    if kind in ("choose", "if", "sequence"):
        keys = ("default", "then", "else", "sequence")
        yield from ((key, config[key]) for key in keys if key in config)


def _fixed(value: Any) -> Any:
    if isinstance(value, template.Template):
        return value.template if value.is_static else None
    return value


def _seconds(value: Any) -> float | None:
    if isinstance(value, Mapping):
        value = {key: _fixed(item) for key, item in value.items()}
    with suppress(probatio.Invalid, TypeError):
        return float(cv.positive_time_period(_fixed(value)).total_seconds())
    return None


def _target(hass: HomeAssistant, *parts: Any) -> dict[str, list[str]]:
    given = {key: it for part in parts if isinstance(part, Mapping) for key, it in part.items()}
    target = {
        key: [
            id.strip()
            for value in map(_fixed, cv.ensure_list(given.get(key)))
            if isinstance(value, str)
            for id in value.split(",")
        ]
        for key in _SELECTORS
    }
    resolved = (er.async_resolve_entity_id(er.async_get(hass), it) for it in target["entity_id"])
    target["entity_id"] = [it for it in resolved if it and valid_entity_id(it)]
    return {key: ids for key, ids in target.items() if ids}

"""The steps of a `home.sequence` job, in the form that a durable run has them."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.template import is_template_string

from ....user.wcdcos.values import Json
from ..durable.outline import Step, flatten
from ..sequences.packing import unpack

_SELECTORS = ("entity_id", "device_id", "area_id", "floor_id", "label_id")
_HANDLERS = {
    "action": "home.action",
    "device": "home.device",
    "wait_template": "home.wait_for_template",
    "wait_for_trigger": "home.wait_for_trigger",
}


def outline_of(steps: list[Json], block: str = "") -> list[Step]:
    """Each `path` is the place that the interpreter gives the step."""
    return [_step(step, f"{block}.{index}") for index, step in enumerate(steps)]


def step_of_call(steps: list[Step], syscall: str, label: str, digest: str) -> Step | None:
    """The step that made a recorded call. A record names its place only within its digest."""
    if syscall == "ha.confirm":
        asking = [step for step in flatten(steps) if step["kind"] == "confirm"]
        return asking[0] if len(asking) == 1 else None
    for step in flatten(steps):
        identity = {"place": step["path"]}
        if handler := _HANDLERS.get(step["kind"]):
            identity |= {"handler": handler, "label": label}
        content = json.dumps(identity, sort_keys=True, separators=(",", ":"))
        data = f"{syscall}\n{content}".encode()
        if digest.startswith(hashlib.blake2b(data, digest_size=10).hexdigest()):
            return step
    return None


def _step(given: Json, path: str) -> Step:
    kind = given["kind"]
    step: Step = {"path": path, "kind": kind, "alias": given.get("alias")}
    blocks: list[tuple[object, list[Json]]] = []
    match kind:
        case "action" if "value" in given["call"]:
            call = given["call"]["value"]
            step |= {"action": call["name"], "target": _target(unpack(call["data"]))}
        case "action":
            call = unpack(given["call"]["config"])
            name = next(iter(_texts(call.get("action", call.get("service")))), None)
            step |= {"action": name, "target": _target(call.get("data"), call.get("target"), call)}
        case "device":
            config = unpack(given["config"])
            aim = {"entity_id": config["entity_id"]} if "entity_id" in config else config
            step |= {"action": f"{config['domain']}.{config.get('type')}", "target": _target(aim)}
        case "event":
            step["event"] = given["event"]
        case "delay":
            step["seconds"] = given["seconds"].get("value")
        case "wait":
            on_trigger = given["on"] == "trigger"
            triggers = cv.ensure_list(unpack(given["config"])) if on_trigger else []
            step["kind"] = "wait_for_trigger" if on_trigger else "wait_template"
            step |= {"seconds": given["timeout"].get("value"), "target": _target(*triggers)}
        case "choose":
            blocks = list(enumerate(option["steps"] for option in given["options"]))
        case "parallel":
            blocks = list(enumerate(given["branches"]))
        case "repeat" | "sequence":
            blocks = [(kind, given["steps"])]
            count = given.get("over", {}).get("value")
            step["count"] = len(count) if isinstance(count, list) else count
    step["blocks"] = [
        {"path": f"{path}.{key}", "steps": outline_of(steps, f"{path}.{key}")}
        for key, steps in blocks
        if steps
    ]
    return {key: value for key, value in step.items() if value is not None}


def _texts(value: Any) -> list[str]:
    fixed = [it for it in cv.ensure_list(value) if isinstance(it, str)]
    return [it.strip() for text in fixed if not is_template_string(text) for it in text.split(",")]


def _target(*parts: Any) -> dict[str, list[str]]:
    given = [part for part in parts if isinstance(part, Mapping)]
    return {key: [it for part in given for it in _texts(part.get(key))] for key in _SELECTORS}

"""Turns a valid sequence, in any form that Home Assistant takes, into the interpreter's steps.

A part that may hold templates becomes {"value": ...} or {"render": form, "config": ...}. An inline
sequence only ever gets values, which is why its text is never rendered.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.template import is_template_string

from ....user.wcdcos.errors import Invalid
from ....user.wcdcos.values import Json
from ...actions.words import Words
from ...setup.runtime import DOMAIN
from .packing import pack, unpack
from .rendering import evaluate, finish

type Config = dict[str, Any]

_DATA = ("data", "data_template")
_EVENT_DATA = ("event_data", "event_data_template")
# What any user may watch in Home Assistant. Other triggers are for administrators.
_OPEN_TRIGGERS = ("state", "numeric_state", "time", "time_pattern", "sun", "zone", "calendar")


def without_text(steps: Any) -> Any:
    """A copy of an inline sequence to validate: its text is emptied, as it is no template."""
    if isinstance(steps, list):
        return [without_text(step) for step in steps]
    if not isinstance(steps, dict):
        return steps
    _refuse_rendered_test(steps)
    copy = {key: without_text(it) for key, it in steps.items() if not _is_text(steps, key)}
    return copy | {key: type(it)() for key, it in steps.items() if _is_text(steps, key)}


def _is_text(config: Config, key: str) -> bool:
    if any(mark in config for mark in ("trigger", "platform", "condition", "device_id")):
        return key in ("alias", "note")
    if isinstance(config[key], str):
        return key in ("alias", "note", "stop")
    is_data = key in (*_DATA, *_EVENT_DATA, "variables", "for_each")
    return is_data and isinstance(config[key], dict | list)


def _refuse_rendered_test(config: Config) -> None:
    """A template test arrives as the True or False that it gave when the sequence was submitted."""
    if "wait_template" in config:
        raise Invalid(Words("inline_template", template="wait_template"), code="inline_template")
    lists = ("if", "conditions", "while", "until", "condition", "and", "or", "not")
    tests = [test for key in lists for test in cv.ensure_list(config.get(key))]
    if "value_template" in config or any(isinstance(test, bool) for test in tests):
        raise Invalid(Words("inline_condition"), code="inline_template")


def refuse_templates(emptied: Any) -> None:
    if (found := next(_templates(emptied), None)) is not None:
        raise Invalid(Words("inline_template", template=f'"{found[:60]}"'), code="inline_template")


def _templates(config: Any) -> Iterator[str]:
    if isinstance(config, Mapping):
        config = [*config, *config.values()]
    if isinstance(config, list):
        for item in config:
            yield from _templates(item)
    elif isinstance(config, str) and is_template_string(config):
        yield config


@dataclass
class Compiler:
    hass: HomeAssistant
    inline: bool
    for_admins: list[Words] = field(default_factory=list)
    """What the steps do that Home Assistant keeps from other users, unless a script does it."""

    def block(self, configs: Any) -> list[Json]:
        steps = [step for step in map(self._step, cv.ensure_list(configs)) if step is not None]
        for step, following in pairwise(steps):
            if _can_listen_ahead(step, following):
                step["then_wait"] = {name: following[name] for name in ("config", "needs_admin")}
        return steps

    def part(self, form: str, config: Any) -> Json:
        if self.inline:
            return {"value": finish(self.hass, form, config)}
        if any(_templates(config)) or form == "defaults":
            return {"render": form, "config": pack(config)}
        return {"value": finish(self.hass, form, evaluate(self.hass, form, config, {}))}

    def _step(self, config: Config) -> Json:
        kind, enabled = cv.determine_script_action(config), config.get("enabled", True)
        step: dict[str, Json] = {"alias": str(config["alias"])} if "alias" in config else {}
        if any(_templates(enabled)):
            step["enabled"] = self.part("flag", enabled)
        elif not cv.boolean(enabled):
            return None
        if kind == cv.SCRIPT_ACTION_SET_CONVERSATION_RESPONSE:
            return None
        if cv.boolean(config.get("continue_on_error", False)):
            step["continue_on_error"] = True
        if "response_variable" in config:
            step["response_variable"] = str(config["response_variable"])
        own = {key: it for key, it in config.items() if key not in ("enabled", "continue_on_error")}
        return step | getattr(self, f"_{kind}")(own)

    def _call_service(self, config: Config) -> Json:
        confirms = str(config.get("action", config.get("service"))).lower() == f"{DOMAIN}.confirm"
        form, call = "confirm" if confirms else "call", config
        if self.inline:
            bare = {key: it for key, it in config.items() if key not in _DATA}
            call = evaluate(self.hass, form, bare, {})
            call["data"] = _merged(config, _DATA) | call["data"]
        if confirms:
            return {"kind": "confirm", "request": self.part(form, dict(call))}
        return {"kind": "action", "call": self.part(form, dict(call))}

    def _scene(self, config: Config) -> Json:
        return self._call_service({"action": "scene.turn_on", "entity_id": config["scene"]})

    def _device(self, config: Config) -> Json:
        return {"kind": "device", "config": pack(config)}

    def _event(self, config: Config) -> Json:
        data = self.part("data", _merged(config, _EVENT_DATA))
        step = {"kind": "event", "event": str(config["event"]), "data": data}
        return step | self._restricted([Words("event_needs_admin")])

    def _condition(self, config: Config) -> Json:
        shorthand = isinstance(test := config.get("condition"), str) and is_template_string(test)
        return {"kind": "condition", "conditions": [test if shorthand else pack(config)]}

    def _variables(self, config: Config) -> Json:
        return {"kind": "variables", "values": self.part("variables", config["variables"])}

    def _delay(self, config: Config) -> Json:
        return {"kind": "delay", "seconds": self.part("duration", config["delay"])}

    def _wait_template(self, config: Config) -> Json:
        return self._wait(config, "template", str(config["wait_template"]), [])

    def _wait_for_trigger(self, config: Config) -> Json:
        triggers = pack(config["wait_for_trigger"])
        kinds = [it["platform"] for it in cv.TRIGGER_SCHEMA(unpack(triggers)) if not _is_open(it)]
        closed = [Words("trigger_needs_admin", trigger=kind) for kind in kinds]
        return self._wait(config, "trigger", triggers, closed)

    def _wait(self, config: Config, on: str, what: Json, restricted: list[Words]) -> Json:
        timeout = self.part("duration", config["timeout"]) if "timeout" in config else None
        return self._restricted(restricted) | {
            "kind": "wait",
            "on": on,
            "config": what,
            "timeout": timeout or {"value": None},
            "continue_on_timeout": cv.boolean(config.get("continue_on_timeout", True)),
        }

    def _restricted(self, refusals: list[Words]) -> dict[str, Json]:
        self.for_admins += refusals if self.inline else []
        return {"needs_admin": self.inline and bool(refusals)}

    def _stop(self, config: Config) -> Json:
        error = cv.boolean(config.get("error", False))
        return {"kind": "stop", "reason": str(config["stop"] or ""), "error": error}

    def _sequence(self, config: Config) -> Json:
        return {"kind": "sequence", "steps": self.block(config["sequence"])}

    def _if(self, config: Config) -> Json:
        option = {"conditions": config["if"], "sequence": config["then"]}
        return self._choose({"choose": option, "default": config.get("else")})

    def _choose(self, config: Config) -> Json:
        default: Config = {"conditions": [], "sequence": config.get("default")}
        options = [
            {
                "conditions": _conditions(option["conditions"]),
                "steps": self.block(option["sequence"]),
            }
            for option in [*cv.ensure_list(config["choose"]), default]
        ]
        return {"kind": "choose", "options": options}

    def _parallel(self, config: Config) -> Json:
        return {
            "kind": "parallel",
            "branches": [*map(self.block, cv.ensure_list(config["parallel"]))],
        }

    def _repeat(self, config: Config) -> Json:
        repeat = config["repeat"]
        step = {"kind": "repeat", "steps": self.block(repeat["sequence"])}
        for key, form in (("count", "count"), ("for_each", "items")):
            if key in repeat:
                return step | {"over": self.part(form, repeat[key])}
        return step | {key: _conditions(repeat[key]) for key in ("while", "until") if key in repeat}


def _can_listen_ahead(step: Json, following: Json) -> bool:
    """Whether a step acts, and a wait follows for certain that does not need its response."""
    waits = following.get("on") == "trigger" and "enabled" not in following
    response = step.get("response_variable")
    acts = step["kind"] in ("action", "device", "event")
    return acts and waits and not (response and response in str(following["config"]))


def _conditions(configs: Any) -> Json:
    return pack(cv.ensure_list(configs))


def _merged(config: Config, keys: tuple[str, ...]) -> Config:
    parts = [config.get(key, {}) for key in keys]
    if not all(isinstance(part, Mapping) for part in parts):
        raise Invalid(Words("not_a_mapping", key=keys[0]), code="invalid_sequence")
    return {name: value for part in parts for name, value in part.items()}


def _is_open(trigger: Config) -> bool:
    """One with a target, such as `light.turned_on`, is about entities too."""
    kind = str(trigger["platform"])
    return kind in _OPEN_TRIGGERS or ("target" in trigger and not kind.startswith(f"{DOMAIN}."))

"""What a restart can break in an automation or script."""

from collections.abc import Iterator
from datetime import time
from typing import Any

import probatio
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.template import Template
from homeassistant.helpers.trigger import async_extract_entities

from ...compat import triggers
from ...compat.script_entities import Source
from ..countdowns.automations import awaited_scripts
from ..countdowns.conditions import conditions_with_for
from ..countdowns.counts import period_of
from ..countdowns.moments import is_moment
from ..durable import outline
from . import words

type Config = dict[str, Any]

_OPENINGS = ("door", "garage_door", "opening", "window")
_ON_AND_OFF = {
    **dict.fromkeys(_OPENINGS, ("open", "closed")),
    **dict.fromkeys(("motion", "occupancy", "presence"), ("detected", "clear")),
    "moisture": ("wet", "dry"),
}


def waits_and_counts(hass: HomeAssistant, source: Source) -> list[str]:
    found = [_wait(hass, source, wait) for wait in outline.waits_of(hass, source)]
    found += [_count(hass, it, it["platform"]) for it in _triggers(source) if period_of(it)]
    for each in (source, *awaited_scripts(hass, source)):
        tests = conditions_with_for(each.config)
        found += [f"checks {_count(hass, it, it['condition'])}" for it in tests]
    return list(dict.fromkeys(found))


def times(hass: HomeAssistant, source: Source) -> list[str]:
    found = [it for config in _triggers(source) if is_moment(config) for it in _times(hass, config)]
    return [f"runs at {words.listed(found)}"] if found else []


def _triggers(source: Source) -> list[Config]:
    if source.domain != "automation" or not triggers.TRIGGERS.holds:
        return []
    return [it for it in triggers.triggers_of(source.entity) if it.get("enabled") is not False]


def _wait(hass: HomeAssistant, source: Source, wait: outline.Wait) -> str:
    seconds = wait.seconds if wait.kind == "delay" else None
    step = {"kind": wait.kind, "seconds": seconds, "target": {"entity_id": wait.entities}}
    text = words.statement(hass, step)
    return (
        text if wait.source == source.entity_id else f"{text} in {words.name_of(hass, wait.source)}"
    )


def _count(hass: HomeAssistant, config: Config, kind: str) -> str:
    """As in "Front door open for 10 minutes"."""
    aim = config.get("target") or {"entity_id": config.get("entity_id")}
    target = {
        key: [it for it in cv.ensure_list(ids) if isinstance(it, str)] for key, ids in aim.items()
    }
    subject = words.names_in(hass, target, "or") or ("a template" if kind == "template" else "")
    try:
        period = words.duration(cv.positive_time_period(period_of(config)).total_seconds())
    except probatio.Invalid, TypeError:
        period = "a while"
    return f"{subject} {_state(hass, config, kind)} for {period}".strip()


def _state(hass: HomeAssistant, config: Config, kind: str) -> str:
    if bounds := [key for key in ("above", "below") if key in config]:
        return " and ".join(f"{key} {_bound(hass, config[key])}" for key in bounds)
    if kind == "template":
        return "true"
    if kind != "state":
        name = config.get("type", "") if kind == "device" else kind.partition(".")[2]
        return str(name.removeprefix("is_").replace("_", " "))
    wanted = cv.ensure_list(config.get("to", config.get("state")))
    if not wanted:
        return (
            f"not {_in_words(hass, config, config['from'])}" if config.get("from") else "unchanged"
        )
    return _in_words(hass, config, wanted)


def _bound(hass: HomeAssistant, bound: Any) -> str:
    return words.name_of(hass, bound) if isinstance(bound, str) else f"{bound:g}"


def _in_words(hass: HomeAssistant, config: Config, states: Any) -> str:
    state = hass.states.get(str(next(iter(cv.ensure_list(config.get("entity_id"))), "")))
    on, off = _ON_AND_OFF.get(
        state.attributes.get("device_class", "") if state else "", ("on", "off")
    )
    spoken = {"on": on, "off": off, "not_home": "away"}
    return words.listed((spoken.get(str(it), str(it)) for it in cv.ensure_list(states)), "or")


def _times(hass: HomeAssistant, config: Config) -> Iterator[str]:
    if config["platform"] != "time":
        event = config["platform"].partition(".")[2] or config["options"]["event"]
        yield event.replace("_", " ") + (
            " with an offset" if config["options"].get("offset") else ""
        )
        return
    for at in config["at"]:
        if isinstance(at, time):
            yield at.isoformat("seconds" if at.second else "minutes")
        elif isinstance(at, Template):
            yield "a set time"
    yield from (f"the time in {words.name_of(hass, it)}" for it in async_extract_entities(config))

"""Whether a run that a restart has made late should ask before it goes on."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import probatio
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv

from ...compat.script_entities import Source
from ...compat.script_runs import Frame
from . import checkpoints, effects, outline
from .outline import Step

VARIABLE = "wcdcos_late_limit"
_DEFAULT_SECONDS = 3600.0


def limit_of(variables: Mapping[str, Any] | None) -> float:
    with suppress(probatio.Invalid, KeyError, TypeError):
        return float(cv.positive_time_period((variables or {})[VARIABLE]).total_seconds())
    return _DEFAULT_SECONDS


def due_at(root: Frame) -> float | None:
    """When it was to go on, if that is known."""
    times = [
        moment
        for frame in root.walk()
        for moment in (
            frame.step.get("until"),
            *(line.get("due") for line in frame.step.get("watch", {}).values()),
        )
        if moment
    ]
    return min(times, default=None)


def only_turns_off(hass: HomeAssistant, source: Source, root: Frame) -> bool:
    steps = _still_to_come(hass, outline.steps_of(hass, source), root)
    return all(_is_harmless(hass, step) for step in steps)


def _still_to_come(hass: HomeAssistant, steps: list[Step], frame: Frame) -> Iterator[Step]:
    for step in steps:
        index = int(step["path"].rpartition("/")[2])
        if index == frame.index and frame.called:
            for called in frame.called:
                if source := checkpoints.source_of(hass, called.origin):
                    yield from _still_to_come(hass, outline.steps_of(hass, source), called)
        elif index == frame.index and frame.blocks and step["kind"] != "repeat":
            for block in step["blocks"]:
                inner = frame.blocks.get(block["path"].removeprefix(f"{step['path']}/"))
                if inner or step["kind"] == "parallel":
                    yield from _still_to_come(hass, block["steps"], inner or Frame())
        elif index >= frame.index:
            for each in outline.flatten([step]):
                yield each
                for source in outline.called_by(hass, each):
                    yield from (it for _, it in outline.reachable(hass, source))


def _is_harmless(hass: HomeAssistant, step: Step) -> bool:
    if step["kind"] not in ("action", "device", "scene", "event"):
        return True
    return bool(outline.called_by(hass, step)) or effects.only_turns_off(step.get("action", ""))

"""The name of a sequence's job."""

from collections.abc import Mapping

from homeassistant.core import HomeAssistant

from ....user.wcdcos.values import Json
from ..durable.outline import flatten
from . import words
from .compiled import outline_of

_LONGEST = 255


def title_of(hass: HomeAssistant, arguments: Mapping[str, Json]) -> str:
    """That of its automation or script, or else its first alias, or what it does first and last."""
    if "name" in arguments:
        return str(arguments["name"])[:_LONGEST]
    if "script" in arguments:
        return words.name_of(hass, arguments["script"])[:_LONGEST]
    steps = list(flatten(outline_of(arguments["steps"])))
    if alias := next((step["alias"] for step in steps if step.get("alias")), None):
        return str(alias)[:_LONGEST]
    acts = [step for step in steps if step["kind"] in ("action", "device", "event")] or steps
    ends = dict.fromkeys(words.order(hass, step) for step in acts[:1] + acts[-1:])
    return words.capitalized(", then ".join(ends))[:_LONGEST] or "Sequence"

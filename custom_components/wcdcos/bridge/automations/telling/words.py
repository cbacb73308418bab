"""Steps and durations in words, with the names of their devices."""

from collections.abc import Iterable, Mapping

from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import floor_registry as fr
from homeassistant.helpers import label_registry as lr

from ...compat import script_entities
from ..durable.outline import CONFIRM, Step

_MOST_NAMES = 3
_UNITS = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))

# By the name of an action, or by the part after its domain. The first word is the verb.
_PHRASES = {
    "scene.turn_on": "activate {}",
    "script.turn_on": "start {}",
    "script.turn_off": "stop {}",
    "automation.trigger": "run {}",
    "turn_on": "turn {} on",
    "turn_off": "turn {} off",
    **{verb: f"{verb} {{}}" for verb in ("toggle", "lock", "unlock", "open", "close", "press")},
    **{verb: f"{verb} {{}}" for verb in ("start", "stop", "pause", "cancel", "reset", "finish")},
    **{
        f"{verb}_{it}": f"{verb} {{}}"
        for verb in ("open", "close", "stop")
        for it in ("cover", "valve")
    },
    "increment": "raise {}",
    "decrement": "lower {}",
    "set_value": "set {}",
    "set_datetime": "set {}",
    "select_option": "set {}",
    "volume_set": "set the volume of {}",
    "set_cover_position": "move {}",
    "set_hvac_mode": "set the mode of {}",
    "play_media": "play something on {}",
    "media_play": "resume {}",
    "media_pause": "pause {}",
    "media_stop": "stop {}",
    "return_to_base": "send {} to its dock",
    "alarm_disarm": "disarm {}",
    **{f"alarm_arm_{mode}": "arm {}" for mode in ("home", "away", "night", "vacation")},
    "update_entity": "update {}",
    "send_message": "send a message to {}",
}
_OF_KINDS = {
    "condition": "check a condition",
    "variables": "set variables",
    "stop": "stop",
    "set_conversation_response": "answer",
    "choose": "choose what to do",
    "if": "choose what to do",
    "parallel": "do these at the same time",
    "sequence": "do these in turn",
    "confirm": "ask for approval",
    "job": "wait for a job",
}


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds:g} seconds"
    parts, left = [], round(seconds)
    for unit, size in _UNITS:
        count, left = divmod(left, size)
        parts += [f"{count} {unit}{'s' * (count != 1)}"] if count else []
    return " ".join(parts)


def listed(names: Iterable[str], joint: str = "and") -> str:
    found = list(dict.fromkeys(names))
    if len(found) > _MOST_NAMES:
        found[_MOST_NAMES - 1 :] = [f"{len(found) - _MOST_NAMES + 1} more"]
    return f" {joint} ".join(filter(None, [", ".join(found[:-1]), *found[-1:]]))


def name_of(hass: HomeAssistant, entity_id: str) -> str:
    entity_id = er.async_resolve_entity_id(er.async_get(hass), entity_id) or entity_id
    state = hass.states.get(entity_id)
    return state.name if state else entity_id


def names_in(hass: HomeAssistant, target: Mapping[str, list[str]], joint: str = "and") -> str:
    names = [name_of(hass, it) for it in target.get("entity_id", ())]
    for id in target.get("device_id", ()):
        device = dr.async_get(hass).async_get(id)
        names.append((device and (device.name_by_user or device.name)) or "a device")
    groups = (
        ("area_id", ar.async_get(hass).async_get_area, "in"),
        ("floor_id", fr.async_get(hass).async_get_floor, "on"),
        ("label_id", lr.async_get(hass).async_get_label, "labelled"),
    )
    for key, find, word in groups:
        for id in target.get(key, ()):
            names.append(f"devices {word} {getattr(find(id), 'name', id)}")
    return listed(names, joint)


def order(hass: HomeAssistant, step: Step) -> str:
    """As in "turn Porch off"."""
    kind, seconds = step["kind"], step.get("seconds")
    if step.get("action") == CONFIRM:
        return _OF_KINDS["confirm"]
    if kind in ("action", "device", "scene"):
        return _action(hass, step.get("action"), names_in(hass, step.get("target", {})))
    if kind == "delay":
        return f"wait {duration(seconds)}" if seconds is not None else "wait a while"
    if kind.startswith("wait_"):
        what = names_in(hass, step.get("target", {}), "or")
        limit = f", at most {duration(seconds)}" if seconds else ""
        return (
            f"wait for {what or ('a condition' if kind == 'wait_template' else 'a trigger')}{limit}"
        )
    if kind == "event":
        return f"fire the event {step['event']}"
    if kind == "repeat":
        return f"repeat {step['count']} times" if "count" in step else "repeat"
    return _OF_KINDS.get(kind, "take a step")


def statement(hass: HomeAssistant, step: Step) -> str:
    """As in "turns Porch off"."""
    verb, space, rest = order(hass, step).partition(" ")
    return f"{verb}{'es' if verb.endswith(('s', 'sh', 'o')) else 's'}{space}{rest}"


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _action(hass: HomeAssistant, action: str | None, names: str) -> str:
    if action is None:
        return "run an action" + (f" on {names}" if names else "")
    domain, _, service = action.partition(".")
    if phrase := _PHRASES.get(action) or _PHRASES.get(service):
        return phrase.format(names or "a device")
    if domain == "script" and (script := script_entities.behind_action(hass, service)):
        return f"run {script.name}"
    if domain == "notify" and service.startswith("mobile_app_"):
        return f"send a notification to {service.removeprefix('mobile_app_').replace('_', ' ')}"
    if domain == "notify" or action == "persistent_notification.create":
        return "send a notification"
    if domain == "tts":
        return "say something"
    if service.startswith("set_") and names:
        return f"set the {service.removeprefix('set_').replace('_', ' ')} of {names}"
    return f"run {action}" + (f" on {names}" if names else "")

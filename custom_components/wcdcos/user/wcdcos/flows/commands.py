"""What an action sets on an entity, so that a newer call can supersede an older one."""

import re
from functools import lru_cache

# What an action or a device action sets, by `<the entity's domain>.<its verb>`. The first fits.
# Any other, such as an increment or an announcement, adds up.
_ASPECTS = {
    r"(script|scene)\..*": "",
    r"(cover|valve)\..*tilt.*": "tilt",
    r"(cover|valve)\.(open|close|stop|toggle|set_).*": "position",
    r"lock\.(lock|unlock|open)": "locked",
    r"alarm_control_panel\.(alarm_)?(arm_.*|disarm)": "armed",
    r"media_player\.media_(play|pause|stop|play_pause)": "playing",
    r"media_player\.(volume_set|volume_mute|select_source|select_sound_mode)": r"\1",
    r"(vacuum|lawn_mower)\.(start|start_mowing|clean|pause|stop|return_to_base|dock)": "activity",
    r"fan\.set_(percentage|preset_mode)": "power",
    r".*\.(turn_on|turn_off|toggle|set_hvac_mode)": "power",
    r".*\.(set_\w+|select_option)": r"\1",
}
# What a scene does to each kind of entity in it, if not to turn it on or off.
_IN_SCENES = {
    **dict.fromkeys(("lock", "cover", "valve"), "open"),
    **dict.fromkeys(("number", "input_number", "input_text", "text"), "set_value"),
    **dict.fromkeys(("select", "input_select"), "select_option"),
    "alarm_control_panel": "disarm",
}
# These set something, but from wherever it stands, so they are never dropped.
RELATIVE = re.compile("toggle|play_pause")


@lru_cache(maxsize=1024)
def aspect_of(domain: str, verb: str) -> str:
    for pattern, aspect in _ASPECTS.items():
        if match := re.fullmatch(pattern, f"{domain}.{verb}"):
            return match.expand(aspect)
    return ""


def subject_of(action: str, entity_id: str) -> str | None:
    """Such as `light.porch power`."""
    (own, _, verb), domain = action.partition("."), entity_id.partition(".")[0]
    if action == "scene.turn_on":
        own, verb = domain, _IN_SCENES.get(domain, verb)
    # An integration's own `set_value` may set anything, depending on its data.
    aspect = own in (domain, "homeassistant") and aspect_of(domain, verb)
    return f"{entity_id} {aspect}" if aspect else None

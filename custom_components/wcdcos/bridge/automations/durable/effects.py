"""What an action's name and data tell about its effect."""

from collections.abc import Iterable, Mapping
from typing import Any

from homeassistant.core import HomeAssistant, SupportsResponse

# Elsewhere, as in `rest_command` or `script`, people name the actions, and a name tells nothing.
_KNOWN = frozenset(
    """alarm_control_panel automation camera climate counter cover date datetime fan group
    homeassistant humidifier input_boolean input_datetime input_number input_select input_text
    lawn_mower light lock media_player number remote scene select siren switch text time timer
    vacuum valve water_heater""".split()  # noqa: SIM905
)
_SETTING = (
    *("turn_on", "turn_off", "set_", "open_", "close_", "stop_", "lock", "unlock", "alarm_arm_"),
    *("alarm_disarm", "select_option", "select_first", "select_last", "select_so", "volume_set"),
    *("volume_mute", "media_pause", "media_stop", "shuffle_set", "repeat_set", "oscillate"),
    *("enable_", "disable_", "return_to_base", "dock", "pause", "cancel", "reset", "apply"),
)
# The types of device actions, where they are not named as the action is.
_OF_DEVICES = {
    "cover": ("open", "close", "stop"),
    "alarm_control_panel": ("arm_", "disarm"),
    "media_player": ("media_play",),
}
_RELATIVE = ("brightness_step", "brightness_step_pct", "flash")


def can_repeat(
    hass: HomeAssistant, action: str, data: Mapping[str, Any], entity_ids: Iterable[str]
) -> bool:
    """Whether doing it twice is the same as doing it once."""
    domain, _, name = action.partition(".")
    if name.startswith("get_") and hass.services.has_service(domain, name):
        return hass.services.supports_response(domain, name) == SupportsResponse.ONLY
    if name == "media_play_pause" or any(key in data for key in _RELATIVE):
        return False
    if name == "turn_on" and any(it.startswith("script.") for it in entity_ids):
        return False
    return domain in _KNOWN and name.startswith((*_SETTING, *_OF_DEVICES.get(domain, ())))


def only_turns_off(action: str) -> bool:
    domain, _, name = action.partition(".")
    closing = ("valve.close_valve", "valve.close", "lock.lock", "script.turn_off")
    return action in closing or (domain in _KNOWN and name == "turn_off")

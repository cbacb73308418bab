"""What a request for approval consists of, and whom it names."""

from collections.abc import Mapping
from typing import Any

import probatio
from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv

from ....user.wcdcos.errors import NotFound
from ....user.wcdcos.values import Json
from ...actions.fields import duration, text
from .phones import phone_of_device

_TEXTS = probatio.All(cv.ensure_list, [text])

FIELDS: dict[Any, Any] = {
    probatio.Required("message"): text,
    probatio.Optional("title"): text,
    probatio.Optional("notify"): _TEXTS,
    probatio.Optional("devices"): _TEXTS,
    probatio.Optional("users"): _TEXTS,
    probatio.Optional("timeout"): duration,
}


def request_of(hass: HomeAssistant, data: Mapping[str, Any]) -> dict[str, Json]:
    """The arguments of `ctx.confirm`, from those of the action."""
    phones = [phone_of_device(hass, device_id) for device_id in data.get("devices", [])]
    request = {name: value for name, value in data.items() if name != "devices"}
    return request | {"notify": [*data.get("notify", []), *phones]}


async def user_id_of(hass: HomeAssistant, name: str) -> str:
    """A user's id, from that id or from their person entity."""
    person = hass.states.get(name) if name.startswith("person.") else None
    user = await hass.auth.async_get_user(person.attributes.get("user_id", "") if person else name)
    if user is None:
        raise NotFound(f'"{name}" is neither the id of a user nor a person who can log in.')
    return user.id

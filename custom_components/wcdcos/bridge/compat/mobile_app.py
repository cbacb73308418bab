"""The phones that have the companion app, from the config entries of `mobile_app`."""

from dataclasses import dataclass

from homeassistant.core import HomeAssistant
from homeassistant.util import slugify

from . import Reliance


@dataclass(frozen=True)
class Phone:
    entry_id: str
    user_id: str
    is_apple: bool


def _read(hass: HomeAssistant) -> dict[str, Phone]:
    return {
        f"notify.{slugify(f'mobile_app_{entry.data["device_name"]}')}": Phone(
            entry.entry_id,
            entry.data["user_id"],
            entry.data.get("os_name") in ("iOS", "iPadOS", "macOS"),
        )
        for entry in hass.config_entries.async_entries("mobile_app", include_disabled=False)
    }


PHONES = Reliance(
    "phones",
    lambda hass: all(phone.user_id for phone in _read(hass).values()),
    "Requests for approval are not sent to phones. Answer them in the panel.",
    "mobile_app",
)


def phones(hass: HomeAssistant) -> dict[str, Phone]:
    """By their notify actions."""
    return _read(hass) if PHONES.holds else {}

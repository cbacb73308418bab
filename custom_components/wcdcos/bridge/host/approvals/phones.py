"""The companion app: which phones there are, and the notifications that they get."""

import asyncio
import html
import json
import logging
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr

from ....user.wcdcos.errors import NotFound
from ....user.wcdcos.values import Json
from ...actions.words import Words
from ...compat import mobile_app

_LOGGER = logging.getLogger(__name__)

PREFIX = "notify.mobile_app_"
TAP_EVENT = "mobile_app_notification_action"

# Firebase carries about 4 KB.
_MOST_BYTES = 3000
_SEND_SECONDS = 30


def owners(hass: HomeAssistant) -> dict[str, str]:
    """The user of each registered phone, by its notify action."""
    return {action: phone.user_id for action, phone in mobile_app.phones(hass).items()}


def phone_of_device(hass: HomeAssistant, device_id: str) -> str:
    for action, phone in mobile_app.phones(hass).items():
        devices = dr.async_entries_for_config_entry(dr.async_get(hass), phone.entry_id)
        if any(device.id == device_id for device in devices):
            return action
    raise NotFound(Words("no_companion_app", device=device_id[:100]))


def link_to(job_id: str) -> str:
    return f"/wcdcos/jobs/approvals/{job_id}"


def prompt(approval: Mapping[str, Json], is_apple: bool) -> dict[str, Any]:
    token, message, link = approval["token"], approval["message"], link_to(approval["job_id"])
    heading = '"{}" asks' if approval["question"] else 'May "{}" go on?'
    title = (approval["title"] or heading.format(approval["name"]))[:100]
    # iOS reads a boolean. For Android it goes into Firebase's `data`, which takes only strings.
    unlocked = True if is_apple else "true"
    buttons: list[dict[str, Any]] = [
        {"action": f"{token}:yes", "title": "Approve", "authenticationRequired": unlocked},
        {"action": f"{token}:no", "title": "Decline"},
    ]
    if approval["question"]:
        buttons[0] |= {"title": "Answer", "behavior": "textInput"}
    if not _fits(title + message, is_apple):
        # Nobody should approve what they have read only a part of.
        del buttons[0]
    notification = news(title, message, link, is_apple)
    notification["data"] |= {"tag": token, "actions": buttons}
    return notification


def _fits(text: str, is_apple: bool) -> bool:
    shown = text if is_apple else _as_html(text)
    return len(json.dumps(shown, ensure_ascii=False).encode()) <= _MOST_BYTES


def news(title: str, message: str, link: str, is_apple: bool) -> dict[str, Any]:
    shown = str if is_apple else _as_html
    if not _fits(title + message, is_apple):
        message = f"{message[:400]}… Open wcdcOS to read it all."
    elif re.fullmatch(r"\s*(TTS|\w+_\w+)\s*", message):
        # The companion app takes messages such as `command_dnd` as orders.
        message = f'"{message}"'
    # Without the last two, a sleeping Android phone shows it much later.
    data = {"url": link, "clickAction": link, "ttl": 0, "priority": "high"}
    return {"title": shown(title), "message": shown(message), "data": data}


def _as_html(text: str) -> str:
    """Android shows HTML, and takes a backslash before an n for a line break."""
    return html.escape(text, quote=False).replace("\\", "&#92;")


def withdrawal(token: str, is_apple: bool) -> dict[str, Any]:
    return {"message": "clear_notification", "data": {"tag": token}}


def tapped(action: object) -> tuple[str, bool] | None:
    """The token and the answer, if this is one of our buttons."""
    token, _, answer = str(action).rpartition(":")
    return (token, answer == "yes") if answer in ("yes", "no") else None


async def send(
    hass: HomeAssistant, actions: Iterable[str], data_for: Callable[[bool], dict[str, Any]]
) -> None:
    """A phone that fails or hangs does not keep it from the others."""
    apple = {action for action, phone in mobile_app.phones(hass).items() if phone.is_apple}

    async def send_to(action: str) -> None:
        try:
            async with asyncio.timeout(_SEND_SECONDS):
                name, data = action.removeprefix("notify."), data_for(action in apple)
                await hass.services.async_call("notify", name, data, blocking=True)
        except Exception as error:
            _LOGGER.warning("Could not reach %s: %r", action, error)

    await asyncio.gather(*map(send_to, actions))

"""One Telegram chat, through the actions of Home Assistant's integration."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError

DOMAIN = "telegram_bot"

# Telegram counts UTF-16 units, in which an emoji is two.
_MOST_UNITS = 4096
_CALL_SECONDS = 60


@dataclass(frozen=True)
class Chat:
    hass: HomeAssistant
    bot: str
    """The id of the bot's config entry."""
    id: int

    async def send(self, text: str, buttons: Sequence[tuple[str, str]] = ()) -> int:
        """Give the id of the last message, which has the buttons."""
        parts = list(_parts(text))
        for number, part in enumerate(parts, 1):
            # For a preview, Telegram would fetch any address that a model was talked into writing.
            data: dict[str, Any] = {"parse_mode": "plain_text", "disable_web_page_preview": True}
            if buttons and number == len(parts):
                data["inline_keyboard"] = [[list(it) for it in buttons]]
            sent = await self._call("send_message", True, chat_id=self.id, message=part, **data)
        return int(sent["chats"][0]["message_id"])

    async def show_typing(self) -> None:
        await self._try("send_chat_action", chat_id=self.id, chat_action="typing")

    async def remove_buttons(self, message_id: int) -> None:
        place = {"chat_id": self.id, "message_id": message_id}
        await self._try("edit_replymarkup", **place, inline_keyboard=[])

    async def acknowledge(self, tap_id: str, text: str) -> None:
        await self._try("answer_callback_query", callback_query_id=tap_id, message=text[:200])

    async def download(self, file_id: str) -> bytes:
        saved = await self._call("download_file", True, file_id=file_id, file_name=uuid4().hex)
        return await self.hass.async_add_executor_job(_take, Path(saved["file_path"]))

    async def _try(self, action: str, **data: Any) -> None:
        with suppress(HomeAssistantError):
            await self._call(action, False, **data)

    async def _call(self, action: str, answers: bool, /, **data: Any) -> Any:
        data["config_entry_id"] = self.bot
        try:
            async with asyncio.timeout(_CALL_SECONDS):
                return await self.hass.services.async_call(
                    DOMAIN, action, data, blocking=True, return_response=answers
                )
        except TimeoutError:
            raise HomeAssistantError("Telegram did not answer.") from None


def _take(path: Path) -> bytes:
    try:
        return path.read_bytes()
    finally:
        path.unlink(missing_ok=True)


def _parts(text: str) -> Iterator[str]:
    text = text.strip() or "…"
    while text:
        part = text.encode("utf-16-le", "replace")[: 2 * _MOST_UNITS].decode("utf-16-le", "ignore")
        if len(part) < len(text):
            breaks = (part.rfind(it, len(part) // 2) for it in "\n ")
            part = part[: next((it for it in breaks if it > 0), len(part))]
        yield part
        text = text[len(part) :].lstrip()

"""Shows requests for approval and questions in the tied chats, and takes their answers."""

import asyncio
from contextlib import suppress
from functools import partial

from homeassistant.core import HomeAssistant, callback

from .....user.wcdcos.errors import PermissionDenied
from .....user.wcdcos.values import Json
from ....setup.runtime import WcdcosEntry
from ..conversations import Approval, approvals_of
from ..errands import persist
from .ties import Tie, ties_of

NOTES = "chat/telegram prompts"
# A button holds no token, since any user can read Telegram's events from its entity. It counts
# for the request in whose message it stands.
ANSWERS = {"/wcdcos yes": True, "/wcdcos no": False}
_YES, _NO = ANSWERS


class Prompts:
    def __init__(self, hass: HomeAssistant, entry: WcdcosEntry, notes: dict[str, Json]) -> None:
        self._hass, self._entry, self._kernel = hass, entry, entry.runtime_data.kernel
        self._shown: dict[str, dict[str, int]] = notes
        """By chat and token: the message that shows the request."""
        self._sending = asyncio.Lock()
        self._retries: dict[str, asyncio.Task[None]] = {}

    @callback
    def refresh(self, *_: object) -> None:
        ties = ties_of(self._hass, self._entry)
        for key in self._retries.keys() - ties.keys():
            self._retries.pop(key).cancel()
        for key, tie in ties.items():
            if key in self._retries:
                self._retries[key].cancel()
            work = persist(partial(self._catch_up, tie), "a request on Telegram")
            self._retries[key] = self._entry.async_create_background_task(
                self._hass, work, "wcdcos prompts", False
            )

    async def open_in(self, tie: Tie) -> dict[int, Approval]:
        """The requests that the chat shows and its user may still answer, by message."""
        # A quick finger may be here before we have heard that the message was sent.
        async with self._sending:
            shown = dict(self._shown.get(tie.key, {}))
        listed = await approvals_of(self._kernel, await tie.identity()) if shown else []
        return {shown[it["token"]]: it for it in listed if it["token"] in shown}

    async def _catch_up(self, tie: Tie) -> None:
        # A newer look ends the pause before a retry, but never a message that is on its way.
        work = self._hass.async_create_background_task(self._show(tie), "wcdcos prompts")
        work.add_done_callback(lambda it: it.cancelled() or it.exception())
        await asyncio.shield(work)

    async def _show(self, tie: Tie) -> None:
        async with self._sending:
            listed = []
            with suppress(PermissionDenied):
                listed = await approvals_of(self._kernel, await tie.identity())
            shown = self._shown.setdefault(tie.key, {})
            for token in shown.keys() - {it["token"] for it in listed}:
                await tie.chat.remove_buttons(shown.pop(token))
                await self._kernel.notes.put(NOTES, tie.key, dict(shown))
            for approval in listed:
                is_wanted = tie.all_approvals or approval["run_function"] == tie.agent
                if is_wanted and approval["token"] not in shown:
                    shown[approval["token"]] = await tie.chat.send(*_prompt(approval))
                    await self._kernel.notes.put(NOTES, tie.key, dict(shown))


def _prompt(approval: Approval) -> tuple[str, list[tuple[str, str]]]:
    text = "\n\n".join(filter(None, [approval["title"], approval["message"]]))
    if approval["question"]:
        return f"{text}\n\nReply to this message.", [("Do not answer", _NO)]
    return text, [("Approve", _YES), ("Decline", _NO)]

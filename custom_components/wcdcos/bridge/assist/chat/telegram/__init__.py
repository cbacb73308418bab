"""Hears what people write and tap in the Telegram chats that are tied to users."""

import asyncio
import logging
import mimetypes
from collections import defaultdict, deque
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from time import time
from typing import Any

from homeassistant.core import Context, CoreState, Event, EventOrigin, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.start import async_at_started
from homeassistant.util.hass_dict import HassKey

from .....user.wcdcos.errors import Error, Invalid, Unavailable
from .....user.wcdcos.values import Json
from ....compat.recorded_events import uncaused_events
from ....host.approvals import SIGNAL_APPROVALS_CHANGED
from ....setup.runtime import WcdcosEntry
from ..conversations import (
    ASKED_ANOTHER,
    NEEDS_APPROVAL,
    STILL_WORKING,
    Approval,
    Conversation,
    approvals_of,
    title_of,
    watch,
)
from ..errands import Errands
from ..runs import stop_runs
from . import prompts
from .ties import Tie, key_of, ties_of

_LOGGER = logging.getLogger(__name__)

_EVENTS = ("telegram_text", "telegram_command", "telegram_attachment", "telegram_callback")
_COMMANDS = ("/start", "/new", "/stop")
_NOTES = "chat/telegram"
_READABLE = ("image/", "application/pdf")

_LISTENER: HassKey[_Listener] = HassKey("wcdcos_telegram")
_EARLY: HassKey[deque[Event[Any]]] = HassKey("wcdcos_telegram_early")
"""What came while the kernel was not open."""
_LISTENING_SINCE: HassKey[float] = HassKey("wcdcos_telegram_since")
"""Until what came before has been looked up."""
_LOOK_UP_SECONDS = 60


@callback
def listen(hass: HomeAssistant) -> None:
    hass.data[_EARLY] = deque(maxlen=1000)
    if hass.state is not CoreState.running:
        hass.data[_LISTENING_SINCE] = time()

    @callback
    def hear(event: Event[Any]) -> None:
        # The integration's own events have no cause in Home Assistant. Any other is an imitation.
        if event.context.user_id or event.context.parent_id or event.origin != EventOrigin.local:
            return
        if listener := hass.data.get(_LISTENER):
            listener.hear(event)
        else:
            hass.data[_EARLY].append(event)

    for name in _EVENTS:
        hass.bus.async_listen(name, hear)


@callback
def start(
    hass: HomeAssistant, entry: WcdcosEntry, errands: Errands, notes: dict[str, dict[str, Json]]
) -> None:
    shown = prompts.Prompts(hass, entry, notes.get(prompts.NOTES, {}))
    listener = _Listener(hass, entry, errands, shown, notes.get(_NOTES, {}))

    async def ties_changed(*_: object) -> None:
        shown.refresh()

    async def begin() -> None:
        if (since := hass.data.pop(_LISTENING_SINCE, None)) and ties_of(hass, entry):
            hass.data[_EARLY].extendleft(reversed(await _missed(hass, since)))
        hass.data[_LISTENER] = listener
        entry.async_on_unload(partial(_stop, hass))
        while hass.data[_EARLY]:
            listener.hear(hass.data[_EARLY].popleft())
        shown.refresh()

    @callback
    def begin_soon(_: HomeAssistant) -> None:
        entry.async_create_background_task(hass, begin(), "wcdcos telegram")

    entry.async_on_unload(async_dispatcher_connect(hass, SIGNAL_APPROVALS_CHANGED, shown.refresh))
    entry.async_on_unload(entry.add_update_listener(ties_changed))
    entry.async_on_unload(async_at_started(hass, begin_soon))


async def _missed(hass: HomeAssistant, before: float) -> list[Event[Any]]:
    """The bot fetches what was written during a downtime at once, often before wcdcOS is loaded."""
    try:
        async with asyncio.timeout(_LOOK_UP_SECONDS):
            return await uncaused_events(hass, _EVENTS, before)
    except Exception as error:
        _LOGGER.warning("Could not look for messages that came during the start: %r", error)
        return []


def _stop(hass: HomeAssistant) -> None:
    del hass.data[_LISTENER]


class _Listener:
    def __init__(
        self,
        hass: HomeAssistant,
        entry: WcdcosEntry,
        errands: Errands,
        shown: prompts.Prompts,
        notes: dict[str, Json],
    ) -> None:
        self._hass, self._entry, self._kernel = hass, entry, errands.kernel
        self._errands, self._prompts = errands, shown
        self._chats = notes
        """By chat: the last message that was `heard`, and the one that `began` the conversation."""
        self._in_order: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    @callback
    def hear(self, event: Event[Any]) -> None:
        data = event.data
        key = key_of(data.get("bot", {}).get("config_entry_id"), data.get("chat_id"))
        tie = ties_of(self._hass, self._entry).get(key)
        if tie and data.get("user_id") == tie.chat.id:
            work = self._serve(tie, event)
            self._entry.async_create_background_task(self._hass, work, "wcdcos telegram")

    async def _serve(self, tie: Tie, event: Event[Any]) -> None:
        reply = None
        try:
            async with self._in_order[tie.key]:
                if event.event_type == "telegram_callback":
                    reply, run = await self._take_tap(tie, event.data), None
                else:
                    reply, run = await self._take_message(tie, event.data)
            if run:
                with suppress(Unavailable):
                    reply = await self._wait(tie, run)
        except Error as error:
            reply = error.message
        except HomeAssistantError as error:
            reply = f"That did not work. {error}"
        try:
            if reply:
                await tie.chat.send(reply)
        except HomeAssistantError as error:
            _LOGGER.warning("Could not reply on Telegram: %s", error)

    async def _take_tap(self, tie: Tie, tap: Mapping[str, Any]) -> str | None:
        if (approve := prompts.ANSWERS.get(tap["data"])) is None:
            return None
        message_id = (tap["message"] or {}).get("message_id", 0)
        if (approval := (await self._prompts.open_in(tie)).get(message_id)) is None:
            await tie.chat.acknowledge(tap["id"], "This is no longer open.")
            return None
        await self._answer(tie, approval, approve=approve)
        await tie.chat.acknowledge(tap["id"], outcome := "Approved." if approve else "Declined.")
        return outcome

    async def _take_message(
        self, tie: Tie, message: Mapping[str, Any]
    ) -> tuple[str | None, str | None]:
        """Give a reply, or the run that is to give one."""
        command = message.get("command", "").partition("@")[0]
        known = self._chats.get(tie.key, {})
        if known.get("bot") != message["bot"]["id"]:
            known = {"bot": message["bot"]["id"], "heard": 0, "began": message["id"]}
        # Other commands are for automations. An edit comes as the old message once more.
        if (command and command not in _COMMANDS) or message["id"] <= known["heard"]:
            return None, None
        known = known | {"heard": message["id"]}
        known |= {"began": message["id"]} if command == "/new" else {}
        self._chats[tie.key] = known
        # It goes into the commit of the run or the answer, or an earlier one.
        noted = self._kernel.notes.put(_NOTES, tie.key, known)
        noted.add_done_callback(lambda it: it.cancelled() or it.exception())
        id = f"telegram-{known['bot']}-{tie.chat.id}-{known['began']}"
        conversation = Conversation(await tie.identity(), tie.agent, id)
        if command:
            await noted
            return await self._obey(command, conversation), None
        text = (message.get("text") or "").strip()
        if text and "file_id" not in message:
            if question := await self._question_for(tie, conversation, message):
                await self._answer(tie, question, approve=True, text=text)
                is_own = self._errands.of_run(conversation, question["run"])
                return (None, question["run"]) if is_own else ("Your answer was passed on.", None)
            files = []
        else:
            files = [await self._attachment(tie, message)]
        place, context = {"telegram": tie.key}, Context(user_id=tie.user)
        text = text or "See the attachment."
        return None, (await self._errands.begin(conversation, text, place, context, files))[1]

    async def _obey(self, command: str, conversation: Conversation) -> str | None:
        if command == "/new":
            return "This is a new conversation."
        if command == "/start":
            return (
                f"You are talking to {title_of(self._kernel, conversation.agent)}. "
                "/new begins a new conversation, and /stop stops what it is doing."
            )
        # Each run that is stopped says so itself.
        stopped = await stop_runs(self._errands, conversation, lambda it: not it["follow_up"])
        return None if stopped else "Nothing is under way."

    async def _question_for(
        self, tie: Tie, conversation: Conversation, message: Mapping[str, Any]
    ) -> Approval | None:
        """The one that is replied to, or else the conversation's only one."""
        questions = {
            id: it
            for id, it in (await self._prompts.open_in(tie)).items()
            if it["question"] and id < message["id"]
        }
        if "reply_to_message_id" in message:
            return questions.get(message["reply_to_message_id"])
        own = [it for it in questions.values() if self._errands.of_run(conversation, it["run"])]
        if len(own) > 1:
            raise Invalid("Several questions are open. Reply to the one that you mean.")
        return own[0] if own else None

    async def _answer(self, tie: Tie, approval: Approval, **answer: Json) -> None:
        who = await tie.identity()
        await self._kernel.call(who, "approvals.answer", token=approval["token"], **answer)

    async def _attachment(self, tie: Tie, message: Mapping[str, Any]) -> tuple[str, bytes]:
        kind = message.get("file_mime_type") or ""
        if not kind.startswith(_READABLE):
            raise Invalid("I can read text, pictures and PDFs, but not this.")
        name = message.get("file_name") or f"photo{mimetypes.guess_extension(kind) or ''}"
        return name, await tie.chat.download(message["file_id"])

    async def _wait(self, tie: Tie, run: str) -> str | None:
        """The answer itself comes through the errand. This says why there is none yet."""
        (job, request), _ = await asyncio.gather(
            watch(self._hass, self._kernel, run), tie.chat.show_typing()
        )
        if job:
            return None
        listed = await approvals_of(self._kernel, await tie.identity())
        if any(it["run"] == run for it in listed):
            return None
        if request:
            return ASKED_ANOTHER if request["question"] else NEEDS_APPROVAL
        return STILL_WORKING

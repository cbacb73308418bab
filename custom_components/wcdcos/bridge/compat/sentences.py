"""Sentences that Assist hears before its own. Call these only once `conversation` is set up."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from homeassistant.core import CALLBACK_TYPE, HomeAssistant

from . import Reliance

if TYPE_CHECKING:
    from hassil.recognize import RecognizeResult
    from homeassistant.components.conversation import ConversationInput

type Hear = Callable[[ConversationInput, RecognizeResult], Awaitable[str | None]]


def _manager(hass: HomeAssistant) -> Any:
    from homeassistant.components.conversation.agent_manager import get_agent_manager

    return get_agent_manager(hass)


def _check(hass: HomeAssistant) -> bool:
    from homeassistant.components.conversation import chat_log, default_agent

    manager = _manager(hass)
    return (
        manager.register_trigger.__code__.co_varnames[1:3] == ("sentences", "trigger_callback")
        and callable(manager.default_agent.async_recognize_sentence_trigger)
        and "matched_triggers" in default_agent.SentenceTriggerResult.__dataclass_fields__
        and callable(chat_log.current_chat_log.get)
    )


SENTENCES = Reliance(
    "sentences", _check, "Assist does not know the voice commands of wcdcOS.", "conversation"
)


def register(hass: HomeAssistant, sentences: list[str], hear: Hear) -> CALLBACK_TYPE:
    if not SENTENCES.holds:
        return lambda: None
    remove: CALLBACK_TYPE = _manager(hass).register_trigger(sentences, hear)
    return remove


async def has_other_trigger(hass: HomeAssistant, heard: ConversationInput) -> bool:
    """Whether somebody else's sentence trigger fits too. Assist runs all that fit."""
    found = await _manager(hass).default_agent.async_recognize_sentence_trigger(heard)
    return bool(found) and len(found.matched_triggers) > 1


async def own_answer(
    hass: HomeAssistant, heard: ConversationInput, unless: Callable[[str], bool] | None = None
) -> str | None:
    """Let Assist act on a sentence that is also one of its own, and give what it says.

    `unless` picks, by name, the intents that it must not act on.
    """
    from homeassistant.components.conversation import async_handle_intents
    from homeassistant.components.conversation.chat_log import current_chat_log

    chat_log = current_chat_log.get()

    def barred(result: RecognizeResult) -> bool:
        return unless is not None and unless(result.intent.name)

    if chat_log and (
        own := await async_handle_intents(hass, heard, chat_log, intent_filter=barred)
    ):
        return str(own.speech.get("plain", {}).get("speech", ""))
    return None

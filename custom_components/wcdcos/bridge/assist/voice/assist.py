"""Registers our sentences with Assist, and gives way to everybody else's."""

from functools import partial

from hassil.recognize import RecognizeResult
from homeassistant.components import conversation
from homeassistant.components.conversation.agent_manager import get_agent_manager
from homeassistant.components.conversation.chat_log import current_chat_log
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from ....kernel import Event
from ....user.wcdcos.abi import Error, PermissionDenied
from ...setup.identities import identity_of_speaker
from ...setup.runtime import RUNNING, SIGNAL_KERNEL_EVENT, get_runtime
from . import language as languages
from .commands import Command, exports_of
from .language import Language


async def start(hass: HomeAssistant) -> None:
    for language in await hass.async_add_executor_job(languages.load, hass.config.language):
        listener = _Listener(hass, language)
        async_dispatcher_connect(hass, SIGNAL_KERNEL_EVENT, listener.follow_apps)
        listener.register()


class _Listener:
    def __init__(self, hass: HomeAssistant, language: Language) -> None:
        self._hass = hass
        self._language = language
        self._exports: list[str] | None = None
        self._removers: list[CALLBACK_TYPE] = []

    @callback
    def follow_apps(self, event: Event) -> None:
        if event.kind == "apps":
            self.register()

    @callback
    def register(self) -> None:
        runtime = self._hass.data.get(RUNNING)
        exports = exports_of(runtime.kernel) if runtime else []
        if exports == self._exports:
            return
        for remove in self._removers:
            remove()
        self._exports = exports
        self._removers = [
            get_agent_manager(self._hass).register_trigger(
                self._language.templates(command, exports), partial(self._hear, command)
            )
            for command in self._language.sentences
        ]

    async def _hear(
        self, command: str, heard: conversation.ConversationInput, result: RecognizeResult
    ) -> str | None:
        hass, say = self._hass, self._language.say
        # Assist tries every sentence trigger before its own sentences, and runs all that fit.
        agent = get_agent_manager(hass).default_agent
        triggers = agent and await agent.async_recognize_sentence_trigger(heard)
        if triggers and len(triggers.matched_triggers) > 1:
            return None
        chat_log = current_chat_log.get()
        if chat_log and (own := await conversation.async_handle_intents(hass, heard, chat_log)):
            return str(own.speech.get("plain", {}).get("speech", ""))

        name = self._name_in(heard.text, result)
        try:
            who = await identity_of_speaker(hass, heard.context)
            asked = Command(get_runtime(hass).kernel, who, heard.context.id, self._language, name)
            return str(await getattr(asked, command)())
        except PermissionDenied:
            return say("denied")
        except Error as error:
            reply = "needs_details" if error.code == "invalid_argument" else "unavailable"
            return say(reply, name=name)

    def _name_in(self, text: str, result: RecognizeResult) -> str:
        if "name" in result.entities:
            return result.entities["name"].text.strip()
        words = f" {languages.spoken(text).lower()} "
        names = languages.names_of(self._exports or [])
        return max((name for name in names if f" {name} " in words), key=len, default="")

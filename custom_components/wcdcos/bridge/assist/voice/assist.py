"""Registers our sentences with Assist, and gives way to everybody else's."""

from functools import partial

from hassil.recognize import RecognizeResult
from homeassistant.components import conversation
from homeassistant.core import CALLBACK_TYPE, HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from ....kernel import Event
from ....user.wcdcos.abi import Error, PermissionDenied
from ...compat import sentences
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
            sentences.register(
                self._hass, self._language.templates(command, exports), partial(self._hear, command)
            )
            for command in self._language.sentences
        ]

    async def _hear(
        self, command: str, heard: conversation.ConversationInput, result: RecognizeResult
    ) -> str | None:
        hass, say = self._hass, self._language.say
        # Assist tries every sentence trigger before its own sentences, and runs all that fit.
        if await sentences.has_other_trigger(hass, heard):
            return None
        if (answer := await sentences.own_answer(hass, heard)) is not None:
            return answer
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

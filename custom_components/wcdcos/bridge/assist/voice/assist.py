"""Registers our sentences with Assist, and gives way to everybody else's."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial

from hassil.recognize import RecognizeResult
from homeassistant.components.conversation import ConversationInput
from homeassistant.core import CALLBACK_TYPE, HassJob, HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.event import async_call_later

from ....kernel import Event
from ....user.wcdcos.errors import Error, PermissionDenied
from ...compat import sentences
from ...setup.identities import identity_of_speaker
from ...setup.runtime import RUNNING, SIGNAL_KERNEL_EVENT, get_runtime, refresh_on
from . import language as languages
from .commands import Command, Job, exports_of
from .language import Language

_MOST_TITLES = 200
_ANSWER_SECONDS = 60


async def start(hass: HomeAssistant) -> None:
    for language in await hass.async_add_executor_job(languages.load, hass.config.language):
        listener = _Listener(hass, language)
        async_dispatcher_connect(hass, SIGNAL_KERNEL_EVENT, listener.follow_apps)
        refresh_on(hass, lambda it: it.kind in ("jobs", "apps"), listener.follow_jobs, 0.25)
        listener.register()
        await listener.follow_jobs()


class _Listener:
    def __init__(self, hass: HomeAssistant, language: Language) -> None:
        self._hass = hass
        self._language = language
        self._exports: list[str] = []
        self._titles: dict[str, None] = {}
        """The names that "cancel" takes. If it took any, it would take sentences from others."""
        self._registered: dict[str, tuple[list[str], CALLBACK_TYPE]] = {}
        self._withdraw: CALLBACK_TYPE = lambda: None

    @callback
    def follow_apps(self, event: Event) -> None:
        if event.kind == "apps":
            self.register()

    async def follow_jobs(self) -> None:
        if runtime := self._hass.data.get(RUNNING):
            self._learn(await runtime.kernel.unfinished_names(_MOST_TITLES // 4))

    def _learn(self, names: Iterable[str]) -> None:
        for name in filter(None, (languages.spoken(it).lower() for it in names)):
            self._titles.pop(name, None)
            self._titles[name] = None
        self._titles = dict.fromkeys(list(self._titles)[-_MOST_TITLES:])
        self.register()

    @callback
    def register(self) -> None:
        runtime = self._hass.data.get(RUNNING)
        self._exports = exports_of(runtime.kernel) if runtime else []
        for command in self._language.sentences:
            wanted = self._language.templates(command, self._exports, self._titles)
            registered, remove = self._registered.get(command, (None, lambda: None))
            if wanted != registered:
                remove()
                remove = sentences.register(self._hass, wanted, partial(self._hear, command))
                self._registered[command] = wanted, remove

    async def _hear(
        self, command: str, heard: ConversationInput, result: RecognizeResult
    ) -> str | None:
        hass = self._hass
        # Assist tries every sentence trigger before its own sentences, and runs all that fit.
        if await sentences.has_other_trigger(hass, heard):
            return None
        unless = _would_obey if command == "cancel" else None
        if (answer := await sentences.own_answer(hass, heard, unless)) is not None:
            return answer
        name = self._name_in(command, heard.text, result)
        return await self._serve(heard, name, getattr(Command, command))

    async def _serve(
        self, heard: ConversationInput, name: str, act: Callable[[Command], Awaitable[str]]
    ) -> str:
        hass, say = self._hass, self._language.say
        self._withdraw()
        try:
            who = await identity_of_speaker(hass, heard.context)
            asked = Command(get_runtime(hass).kernel, who, heard.context.id, self._language, name)
            reply = await act(asked)
        except PermissionDenied:
            return say("denied")
        except Error as error:
            return say(
                "needs_details" if error.code == "invalid_argument" else "unavailable", name=name
            )
        self._learn(asked.named)
        if asked.choices:
            self._await_answer(heard, asked)
        return reply

    def _await_answer(self, question: ConversationInput, asked: Command) -> None:
        """For a minute, the bare answers to "which one?" are sentences too."""
        gist = self._language.gist
        choices = {gist(words): jobs for words, jobs in asked.choices.items()}
        by_title = bool(asked.named)

        async def hear(heard: ConversationInput, result: RecognizeResult) -> str | None:
            speaker = heard.device_id, heard.context.user_id
            if speaker != (question.device_id, question.context.user_id):
                return await sentences.own_answer(self._hass, heard)
            jobs: list[Job] = choices.get(gist(heard.text), [])
            act = Command.cancel_one_of if by_title else Command.cancel_all
            return await self._serve(heard, heard.text, lambda command: act(command, jobs))

        @callback
        def withdraw(*_: object) -> None:
            self._withdraw = lambda: None
            remove()
            stop_timer()

        remove = sentences.register(self._hass, self._language.bare(asked.choices), hear)
        expiry = HassJob(withdraw, cancel_on_shutdown=True)
        stop_timer = async_call_later(self._hass, _ANSWER_SECONDS, expiry)
        self._withdraw = withdraw

    def _name_in(self, command: str, text: str, result: RecognizeResult) -> str:
        if command == "cancel":
            return self._language.after_cancel(text)
        if "name" in result.entities:
            return result.entities["name"].text.strip()
        words = f" {languages.spoken(text).lower()} "
        names = languages.names_of(self._exports)
        return max((name for name in names if f" {name} " in words), key=len, default="")


def _would_obey(intent: str) -> bool:
    """Assist passes over "cancel" as a filler, and would do what it was asked to call off."""
    return intent.startswith("Hass") and "Cancel" not in intent

"""A conversation entity for each agent that has `chat: true`."""

from contextlib import suppress
from time import time
from typing import Literal

from homeassistant.components.conversation.chat_log import AssistantContent, ChatLog
from homeassistant.components.conversation.const import ConversationEntityFeature
from homeassistant.components.conversation.entity import ConversationEntity
from homeassistant.components.conversation.models import ConversationInput, ConversationResult
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import intent
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util.ulid import ulid_to_bytes_or_none

from ....kernel import Event, Kernel
from ....user.wcdcos.errors import Error, Invalid, JobFailed, NotFound, Unavailable
from ....user.wcdcos.values import Json
from ...host.approvals import phones
from ...host.devices.actors import traced
from ...setup.identities import identity_of_speaker
from ...setup.runtime import DOMAIN, WcdcosEntry
from .conversations import (
    ASKED_ANOTHER,
    NEEDS_APPROVAL,
    STILL_WORKING,
    Approval,
    Conversation,
    approvals_of,
    chat_agents,
    outcome_of,
    title_of,
    watch,
)
from .errands import Errand, Errands, get_errands

_PREFIX = "chat:"
# Later than this, what is said in a room is hardly the answer to a question.
_SPOKEN_ANSWER_SECONDS = 300


@callback
def set_up(
    hass: HomeAssistant, entry: WcdcosEntry, add_entities: AddConfigEntryEntitiesCallback
) -> None:
    kernel, registry = entry.runtime_data.kernel, er.async_get(hass)
    shown: set[str] = set()

    @callback
    def follow(event: Event) -> None:
        if event.kind != "apps":
            return
        wanted = set(chat_agents(kernel))
        for known in er.async_entries_for_config_entry(registry, entry.entry_id):
            agent = known.unique_id.removeprefix(_PREFIX)
            if known.domain == Platform.CONVERSATION and agent not in wanted:
                shown.discard(agent)
                registry.async_remove(known.entity_id)
        add_entities([AgentEntity(kernel, it) for it in sorted(wanted - shown)])
        shown.update(wanted)

    entry.async_on_unload(kernel.listen(follow))
    follow(Event("apps"))


class AgentEntity(ConversationEntity):
    _attr_supported_features = ConversationEntityFeature.CONTROL

    def __init__(self, kernel: Kernel, agent: str) -> None:
        self._kernel, self._agent = kernel, agent
        self._attr_unique_id = _PREFIX + agent
        self._attr_name = title_of(kernel, agent)
        name = "_".join(filter(None, agent.replace(".", "_").split("_")))
        self.entity_id = f"{Platform.CONVERSATION}.{DOMAIN}_{name}"

    async def async_added_to_hass(self) -> None:
        self.async_on_remove(self._kernel.listen(self._follow_title))

    @callback
    def _follow_title(self, event: Event) -> None:
        if event.kind == "apps" and self._agent in chat_agents(self._kernel):
            self._attr_name = title_of(self._kernel, self._agent)
            self.async_write_ha_state()

    @property
    def supported_languages(self) -> Literal["*"]:
        return "*"

    async def _async_handle_message(
        self, user_input: ConversationInput, chat_log: ChatLog
    ) -> ConversationResult:
        id = _lasting_id(chat_log.conversation_id, user_input.satellite_id)
        response = intent.IntentResponse(language=user_input.language)
        try:
            who = await identity_of_speaker(self.hass, user_input.context)
            conversation = Conversation(traced(who, user_input.context), self._agent, id)
            turn = _Turn(self.hass, get_errands(self.hass), conversation, user_input)
            text, is_question = await turn.take()
            response.async_set_speech(text)
        except Error as error:
            text, is_question = error.message, False
            response.async_set_error(intent.IntentResponseErrorCode.FAILED_TO_HANDLE, text)
        chat_log.async_add_assistant_content_without_tools(AssistantContent(self.entity_id, text))
        return ConversationResult(response, id, is_question or chat_log.continue_conversation)


def _lasting_id(given: str, satellite: str | None) -> str:
    """Home Assistant replaces a ULID that it has forgotten, and hands any other id on as it is.

    A satellite takes no id from us, so it has one conversation.
    """
    if ulid_to_bytes_or_none(given) is None:
        return given
    return satellite or f"assist-{given}"


class _Turn:
    def __init__(
        self,
        hass: HomeAssistant,
        errands: Errands,
        conversation: Conversation,
        heard: ConversationInput,
    ) -> None:
        self._hass, self._errands, self._kernel = hass, errands, errands.kernel
        self._conversation, self._heard = conversation, heard

    async def take(self) -> tuple[str, bool]:
        """Give the reply, and whether it is a question that waits for its answer."""
        if not (text := self._heard.text.strip()):
            raise Invalid("I heard nothing.")
        errand, job_id = await self._answer(text) or await self._errands.begin(
            self._conversation, text, self._place(), self._heard.context
        )
        with self._errands.attending(errand):
            try:
                return await self._reply(errand, job_id)
            except Unavailable:
                return STILL_WORKING, False

    async def _reply(self, errand: Errand, job_id: str) -> tuple[str, bool]:
        job = request = None
        # One turn of the model may have asked several questions.
        if not (errand.posed and await self._questions(job_id)):
            job, request = await watch(self._hass, self._kernel, job_id)
        if job:
            self._errands.told(errand, job_id)
            if job["state"] != "succeeded":
                raise JobFailed(outcome_of(job))
            return outcome_of(job), False
        for question in await self._questions(job_id):
            errand.posed[question["token"]] = time()
            self._errands.store(errand)
            return question["message"], True
        if request:
            return ASKED_ANOTHER if request["question"] else NEEDS_APPROVAL, False
        return STILL_WORKING, False

    async def _questions(self, job_id: str | None = None) -> list[Approval]:
        listed = await approvals_of(self._kernel, self._conversation.who)
        return [it for it in listed if it["question"] and job_id in (None, it["run"])]

    async def _answer(self, text: str) -> tuple[Errand, str] | None:
        """If the last reply was a question, this is its answer."""
        since = time() - _SPOKEN_ANSWER_SECONDS if self._heard.satellite_id else 0
        asking = [it for it in self._errands.of(self._conversation) if it.posed]
        for question in await self._questions() if asking else ():
            for errand in asking:
                if errand.posed.get(question["token"], 0) > since:
                    answer = {"token": question["token"], "approve": True, "text": text}
                    who, context = self._conversation.who, self._heard.context.id
                    await self._kernel.call(who, "approvals.answer", context=context, **answer)
                    return errand, question["run"]
        return None

    def _place(self) -> dict[str, Json]:
        place: dict[str, Json] = {"satellite": self._heard.satellite_id}
        if self._heard.device_id:
            with suppress(NotFound):
                place["phone"] = phones.phone_of_device(self._hass, self._heard.device_id)
        return place

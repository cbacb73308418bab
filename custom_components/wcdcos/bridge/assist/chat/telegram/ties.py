"""Which Telegram chat stands for which user, as an administrator has set it."""

from dataclasses import dataclass
from typing import Any

import probatio
from homeassistant.config_entries import ConfigEntry, SubentryFlowResult
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.selector import (
    BooleanSelector,
    SelectOptionDict,
    SelectSelector,
    SelectSelectorConfig,
    SelectSelectorMode,
    TextSelector,
)

from .....kernel import Identity
from .....user.wcdcos.errors import Conflict, Invalid
from ....setup.identities import identity_of_user
from ....setup.runtime import RUNNING, get_runtime
from ....setup.subentries import OneFormFlow
from ..conversations import chat_agents, title_of
from .bot import DOMAIN, Chat

SUBENTRY = "telegram_chat"


@dataclass(frozen=True)
class Tie:
    chat: Chat
    user: str
    agent: str
    all_approvals: bool

    @property
    def key(self) -> str:
        return key_of(self.chat.bot, self.chat.id)

    async def identity(self) -> Identity:
        return identity_of_user(await self.chat.hass.auth.async_get_user(self.user))


def key_of(bot: object, chat_id: object) -> str:
    return f"{bot} {chat_id}"


def ties_of(hass: HomeAssistant, entry: ConfigEntry, but: str | None = None) -> dict[str, Tie]:
    ties = (
        _tie(hass, dict(it.data))
        for id, it in entry.subentries.items()
        if it.subentry_type == SUBENTRY and id != but
    )
    return {tie.key: tie for tie in ties}


def _tie(hass: HomeAssistant, data: dict[str, Any]) -> Tie:
    chat = Chat(hass, data["bot"], int(data["chat_id"]))
    return Tie(chat, data["user"], data["agent"], data.get("all_approvals", False))


def _choice(options: dict[str, str]) -> SelectSelector:
    listed = [SelectOptionDict(value=value, label=label) for value, label in options.items()]
    return SelectSelector(SelectSelectorConfig(options=listed, mode=SelectSelectorMode.DROPDOWN))


class TieFlow(OneFormFlow):
    _users: dict[str, str]

    async def _step(
        self, step_id: str, given: dict[str, Any] | None, stored: dict[str, Any]
    ) -> SubentryFlowResult:
        if not self.hass.config_entries.async_entries(DOMAIN):
            return self.async_abort(reason="no_bot")
        if RUNNING not in self.hass.data or not chat_agents(get_runtime(self.hass).kernel):
            return self.async_abort(reason="no_agent")
        users = await self.hass.auth.async_get_users()
        self._users = {
            it.id: it.name or it.id for it in users if it.is_active and not it.system_generated
        }
        return await super()._step(step_id, given, stored)

    def fields(self) -> dict[Any, Any]:
        kernel = get_runtime(self.hass).kernel
        agents = sorted(chat_agents(kernel))
        bots = self.hass.config_entries.async_entries(DOMAIN)
        return {
            probatio.Required("bot"): _choice({it.entry_id: it.title for it in bots}),
            probatio.Required("chat_id"): TextSelector(),
            # As a required field, it would come with the owner chosen.
            probatio.Optional("user"): _choice(self._users),
            probatio.Required("agent"): _choice({it: title_of(kernel, it) for it in agents}),
            probatio.Optional("all_approvals", default=False): BooleanSelector(),
        }

    async def check(self, name: str, data: dict[str, Any]) -> None:
        if "user" not in data:
            raise Invalid("Choose the user whom this chat stands for.")
        try:
            tie = _tie(self.hass, data)
        except KeyError, ValueError:
            raise Invalid("A chat id is a number, such as 123456789.") from None
        if tie.chat.id < 0:
            raise Invalid(
                "That is a group, where anybody could act as the user. Tie a private chat."
            )
        edited = self.context.get("subentry_id")
        if tie.key in ties_of(self.hass, self._get_entry(), but=str(edited)):
            raise Conflict("This chat is already tied to a user. Change or delete that entry.")
        kernel = get_runtime(self.hass).kernel
        await kernel.call(await tie.identity(), "functions.describe", function=tie.agent)
        title, user = title_of(kernel, tie.agent), self._users[tie.user]
        try:
            await tie.chat.send(f"You can now talk to {title} here, as {user}.")
        except HomeAssistantError as error:
            raise Invalid(
                f"The bot cannot write to this chat. Is it among its allowed chat ids? {error}"
            ) from None

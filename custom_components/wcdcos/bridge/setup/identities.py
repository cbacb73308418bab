"""Who Home Assistant's users are to the kernel, and who the kernel's apps are to Home Assistant."""

import asyncio

from homeassistant.auth.const import GROUP_ID_USER
from homeassistant.auth.models import User
from homeassistant.core import Context, HomeAssistant
from homeassistant.util.hass_dict import HassKey

from ...kernel import AUTOMATIONS, VOICE, Identity
from ...user.wcdcos.errors import PermissionDenied
from ..actions.words import Words

# Only code can make or rename a system user, so nobody else can take such a name.
_APP_USER = "wcdcOS app "
_MAKING_USER: HassKey[asyncio.Lock] = HassKey("wcdcos_making_user")


async def identity_of(hass: HomeAssistant, context: Context) -> Identity:
    if context.user_id is None:
        return AUTOMATIONS
    return identity_of_user(await hass.auth.async_get_user(context.user_id))


async def identity_of_speaker(hass: HomeAssistant, context: Context | None) -> Identity:
    return await identity_of(hass, context) if context and context.user_id else VOICE


def identity_of_user(user: User | None) -> Identity:
    if user is None or not user.is_active:
        raise PermissionDenied(Words("user_gone"))
    if app := app_of(user):
        return Identity(f"app:{app}")
    return Identity.user(user.id, user.is_admin)


def app_of(user: User) -> str | None:
    if user.system_generated and user.name and user.name.startswith(_APP_USER):
        return user.name.removeprefix(_APP_USER)
    return None


async def app_user(hass: HomeAssistant, app: str) -> User:
    """The system user that an app acts as. It is made on first use, and is no administrator."""
    async with hass.data.setdefault(_MAKING_USER, asyncio.Lock()):
        for user in await hass.auth.async_get_users():
            if app_of(user) == app:
                return user
        return await hass.auth.async_create_system_user(_APP_USER + app, group_ids=[GROUP_ID_USER])

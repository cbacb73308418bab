"""Groups, grants and the audit log."""

from functools import partial

from homeassistant.auth.models import User
from homeassistant.core import HomeAssistant, SupportsResponse
from probatio import Optional, Required

from ...user.wcdcos.errors import Invalid, NotFound
from ...user.wcdcos.values import Json
from ..setup.identities import app_of
from .calls import ActionCall, forward, register_action
from .fields import PAGE, date_and_time, text
from .words import Words

_GROUP = {Required("group"): text}
_MEMBER = {**_GROUP, Required("user"): text}
_GRANT = {Required("group"): text, Required("capability"): text, Optional("target"): text}
_AUDIT = {
    **{Optional(name): text for name in ("job_id", "user", "app", "who", "scope", "outcome")},
    Optional("since"): date_and_time,
    Optional("until"): date_and_time,
    **PAGE,
}


async def async_setup(hass: HomeAssistant) -> None:
    register_action(hass, "get_groups", forward("groups.list"), {}, SupportsResponse.ONLY)
    register_action(hass, "create_group", forward("groups.create"), _GROUP)
    register_action(hass, "delete_group", forward("groups.delete"), _GROUP)
    register_action(hass, "add_group_member", partial(_on_user, "groups.add_member"), _MEMBER)
    register_action(hass, "remove_group_member", partial(_on_user, "groups.remove_member"), _MEMBER)
    register_action(hass, "grant", forward("groups.grant"), _GRANT)
    register_action(hass, "revoke", forward("groups.revoke"), _GRANT)
    register_action(
        hass, "get_audit", partial(_on_user, "audit.list"), _AUDIT, SupportsResponse.ONLY
    )


async def _on_user(syscall: str, action: ActionCall) -> Json:
    data = dict(action.data)
    # Only administrators may learn who the users are. Others name a user by id.
    if "user" in data and action.who.is_admin:
        may_be_gone = syscall != "groups.add_member"
        data["user"] = await _user_id(action.hass, data["user"], may_be_gone)
    return await action.syscall(syscall, **data)


async def _user_id(hass: HomeAssistant, given: str, may_be_gone: bool) -> str:
    """From a user's id, name or login, or from their person entity."""
    if person := hass.states.get(given):
        given = person.attributes.get("user_id") or given
    users = [user for user in await hass.auth.async_get_users() if not app_of(user)]
    found = [user for user in users if user.id == given] or [
        user for user in users if given.casefold() in _names(user)
    ]
    if len(found) > 1:
        ids = ", ".join(user.id for user in found)
        raise Invalid(Words("ambiguous_user", user=given, ids=ids))
    if found:
        return found[0].id
    if may_be_gone and len(given) == 32 and given.isalnum():
        return given
    raise NotFound(Words("unknown_user", user=given))


def _names(user: User) -> set[str]:
    names = [user.name, *(credentials.data.get("username") for credentials in user.credentials)]
    return {name.casefold() for name in names if name}

"""Whom a job acts as in Home Assistant, and the contexts that lead back to it."""

from dataclasses import replace

from homeassistant.core import Context, HomeAssistant
from homeassistant.util.ulid import bytes_to_ulid, ulid_to_bytes_or_none

from ....kernel import AUTOMATIONS, HOME, SYSTEM, HostCall, Identity
from ....user.wcdcos.errors import PermissionDenied
from ...setup.identities import app_user

# A context's id holds the job's number, so no table is needed and a restart loses nothing.
# Its 16 bytes: 6 of time as in any ULID, this mark, 5 of the job and 2 of the call.
_MARK = b"wcd"


async def context_for(hass: HomeAssistant, call: HostCall) -> Context:
    """The context for what a job does. Its parent is the context that submitted the job."""
    parts = int(call.created_at * 1000).to_bytes(6), _MARK, call.job.to_bytes(5)
    ulid = bytes_to_ulid(b"".join(parts) + (call.seq % 2**16).to_bytes(2))
    return Context(await _user_id(hass, call), call.context, ulid)


def job_of(context: Context) -> str | None:
    """The id of the job whose call this context belongs to."""
    raw = ulid_to_bytes_or_none(context.id)
    return f"j{int.from_bytes(raw[9:14])}" if raw and raw[6:9] == _MARK else None


def job_behind(context: Context) -> str | None:
    """As `job_of`, also for the run of an automation that the job's call has set off."""
    return job_of(context) or (job_of(Context(id=context.parent_id)) if context.parent_id else None)


def traced(who: Identity, context: Context | None) -> Identity:
    """An app's user, with the job that it acts for."""
    return replace(who, behind=job_behind(context)) if who.app and context else who


async def _user_id(hass: HomeAssistant, call: HostCall) -> str | None:
    if call.who.app == HOME:
        if call.caller in (AUTOMATIONS.name, SYSTEM.name):
            return None
        if call.caller.startswith("user:"):
            user = await hass.auth.async_get_user(call.caller.removeprefix("user:"))
            if user is None or not user.is_active:
                raise PermissionDenied(
                    "The user who submitted this sequence has been removed or deactivated."
                )
            return user.id
    return (await app_user(hass, call.who.namespace)).id

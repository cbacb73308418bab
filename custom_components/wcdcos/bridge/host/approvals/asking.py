"""Serves `ha.confirm`: tells people of a request, and takes it back when it is over."""

import asyncio
from contextlib import suppress
from functools import partial
from itertools import islice

from homeassistant.components import persistent_notification
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.util.signal_type import SignalType

from ....kernel import APPROVAL_FIELDS, SYSTEM, VOICE, HostCall, Identity, Kernel
from ....user.wcdcos.errors import Unavailable
from ....user.wcdcos.values import Json
from ...repairs.issues import as_code
from ...setup.identities import identity_of_user
from ..names import public_name
from . import phones
from .requests import user_id_of

SIGNAL_APPROVAL_REQUESTED: SignalType[dict[str, Json]] = SignalType("wcdcos_approval_requested")
"""Once for each request, with what `approvals.list` gives for it. That holds the token."""
SIGNAL_APPROVALS_CHANGED: SignalType[()] = SignalType("wcdcos_approvals_changed")

NOTIFICATION_ID = "wcdcos_approvals"
_MOST_LINES = 10


class Asker:
    def __init__(self, hass: HomeAssistant, kernel: Kernel) -> None:
        self._hass = hass
        self._kernel = kernel
        self._approvals = kernel.approvals
        self._sweeping = asyncio.Lock()
        self._pending: dict[int, tuple[HostCall, str]] = {}

    async def serve(self, call: HostCall) -> Json:
        """The answer does not come through here: the syscall `approvals.answer` closes the call."""
        try:
            await self._ask(call)
            await asyncio.Event().wait()
        finally:
            if self._pending.pop(id(call), None):
                self._show_notice()

    async def _ask(self, call: HostCall) -> None:
        hass = self._hass
        stored = await self._approvals.of_call(call)
        approval = stored or await self._open(call)
        name = await public_name(self._kernel, call.job_id, call.function)
        # Always, since Home Assistant only logs a push that fails.
        self._pending[id(call)] = call, name
        self._show_notice()
        if not approval["sent"]:
            shown = {name: approval[name] for name in APPROVAL_FIELDS}
            async_dispatcher_send(hass, SIGNAL_APPROVAL_REQUESTED, shown)
            async_dispatcher_send(hass, SIGNAL_APPROVALS_CHANGED)
            await phones.send(
                hass, approval["phones"], partial(phones.prompt, approval | {"name": name})
            )
            await self._approvals.note_sent(approval["token"])

    async def _open(self, call: HostCall) -> Json:
        hass, given = self._hass, call.arguments
        asked = [f"notify.{name.lower().removeprefix('notify.')}" for name in given["notify"]]
        for action in asked:
            # Any other notifier would be a way to send text to the world without a grant.
            if not action.startswith(phones.PREFIX):
                call.who.require("actions", action)
        users = [f"user:{await user_id_of(hass, name)}" for name in given["users"]]
        owners = {phone: f"user:{user}" for phone, user in phones.owners(hass).items()}
        exclusive = bool(users)
        if not asked:
            wanted = users or await self._approvals.approvers_among(await self._people())
            asked = [phone for phone, owner in owners.items() if owner in wanted]
        users = users or [owners[phone] for phone in asked if given["notify"] and phone in owners]
        if given.get("question") and not exclusive and await self._was_spoken(call):
            users.append(VOICE.name)
        return await self._approvals.add(call, users, exclusive, sorted(set(asked)))

    async def _was_spoken(self, call: HostCall) -> bool:
        """Whoever has asked for something aloud may say what they meant, though not approve it."""
        job = await self._kernel.call(SYSTEM, "jobs.get", job_id=call.job_id)
        return bool(job["caller"] == VOICE.name)

    async def _people(self) -> list[Identity]:
        users = await self._hass.auth.async_get_users()
        return [identity_of_user(user) for user in users if user.is_active]

    async def sweep(self) -> None:
        """Clear the prompts of requests that were answered, timed out or cancelled."""
        # While wcdcOS stops, the requests stay open, and so do their prompts.
        with suppress(Unavailable):
            async with self._sweeping:
                if not (over := await self._approvals.over()):
                    return
                async_dispatcher_send(self._hass, SIGNAL_APPROVALS_CHANGED)
                await asyncio.gather(
                    *(
                        phones.send(self._hass, to, partial(phones.withdrawal, it))
                        for it, to in over.items()
                    )
                )
                await self._approvals.forget(list(over))

    @callback
    def _show_notice(self) -> None:
        """Every user can read a notification, so it holds neither the token nor the message."""
        if not self._pending:
            persistent_notification.async_dismiss(self._hass, NOTIFICATION_ID)
            return
        lines = [
            f"- [{as_code(name)} ({call.job_id})]({phones.link_to(call.job_id)})"
            for call, name in islice(self._pending.values(), _MOST_LINES)
        ]
        if more := len(self._pending) - len(lines):
            lines.append(f"- [{more} more]({phones.link_to('')})")
        message = "\n".join(["Waiting for an answer:", "", *lines])
        title = f"wcdcOS: {len(self._pending)} to approve"
        persistent_notification.async_create(self._hass, message, title, NOTIFICATION_ID)

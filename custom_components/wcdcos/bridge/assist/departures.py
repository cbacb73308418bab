"""Deletes what was a user's own, once Home Assistant has deleted the user.

Each user has a note, which goes last. So a restart neither hides a deletion nor cuts this short.
"""

import asyncio
from contextlib import suppress
from functools import partial

from homeassistant.auth import EVENT_USER_ADDED, EVENT_USER_REMOVED
from homeassistant.core import Event, HomeAssistant, callback

from ...kernel import SYSTEM, Kernel
from ...user.wcdcos.errors import Unavailable
from ...user.wcdcos.flows.agents.memory import COLLECTION, note_id
from ..setup.runtime import WcdcosEntry
from .chat.telegram.ties import SUBENTRY

_NOTES = "users"


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    kernel = entry.runtime_data.kernel

    async def forget(user: str) -> None:
        # An automation can fire that event too.
        if await hass.auth.async_get_user(user) is None:
            _untie(hass, entry, user)
            with suppress(Unavailable):
                await _forget(kernel, user)

    def forget_soon(user: str) -> None:
        entry.async_create_background_task(hass, forget(user), "wcdcos departure")

    async def added(event: Event) -> None:
        user = await hass.auth.async_get_user(event.data["user_id"])
        if user and not user.system_generated:
            with suppress(Unavailable):
                await kernel.notes.put(_NOTES, user.id, True)

    @callback
    def removed(event: Event) -> None:
        forget_soon(event.data["user_id"])

    entry.async_on_unload(hass.bus.async_listen(EVENT_USER_ADDED, added))
    entry.async_on_unload(hass.bus.async_listen(EVENT_USER_REMOVED, removed))
    known = (await kernel.notes.all()).get(_NOTES, {}).keys()
    present = {it.id for it in await hass.auth.async_get_users() if not it.system_generated}
    # If nobody is left, the users were lost or this is another Home Assistant: nobody was deleted.
    writes = []
    for user in known - present:
        if known & present:
            forget_soon(user)
        else:
            writes.append(kernel.notes.delete(_NOTES, user))
    writes += [kernel.notes.put(_NOTES, user, True) for user in present - known]
    # On a full disk, the next start does this.
    await asyncio.gather(*writes, return_exceptions=True)


def _untie(hass: HomeAssistant, entry: WcdcosEntry, user: str) -> None:
    for id, subentry in list(entry.subentries.items()):
        if subentry.subentry_type == SUBENTRY and subentry.data["user"] == user:
            hass.config_entries.async_remove_subentry(entry, id)


async def _forget(kernel: Kernel, user: str) -> None:
    """Only agents' runs are stopped. Any other job may yet have to close a valve."""
    agents = [
        f"{app.name}.{name}"
        for app in kernel.apps.values()
        for name, function in app.functions.items()
        if function["kind"] == "agent"
    ]
    while True:
        left = await kernel.call(SYSTEM, "users.forget", user=user, stop=agents)
        for app in kernel.apps:
            await _delete_notes(kernel, app, f"user:{user}")
        if not left["stopping"]:
            break
        # A run writes to its conversation as it ends.
        await asyncio.gather(*(kernel.wait(SYSTEM, it) for it in left["stopping"]))
    if not left["others"]:
        await kernel.notes.delete(_NOTES, user)


async def _delete_notes(kernel: Kernel, app: str, owner: str) -> None:
    """Also those of agents that the app no longer has."""
    place = {"scope": f"app:{app}", "collection": COLLECTION}
    find = partial(kernel.call, SYSTEM, "documents.find", **place, where={"owner": owner})
    # An app may have a collection of this name for ends of its own.
    while notes := [
        it["id"]
        for it in (await find(limit=1000))["documents"]
        if it["id"] == note_id(it.get("agent"), owner, it.get("topic"))
    ]:
        await asyncio.gather(
            *(kernel.call(SYSTEM, "documents.delete", **place, id=id) for id in notes)
        )

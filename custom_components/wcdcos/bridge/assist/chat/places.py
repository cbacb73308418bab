"""Gives an answer where it was asked for, when the person is no longer waiting for it."""

import asyncio
from functools import partial
from urllib.parse import quote

from homeassistant.components import persistent_notification
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError

from ...host.approvals import phones
from ...repairs.issues import as_code
from ...setup.runtime import WcdcosEntry, get_runtime
from .conversations import Job, outcome_of, title_of
from .errands import Errand
from .telegram.ties import ties_of

_ANNOUNCE_SECONDS = 300


async def report(hass: HomeAssistant, entry: WcdcosEntry, errand: Errand, job: Job) -> None:
    """Raises `HomeAssistantError` if it is worth another try."""
    place, text = errand.place, outcome_of(job)
    is_follow_up = job["caller"] != errand.owner
    if job["state"] == "cancelled" and (is_follow_up or "telegram" not in place):
        return
    if "telegram" in place:
        # Not to a chat that has since been given to somebody else.
        tie = ties_of(hass, entry).get(place["telegram"])
        if tie and f"user:{tie.user}" == errand.owner:
            await tie.chat.send(text)
    elif place.get("satellite") and hass.states.get(place["satellite"]):
        await _announce(hass, place["satellite"], text)
    elif is_follow_up or not place.get("panel"):
        await _notify(hass, errand, job, text)


async def _announce(hass: HomeAssistant, satellite: str, text: str) -> None:
    # An action skips an entity that is unavailable, without a word.
    if hass.states.is_state(satellite, "unavailable"):
        raise HomeAssistantError(f"{satellite} is unavailable")
    data = {"entity_id": satellite, "message": text}
    async with asyncio.timeout(_ANNOUNCE_SECONDS):
        await hass.services.async_call("assist_satellite", "announce", data, blocking=True)


async def _notify(hass: HomeAssistant, errand: Errand, job: Job, text: str) -> None:
    """Nothing can be pushed into Assist's window, so it goes to the person's phones."""
    title, link = (
        title_of(get_runtime(hass).kernel, errand.agent),
        f"/wcdcos/jobs/run/{job['job_id']}",
    )
    if errand.owner.startswith("user:"):
        link = f"/wcdcos/chat/talk/{errand.agent}/{quote(errand.conversation_id, safe='')}"
    own = [it for it, user in phones.owners(hass).items() if f"user:{user}" == errand.owner]
    if own:
        asked_from = [it for it in own if it == errand.place.get("phone")]
        await phones.send(hass, asked_from or own, partial(phones.news, title, text, link))
        return
    # Every user can read a notification, so it holds nothing of the answer.
    message = f"{as_code(errand.agent)} has answered. [Read it]({link})"
    persistent_notification.async_create(hass, message, title, f"wcdcos_chat {link}")

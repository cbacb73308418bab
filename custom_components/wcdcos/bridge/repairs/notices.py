"""One notification for all the jobs that failed with nobody waiting for them.

The kernel keeps the list, so it is back after a restart until somebody dismisses it.
"""

import re
from contextlib import suppress

from homeassistant.components import persistent_notification as notifications
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.helpers.translation import async_get_translations

from ...kernel import SYSTEM, Event
from ...user.wcdcos.errors import Unavailable
from ...user.wcdcos.values import Json
from ..setup.runtime import DOMAIN, SIGNAL_KERNEL_EVENT, WcdcosEntry, refresh_on
from .issues import as_code

NOTIFICATION_ID = "wcdcos_failed_jobs"

_MOST_LINES = 10
# A job that is about to wait for its failed child gets this long to do so.
_GRACE_SECONDS = 2


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    notice = _Notice(hass, entry)
    entry.async_on_unload(async_dispatcher_connect(hass, SIGNAL_KERNEL_EVENT, notice.note_awaited))
    entry.async_on_unload(notifications.async_register_callback(hass, notice.note_dismissal))
    entry.async_on_unload(
        refresh_on(hass, notice.concerns, notice.refresh, cooldown=0, delay=_GRACE_SECONDS)
    )
    await notice.refresh()


async def async_remove_entry(hass: HomeAssistant) -> None:
    notifications.async_dismiss(hass, NOTIFICATION_ID)


class _Notice:
    def __init__(self, hass: HomeAssistant, entry: WcdcosEntry) -> None:
        self._hass = hass
        self._entry = entry
        self._kernel = entry.runtime_data.kernel
        self._shown: Json = None

    def concerns(self, event: Event) -> bool:
        if event.kind == "finished":
            return any(job.state == "failed" for job in event.data)
        return event.kind == "jobs" and self._shown is not None

    async def refresh(self) -> None:
        words = await async_get_translations(
            self._hass, self._hass.config.language, "common", [DOMAIN]
        )
        summary = await self._kernel.call(SYSTEM, "failures.summary")
        if not summary["groups"]:
            self._shown = None
            notifications.async_dismiss(self._hass, NOTIFICATION_ID)
        elif summary != self._shown:
            self._shown = summary
            title, message = _text(summary["groups"], words)
            notifications.async_create(self._hass, message, title, NOTIFICATION_ID)

    @callback
    def note_awaited(self, event: Event) -> None:
        """A caller who waited has had the error, and a dependent job fails in its turn."""
        if event.kind == "finished" and (
            ids := [job.job_id for job in event.data if job.awaited and job.state == "failed"]
        ):
            self._dismiss(job_ids=ids)

    @callback
    def note_dismissal(
        self, change: notifications.UpdateType, changed: dict[str, notifications.Notification]
    ) -> None:
        if change is notifications.UpdateType.REMOVED and NOTIFICATION_ID in changed:
            shown, self._shown = self._shown, None
            if shown:
                self._dismiss(mark=shown["mark"])

    def _dismiss(self, **which: Json) -> None:
        async def dismiss() -> None:
            with suppress(Unavailable):
                await self._kernel.call(SYSTEM, "failures.dismiss", **which)

        self._entry.async_create_task(self._hass, dismiss())


def _name_of(group: dict[str, Json]) -> str:
    return as_code(group["label"]) if "label" in group else f"`{group['function']}`"


def _text(groups: list[dict[str, Json]], words: dict[str, str]) -> tuple[str, str]:
    def say(key: str, **values: object) -> str:
        return words[f"component.{DOMAIN}.common.failures_{key}"].format(**values)

    lines = [
        # Labels and an app's own error codes must not become Markdown.
        say("line", name=_name_of(it), code=re.sub(r"\W", "_", it["code"]), count=it["jobs"])
        for it in groups[:_MOST_LINES]
    ]
    if rest := sum(it["jobs"] for it in groups[_MOST_LINES:]):
        lines.append(say("more", count=rest))
    total = sum(it["jobs"] for it in groups)
    title = say("title_one" if total == 1 else "title", count=total)
    return title, "\n".join(
        [*(f"- {line}" for line in lines), "", say("advice", link="/wcdcos/jobs/list/failed")]
    )

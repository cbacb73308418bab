"""Backups, and the Repair after a restore or a salvage."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from homeassistant.core import HomeAssistant, callback

from ...kernel import SYSTEM, Event, mark_backup, unmark_backup
from ...user.wcdcos.errors import Unavailable
from ...user.wcdcos.values import Json
from ..setup.runtime import DOMAIN, RUNNING, WcdcosEntry
from .issues import Issue, as_code, show_issues

_WHAT_TABLES_HOLD = {
    "documents": "documents",
    "collections": "names of collections",
    "audit": "audit entries",
    "messages": "messages",
    "groups": "groups and grants",
    "members": "groups and grants",
    "grants": "groups and grants",
    "schedules": "the times of schedules",
}


def _folders(hass: HomeAssistant) -> tuple[Path, Path]:
    return Path(hass.config.path(DOMAIN)), Path(hass.config.cache_path(DOMAIN))


async def before_backup(hass: HomeAssistant, is_running: Callable[[], bool | None]) -> None:
    await hass.async_add_executor_job(mark_backup, *_folders(hass))
    if runtime := hass.data.get(RUNNING):
        await runtime.kernel.begin_backup(is_running)


async def after_backup(hass: HomeAssistant) -> None:
    try:
        if runtime := hass.data.get(RUNNING):
            await runtime.kernel.end_backup()
    finally:
        await hass.async_add_executor_job(unmark_backup, *_folders(hass))


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    kernel = entry.runtime_data.kernel

    @callback
    def salvage_on_damage(event: Event) -> None:
        if event.kind == "storage" and event.data and event.data.code == "database_damaged":
            hass.config_entries.async_schedule_reload(entry.entry_id)

    entry.async_on_unload(kernel.listen(salvage_on_damage))
    entry.async_on_unload(lambda: show_issues(hass, "incident", {}))
    with suppress(Unavailable):
        status = await kernel.call(SYSTEM, "held.status")
        show_issues(hass, "incident", _issues(status))


def _issues(status: Json) -> dict[str, Issue]:
    incident = status["incident"] or {}
    restored = Issue("backup_restored", {"held": str(status["held"])}, fixable=True)
    if incident.get("kind") != "salvaged":
        return {"database": restored} if status["held"] else {}
    both = incident.get("restored") and status["held"]
    return {"database": _salvaged(status)} | ({"backup": restored} if both else {})


def _salvaged(status: Json) -> Issue:
    incident = status["incident"]
    lost = {
        _WHAT_TABLES_HOLD.get(table, "jobs and their records") for table in incident["incomplete"]
    }
    placeholders = {
        "folder": as_code(f"{DOMAIN}/{incident['kept_in']}"),
        "documents": f"{incident['saved']['documents']:,}",
        "jobs": f"{incident['saved']['jobs']:,}",
        "missing": ", ".join(sorted(lost)) or "nothing that could be detected",
        "held": str(status["held"]),
    }
    return Issue("database_salvaged", placeholders, fixable=True)

"""All that the bridge adds to Home Assistant.

A feature is a module with any of these, which run in the order of the list:

    async def async_setup(hass)                once: actions, views and websocket commands
    async def async_setup_entry(hass, entry)   on each load: the kernel is open, and no job runs yet
    async def async_remove_entry(hass)         when the integration is deleted
"""

from types import ModuleType

from homeassistant.config_entries import ConfigSubentryFlow
from homeassistant.const import Platform

from . import (
    app_triggers,
    approvals,
    blueprints,
    connections,
    devices,
    downloads,
    exports,
    issues,
    llm_api,
    loading,
    lookups,
    models,
    notices,
    panel,
    resources,
    schedules,
    sequences,
    settings,
    survival,
    triggers,
    unsandboxed,
    voice,
    watcher,
    websocket,
)
from .actions import access, documents, export, files, jobs, messages
from .entities.flow import SensorFlow
from .schedules.flow import ScheduleFlow

FEATURES: list[ModuleType] = [
    issues,
    survival,
    devices,
    sequences,
    approvals,
    app_triggers,
    unsandboxed,
    settings,
    connections,
    exports,
    loading,
    watcher,
    jobs,
    documents,
    messages,
    access,
    files,
    export,
    resources,
    triggers,
    schedules,
    notices,
    voice,
    blueprints,
    downloads,
    models,
    lookups,
    llm_api,
    websocket,
    panel,
]

PLATFORMS: list[Platform] = [Platform.CALENDAR, Platform.SENSOR]

SUBENTRY_FLOWS: dict[str, type[ConfigSubentryFlow]] = {
    "schedule": ScheduleFlow,
    "sensor": SensorFlow,
    connections.SUBENTRY: connections.ConnectionFlow,
}

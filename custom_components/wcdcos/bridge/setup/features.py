"""All that the bridge adds to Home Assistant.

A feature is a module with any of these, which run in the order of the list:

    async def async_setup(hass)                once: actions, views and websocket commands
    async def async_setup_entry(hass, entry)   on each load: the kernel is open, and no job runs yet
    async def async_remove_entry(hass)         when the integration is deleted
"""

from types import ModuleType

from homeassistant.config_entries import ConfigSubentryFlow
from homeassistant.const import Platform

from .. import compat, installs, triggers
from ..actions import access, documents, exports, files, jobs, messages, notes
from ..assist import chat, departures, llm_api, voice
from ..assist.chat.telegram import ties
from ..automations import blueprints, countdowns, sequences
from ..automations.durable import feature as durable
from ..entities.flow import SensorFlow
from ..host import apis, approvals, conditions, devices, lookups, models, states
from ..repairs import issues, notices, recovery
from ..triggers import apps as app_triggers
from ..web import downloads, panel, websocket
from . import clusters, connections, history, loading, schedules, settings, unsandboxed, watcher
from .schedules.flow import ScheduleFlow

FEATURES: list[ModuleType] = [
    compat,
    issues,
    recovery,
    history,
    devices,
    sequences,
    approvals,
    durable,
    countdowns,
    app_triggers,
    unsandboxed,
    settings,
    connections,
    clusters,
    exports,
    installs,
    loading,
    watcher,
    jobs,
    documents,
    messages,
    access,
    files,
    notes,
    triggers,
    schedules,
    notices,
    voice,
    blueprints,
    downloads,
    models,
    apis,
    lookups,
    states,
    conditions,
    llm_api,
    chat,
    departures,
    websocket,
    panel,
]

PLATFORMS: list[Platform] = [
    Platform.BINARY_SENSOR,
    Platform.BUTTON,
    Platform.CALENDAR,
    Platform.NUMBER,
    Platform.SENSOR,
    Platform.SWITCH,
    Platform.TODO,
]

SUBENTRY_FLOWS: dict[str, type[ConfigSubentryFlow]] = {
    "schedule": ScheduleFlow,
    "sensor": SensorFlow,
    ties.SUBENTRY: ties.TieFlow,
    clusters.SUBENTRY: clusters.ClusterFlow,
    connections.SUBENTRY: connections.ConnectionFlow,
}

"""All that the bridge adds to Home Assistant.

A feature is a module with either or both of these, which run in the order of the list:

    async def async_setup(hass)                once: actions, views and websocket commands
    async def async_setup_entry(hass, entry)   on each load: the kernel is open, and no job runs yet
"""

from types import ModuleType

from homeassistant.config_entries import ConfigSubentryFlow
from homeassistant.const import Platform

from . import (
    downloads,
    exports,
    issues,
    llm_api,
    loading,
    lookups,
    models,
    panel,
    settings,
    unsandboxed,
    watcher,
    websocket,
)
from .actions import access, documents, files, jobs, messages

FEATURES: list[ModuleType] = [
    issues,
    unsandboxed,
    settings,
    exports,
    loading,
    watcher,
    jobs,
    documents,
    messages,
    access,
    files,
    downloads,
    models,
    lookups,
    llm_api,
    websocket,
    panel,
]

PLATFORMS: list[Platform] = []

SUBENTRY_FLOWS: dict[str, type[ConfigSubentryFlow]] = {}

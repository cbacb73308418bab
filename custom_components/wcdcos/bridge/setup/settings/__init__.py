"""Gives apps the secrets and settings that an administrator has set, and asks for missing secrets.

The entry's options hold what was typed into the form, as `{app: {secrets, settings}}`.
"""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from pathlib import Path

from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import issue_registry as ir
from homeassistant.util.hass_dict import HassKey
from yaml import YAMLError

from ....kernel import SYSTEM, App, Event, Kernel
from ....user.wcdcos.errors import Unavailable
from ....user.wcdcos.values import Json
from ...repairs.issues import Issue, show_issues
from ..configuration import Values
from ..runtime import WcdcosEntry
from . import secrets_file

_LOGGER = logging.getLogger(__name__)

SETTINGS: HassKey[Settings] = HassKey("wcdcos_settings")


class Settings:
    def __init__(self, hass: HomeAssistant, entry: WcdcosEntry) -> None:
        self._hass = hass
        self._entry = entry
        self._runtime = entry.runtime_data
        self._from_file: dict[str, str] = {}
        self._reading = asyncio.Lock()

    async def read_file(self) -> None:
        path = Path(self._hass.config.path(secrets_file.NAME))
        async with self._reading:
            try:
                self._from_file = await self._hass.async_add_executor_job(secrets_file.read, path)
            except HomeAssistantError, OSError, YAMLError:
                _LOGGER.warning("%s cannot be read, so apps keep the secrets they had", path.name)
        await self.apply()

    async def save(self, options: dict[str, Json]) -> None:
        """Store a form's answers. They are in force when this returns."""
        self._hass.config_entries.async_update_entry(self._entry, options=options)
        await self.apply()

    async def apply(self) -> None:
        kernel = self._runtime.kernel
        with suppress(Unavailable):
            values = {name: self._values(app) for name, app in kernel.apps.items()}
            await self._runtime.configuration.contribute("administrator", values)
            missing = await missing_secrets(kernel)
            show_issues(self._hass, "secrets", {app: _ask(app, it) for app, it in missing.items()})

    def secrets_of(self, app: str) -> set[str]:
        """The names of those that an app of this name would get by declaring them."""
        start = secrets_file.key(app, "")
        in_file = {key.removeprefix(start) for key in self._from_file if key.startswith(start)}
        return in_file.union(self._entry.options.get(app, {}).get("secrets", ()))

    def _values(self, app: App) -> Values:
        """Only what the app declares, so that its app.yaml tells all that it gets."""
        typed = self._entry.options.get(app.name, {})
        secrets = {
            name: typed.get("secrets", {}).get(name)
            or self._from_file.get(secrets_file.key(app.name, name))
            for name in app.manifest["secrets"]
        }
        settings = typed.get("settings", {})
        return Values(
            {name: value for name, value in secrets.items() if value},
            {name: value for name, value in settings.items() if name in app.manifest["settings"]},
        )


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    settings = hass.data[SETTINGS] = Settings(hass, entry)

    @callback
    def follow(event: Event) -> None:
        if event.kind == "apps":
            entry.async_create_background_task(hass, settings.apply(), "wcdcos settings")

    entry.async_on_unload(entry.runtime_data.kernel.listen(follow))
    entry.async_on_unload(partial(show_issues, hass, "secrets", {}))
    await settings.read_file()


async def missing_secrets(kernel: Kernel) -> dict[str, list[str]]:
    missing = {
        app["name"]: [name for name in app["manifest"]["secrets"] if name not in app["secrets_set"]]
        for app in (await kernel.call(SYSTEM, "apps.list"))["apps"]
        if app["manifest"]
    }
    return {app: names for app, names in missing.items() if names}


def _ask(app: str, names: list[str]) -> Issue:
    placeholders = {"app": app, "secrets": ", ".join(names)}
    return Issue("missing_secret", placeholders, ir.IssueSeverity.WARNING, fixable=True)

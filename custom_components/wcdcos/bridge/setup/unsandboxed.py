"""The apps that an administrator lets run on a system that has no sandbox."""

from homeassistant.core import HomeAssistant, callback

from ...kernel import Event
from .runtime import WcdcosEntry

_KEY = "unsandboxed"


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    runtime = entry.runtime_data
    runtime.launcher.sandbox.unsandboxed = set(entry.data.get(_KEY, ()))
    known = set(runtime.kernel.apps)

    @callback
    def forget_removed(event: Event) -> None:
        """Another app that takes the name later has not been accepted."""
        if event.kind == "apps":
            present = {*runtime.kernel.apps, *runtime.kernel.problems}
            _set(hass, entry, runtime.launcher.sandbox.unsandboxed - (known - present))
            known.update(present)

    entry.async_on_unload(runtime.kernel.listen(forget_removed))


@callback
def accept(hass: HomeAssistant, entry: WcdcosEntry, app: str) -> None:
    _set(hass, entry, entry.runtime_data.launcher.sandbox.unsandboxed | {app})


@callback
def withdraw(hass: HomeAssistant, entry: WcdcosEntry, app: str) -> None:
    _set(hass, entry, entry.runtime_data.launcher.sandbox.unsandboxed - {app})


@callback
def _set(hass: HomeAssistant, entry: WcdcosEntry, apps: set[str]) -> None:
    sandbox = entry.runtime_data.launcher.sandbox
    if apps != sandbox.unsandboxed:
        sandbox.unsandboxed = apps
        hass.config_entries.async_update_entry(entry, data={**entry.data, _KEY: sorted(apps)})

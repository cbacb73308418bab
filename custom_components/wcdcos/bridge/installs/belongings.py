"""What Home Assistant holds for an app: its user, device, secrets, settings and connections."""

from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr

from ...kernel import Identity
from ...user.wcdcos.values import Json
from ..entities.base import device_id_of
from ..setup import unsandboxed
from ..setup.connections.registry import subentries
from ..setup.identities import app_of
from ..setup.runtime import WcdcosEntry
from ..setup.settings import SETTINGS


async def overview(hass: HomeAssistant, entry: WcdcosEntry, who: Identity) -> dict[str, Json]:
    """The kernel's, with all that a waiting app would inherit here too."""
    installs: dict[str, Json] = await entry.runtime_data.kernel.call(who, "installs.list")
    for app, install in installs.items():
        if offer := install["offer"]:
            inherits = offer["inherits"]
            inherits["secrets"] = sorted(
                {*inherits["secrets"], *hass.data[SETTINGS].secrets_of(app)}
            )
            inherits["connections"] = [
                it.title for it in subentries(entry).values() if it.data["app"] == app
            ]
    return installs


async def clear_away(hass: HomeAssistant, entry: WcdcosEntry, installs: dict[str, Json]) -> None:
    """Those of removed apps. It may be done any number of times, so a crash leaves nothing."""
    removed = {app for app, it in installs.items() if it["state"] == "removed"}
    erased = {app for app in removed if installs[app]["erased"]}
    devices = dr.async_get(hass)
    identifiers = set(map(device_id_of, removed))
    for device in dr.async_entries_for_config_entry(devices, entry.entry_id):
        if device.identifiers & identifiers:
            devices.async_remove_device(device.id)
    for app in removed:
        unsandboxed.withdraw(hass, entry, app)
    for subentry in subentries(entry).values():
        if subentry.data["app"] in erased:
            hass.config_entries.async_remove_subentry(entry, subentry.subentry_id)
    if erased & entry.options.keys():
        options = {app: it for app, it in entry.options.items() if app not in erased}
        await hass.data[SETTINGS].save(options)
    for user in await hass.auth.async_get_users():
        if app_of(user) in removed:
            await hass.auth.async_remove_user(user)

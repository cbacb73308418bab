"""Serves the sidebar panel and the dashboard card."""

import hashlib
from pathlib import Path

from homeassistant.components import frontend, panel_custom
from homeassistant.components.http.server import StaticPathConfig
from homeassistant.config_entries import SIGNAL_CONFIG_ENTRY_CHANGED, ConfigEntry, ConfigEntryChange
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect
from homeassistant.util.hass_dict import HassKey

from ..setup.runtime import DOMAIN, WcdcosEntry

_BUNDLE = Path(__file__).parents[2] / "frontend"
_BUNDLE_URL: HassKey[str] = HassKey("wcdcos_bundle_url")


def _fingerprint() -> str:
    content = b"".join(file.read_bytes() for file in sorted(_BUNDLE.glob("*.js")))
    return hashlib.sha256(content).hexdigest()[:12]


async def async_setup(hass: HomeAssistant) -> None:
    # Browsers keep these files for good, so another bundle needs another address.
    fingerprint = await hass.async_add_executor_job(_fingerprint)
    url = hass.data[_BUNDLE_URL] = f"/{DOMAIN}_static/{fingerprint}"
    await hass.http.async_register_static_paths([StaticPathConfig(url, str(_BUNDLE), True)])
    frontend.add_extra_js_url(hass, f"{url}/card.js")

    # The panel stays through a reload, because removing it sends its viewers to another page.
    @callback
    def remove_with_entry(change: ConfigEntryChange, entry: ConfigEntry) -> None:
        if entry.domain == DOMAIN and (change is ConfigEntryChange.REMOVED or entry.disabled_by):
            frontend.async_remove_panel(hass, DOMAIN, warn_if_unknown=False)

    async_dispatcher_connect(hass, SIGNAL_CONFIG_ENTRY_CHANGED, remove_with_entry)


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    if frontend.async_panel_exists(hass, DOMAIN):
        return
    await panel_custom.async_register_panel(
        hass,
        DOMAIN,
        "wcdcos-panel",
        sidebar_title="wcdcOS",
        sidebar_icon="mdi:sitemap-outline",
        module_url=f"{hass.data[_BUNDLE_URL]}/panel.js",
    )

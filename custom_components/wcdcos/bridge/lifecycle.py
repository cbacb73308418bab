"""Opens the kernel with the config entry, lets it work once Home Assistant is up, and closes it."""

import logging
from functools import partial
from pathlib import Path

from homeassistant.core import HassJob, HomeAssistant
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.helpers.start import async_at_started

from ..kernel import Kernel
from ..kernel.security.sandbox import ProcessLauncher
from .features import FEATURES, PLATFORMS
from .launcher import AppLauncher
from .runtime import DOMAIN, RUNNING, SIGNAL_KERNEL_EVENT, Runtime, WcdcosEntry

_LOGGER = logging.getLogger(__name__)

_SHIPPED_APPS = Path(__file__).parents[1] / "apps"


async def set_up(hass: HomeAssistant) -> None:
    await _run_features("async_setup", hass)


async def start(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    cache = Path(hass.config.cache_path(DOMAIN))
    launcher = AppLauncher(ProcessLauncher(Path(hass.config.config_dir), cache))
    kernel = Kernel(
        Path(hass.config.path(DOMAIN)),
        cache,
        launcher,
        shipped_apps=_SHIPPED_APPS,
        time_zone=hass.config.time_zone,
    )
    await kernel.open()
    entry.runtime_data = hass.data[RUNNING] = Runtime(kernel, launcher)
    entry.async_on_unload(kernel.listen(partial(async_dispatcher_send, hass, SIGNAL_KERNEL_EVENT)))
    # Home Assistant does not unload entries when it stops.
    entry.async_on_unload(hass.async_add_shutdown_job(HassJob(kernel.close)))

    await _run_features("async_setup_entry", hass, entry)
    await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    await kernel.reload()

    async def activate(hass: HomeAssistant) -> None:
        await kernel.activate()

    entry.async_on_unload(async_at_started(hass, activate))


async def stop(hass: HomeAssistant, entry: WcdcosEntry) -> bool:
    unloaded = await hass.config_entries.async_unload_platforms(entry, PLATFORMS)
    await hass.data.pop(RUNNING).kernel.close()
    return unloaded


async def _run_features(hook: str, *arguments: object) -> None:
    for feature in FEATURES:
        if hasattr(feature, hook):
            try:
                await getattr(feature, hook)(*arguments)
            except Exception:
                _LOGGER.exception("%s failed to start. The rest of wcdcOS runs", feature.__name__)

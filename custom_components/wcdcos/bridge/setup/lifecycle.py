"""Opens the kernel with the config entry, lets it work once Home Assistant is up, and closes it."""

import logging
import sqlite3
from contextlib import suppress
from functools import partial
from pathlib import Path

from homeassistant.const import EVENT_CORE_CONFIG_UPDATE, EVENT_HOMEASSISTANT_FINAL_WRITE
from homeassistant.core import Event, HassJob, HomeAssistant
from homeassistant.exceptions import ConfigEntryError, ConfigEntryNotReady
from homeassistant.helpers.start import async_at_started

from ...kernel import Event as KernelEvent
from ...kernel import Kernel, ProcessLauncher
from ...user.wcdcos.errors import Unavailable
from ..repairs.issues import Issue, as_code, show_issues
from . import loading
from .configuration import Configuration
from .features import FEATURES, PLATFORMS
from .runtime import DOMAIN, RUNNING, AppLauncher, Runtime, WcdcosEntry, announce

_LOGGER = logging.getLogger(__name__)

_SHIPPED_APPS = Path(__file__).parents[2] / "apps"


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
    await _open(hass, kernel)
    entry.runtime_data = hass.data[RUNNING] = Runtime(kernel, launcher, Configuration(kernel))
    entry.async_on_unload(kernel.listen(partial(announce, hass)))
    _follow_home_assistant(hass, entry, kernel)
    _keep_warm_for_apps(entry)
    try:
        await _run_features("async_setup_entry", hass, entry)
        await loading.begin(hass, entry)
        await hass.config_entries.async_forward_entry_setups(entry, PLATFORMS)
    except BaseException:
        await _close(hass.data.pop(RUNNING))
        raise

    async def activate(hass: HomeAssistant) -> None:
        await kernel.activate()

    entry.async_on_unload(async_at_started(hass, activate))


async def stop(hass: HomeAssistant, entry: WcdcosEntry) -> bool:
    await entry.runtime_data.kernel.halt()
    unloaded = await hass.config_entries.async_unload_platforms(entry, PLATFORMS)
    await _close(hass.data.pop(RUNNING))
    return unloaded


async def remove(hass: HomeAssistant) -> None:
    """The user's apps and data stay."""
    await _run_features("async_remove_entry", hass)


async def _open(hass: HomeAssistant, kernel: Kernel) -> None:
    try:
        await kernel.open()
    except (Unavailable, sqlite3.Error, OSError) as error:
        too_new = isinstance(error, Unavailable) and error.code == "database_too_new"
        key = "database_too_new" if too_new else "database_unusable"
        show_issues(hass, "database", {"open": Issue(key, {"cause": as_code(str(error))})})
        raise (ConfigEntryError if too_new else ConfigEntryNotReady)(
            translation_domain=DOMAIN,
            translation_key="unavailable",
            translation_placeholders={"message": str(error)},
        ) from None
    show_issues(hass, "database", {})


async def _close(runtime: Runtime) -> None:
    try:
        await runtime.kernel.close()
    finally:
        await runtime.launcher.sandbox.close()


def _keep_warm_for_apps(entry: WcdcosEntry) -> None:
    """Shipped apps are always there and in no hurry, so no process stays for their sake."""
    runtime = entry.runtime_data

    def follow(event: KernelEvent | None = None) -> None:
        if event is None or event.kind == "apps":
            own = [it for it in runtime.kernel.apps.values() if not (it.shipped or it.hosted)]
            kinds = {it["kind"] for app in own for it in app.functions.values()}
            has_flows = not kinds.isdisjoint(("pipeline", "agent"))
            runtime.launcher.sandbox.keep_warm(bool(own), everything=has_flows)

    follow()
    entry.async_on_unload(runtime.kernel.listen(follow))


def _follow_home_assistant(hass: HomeAssistant, entry: WcdcosEntry, kernel: Kernel) -> None:
    async def set_time_zone(event: Event) -> None:
        with suppress(Unavailable):
            await kernel.set_time_zone(hass.config.time_zone)

    async def close(event: Event) -> None:
        await _close(entry.runtime_data)

    entry.async_on_unload(hass.bus.async_listen(EVENT_CORE_CONFIG_UPDATE, set_time_zone))
    # Home Assistant does not unload entries when it stops. Work ends at its first stage and storage
    # at its last, so that an automation that runs at shutdown can still store a job or a document.
    entry.async_on_unload(hass.async_add_shutdown_job(HassJob(kernel.halt)))
    entry.async_on_unload(hass.bus.async_listen(EVENT_HOMEASSISTANT_FINAL_WRITE, close))


async def _run_features(hook: str, *arguments: object) -> None:
    for feature in FEATURES:
        if hasattr(feature, hook):
            try:
                await getattr(feature, hook)(*arguments)
            except Exception:
                _LOGGER.exception("%s failed in %s. The rest goes on", feature.__name__, hook)

"""Copies our blueprints into the user's list, and updates those that the user has not touched."""

import hashlib
from pathlib import Path

from homeassistant.components import automation
from homeassistant.const import SERVICE_RELOAD, STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant
from homeassistant.helpers.storage import Store
from homeassistant.setup import async_when_setup
from homeassistant.util.file import write_utf8_file

from ..compat import blueprints
from ..setup.runtime import DOMAIN

SOURCE = Path(__file__).parents[2] / "blueprints" / "automation" / DOMAIN


async def async_setup(hass: HomeAssistant) -> None:
    async_when_setup(hass, automation.DOMAIN, install)


async def install(hass: HomeAssistant, _: str = "") -> None:
    if not blueprints.BLUEPRINTS.holds:
        return
    await blueprints.wait_for_examples(hass)
    store = Store[dict[str, str]](hass, 1, f"{DOMAIN}.blueprints")
    before = await store.async_load() or {}
    after = await hass.async_add_executor_job(_copy, blueprints.folder(hass) / DOMAIN, before)
    if after == before:
        return
    await store.async_save(after)
    await blueprints.read_again(hass)
    # An automation whose blueprint was missing is unavailable.
    waiting = any(it.state == STATE_UNAVAILABLE for it in hass.states.async_all(automation.DOMAIN))
    if waiting or any(
        automation.automations_with_blueprint(hass, f"{DOMAIN}/{it}") for it in after
    ):
        await hass.services.async_call(automation.DOMAIN, SERVICE_RELOAD, blocking=True)


def _copy(folder: Path, installed: dict[str, str]) -> dict[str, str]:
    """Give the digest of each file as we last wrote it. An edit or a deletion is respected."""
    installed = dict(installed)
    for source in SOURCE.glob("*.yaml"):
        target, wanted = folder / source.name, _digest(source)
        present = _digest(target) if target.exists() else None
        if present != wanted and present == installed.get(source.name):
            folder.mkdir(parents=True, exist_ok=True)
            write_utf8_file(str(target), source.read_bytes(), mode="wb")
            present = wanted
        if present == wanted:
            installed[source.name] = wanted
    return installed


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()

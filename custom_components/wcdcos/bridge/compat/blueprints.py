"""Where the blueprints of automations are kept."""

import asyncio
from pathlib import Path
from typing import Any

from homeassistant.core import HomeAssistant

from . import Reliance


def _blueprints(hass: HomeAssistant) -> Any:
    from homeassistant.components.automation.helpers import async_get_blueprints

    return async_get_blueprints(hass)


def _check(hass: HomeAssistant) -> bool:
    own = _blueprints(hass)
    return folder(hass).is_absolute() and all(
        map(callable, (own.async_reset_cache, own.async_populate))
    )


BLUEPRINTS = Reliance(
    "blueprints",
    _check,
    "The blueprints of wcdcOS are not installed or updated.",
    "automation",
)


def folder(hass: HomeAssistant) -> Path:
    return Path(_blueprints(hass).blueprint_folder)


async def wait_for_examples(hass: HomeAssistant) -> None:
    """Home Assistant adds its own in a task, which gives up if it finds the folder made."""
    code = _blueprints(hass).async_populate.__code__
    tasks = [it for it in asyncio.all_tasks() if getattr(it.get_coro(), "cr_code", None) is code]
    if tasks:
        await asyncio.wait(tasks)


async def read_again(hass: HomeAssistant) -> None:
    await _blueprints(hass).async_reset_cache()

"""Attaches a trigger of an app.yaml so that its `for` and its times survive a restart."""

from collections.abc import Callable, Coroutine, Iterable
from typing import Any

from homeassistant.core import CALLBACK_TYPE, Context, HomeAssistant
from homeassistant.helpers.trigger import async_initialize_triggers

from ....kernel import App
from ....user.wcdcos.values import Json
from ...setup.runtime import DOMAIN
from .keeper import KEEPER, Config, Owner
from .notes import digest
from .triggers import KeptTriggers

_PREFIX = "app:"


def _name(app: App, declared: Json) -> str:
    return f"{_PREFIX}{app.name}/{digest(declared)}"


async def attach(
    hass: HomeAssistant,
    app: App,
    declared: Json,
    config: Config,
    fire: Callable[[Config, Context | None], Coroutine[Any, Any, None]],
    log: Callable[..., None],
) -> CALLBACK_TYPE:
    keeper, owner = hass.data.get(KEEPER), Owner(_name(app, declared), fire)
    kept = KeptTriggers(keeper, owner, [config], declared) if keeper else None

    async def fire_admitted(variables: Config, context: Context | None = None) -> None:
        if not kept or kept.admits(variables):
            await fire(variables, context)

    name = f"the app {app.name}"
    detach = await async_initialize_triggers(hass, [config], fire_admitted, DOMAIN, name, log)
    if kept and detach:
        await kept.attach()
        kept.resume()

    def stop() -> None:
        if detach:
            detach()
        if kept:
            kept.close()

    return stop


def keep_only(hass: HomeAssistant, apps: Iterable[App]) -> None:
    """Forget the deadlines of triggers that were edited or removed."""
    if keeper := hass.data.get(KEEPER):
        names = {_name(app, it) for app in apps for it in app.manifest["triggers"]}
        for owner in keeper.notes.owners.keys() - names:
            if owner.startswith(_PREFIX):
                keeper.notes.forget(owner)

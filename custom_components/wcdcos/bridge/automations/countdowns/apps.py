"""Attaches a trigger of an app.yaml so that its `for` and its times survive a restart."""

import time
from collections.abc import Callable, Coroutine, Iterable
from dataclasses import replace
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


class AppTrigger:
    """Home Assistant's trigger outlasts a reload of wcdcOS. What keeps its deadlines does not."""

    def __init__(
        self,
        hass: HomeAssistant,
        app: App,
        declared: Json,
        config: Config,
        fire: Callable[[Config, Context | None], Coroutine[Any, Any, None]],
    ) -> None:
        self._hass, self._app, self._declared, self._config = hass, app, declared, config
        self._owner = Owner(_name(app, declared), fire)
        self._kept: KeptTriggers | None = None
        self._detach: CALLBACK_TYPE | None = None

    async def attach(self, log: Callable[..., None]) -> None:
        """Call it again after `release`."""
        if self._kept is not None:
            return
        if keeper := self._hass.data.get(KEEPER):
            self._kept = KeptTriggers(keeper, self._owner, [self._config], self._declared)
        self._detach = self._detach or await async_initialize_triggers(
            self._hass, [self._config], self._fire, DOMAIN, f"the app {self._app.name}", log
        )
        if self._kept and self._detach:
            await self._kept.attach()
            self._kept.resume()

    def release(self) -> None:
        if self._kept:
            self._kept.close()
        self._kept = None

    def detach(self) -> None:
        self.release()
        if self._detach:
            self._detach()

    async def _fire(self, variables: Config, context: Context | None = None) -> None:
        if self._kept is None:
            self._owner = replace(self._owner, last_run=time.time())
        if not self._kept or self._kept.admits(variables):
            await self._owner.fire(variables, context)


def keep_only(hass: HomeAssistant, apps: Iterable[App]) -> None:
    """Forget the deadlines of triggers that were edited or removed."""
    if keeper := hass.data.get(KEEPER):
        names = {_name(app, it) for app in apps for it in app.manifest["triggers"]}
        for owner in keeper.notes.owners.keys() - names:
            if owner.startswith(_PREFIX):
                keeper.notes.forget(owner)

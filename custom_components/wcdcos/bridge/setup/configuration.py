"""Gathers the apps' secrets and settings from all their sources, and hands them to the kernel."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field

from ...kernel import Kernel
from ...user.wcdcos.values import Json, dumps


@dataclass(frozen=True)
class Values:
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    settings: Mapping[str, Json] = field(default_factory=dict)


class Configuration:
    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._sources: dict[str, Mapping[str, Values]] = {}
        self._given: dict[str, str] = {}

    async def contribute(self, source: str, by_app: Mapping[str, Values]) -> None:
        """Replace all that `source` has given. Of two sources, the one that began later wins."""
        before = self._sources.get(source, {})
        self._sources[source] = by_app
        await asyncio.gather(*map(self._configure, {*before, *by_app}))

    async def _configure(self, app: str) -> None:
        given = [values[app] for values in self._sources.values() if app in values]
        secrets = {name: it for each in given for name, it in each.secrets.items()}
        settings = {name: it for each in given for name, it in each.settings.items()}
        # Each app that loads has the sources contribute again, for all apps.
        if (text := dumps([secrets, settings])) == self._given.get(app):
            return
        self._given[app] = text
        try:
            await self._kernel.configure(app, secrets=secrets, settings=settings)
        except BaseException:
            self._given.pop(app, None)
            raise

"""Adds and removes the entities that administrators and apps have asked for."""

import asyncio
from collections.abc import Callable, Iterator
from enum import StrEnum

from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.entity_platform import (
    AddConfigEntryEntitiesCallback,
    async_get_current_platform,
)
from homeassistant.util import slugify

from ...kernel import SYSTEM, App, Event, switches_of
from ...user.wcdcos.schema import suggest
from ..repairs.issues import Issue, show_issues
from ..setup.runtime import DOMAIN, WcdcosEntry, refresh_on
from .base import DeclaredEntity, Spec

SUBENTRY_TYPE = "sensor"
OFF_SWITCHES = "off"
"""It stands beside the sections of app.yaml."""
_OF_APP = "app:"

type Maker = Callable[[WcdcosEntry, Spec], DeclaredEntity]


async def set_up(
    hass: HomeAssistant,
    entry: WcdcosEntry,
    add_entities: AddConfigEntryEntitiesCallback,
    makers: dict[str, Maker],
    classes: type[StrEnum] | None = None,
) -> None:
    """For the platform that is being set up: its `makers` by section, and its device `classes`."""
    entities = _Entities(hass, entry, add_entities, makers, classes)
    entry.async_on_unload(entry.add_update_listener(entities.refresh))
    entry.async_on_unload(refresh_on(hass, entities.concerns, entities.refresh, cooldown=0.2))
    await entities.refresh()


class _Entities:
    def __init__(
        self,
        hass: HomeAssistant,
        entry: WcdcosEntry,
        add_entities: AddConfigEntryEntitiesCallback,
        makers: dict[str, Maker],
        classes: type[StrEnum] | None,
    ) -> None:
        self._hass, self._entry, self._add_entities = hass, entry, add_entities
        self._makers, self._classes = makers, [it.value for it in classes or ()]
        self._domain = async_get_current_platform().domain
        self._kernel = entry.runtime_data.kernel
        self._registry = er.async_get(hass)
        self._shown: dict[str, DeclaredEntity] = {}
        self._without_data: set[tuple[str, str]] = set()
        self._lock = asyncio.Lock()

    def concerns(self, event: Event) -> bool:
        if event.kind == "document":
            return (event.data["scope"], event.data["collection"]) in self._without_data
        return event.kind == "apps"

    async def refresh(self, *_: object) -> None:
        async with self._lock:
            apps = self._kernel.apps
            declared = [spec for app in apps.values() for spec in self._of_app(app)]
            self._report_unknown_classes(declared)
            specs = [*self._of_subentries(), *await self._with_data(declared)]
            wanted = {it.unique_id: it for it in specs}
            for unique_id, entity in list(self._shown.items()):
                # Its entry goes with the app's device, and the app may be back already.
                is_registered = self._is_registered(unique_id)
                if wanted.get(unique_id) != entity.spec or (entity.hass and not is_registered):
                    del self._shown[unique_id]
                    if entity.hass and is_registered:
                        await entity.async_remove()
            # Those of an app whose folder is gone stay, as unavailable, until it is removed.
            scopes = {_OF_APP + name for name in apps}
            for known in er.async_entries_for_config_entry(self._registry, self._entry.entry_id):
                is_ours = known.domain == self._domain and known.unique_id.split("/")[0] in scopes
                if is_ours and known.unique_id not in wanted:
                    self._registry.async_remove(known.entity_id)
            for unique_id, spec in wanted.items():
                if unique_id not in self._shown and (spec.app in (None, *self._kernel.apps)):
                    self._show(spec)

    def _show(self, spec: Spec) -> None:
        entity = self._shown[spec.unique_id] = self._makers[spec.section](self._entry, spec)
        if spec.app is None:
            self._add_entities([entity], config_subentry_id=spec.key)
            return
        entity.entity_id = f"{self._domain}.{DOMAIN}_{slugify(f'{spec.app} {spec.key}')}"
        self._add_entities([entity])

    def _of_subentries(self) -> list[Spec]:
        return [
            Spec(None, "sensors", id, {**subentry.data, "name": subentry.title})
            for id, subentry in self._entry.subentries.items()
            if subentry.subentry_type == SUBENTRY_TYPE and self._domain == Platform.SENSOR
        ]

    def _of_app(self, app: App) -> Iterator[Spec]:
        for section in self._makers:
            if section != OFF_SWITCHES:
                yield from (Spec(app.name, section, *it) for it in app.manifest[section].items())
                continue
            for function in switches_of(app):
                title = app.description_of(function).get("title")
                yield Spec(app.name, section, function, {"name": title} if title else {})

    async def _with_data(self, declared: list[Spec]) -> list[Spec]:
        """An app that nobody uses adds no sensors."""
        places = {
            it.unique_id: (it.scope, it.options["collection"])
            for it in declared
            if it.section == "sensors" and not self._is_registered(it.unique_id)
        }
        # Noted first, so that a document which comes meanwhile is not missed.
        self._without_data = set(places.values())
        for scope, collection in set(places.values()):
            query = {"scope": scope, "collection": collection, "limit": 1}
            if (await self._kernel.call(SYSTEM, "documents.find", **query))["documents"]:
                self._without_data.remove((scope, collection))
        return [it for it in declared if places.get(it.unique_id) not in self._without_data]

    def _is_registered(self, unique_id: str) -> bool:
        return self._registry.async_get_entity_id(self._domain, DOMAIN, unique_id) is not None

    def _report_unknown_classes(self, declared: list[Spec]) -> None:
        issues = {}
        for spec in declared:
            if (given := spec.options.get("device_class")) not in (None, *self._classes):
                cause = f'"{given}" is no device class.{suggest(str(given), self._classes)}'
                placeholders = {"app": str(spec.app), "entity": f"{spec.section}.{spec.key}"}
                issues[f"{spec.app}.{spec.key}"] = Issue(
                    "unknown_device_class", placeholders, ir.IssueSeverity.WARNING, cause=cause
                )
        show_issues(self._hass, f"{self._domain}_class", issues)

"""Adds and removes the sensors that administrators and apps have asked for."""

import asyncio

from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.util import slugify

from ...kernel import SYSTEM, Event
from ..setup.runtime import DOMAIN, WcdcosEntry, refresh_on
from .data import DataSensor, Source

SUBENTRY_TYPE = "sensor"
_OF_APP = "app:"


async def set_up(
    hass: HomeAssistant, entry: WcdcosEntry, add_entities: AddConfigEntryEntitiesCallback
) -> None:
    sensors = _Sensors(hass, entry, add_entities)
    entry.async_on_unload(entry.add_update_listener(sensors.refresh))
    entry.async_on_unload(refresh_on(hass, sensors.concerns, sensors.refresh, cooldown=1))
    await sensors.refresh()


class _Sensors:
    def __init__(
        self, hass: HomeAssistant, entry: WcdcosEntry, add_entities: AddConfigEntryEntitiesCallback
    ) -> None:
        self._entry = entry
        self._kernel = entry.runtime_data.kernel
        self._registry = er.async_get(hass)
        self._add_entities = add_entities
        self._shown: dict[str, DataSensor] = {}
        self._without_data: set[tuple[str, str]] = set()
        self._lock = asyncio.Lock()

    def concerns(self, event: Event) -> bool:
        if event.kind == "document":
            return (event.data["scope"], event.data["collection"]) in self._without_data
        return event.kind == "apps"

    async def refresh(self, *_: object) -> None:
        async with self._lock:
            wanted = self._of_subentries() | await self._of_apps()
            for unique_id, sensor in list(self._shown.items()):
                if wanted.get(unique_id) != sensor.source:
                    del self._shown[unique_id]
                    if sensor.hass and self._registry.async_get(sensor.entity_id):
                        await sensor.async_remove()
            for known in er.async_entries_for_config_entry(self._registry, self._entry.entry_id):
                if known.unique_id.startswith(_OF_APP) and known.unique_id not in wanted:
                    self._registry.async_remove(known.entity_id)
            for unique_id in wanted.keys() - self._shown.keys():
                self._show(unique_id, wanted[unique_id])

    def _show(self, unique_id: str, source: Source) -> None:
        of_app = unique_id.startswith(_OF_APP)
        sensor = self._shown[unique_id] = DataSensor(self._entry, unique_id, source, of_app)
        if not of_app:
            self._add_entities([sensor], config_subentry_id=unique_id)
            return
        app, key, *_ = unique_id.removeprefix(_OF_APP).split("/")
        sensor.entity_id = f"{Platform.SENSOR}.{DOMAIN}_{slugify(f'{app} {key}')}"
        self._add_entities([sensor])

    def _of_subentries(self) -> dict[str, Source]:
        return {
            id: Source(subentry.title, **subentry.data)
            for id, subentry in self._entry.subentries.items()
            if subentry.subentry_type == SUBENTRY_TYPE
        }

    async def _of_apps(self) -> dict[str, Source]:
        declared = {}
        for app in self._kernel.apps.values():
            for key, sensor in app.manifest["sensors"].items():
                name = f"{app.name} {key}".replace("_", " ").capitalize()
                source = Source(**{"name": name, "scope": f"app:{app.name}"} | sensor)
                # What it shows is part of its id, so that no edit inherits being enabled.
                parts = [app.name, key]
                if source.document:
                    parts += [source.collection, source.document, source.field or ""]
                declared[_OF_APP + "/".join(parts)] = source
        self._without_data |= {(it.scope, it.collection) for it in declared.values()}
        found = {id: it for id, it in declared.items() if await self._has_had_data(id, it)}
        self._without_data = {
            (it.scope, it.collection) for id, it in declared.items() if id not in found
        }
        return found

    async def _has_had_data(self, unique_id: str, source: Source) -> bool:
        if self._registry.async_get_entity_id(Platform.SENSOR, DOMAIN, unique_id):
            return True
        page = await self._kernel.call(
            SYSTEM, "documents.find", scope=source.scope, collection=source.collection, limit=1
        )
        return bool(page["documents"])

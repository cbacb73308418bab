"""What all our entities share."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from homeassistant.core import Context
from homeassistant.helpers.device_registry import DeviceEntryType, DeviceInfo
from homeassistant.helpers.entity import Entity
from homeassistant.util.enum import try_parse_enum

from ...kernel import Event
from ...user.wcdcos.errors import Invalid, NotFound, Unavailable
from ...user.wcdcos.values import Json
from ..actions.errors import translated_errors
from ..setup.identities import identity_of
from ..setup.runtime import DOMAIN, WcdcosEntry, refresh_on, signal_of


def device_id_of(app: str) -> tuple[str, str]:
    return DOMAIN, f"app:{app}"


def _device_of(app: str) -> DeviceInfo:
    return DeviceInfo(
        identifiers={device_id_of(app)},
        name=app.capitalize(),
        manufacturer="wcdcOS",
        model="App",
        entry_type=DeviceEntryType.SERVICE,
        configuration_url=f"homeassistant://{DOMAIN}/system/apps/{app}",
    )


class KernelEntity(Entity):
    """Reads its state in `async_update`, after the events that concern it."""

    _attr_has_entity_name = True
    _attr_should_poll = False
    _least_seconds: float = 5
    """The least time between two states, each of which is a row in the recorder."""

    def __init__(self, entry: WcdcosEntry, unique_id: str, on_device: bool = True) -> None:
        self._kernel = entry.runtime_data.kernel
        self._attr_unique_id = unique_id
        if on_device:
            self._attr_device_info = DeviceInfo(
                identifiers={(DOMAIN, entry.entry_id)},
                name="wcdcOS",
                entry_type=DeviceEntryType.SERVICE,
            )

    @abstractmethod
    def topics(self) -> list[tuple[str, ...]]:
        """Each as `signal_of` takes it."""

    def concerns(self, event: Event) -> bool:
        return True

    @abstractmethod
    async def async_update(self) -> None: ...

    async def async_added_to_hass(self) -> None:
        await super().async_added_to_hass()
        signals = [signal_of(*it) for it in (("storage",), *self.topics())]
        self.async_on_remove(
            refresh_on(self.hass, self.concerns, self._refresh, self._least_seconds, 0, signals)
        )
        await self._read()

    async def _refresh(self) -> None:
        await self._read()
        self.async_write_ha_state()

    async def _read(self) -> None:
        """The kernel tells when storage works again, and a changed app may bring a source back."""
        try:
            await self.async_update()
        except Invalid, NotFound, Unavailable:
            self._attr_available = False
        else:
            self._attr_available = True


@dataclass(frozen=True)
class Spec:
    """An entity as it was asked for, in app.yaml or by an administrator, who names no `app`."""

    app: str | None
    section: str
    key: str
    options: Mapping[str, Any]

    @property
    def scope(self) -> str:
        return f"app:{self.app}" if self.app else self.options["scope"]

    @property
    def unique_id(self) -> str:
        if self.app is None:
            return self.key
        parts = [self.scope, self.key]
        if self.section != "sensors":
            parts.insert(1, self.section)
        # What it shows is part of its id, so that no edit inherits being enabled.
        elif "document" in self.options:
            parts += [self.options.get(it, "") for it in ("collection", "document", "field")]
        elif "sum" in self.options:
            fields = {it.get("add") or it["subtract"] for it in self.options["sum"]}
            parts += [self.options["collection"], "sum", *sorted(fields)]
            parts += [self.options.get("unit_field", "")]
        return "/".join(parts)


class DeclaredEntity(KernelEntity):
    _least_seconds = 1

    def __init__(self, entry: WcdcosEntry, spec: Spec) -> None:
        super().__init__(entry, spec.unique_id, on_device=False)
        self.spec, self._options = spec, spec.options
        self._attr_name = spec.options.get("name", spec.key.replace("_", " ").capitalize())
        self._attr_icon = spec.options.get("icon")
        if spec.app:
            self._attr_device_info = _device_of(spec.app)

    def topics(self) -> list[tuple[str, ...]]:
        return [("apps",), ("document", self.spec.scope, self._options["collection"])]

    def concerns(self, event: Event) -> bool:
        wanted = self._options.get("document")
        return event.kind != "document" or wanted in (None, event.data["id"])

    def _class_from[T: StrEnum](self, classes: type[T]) -> T | None:
        """`published` raises a Repair for one that Home Assistant does not know."""
        return try_parse_enum(classes, self._options.get("device_class"))

    async def _change(self, **change: Json) -> None:
        """As whoever called the action. The new state shows when this returns."""
        context, spec = self._context or Context(), self.spec
        with translated_errors():
            who = await identity_of(self.hass, context)
            place = {"app": spec.app, "section": spec.section, "key": spec.key}
            await self._kernel.call(who, "entities.change", context=context.id, **place, **change)
        await self._refresh()

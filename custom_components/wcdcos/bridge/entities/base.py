"""What all our entities share."""

from abc import abstractmethod

from homeassistant.helpers.device_registry import DeviceEntryType, DeviceInfo
from homeassistant.helpers.entity import Entity

from ...kernel import Event
from ...user.wcdcos.errors import Invalid, NotFound, Unavailable
from ..setup.runtime import DOMAIN, WcdcosEntry, refresh_on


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
    def concerns(self, event: Event) -> bool: ...

    @abstractmethod
    async def async_update(self) -> None: ...

    async def async_added_to_hass(self) -> None:
        await super().async_added_to_hass()
        self.async_on_remove(
            refresh_on(self.hass, self._is_news, self._refresh, self._least_seconds)
        )
        await self._read()

    def _is_news(self, event: Event) -> bool:
        return event.kind == "storage" or self.concerns(event)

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

"""An app's switches, numbers and buttons. Their values are fields of its documents."""

from typing import Any

from homeassistant.components.button import ButtonDeviceClass, ButtonEntity
from homeassistant.components.number import NumberEntity
from homeassistant.components.number.const import NumberDeviceClass
from homeassistant.components.switch import SwitchDeviceClass, SwitchEntity

from ...kernel import range_of
from ..setup.runtime import WcdcosEntry
from .base import DeclaredEntity, Spec
from .data import flag_of, number_of, read


class DataSwitch(DeclaredEntity, SwitchEntity):
    def __init__(self, entry: WcdcosEntry, spec: Spec) -> None:
        super().__init__(entry, spec)
        self._attr_device_class = self._class_from(SwitchDeviceClass)

    async def async_update(self) -> None:
        self._attr_is_on = flag_of(await read(self._kernel, self.spec) or False)

    async def async_turn_on(self, **kwargs: Any) -> None:
        await self._change(value=True)

    async def async_turn_off(self, **kwargs: Any) -> None:
        await self._change(value=False)


class DataNumber(DeclaredEntity, NumberEntity):
    def __init__(self, entry: WcdcosEntry, spec: Spec) -> None:
        super().__init__(entry, spec)
        self._attr_device_class = self._class_from(NumberDeviceClass)
        self._attr_native_min_value, self._attr_native_max_value = range_of(dict(spec.options))
        self._attr_native_step = spec.options.get("step", 1)
        self._attr_native_unit_of_measurement = spec.options.get("unit")

    async def async_update(self) -> None:
        self._attr_native_value = number_of(await read(self._kernel, self.spec))

    async def async_set_native_value(self, value: float) -> None:
        await self._change(value=int(value) if value.is_integer() else value)


class AppButton(DeclaredEntity, ButtonEntity):
    def __init__(self, entry: WcdcosEntry, spec: Spec) -> None:
        super().__init__(entry, spec)
        self._attr_device_class = self._class_from(ButtonDeviceClass)

    def topics(self) -> list[tuple[str, ...]]:
        return []

    async def async_update(self) -> None:
        """It has no value."""

    async def async_press(self) -> None:
        await self._change()

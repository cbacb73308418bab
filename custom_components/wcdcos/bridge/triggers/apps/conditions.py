"""The `conditions` of an app's trigger."""

import logging
from typing import Any, Self

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import ConditionError
from homeassistant.helpers import condition

from ....kernel import Identity
from ....user.wcdcos.values import Json
from .grants import Config, checked_conditions, require_for_templates

_LOGGER = logging.getLogger(__name__)


class Conditions:
    def __init__(
        self, hass: HomeAssistant, who: Identity, config: Config | None, checker: Any
    ) -> None:
        self._hass, self._who, self._config, self._checker = hass, who, config, checker

    @classmethod
    async def of(cls, hass: HomeAssistant, who: Identity, declared: Json) -> Self:
        config = await checked_conditions(hass, who, declared)
        return cls(hass, who, config, config and await condition.async_from_config(hass, config))

    def hold(self, cause: Config) -> bool:
        """As in an automation, one that cannot be judged does not hold."""
        if self._checker is None:
            return True
        require_for_templates(self._hass, self._who, self._config, cause)
        try:
            return self._checker.async_check(variables={"trigger": cause}) is not False
        except ConditionError as error:
            _LOGGER.warning("A condition of a trigger of %s failed: %s", self._who.name, error)
            return False

    def close(self) -> None:
        if self._checker is not None:
            self._checker.async_unload()

"""The `conditions` of an app's trigger."""

import logging
from typing import Any, Self

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import ConditionError
from homeassistant.helpers import condition

from ....kernel import Identity
from ...host.reading import entities_read, require_states
from .grants import Config, require_for_templates

_LOGGER = logging.getLogger(__name__)


class Conditions:
    def __init__(
        self, hass: HomeAssistant, who: Identity, config: Config | None, checker: Any
    ) -> None:
        self._hass, self._who, self._config, self._checker = hass, who, config, checker

    @classmethod
    async def of(cls, hass: HomeAssistant, who: Identity, checked: Config | None) -> Self:
        return cls(hass, who, checked, checked and await condition.async_from_config(hass, checked))

    def hold(self, cause: Config) -> bool:
        """As in an automation, one that cannot be judged does not hold."""
        if self._checker is None:
            return True
        # Again, as an area or a template may reach other entities by now.
        require_states(self._who, entities_read(self._hass, self._config))
        require_for_templates(self._hass, self._who, self._config, cause)
        try:
            return self._checker.async_check(variables={"trigger": cause}) is not False
        except ConditionError as error:
            _LOGGER.warning("A condition of a trigger of %s failed: %s", self._who.name, error)
            return False

    def close(self) -> None:
        if self._checker is not None:
            self._checker.async_unload()

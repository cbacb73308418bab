"""Every use of Home Assistant that is not public API.

Each module declares a `Reliance`, and names internals only inside its functions. So a release
that has changed one costs that feature, and not the import of the whole integration.
"""

import logging
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module
from typing import ClassVar

from homeassistant.const import __version__
from homeassistant.core import HomeAssistant
from homeassistant.helpers import issue_registry as ir
from homeassistant.setup import async_when_setup

from ...user.wcdcos.errors import Invalid
from ..setup.runtime import DOMAIN

_LOGGER = logging.getLogger(__name__)


@dataclass(eq=False)
class Reliance:
    """Something inside Home Assistant that a feature needs. Making one has it checked at set-up."""

    ALL: ClassVar[list[Reliance]] = []

    name: str
    check: Callable[[HomeAssistant], object]
    """Gives something false, or raises, if Home Assistant does not look as expected."""
    otherwise: str
    """A sentence for the Repair: what the user then has to do without."""
    integration: str | None = None
    """The check waits until this is set up."""
    holds: bool = field(default=True, init=False)

    def __post_init__(self) -> None:
        self.ALL.append(self)

    def require(self) -> None:
        if not self.holds:
            message = f"wcdcOS needs an update for Home Assistant {__version__}. {self.otherwise}"
            raise Invalid(message, code="incompatible")

    async def verify(self, hass: HomeAssistant, _: str = "") -> None:
        try:
            self.holds = bool(self.check(hass))
        except Exception as error:
            _LOGGER.warning("Home Assistant has changed its %s: %r", self.name, error)
            self.holds = False
        if not self.holds:
            ir.async_create_issue(
                hass,
                DOMAIN,
                f"incompatible:{self.name}",
                is_fixable=False,
                severity=ir.IssueSeverity.WARNING,
                translation_key="incompatible",
                translation_placeholders={"version": __version__, "otherwise": self.otherwise},
            )


def _import_all() -> None:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")


async def async_setup(hass: HomeAssistant) -> None:
    await hass.async_add_import_executor_job(_import_all)
    for reliance in Reliance.ALL:
        if reliance.integration:
            async_when_setup(hass, reliance.integration, reliance.verify)
        else:
            await reliance.verify(hass)

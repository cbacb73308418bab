"""The entities of automations and scripts, whose classes and attributes are not public."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any

from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.script import Script

from . import Reliance

_ENGINES = {"automation": "action_script", "script": "script"}
DOMAINS = tuple(_ENGINES)


def _check(domain: str, hass: HomeAssistant) -> bool:
    module = import_module(f"homeassistant.components.{domain}")
    kinds = getattr(module, f"Base{domain.title()}Entity").__subclasses__()
    needed = {_ENGINES[domain], "raw_config", "_trace_config"}
    return (
        callable(hass.data[domain].get_entity)
        and any(needed <= set(kind.__static_attributes__) for kind in kinds)
        and _tracer(domain).__wrapped__.__code__.co_argcount == 6
    )


def _tracer(domain: str) -> Any:
    return getattr(import_module(f"homeassistant.components.{domain}.trace"), f"trace_{domain}")


ENTITIES = {
    domain: Reliance(
        f"{domain}_entities",
        partial(_check, domain),
        f"Durable {domain}s run as any other, so a restart ends their runs.",
        domain,
    )
    for domain in DOMAINS
}


@dataclass(frozen=True)
class Source:
    """An automation or script that has loaded. An edit makes a new one."""

    entity: Any
    domain: str

    @property
    def entity_id(self) -> str:
        return str(self.entity.entity_id)

    @property
    def item_id(self) -> str | None:
        """What its editor and its traces know it by."""
        return self.entity.unique_id  # type: ignore[no-any-return]

    @property
    def name(self) -> str:
        entry = er.async_get(self.entity.hass).async_get(self.entity_id)
        return str((entry and entry.name) or self.entity.name or self.entity_id)

    @property
    def config(self) -> dict[str, Any]:
        """As it was written, with a blueprint's inputs filled in."""
        return self.entity.raw_config or {}

    @property
    def script(self) -> Script:
        return getattr(self.entity, _ENGINES[self.domain])  # type: ignore[no-any-return]

    @property
    def root_path(self) -> str:
        """What the paths of its steps begin with, in traces."""
        return "action" if self.domain == "automation" else "sequence"

    def after_turn_on(self, wait: Callable[[], Awaitable[None]]) -> None:
        """Have `script.turn_on` return only after `wait`."""
        turn_on = self.entity.async_turn_on

        async def turn_on_and_wait(**options: Any) -> None:
            await turn_on(**options)
            await wait()

        self.entity.async_turn_on = turn_on_and_wait

    def open_trace(self, context: Context) -> AbstractContextManager[Any]:
        entity = self.entity
        inputs = getattr(entity, "raw_blueprint_inputs", getattr(entity, "_blueprint_inputs", None))
        begin = _tracer(self.domain)
        details = entity.raw_config, inputs, context, entity._trace_config
        return begin(entity.hass, self.item_id, *details)  # type: ignore[no-any-return]


def get(hass: HomeAssistant, entity_id: str) -> Source | None:
    """None also for one whose configuration is invalid."""
    domain = entity_id.partition(".")[0]
    component = hass.data.get(domain) if domain in ENTITIES and ENTITIES[domain].holds else None
    entity = getattr(component, "get_entity", lambda _: None)(entity_id)
    return Source(entity, domain) if entity and hasattr(entity, _ENGINES[domain]) else None


def every(hass: HomeAssistant) -> Iterator[Source]:
    for entity_id in hass.states.async_entity_ids(DOMAINS):
        if source := get(hass, entity_id):
            yield source


def behind_action(hass: HomeAssistant, name: str) -> Source | None:
    """The script that `script.<name>` runs. An action keeps its name when its entity is renamed."""
    return get(hass, er.async_get(hass).async_get_entity_id("script", "script", name) or "")

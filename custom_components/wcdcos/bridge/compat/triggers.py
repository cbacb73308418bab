"""Asks Home Assistant's trigger classes what they know, and stands between an automation's
triggers and its run.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from homeassistant.core import CALLBACK_TYPE, Context, HomeAssistant
from homeassistant.helpers import target
from homeassistant.helpers import trigger as triggers
from homeassistant.loader import async_get_integration

from . import Reliance

type Config = dict[str, Any]


def _check(hass: HomeAssistant) -> bool:
    from homeassistant.components import automation

    entity: Any = automation.AutomationEntity
    base: Any = triggers.EntityTriggerBase
    kept = {"_trigger_config", "_trigger_variables", "_condition"}
    return (
        kept <= set(entity.__static_attributes__)
        and "async_trigger" in entity._async_trigger_if_enabled.__code__.co_names
        and {"_target", "_options"} <= set(base.__static_attributes__)
        and hasattr(base, "count_matches")
    )


TRIGGERS = Reliance(
    "triggers",
    _check,
    "A restart makes triggers forget their `for`, and the times that fell in it.",
    integration="automation",
)


def targeted(hass: HomeAssistant, rule: Any) -> set[str]:
    """The entities of a trigger or a condition that has a target."""
    found = target.async_extract_referenced_entity_ids(
        hass,
        target.TargetSelection(rule._target),
        expand_group=False,
        primary_entities_only=rule._primary_entities_only,
    )
    return set(rule.entity_filter(found.referenced | found.indirectly_referenced))


class EntityTrigger:
    """A trigger such as `door.opened`."""

    def __init__(self, hass: HomeAssistant, trigger: Any) -> None:
        self._hass = hass
        self._trigger = trigger
        self._behavior = trigger._options.get("behavior", "each")
        self.together = self._behavior != "each"

    def entities(self) -> set[str]:
        return targeted(self._hass, self._trigger)

    def reads(self, entity_id: str) -> set[str]:
        return self.entities() if self.together else {entity_id}

    def holds(self, entity_id: str) -> bool:
        matches, included = self._trigger.count_matches(self.reads(entity_id))
        return bool(matches and (matches == included or self._behavior == "first"))


async def entity_trigger(hass: HomeAssistant, config: Config) -> EntityTrigger | None:
    if "." not in config["platform"]:
        return None
    trigger = await _instance(hass, config)
    return EntityTrigger(hass, trigger) if isinstance(trigger, triggers.EntityTriggerBase) else None


async def sun_trigger(
    hass: HomeAssistant, config: Config
) -> tuple[Callable[[datetime], datetime | None], Config]:
    """Its next time after a given one, and what it tells a run."""
    trigger = await _instance(hass, config)
    description = f"sun event {trigger._context or trigger._event}"
    return trigger._get_next_event, {"description": description} | trigger._action_payload()


async def _instance(hass: HomeAssistant, config: Config) -> Any:
    domain, _, name = config["platform"].partition(".")
    platform = await (await async_get_integration(hass, domain)).async_get_platform("trigger")
    kind = (await platform.async_get_triggers(hass))[name or "_"]
    given = triggers.TriggerConfig(config["platform"], config.get("target"), config.get("options"))
    return kind(hass, given)


def triggers_of(automation: Any) -> list[Config]:
    return list(automation._trigger_config)


def trigger_variables(hass: HomeAssistant, automation: Any) -> Config:
    state = hass.states.get(automation.entity_id)
    variables = {"this": state and state.as_dict()}
    if automation._trigger_variables:
        return dict(automation._trigger_variables.async_render(hass, variables, limited=True))
    return variables


def conditions_of(automation: Any) -> list[Config]:
    return list(automation._condition.config) if automation._condition else []


async def fire(automation: Any, variables: Config, context: Context | None) -> None:
    if automation.is_on:
        await type(automation).async_trigger(automation, variables, context)


def filter_triggers(automation: Any, admits: Callable[[Config], bool]) -> CALLBACK_TYPE:
    """Until the result is called, the automation runs only for what `admits` lets through."""

    async def async_trigger(
        run_variables: Config, context: Context | None = None, skip_condition: bool = False
    ) -> Any:
        if not admits(run_variables):
            return None
        run = type(automation).async_trigger
        return await run(automation, run_variables, context, skip_condition)

    automation.async_trigger = async_trigger
    return lambda: vars(automation).pop("async_trigger", None)

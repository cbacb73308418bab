"""Whether the state that began a `for` still holds, by the rule of its kind of trigger."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from homeassistant.core import HomeAssistant, State
from homeassistant.exceptions import ConditionError, TemplateError
from homeassistant.helpers import condition
from homeassistant.helpers.template import Template, result_as_boolean

from ...compat.triggers import EntityTrigger
from .keeper import Config

# These device triggers compare an attribute, and do not say so.
_COMPARED = {
    "current_temperature_changed": "current_temperature",
    "current_humidity_changed": "current_humidity",
    "target_humidity_changed": "humidity",
}


@dataclass(frozen=True)
class Hold:
    reads: Callable[[], set[str]]
    holds: Callable[[], bool]
    template: Template | None = None
    """Changes of its result matter too, as it may read the time or a whole domain."""


def hold_of(
    hass: HomeAssistant,
    config: Config,
    rule: EntityTrigger | None,
    cause: Config,
    variables: Config,
) -> Hold:
    """`cause` is the variable `trigger` of the change that began the count."""
    entity_id = cause["entity_id"]
    if rule:
        return Hold(lambda: rule.reads(entity_id), lambda: rule.holds(entity_id))
    if config["platform"] == "template":
        return _of_template(config["value_template"], variables)
    if "above" in cause:
        bounds = {it for it in (cause["above"], cause["below"]) if isinstance(it, str)}
        given = variables | {"trigger": cause}
        return Hold(lambda: {entity_id, *bounds}, lambda: _is_within(hass, config, given))
    return Hold(lambda: {entity_id}, lambda: _is_same(config, cause, hass.states.get(entity_id)))


def _of_template(template: Template, variables: Config) -> Hold:
    def holds() -> bool:
        try:
            return result_as_boolean(template.async_render(variables, log_fn=_ignore))
        except TemplateError:
            return False

    def reads() -> set[str]:
        return set(template.async_render_to_info(variables, log_fn=_ignore).entities)

    return Hold(reads, holds, template)


def _ignore(level: int, message: str) -> None:
    """The trigger's own rendering logs the same."""


def _is_within(hass: HomeAssistant, config: Config, variables: Config) -> bool:
    cause = variables["trigger"]
    attribute = config.get("attribute") or _COMPARED.get(config.get("type", ""))
    bounds = cause["below"], cause["above"], config.get("value_template")
    try:
        return condition.async_numeric_state(
            hass, cause["entity_id"], *bounds, variables, attribute
        )
    except ConditionError:
        return False


def _is_same(config: Config, cause: Config, state: State | None) -> bool:
    def value(of: State | None) -> Any:
        attribute = cause.get("attribute")
        return of and (of.state if attribute is None else of.attributes.get(attribute))

    if state is None:
        return False
    if "from" in config and "to" not in config:
        return bool(value(state) != value(cause["from_state"]))
    return bool(value(state) == value(cause["to_state"]))

"""Tries the Home Assistant triggers of a draft, to find their faults and the grants they lack."""

from dataclasses import replace

import probatio
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.target import TargetSelection, async_extract_referenced_entity_ids

from ....kernel import Identity
from ....user.wcdcos.errors import Invalid, PermissionDenied
from ....user.wcdcos.values import Json
from ...triggers.apps.grants import checked_config
from ...triggers.apps.webhooks import checked_options

_MAY_ALL = Identity("app:draft", grants={"states": ("*",), "events": ("*",)})


async def lacking(hass: HomeAssistant, who: Identity, declared: Json) -> list[tuple[str, str]]:
    """Each capability and name that a trigger needs and `who` has not. Raises if it is wrong."""
    found: list[tuple[str, str]] = []

    def granted(capability: str, name: str) -> Identity:
        found.append((capability, name))
        return replace(who, grants={**who.grants, capability: (*who.grants[capability], name)})

    try:
        for entity_id in _targeted(hass, await checked_config(hass, _MAY_ALL, declared)):
            if not who.may("states", entity_id):
                who = granted("states", entity_id)
        while True:
            try:
                await checked_config(hass, who, declared)
            except PermissionDenied as denial:
                who = granted(denial.details["capability"], denial.details["target"])
            else:
                return found
    except (probatio.Invalid, HomeAssistantError) as error:
        raise Invalid(str(error)) from None


def webhook_secret(declared: Json) -> str | None:
    """The secret that a webhook's callers sign with. Raises if one of its options is wrong."""
    if declared.get("trigger", declared.get("platform")) != "webhook":
        return None
    try:
        options = checked_options([declared.get("secret")], declared)
    except probatio.Invalid as error:
        raise Invalid(str(error)) from None
    if options.get("secret") == "":
        raise Invalid("Choose its secret.")
    return options.get("secret")


def _targeted(hass: HomeAssistant, config: Json) -> list[str]:
    """Without a grant for these, the trigger would attach and never fire."""
    if "target" not in config:
        return []
    selected = async_extract_referenced_entity_ids(hass, TargetSelection(config["target"]))
    if not (entities := selected.referenced | selected.indirectly_referenced):
        raise Invalid("Its target has no entities.")
    return sorted(entities)

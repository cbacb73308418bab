"""Tries the Home Assistant triggers of a draft, to find their faults and the grants they lack."""

from dataclasses import replace

import probatio
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError

from ....kernel import Identity
from ....user.wcdcos.errors import Invalid, PermissionDenied
from ....user.wcdcos.values import Json
from ...host.reading import targeted
from ...triggers.apps.grants import checked_config, kind_of
from ...triggers.apps.webhooks import checked_options

_MAY_ALL = Identity("app:draft", grants={"states": ("*",), "events": ("*",)})


async def lacking(hass: HomeAssistant, who: Identity, declared: Json) -> list[tuple[str, str]]:
    """Each capability and name that a trigger needs and `who` has not. Raises if it is wrong."""
    found: list[tuple[str, str]] = []

    def granted(capability: str, name: str) -> Identity:
        found.append((capability, name))
        return replace(who, grants={**who.grants, capability: (*who.grants[capability], name)})

    try:
        checked = await checked_config(hass, _MAY_ALL, declared)
        for entity_id in _targeted(hass, checked.trigger or {}):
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
    if kind_of(declared) != "webhook":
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
    if not (entities := targeted(hass, config["target"])):
        raise Invalid("Its target has no entities.")
    return sorted(entities)

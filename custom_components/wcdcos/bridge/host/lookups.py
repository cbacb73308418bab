"""Tells a job what an action takes, and the home's country."""

from collections.abc import Iterator, Mapping
from functools import partial

from homeassistant.core import HomeAssistant
from homeassistant.helpers.service import async_get_all_descriptions
from homeassistant.helpers.translation import async_get_translations

from ...kernel import HostCall
from ...user.wcdcos.errors import NotFound
from ...user.wcdcos.values import Json
from ..setup.runtime import WcdcosEntry
from .devices.observing import as_json


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    host = entry.runtime_data.kernel.host
    host["ha.country"] = partial(_country, hass)
    host["ha.describe_action"] = partial(_describe_action, hass)


async def _country(hass: HomeAssistant, _: HostCall) -> Json:
    return hass.config.country


async def _describe_action(hass: HomeAssistant, call: HostCall) -> Json:
    domain, _, action = call.arguments["name"].partition(".")
    found = (await async_get_all_descriptions(hass)).get(domain, {}).get(action)
    if found is None:
        raise NotFound(f"There is no action {domain}.{action}.", code="unknown_action")
    texts = await async_get_translations(hass, "en", "services", [domain])
    prefix = f"component.{domain}.services.{action}"
    return {
        "description": texts.get(f"{prefix}.description") or found.get("description", ""),
        "target": "target" in found,
        "fields": {
            name: {
                "description": texts.get(f"{prefix}.fields.{name}.description")
                or field.get("description"),
                "required": field.get("required", False),
                "selector": as_json(field.get("selector")),
            }
            for name, field in _without_sections(found["fields"])
        },
    }


def _without_sections(fields: Mapping[str, Json]) -> Iterator[tuple[str, Json]]:
    for name, field in fields.items():
        if field and "fields" in field:
            yield from _without_sections(field["fields"])
        else:
            yield name, field or {}

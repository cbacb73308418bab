"""Finds what a draft leaves unfilled. Such a file loads, but its runs fail or send nonsense."""

import re
from collections.abc import Iterator, Mapping

from homeassistant.core import HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.service import async_get_all_descriptions

from ....user.wcdcos.flows.definitions.kinds import KINDS
from ....user.wcdcos.flows.pipelines.definition import Pipeline
from ....user.wcdcos.flows.pipelines.step import Step
from ....user.wcdcos.flows.pipelines.templates import is_template
from ....user.wcdcos.schema import Mismatch
from ....user.wcdcos.values import Json

_TARGETS = ("entity_id", "area_id", "device_id", "floor_id", "label_id")
_SECRET_AS_TEXT = re.compile(r"(?<!\{)\{\s*secret\s*:")


async def blanks(hass: HomeAssistant, pipeline: Pipeline) -> list[Mismatch]:
    actions = await async_get_all_descriptions(hass)
    return [it for step in pipeline.steps.values() for it in _of_step(hass, step, actions)]


def _of_step(hass: HomeAssistant, step: Step, actions: Json) -> Iterator[Mismatch]:
    subject, given = step.data[step.kind], step.data.get("with", {})
    if subject == "":
        yield Mismatch((*step.path, step.kind), "must be filled in.")
    if not isinstance(given, dict) or any(map(is_template, given)):
        return
    required = KINDS[step.kind].arguments.get("required", [])
    if step.kind == "action":
        domain, _, name = subject.partition(".")
        required = list(_required(actions.get(domain, {}).get(name, {}).get("fields", {})))
        service = hass.services.async_services_for_domain(domain).get(name)
        is_aimed = any(given.get(it) for it in (*_TARGETS, "target"))
        if (
            service
            and service.schema
            and cv.is_entity_service_schema(service.schema)
            and not is_aimed
        ):
            required.append("entity_id")
    for key in required:
        if given.get(key) in (None, ""):
            yield Mismatch((*step.path, "with", key), "must be filled in.")
    for part in ("headers", "query") if step.kind == "http" else ():
        for key, value in given[part].items() if isinstance(given.get(part), dict) else ():
            if isinstance(value, str) and _SECRET_AS_TEXT.search(value):
                problem = 'would be sent as this text. Choose "Use a secret" in its menu.'
                yield Mismatch((*step.path, "with", part, key), problem)


def _required(fields: Mapping[str, Json]) -> Iterator[str]:
    for key, field in fields.items():
        if "fields" in field:
            yield from _required(field["fields"])
        elif field.get("required") and "default" not in field:
            yield key

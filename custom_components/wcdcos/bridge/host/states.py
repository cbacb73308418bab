"""Tells a job which entities there are and where they belong, as far as its grants go."""

from functools import cache, partial
from typing import Any

from homeassistant.components.sensor import async_rounded_state
from homeassistant.core import HomeAssistant, State, valid_entity_id
from homeassistant.exceptions import TemplateError
from homeassistant.helpers.entity import entity_sources
from homeassistant.helpers.template import Template

from ...kernel import HostCall, Identity, matches
from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.flows.definitions.vocabulary import LOOKUPS
from ...user.wcdcos.values import Json
from ..setup.runtime import WcdcosEntry
from .devices.observing import as_json

_SUBJECTS = {"device_name": "device", "device_attr": "device", "label_description": "label"}


async def async_setup_entry(hass: HomeAssistant, entry: WcdcosEntry) -> None:
    host = entry.runtime_data.kernel.host
    host["ha.states"] = partial(_states, hass)
    host["ha.lookup"] = partial(_lookup, hass)


async def _states(hass: HomeAssistant, call: HostCall) -> Json:
    patterns, device_class = call.arguments["patterns"], call.arguments.get("device_class")
    named, wild = set(patterns), [it for it in patterns if "*" in it]
    return [
        _shown(hass, call.who, state)
        for state in hass.states.async_all()
        if (state.entity_id in named or any(matches(it, state.entity_id) for it in wild))
        and device_class in (None, state.attributes.get("device_class"))
        and call.who.may("states", state.entity_id)
    ]


def _shown(hass: HomeAssistant, who: Identity, state: State) -> Json:
    parts = "entity_id", "state", "attributes", "last_changed", "last_updated"
    shown = {name: as_json(getattr(state, name)) for name in parts}
    source = entity_sources(hass).get(state.entity_id)
    if state.domain in ("group", "zone") or (source and source["domain"] == "group"):
        members = state.attributes.get("persons" if state.domain == "zone" else "entity_id") or ()
        shown["members"] = [it for it in members if who.may("states", it)]
    if state.domain == "sensor":
        shown["rounded"] = async_rounded_state(hass, state.entity_id, state)
    return shown


async def _lookup(hass: HomeAssistant, call: HostCall) -> Json:
    function = call.arguments["function"]
    if function not in LOOKUPS:
        raise Invalid(f'There is no template function "{function}".')
    registries = _Registries(hass, call.who)
    return [registries.answer(function, arguments) for arguments in call.arguments["calls"]]


class _Registries:
    """An area, floor, label or device exists for an app that may read one of its entities."""

    def __init__(self, hass: HomeAssistant, who: Identity) -> None:
        self._hass, self._who = hass, who
        self._template = cache(lambda name: Template(f"{{{{ keep({name}(*given)) }}}}", hass))
        self._sees = cache(self._holds_a_granted_entity)

    def answer(self, function: str, arguments: list[Json]) -> Json:
        subject = str(arguments[0]) if arguments else ""
        if function == "distance":
            self._require_places([str(it).lower() for it in arguments])
        elif function.endswith("_translated"):
            self._who.require("states", subject.lower())
        elif valid_entity_id(subject):
            self._who.require("states", subject)
        elif function in _SUBJECTS and not self._sees(_SUBJECTS[function], subject):
            return None
        found, kind = self._ask(function, *arguments), LOOKUPS[function]
        if kind is None or found is None:
            return found
        if isinstance(found, list):
            return [it for it in found if self._sees(kind, it)]
        return found if self._sees(kind, found) else None

    def _require_places(self, given: list[str]) -> None:
        # A coordinate such as 52.5 has the form of an entity id too.
        entities = [
            it
            for it in filter(valid_entity_id, given)
            if self._hass.states.get(it) or not it[0].isdigit()
        ]
        # One place is measured from the home, and three such distances tell where that is.
        from_home = ["zone.home"] if len(given) + len(entities) <= 2 else []
        for entity_id in entities + from_home:
            self._who.require("states", entity_id)

    def _ask(self, function: str, *given: Json) -> Any:
        kept: list[Any] = []
        try:
            self._template(function).async_render(
                {"keep": lambda it: kept.append(it), "given": given}
            )
        except TemplateError as error:
            raise Invalid(f"{function}: {error}", code="template_error") from None
        return as_json(kept[0])

    def _holds_a_granted_entity(self, kind: str, name: str) -> bool:
        if kind == "entity" or self._who.may("states", "*"):
            return self._who.may("states", name)
        parts = [("entity", "entities")]
        parts += [("device", "devices"), ("area", "areas")] if kind == "label" else []
        return any(
            self._sees(part, it) for part, many in parts for it in self._ask(f"{kind}_{many}", name)
        )

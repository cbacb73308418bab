"""Works out which entities an action would reach."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from homeassistant.config_entries import ConfigEntryState
from homeassistant.const import (
    ATTR_RESTORED,
    ENTITY_MATCH_ALL,
    ENTITY_MATCH_NONE,
    STATE_UNAVAILABLE,
)
from homeassistant.core import HomeAssistant, State, split_entity_id, valid_entity_id
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.target import TargetSelection, async_extract_referenced_entity_ids
from homeassistant.util import dt as dt_util

from ....kernel import Identity
from ....user.wcdcos.errors import Invalid, NotFound

SELECTORS = ("entity_id", "device_id", "area_id", "floor_id", "label_id")
# People use these on entities that are unavailable, to bring them back.
_REVIVING = ("homeassistant.update_entity", "homeassistant.reload_config_entry")
_SWITCHING = ("homeassistant.turn_on", "homeassistant.turn_off", "homeassistant.toggle")
_PROSE = ("message", "title")
_TIME_TO_PROVIDE = timedelta(minutes=5)


@dataclass(frozen=True)
class Targets:
    named: dict[str, set[str]]
    """Each entity, group, device, area, floor or label in the data, and what it stands for."""
    on_entities: bool
    """Whether the action does the same when it is given those entities by their ids."""
    unknown: list[str]
    """The devices, areas, floors, labels and registry ids in the data that do not exist."""

    @property
    def entities(self) -> set[str]:
        return set().union(*self.named.values())

    def names_for(self, entities: set[str]) -> set[str]:
        """Entity ids for just these. A group that is wanted whole stays a group."""
        whole = {
            name: members
            for name, members in self.named.items()
            if valid_entity_id(name) and members and members <= entities
        }
        return {*whole, *entities.difference(*whole.values())}


def resolve(hass: HomeAssistant, action: str, data: Mapping[str, Any]) -> Targets:
    domain, _, name = action.partition(".")
    service = hass.services.async_services_for_domain(domain).get(name)
    by_entity = bool(service and service.schema and cv.is_entity_service_schema(service.schema))
    on_entities = by_entity or action in _SWITCHING
    excluded: set[str] = set()
    # Any other action may well ignore `exclude`.
    if on_entities and isinstance(data.get("exclude"), Mapping):
        for kind, id in _selectors(data["exclude"]):
            excluded |= _entities_of(hass, kind, id)
    named, unknown = {}, []
    for kind, id in _selectors(data):
        name = id if kind == "entity_id" else f"{kind.removesuffix('_id')} {id}"
        try:
            found = _entities_of(hass, kind, id, must_exist=by_entity) - excluded
        except NotFound:
            unknown.append(name)
            continue
        if by_entity and (kind != "entity_id" or id == ENTITY_MATCH_ALL):
            found = {entity for entity in found if serves(hass, action, entity)}
        named[name] = found
    return Targets(named, bool(named or unknown) and on_entities, unknown)


def serves(hass: HomeAssistant, action: str, entity_id: str) -> bool:
    """Whether the action is one for this kind of entity."""
    domain, kind = action.partition(".")[0], entity_id.partition(".")[0]
    if action in _SWITCHING:
        return hass.services.has_service(kind, action.partition(".")[2])
    entry = er.async_get(hass).async_get(entity_id)
    return domain == kind or (entry is not None and entry.platform == domain)


def in_scenes(hass: HomeAssistant, entity_ids: Iterable[str]) -> set[str]:
    """What the scenes among these set. A scene that lives in a hub does not tell."""
    states = (hass.states.get(it) for it in entity_ids if it.startswith("scene."))
    return {it for state in states if state for it in state.attributes.get("entity_id", ())}


def can_act(hass: HomeAssistant, action: str, entities: Iterable[str]) -> bool:
    """One dead bulb does not hold up its room."""
    return action in _REVIVING or any(is_available(hass, entity) for entity in entities)


def exists(hass: HomeAssistant, entity_id: str) -> bool:
    """Whether it is there, or registered and so may come back."""
    entry, state = er.async_get(hass).async_get(entity_id), hass.states.get(entity_id)
    if entry and state and state.attributes.get(ATTR_RESTORED):
        return not _is_abandoned(hass, entry, state)
    return state is not None or (entry is not None and not entry.disabled)


def _is_abandoned(hass: HomeAssistant, entry: er.RegistryEntry, placeholder: State) -> bool:
    """Its integration is not trying to load, and has had time to provide it."""
    owner = hass.config_entries.async_get_entry(entry.config_entry_id or "")
    if owner and owner.state is not ConfigEntryState.LOADED:
        return False
    return dt_util.utcnow() - placeholder.last_changed > _TIME_TO_PROVIDE


def due_by(hass: HomeAssistant, entity_ids: Iterable[str]) -> list[float]:
    """When the time is up for the integrations that have yet to provide these."""
    states = filter(None, map(hass.states.get, entity_ids))
    placeholders = (it for it in states if it.attributes.get(ATTR_RESTORED))
    return [(it.last_changed + _TIME_TO_PROVIDE).timestamp() for it in placeholders]


def narrowed(data: Mapping[str, Any], entities: Iterable[str]) -> dict[str, Any]:
    """The same data, aimed at exactly these entities."""
    rest = {key: value for key, value in data.items() if key not in (*SELECTORS, "exclude")}
    return rest | {"entity_id": sorted(entities)}


def is_confined(who: Identity) -> bool:
    return any("*" not in it.get("targets", ("*",)) for it in (who.grants, *who.limits))


def require_targets(
    hass: HomeAssistant, who: Identity, targets: Targets, data: Mapping[str, Any]
) -> None:
    """Refuse an action that would reach past an app's `targets`, through any of its fields."""
    if not is_confined(who):
        return
    who = replace(who, limits=tuple(_spelt_out(hass, it) for it in who.limits))
    reached = targets.entities
    if not targets.on_entities:
        # The action may mean a device itself, and not its entities.
        reached |= {name for name, entities in targets.named.items() if not entities}
    others = {key: it for key, it in data.items() if key not in (*SELECTORS, *_PROSE, "exclude")}
    for entity in sorted(reached.union(_mentioned(hass, others))):
        who.require("targets", entity)


def _spelt_out(hass: HomeAssistant, limit: Mapping[str, tuple[str, ...]]) -> Mapping[str, Any]:
    """In a job's own grants, a group that is named stands for its members, as does "area porch"."""
    members: set[str] = set()
    for name in limit["targets"]:
        kind, _, id = name.partition(" ")
        if id and f"{kind}_id" in SELECTORS:
            members |= _entities_of(hass, f"{kind}_id", id)
        elif "*" not in name:
            members.update(_mentioned(hass, name))
    return {**limit, "targets": (*limit["targets"], *members)}


def may_see(hass: HomeAssistant, who: Identity, action: str, entity_id: str) -> bool:
    """Whether an app may learn an entity's state: it may read it, or act on it."""
    if who.may("states", entity_id):
        return True
    own_domain = f"{entity_id.partition('.')[0]}."
    return who.may("targets", entity_id) and (
        is_confined(who)
        or serves(hass, action, entity_id)
        or any(granted.startswith(own_domain) for granted in who.grants.get("actions", ()))
    )


def is_available(hass: HomeAssistant, entity_id: str) -> bool:
    state = hass.states.get(entity_id)
    return state is not None and state.state != STATE_UNAVAILABLE


def _selectors(data: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for kind in SELECTORS:
        for value in cv.ensure_list(data.get(kind)):
            if kind != "entity_id":
                ids = [str(value)]
            else:
                ids = [part.strip().lower() for part in str(value).split(",")]
            yield from ((kind, id) for id in ids if id != ENTITY_MATCH_NONE)


def _entities_of(hass: HomeAssistant, kind: str, id: str, must_exist: bool = False) -> set[str]:
    if kind == "entity_id":
        if id == ENTITY_MATCH_ALL:
            return _ungrouped(hass, hass.states.async_entity_ids())
        entity_id = er.async_resolve_entity_id(er.async_get(hass), id)
        if entity_id is None and must_exist:
            if re.fullmatch("[0-9a-f]{32}", id):
                raise NotFound
            raise Invalid(f'"{id[:100]}" is no entity id.', code="invalid_data")
        return _ungrouped(hass, [entity_id] if entity_id else [])
    found = async_extract_referenced_entity_ids(hass, TargetSelection({kind: id}))
    unknown = found.missing_devices | found.missing_areas | found.missing_floors
    if must_exist and (unknown or found.missing_labels):
        raise NotFound
    entries = map(er.async_get(hass).async_get, found.indirectly_referenced)
    return _ungrouped(hass, (it.entity_id for it in entries if it and not it.disabled))


def _ungrouped(hass: HomeAssistant, entity_ids: Iterable[str]) -> set[str]:
    pending = list(entity_ids)
    seen, found = set(pending), set()
    for entity_id in pending:
        members = _members(hass, entity_id)
        if not members:
            found.add(entity_id)
        pending += [member for member in members if member not in seen]
        seen.update(members)
    return found


def _members(hass: HomeAssistant, entity_id: str) -> list[str]:
    state = hass.states.get(entity_id)
    if state is None or state.domain == "scene":
        return []
    listed = state.attributes.get("entity_id") or state.attributes.get("group_entities")
    if not isinstance(listed, list | tuple | set):
        return []
    return [
        member
        for member in listed
        if member != entity_id
        and valid_entity_id(str(member))
        and state.domain in ("group", split_entity_id(member)[0])
    ]


def _mentioned(hass: HomeAssistant, value: Any) -> Iterator[str]:
    """The entities that a value names in any way, such as the keys of `scene.apply`."""
    if isinstance(value, Mapping):
        for kind, id in _selectors(value):
            yield from _entities_of(hass, kind, id)
        yield from _mentioned(hass, [*value, *value.values()])
    elif isinstance(value, list):
        for item in value:
            yield from _mentioned(hass, item)
    elif isinstance(value, str):
        for id in {part.strip().lower() for part in value.split(",")}:
            if hass.states.get(id) or er.async_get(hass).async_get(id):
                yield from _entities_of(hass, "entity_id", id)
            elif dr.async_get(hass).async_get(id):
                yield from _entities_of(hass, "device_id", id) or [f"device {id}"]

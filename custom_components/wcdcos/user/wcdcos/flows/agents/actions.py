"""Home Assistant's actions as tools: which need approval, and what the model may pass."""

import re
from collections.abc import Collection, Iterator, Mapping
from fnmatch import fnmatchcase

from ...schema import Mismatch, Schema
from ...values import HANDS_ON_CONTROL, Json
from ..definitions.fields import field_schema, selector_kind
from ..definitions.vocabulary import ENTITY, listed, one_or_many, record

_OPENING_WORDS = {"disarm", "open", "unlatch", "unlock"}
_GROUPINGS = ("area", "device", "floor", "label")
_OTHER_TARGETS = {"target", *(f"{it}_id" for it in _GROUPINGS)}
_ANY_FORM = (None, "object", "action")
_LIKE_AN_ENTITY = re.compile(r"[a-z][a-z0-9_]*\.[a-z0-9_]+")


def is_sensitive(action: str) -> bool:
    """Whether an action can unlock, open, disarm or hand on control."""
    domain, _, name = action.partition(".")
    words = set(name.split("_"))
    if domain in ("cover", "valve"):
        # Toggling and setting a position open it too.
        return not words & {"close", "stop"}
    return action.startswith(HANDS_ON_CONTROL) or bool(words & _OPENING_WORDS)


def entity_among(allowed: list[str] | None) -> Schema:
    """Small models keep to a list of choices better than to a description."""
    if not allowed:
        return ENTITY
    schema = ENTITY | {"title": f"an entity id from: {', '.join(allowed)}"}
    return schema if any("*" in it for it in allowed) else schema | {"choices": allowed}


class ActionGuard:
    """An action's parameters as the model gets them. Entities are the only way to a target."""

    def __init__(
        self, described: Mapping[str, Json], entities: list[str] | None, fixed: Collection[str]
    ) -> None:
        # Targets add up, so an entity from the model would widen an area that the file has fixed.
        is_aimed = entities is None and any(f"{it}_id" in fixed for it in _GROUPINGS)
        self._entities = [] if is_aimed else entities
        fields = {
            name: field
            for name, field in described["fields"].items()
            if name not in _OTHER_TARGETS and selector_kind(field) not in ("target", *_GROUPINGS)
        }
        self._entity_fields = [k for k, field in fields.items() if selector_kind(field) == "entity"]
        self._typed_fields = {k for k, it in fields.items() if selector_kind(it) not in _ANY_FORM}
        required = [name for name, field in fields.items() if field.get("required")]
        self.parameters: Schema = record({k: field_schema(v) for k, v in fields.items()}, required)
        has_target = described["target"] or "entity_id" in fields
        if (has_target and not is_aimed) or (entities is not None and not self._entity_fields):
            self._entity_fields.append("entity_id")
            self.parameters["properties"]["entity_id"] = one_or_many(entity_among(entities))
            self.parameters["required"] = sorted({*required, "entity_id"})
        if entities:
            for name in self._entity_fields:
                if name != "entity_id" or "choices" not in entity_among(entities):
                    only = f"Only: {', '.join(entities)}"
                    self.parameters["properties"][name]["description"] = only
        if not described["fields"] and not described["target"]:
            # Nothing is known about it, so its own schema has to judge.
            self.parameters["additionalProperties"] = True

    def check(self, arguments: Mapping[str, Json]) -> None:
        for name in sorted(arguments.keys() & _OTHER_TARGETS):
            raise Mismatch((name,), "may not be used. Name entities under entity_id.")
        for name, value in sorted(arguments.items()):
            names_entities = name == "entity_id" or name in self._entity_fields
            # To some actions, no entity means every entity.
            if value == [] and (name == "entity_id" or (names_entities and self._entities)):
                raise Mismatch((name,), "must name an entity.")
            if self._entities is not None and (names_entities or name not in self._typed_fields):
                named = listed(value) if names_entities else list(_targets_in(value))
                check_entities(name, named, self._entities)


def targets_of(fixed: Mapping[str, Json]) -> list[str]:
    """What the file itself aims an action at, as a grant of `targets` names it."""
    found = [it for it in _targets_in(dict(fixed)) if isinstance(it, str)]
    found += [f"{kind} {id}" for kind in _GROUPINGS for id in listed(fixed.get(f"{kind}_id", []))]
    return ["*" if it == "all" else it for it in found]


def _targets_in(value: Json) -> Iterator[Json]:
    """What may be a target in data of an unknown form, such as the keys of a scene's states."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _targets_in(key)
            is_target = key == "entity_id" or key in _OTHER_TARGETS
            yield from listed(item) if is_target else _targets_in(item)
    elif isinstance(value, list):
        for item in value:
            yield from _targets_in(item)
    elif isinstance(value, str):
        parts = (part.strip() for part in value.lower().split(","))
        yield from filter(_LIKE_AN_ENTITY.fullmatch, parts)


def check_entities(name: str, entity_ids: list[Json], allowed: list[str]) -> None:
    for entity_id in entity_ids:
        # A wildcard would also match a second entity after a comma.
        is_one = isinstance(entity_id, str) and _LIKE_AN_ENTITY.fullmatch(entity_id)
        if not (is_one and any(fnmatchcase(entity_id, pattern) for pattern in allowed)):
            problem = f'may not be "{entity_id}". Allowed: {", ".join(allowed) or "no entity"}.'
            raise Mismatch((name,), problem)

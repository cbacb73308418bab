"""The conditions of Home Assistant that the fake home can judge."""

import math
from collections.abc import Callable
from contextlib import suppress

from ..errors import Invalid
from ..flows.definitions.vocabulary import listed
from ..values import Json


def _number(value: Json) -> float:
    with suppress(TypeError, ValueError):
        return float(value)
    return math.nan


def judge(condition: Json, read: Callable[[str], Json]) -> bool:
    """`read` gives an entity's state, with its attributes."""
    kind = condition.get("condition") if isinstance(condition, dict) else "template"
    if kind in ("and", "or", "not"):
        answers = [judge(it, read) for it in condition["conditions"]]
        return all(answers) if kind == "and" else any(answers) == (kind == "or")
    if kind not in ("state", "numeric_state") or "for" in condition:
        raise Invalid(
            "The fake home judges only state and numeric_state conditions, without `for`.",
            code="invalid_condition",
        )

    def bound(key: str, otherwise: float) -> float:
        written = condition.get(key, otherwise)
        names_entity = isinstance(written, str) and written[:1].isalpha()
        return _number(read(written)["state"] if names_entity else written)

    def fits(entity_id: str) -> bool:
        state, attribute = read(entity_id), condition.get("attribute")
        value = state["attributes"].get(attribute) if attribute else state["state"]
        if kind == "state":
            return value in listed(condition["state"])
        return bound("above", -math.inf) < _number(value) < bound("below", math.inf)

    answers = [fits(it) for it in listed(condition["entity_id"])]
    return any(answers) if condition.get("match") == "any" else all(answers)

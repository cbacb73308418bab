"""A value that a type hint declares fits that hint's schema as JSON, and comes back as it was."""

import json
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import NotRequired, TypedDict

import pytest

from wcdcos.hints import decode, encode, schema_of
from wcdcos.schema import Mismatch, conform

DAY = date(2030, 1, 2)


class Bed(Enum):
    NORTH = "north"


class Watering(TypedDict):
    day: date
    litres: NotRequired[Decimal]


@dataclass
class Branch:
    twigs: list[Branch]


type Amount = Decimal | None


@pytest.mark.parametrize(
    ("hint", "value", "stored"),
    [
        (Bed, Bed.NORTH, "north"),
        (Watering | None, {"day": DAY}, {"day": "2030-01-02"}),
        (Branch, Branch([Branch([])]), {"twigs": [{"twigs": []}]}),
        (int | date, DAY, "2030-01-02"),
        (int | date, 3, 3),
        (Amount | list[int], Decimal("1.50"), "1.50"),
        (tuple[date, Bed], (DAY, Bed.NORTH), ["2030-01-02", "north"]),
    ],
)
def test_a_declared_value_comes_back_as_it_was(hint, value, stored):
    assert json.loads(json.dumps(encode(value, hint))) == stored
    assert decode(conform(schema_of(hint), stored), hint) == value


@pytest.mark.parametrize(("hint", "stored"), [(Bed, "south"), (Watering, {"litres": "1"})])
def test_what_a_hint_rules_out_is_refused(hint, stored):
    with pytest.raises(Mismatch):
        conform(schema_of(hint), stored)

"""Splits a long list into requests that each hold the kernel up only briefly."""

from collections.abc import Iterable

from .values import MIB, Json, checked_json

_MOST_ITEMS = 1000


def batches(items: Iterable[Json], what: str, part: int | None = None) -> list[list[Json]]:
    """Check every item (or that `part` of it) first, so that a bad one changes nothing."""
    groups: list[list[Json]] = []
    size = 0
    for item in items:
        length = len(checked_json(item if part is None else item[part], what))
        if not groups or len(groups[-1]) == _MOST_ITEMS or size + length > MIB:
            groups.append([])
            size = 0
        groups[-1].append(item)
        size += length
    return groups

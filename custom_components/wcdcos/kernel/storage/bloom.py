"""Bloom filters, which let "definitely not there" skip the lookup of an id.

A filter lives in memory only and is believed once it holds every stored id, so no crash can leave
it short of one. An id whose insert was rolled back stays in it, which only costs a lookup.
"""

from typing import TYPE_CHECKING

from .state import StorageState

if TYPE_CHECKING:
    from .collections import Collection

_ERROR_RATE = 0.01
_SMALLEST = 10_000
_IDS_A_TURN = 1000


class Filter:
    def __init__(self, documents: int) -> None:
        from pybloom_live import ScalableBloomFilter

        self.ids = ScalableBloomFilter(max(2 * documents, _SMALLEST), _ERROR_RATE)
        self.filled_to: int | None = 0
        """The number of the last stored document that it has taken in; None once it has all."""


def candidates(system: StorageState, collection: Collection, ids: list[str]) -> list[str]:
    """Those of `ids` that a document may have."""
    if not collection.settings.get("bloom"):
        return ids
    filters = system.filters
    if collection.id not in filters:
        sql = "SELECT count(*) FROM documents WHERE collection = ?"
        filters[collection.id] = Filter(system.db.value(sql, (collection.id,)))
        system.wake_at(fill(system))
    if filters[collection.id].filled_to is not None:
        return ids
    known = filters[collection.id].ids
    maybe = [id for id in ids if id in known]
    system.filter_answers.update(maybe=len(maybe), definitely_not=len(ids) - len(maybe))
    return maybe


def add(system: StorageState, collection: Collection, id: str) -> None:
    if found := system.filters.get(collection.id):
        found.ids.add(id)


def fill(system: StorageState) -> float | None:
    """Take in some more stored ids, and say whether to come back."""
    unfinished = False
    for collection, found in system.filters.items():
        if found.filled_to is not None:
            rows = system.db.rows(
                "SELECT number, id FROM documents WHERE collection = ? AND number > ?"
                " ORDER BY number LIMIT ?",
                (collection, found.filled_to, _IDS_A_TURN),
            )
            for _, id in rows:
                found.ids.add(id)
            found.filled_to = rows[-1]["number"] if len(rows) == _IDS_A_TURN else None
            unfinished |= found.filled_to is not None
    return system.now if unfinished else None

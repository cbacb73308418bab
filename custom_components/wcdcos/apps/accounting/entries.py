"""What the ledger remembers of a transaction in order to recognise it again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from datetime import date
from functools import cached_property
from operator import attrgetter
from typing import Any, Self

from .likeness import alike
from .rows import Row

# Whose values a transaction shows when several sources list it. Connections come after files.
_PREFERRED = ("camt", "ofx", "mt940", "table", "qif", "pdf")
_DETAILS = ("currency", "description", "counterparty", "memo", "reference")
_DEFAULTS = {field.name: field.default for field in fields(Row)}
_values = attrgetter(*_DEFAULTS)

EARLIER = ""
"""The origin of a row whose file has since been replaced, or is not known."""


@dataclass(frozen=True)
class Sighting:
    """A row as one source listed it. Days are ordinals, as `date.toordinal` gives them."""

    source: str
    row: Row
    first: int
    last: int
    """The first and last day of that listing."""
    origins: tuple[str, ...] = ()
    """The readings of files that list it. A connection's rows have none."""

    @cached_property
    def day(self) -> int:
        return _ordinal(self.row.date)

    def covers(self, day: int) -> bool:
        # A listing's last day may not have been over.
        return self.first <= day < self.last


@dataclass(frozen=True)
class Entry:
    """One transaction, as the bank told it. The user's edits are kept elsewhere."""

    id: str
    sightings: tuple[Sighting, ...]
    lapsed: bool = False
    """A hold that never posted. It no longer counts."""

    @cached_property
    def row(self) -> Row:
        """The values to show: the preferred source's, with its gaps filled from the others."""
        if len(self.sightings) == 1:
            return self.sightings[0].row
        row, *others = (seen.row for seen in sorted(self.sightings, key=_preference))
        for other in others:
            row = replace(
                row, **{name: getattr(row, name) or getattr(other, name) for name in _DETAILS}
            )
            if other.original_amount and not row.original_amount:
                row = replace(
                    row,
                    original_amount=other.original_amount,
                    original_currency=other.original_currency,
                )
        return row

    def seen_as(self, new: Sighting) -> Entry:
        """The entry after a source has listed it, unchanged if that tells nothing new."""
        kept = list(self.sightings)
        for old in self.sightings:
            if _facts(old) == _facts(new) and (alike(old.row, new.row) or old.row == new.row):
                origins = new.origins and tuple(sorted({*(old.origins or [EARLIER]), *new.origins}))
                if new.row.pending:
                    new = max(old, new, key=lambda seen: seen.last)
                elif _wording(old.row) <= _wording(new.row):
                    new = old
                new = replace(new, origins=origins or old.origins)
                if new == old and not new.row.pending:
                    return self
                kept.remove(old)
                break
        sightings = tuple(sorted([*kept, new], key=_preference))
        return Entry(self.id, sightings, self.lapsed and new.row.pending)

    def is_from(self, origin: str) -> bool:
        return any(origin in seen.origins for seen in self.sightings)

    def without(self, *origins: str) -> Entry:
        """As if these readings had not listed it. With no sighting left, nothing lists it."""
        kept = []
        for seen in self.sightings:
            if (rest := tuple(it for it in seen.origins if it not in origins)) or not seen.origins:
                kept.append(replace(seen, origins=rest))
        return replace(self, sightings=tuple(kept))

    def released(self, origin: str) -> Entry:
        """The entry once its file has been replaced by one that no longer lists it. It stays."""
        sightings = (
            replace(
                seen,
                origins=tuple(sorted({EARLIER if it == origin else it for it in seen.origins})),
            )
            for seen in self.sightings
        )
        return replace(self, sightings=tuple(sightings))

    def to_json(self) -> dict[str, Any]:
        sightings = [
            {"source": seen.source, "first": seen.first, "last": seen.last}
            | {
                "row": {
                    k: v for k, usual in _DEFAULTS.items() if (v := getattr(seen.row, k)) != usual
                }
            }
            | ({"origins": list(seen.origins)} if seen.origins else {})
            for seen in self.sightings
        ]
        return {"id": self.id, "sightings": sightings, "lapsed": self.lapsed}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        sightings = (
            Sighting(
                **seen | {"row": Row(**seen["row"]), "origins": tuple(seen.get("origins", ()))}
            )
            for seen in data["sightings"]
        )
        return cls(data["id"], tuple(sightings), data["lapsed"])


@dataclass(frozen=True, slots=True)
class Batch:
    """One account's rows from one file or one fetch."""

    source: str
    """A statement's format, or the name of a kind of connection."""
    rows: Sequence[Row]
    window: Sequence[str] | None = None
    """For a fetch, the first and last day for which it lists everything that the bank has now."""
    origin: str | None = None
    """For a file, what tells this reading of it from all others."""

    def sightings(self) -> list[Sighting]:
        """The dated rows, in an order that does not depend on the file's."""
        rows = sorted((row for row in self.rows if row.date), key=lambda row: repr(_values(row)))
        named = self.window or [row.date or "" for row in rows]
        days = [_ordinal(day) for day in named] or [0]
        first, last = min(days), max(days)
        origins = (self.origin,) if self.origin else ()
        return [Sighting(self.source, row, first, last, origins) for row in rows]


@dataclass(frozen=True, slots=True)
class Changes:
    new: list[Entry]
    changed: list[Entry]
    """Stored entries to replace. Their `row` or `lapsed` may or may not differ."""
    known: list[tuple[Row, str]]
    """The rows that were stored already, each with the id of its entry."""


def _ordinal(day: str | None) -> int:
    return date.fromisoformat(day or "").toordinal()


def _facts(seen: Sighting) -> tuple[object, ...]:
    return seen.source, seen.row.date, seen.row.amount, seen.row.pending


def _wording(row: Row) -> tuple[int, int, str]:
    """Orders two tellings of the same facts, the fuller first, so that import order is moot."""
    texts = [" ".join((getattr(row, name) or "").split()) for name in _DETAILS]
    return -len("".join(texts)), len(row.description), row.description


def _preference(seen: Sighting) -> tuple[object, ...]:
    rank = _PREFERRED.index(seen.source) if seen.source in _PREFERRED else len(_PREFERRED)
    return seen.row.pending, rank, seen.source, -seen.last, _wording(seen.row)

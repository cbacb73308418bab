"""One receipt from the parts of a mail that tell of the same purchase."""

from dataclasses import replace

from ..receipts.model import Receipt


def merge(receipts: list[Receipt]) -> list[Receipt]:
    """Fold each receipt into an earlier one with its total. The most reliable come first."""
    merged: list[Receipt] = []
    for receipt in receipts:
        for index, kept in enumerate(merged):
            if _same_purchase(kept, receipt):
                merged[index] = _completed(kept, receipt)
                break
        else:
            merged.append(receipt)
    return merged


def _same_purchase(one: Receipt, other: Receipt) -> bool:
    if one.total is None or other.total is None:
        return True
    apart = one.numbers and other.numbers and not set(one.numbers) & set(other.numbers)
    several = "shared" in one.hints and "shared" in other.hints
    if several or (apart and one.kind == other.kind == "invoice"):
        return False
    return abs(other.total) in (abs(one.total), *one.values("charge"))


def _completed(kept: Receipt, other: Receipt) -> Receipt:
    def both[T](first: tuple[T, ...], second: tuple[T, ...]) -> tuple[T, ...]:
        return tuple(dict.fromkeys(first + second))

    hints = set(kept.hints + other.hints)
    hints -= {"doubtful", "implied", "plain"} - set(kept.hints).intersection(other.hints)
    listing = kept if kept.items else other
    hints -= {"summed", "vague"} - set(listing.hints)
    date = kept.date or other.date
    days = {*kept.other_dates, *other.other_dates, other.date}
    other_name = (other.merchant,) if kept.merchant not in ("", other.merchant) else ()
    told = other if kept.total is None or other.kind == "refund" else kept
    return replace(
        kept,
        kind=other.kind if other.kind == "shipment" and kept.kind == "order" else told.kind,
        merchant=kept.merchant or other.merchant,
        aliases=both(kept.aliases, other_name + other.aliases),
        paid_via=both(kept.paid_via, other.paid_via),
        date=date,
        other_dates=tuple(sorted(day for day in days if day and day != date)),
        total=told.total,
        currency=max(kept.currency or "", other.currency or "", key=len) or None,
        amounts=both(kept.amounts, other.amounts),
        numbers=both(kept.numbers, other.numbers),
        cards=both(kept.cards, other.cards),
        items=listing.items,
        hints=tuple(sorted(hints)),
        text=kept.text or other.text,
    )

"""Which of a page's amounts is the total, and what else the bank may have charged."""

from .entries import Entry
from .model import Amount, AmountRole
from .page import flatten
from .roles import SETTLING
from .words import amounts as words

MAX_AMOUNTS = 24
REACH = 3
_KEPT: dict[str, AmountRole] = {
    "subtotal": "subtotal", "shipping": "shipping", "tax": "tax", "discount": "discount",
    "gift_card": "gift_card", "tip": "tip", "instalment": "instalment",
}  # fmt: skip


def labelled_total(entries: list[Entry], *, refund: bool) -> Entry | None:
    """The entry that the page calls its total, or failing that what it calls paid or due."""
    priced = [entry for entry in entries if entry.value]
    if refund and (refunds := [entry for entry in priced if entry.role == "refund"]):
        best = max(refunds, key=lambda entry: (_says_total(entry), entry.value))
        rows = [entry for entry in priced if entry.role == "total" and not entry.in_sentence]
        # A row such as "Shipping refunded" is one part of the total below it.
        if not (rows and rows[-1].value == sum(entry.value for entry in refunds)):
            return best
    for roles in (("total",), ("paid", "due")):
        found = [entry for entry in priced if entry.role in roles]
        found = [entry for entry in found if not entry.in_sentence] or found
        # On a bill, a negative payment settled the one before.
        found = [entry for entry in found if not entry.negative] or found
        if found:
            return _final(found, priced)
    # "Total of this delivery" is no shipping cost when there is no other total.
    worded = [e for e in priced if e.role in ("shipping", "subtotal") and _says_total(e)]
    largest = max((entry.value for entry in priced if entry.role != "aside"), default=0)
    return next((entry for entry in worded if entry.value == largest), None)


def unlabelled_total(entries: list[Entry]) -> Entry | None:
    """The best guess where no label helps: the largest amount, as a sum of the others is."""
    for roles in (("amount",), ("item", "subtotal"), ("instalment", "shipping", "fee")):
        if found := [entry for entry in entries if entry.role in roles and entry.value]:
            best = max(reversed(found), key=lambda entry: entry.value)
            if all(entry.value <= best.value for entry in entries if entry.role == "item"):
                return best
    return None


def _says_total(entry: Entry) -> bool:
    return bool(words.TOTAL.search(flatten(entry.label)))


def _final(totals: list[Entry], entries: list[Entry]) -> Entry:
    totals = [entry for entry in totals if entry.currency in (None, totals[0].currency)] or totals
    largest = max(reversed(totals), key=lambda entry: entry.value)
    last = totals[-1]
    between = [entry for entry in entries if largest.line < entry.line < last.line]
    taken = sum(entry.value for entry in between if entry.role == "discount")
    added = sum(entry.value for entry in between if entry.role in ("shipping", "fee", "tax"))
    reduced = taken and largest.value - last.value in (taken, taken - added)
    return last if reduced else largest


def other_amounts(entries: list[Entry], total: Entry | None) -> tuple[Amount, ...]:
    amounts = [
        Amount(_KEPT[entry.role], entry.value, entry.currency)
        for entry in entries
        if entry.role in _KEPT and entry.value
        if not entry.in_sentence or entry.role in ("instalment", "gift_card")
    ]
    if total:
        amounts = _charges(entries, total) + amounts
    return tuple(dict.fromkeys(amounts))[:MAX_AMOUNTS]


def _charges(entries: list[Entry], total: Entry) -> list[Amount]:
    """The other amounts that may be what was charged. The bank's own confirms one, or none."""
    sums = [
        entry
        for entry in entries
        if entry.role in SETTLING and 0 < entry.value != total.value
        if not words.GIFT.search(flatten(entry.label))
        if (total.role == "refund") == (entry.role == "refund")
        if not entry.in_sentence
        or entry.currency != total.currency
        or entry.value < total.value * 2
    ]
    parts = [entry for entry in sums if entry.role == "total" and entry.value < total.value]
    shipping = [entry.value for entry in entries if entry.role == "shipping"]
    if len(parts) < 2 or total.value - sum(it.value for it in parts) not in (0, *shipping):
        parts = []
    # What stands below the total is not in it yet: a tip, or a credit of any name.
    below = [it for it in entries if it.line > total.line or total.in_sentence]
    closes = total.role in SETTLING and any(it.role == "item" for it in entries if it not in below)
    near = [it for it in below if closes and it.role != "tax" and it.line <= total.line + REACH][:1]
    credits = [it for it in entries if it.role == "gift_card"]
    credits += [it for it in below if it.negative and it.role != "shipping"]
    values = {
        total.value - it.value
        for it in credits + near
        if it.negative or it.role not in ("tip", "aside")
    }
    values |= {total.value - sum({it.value for it in credits if it in below})}
    values |= {total.value + it.value for it in below if it.role == "tip" and not it.in_sentence}
    return [Amount("part" if it in parts else "charge", it.value, it.currency) for it in sums] + [
        Amount("charge", value, total.currency)
        for value in sorted(values)
        if 0 < value != total.value
    ]

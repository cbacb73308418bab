"""Which of a page's amounts is the total, and what else the bank may have charged."""

from decimal import Decimal

from .entries import Entry
from .model import Amount, AmountRole
from .page import flatten
from .roles import SETTLING
from .words import amounts as words

MAX_AMOUNTS = 24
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
    charges = []
    settling = [entry for entry in entries if entry.role in SETTLING and entry.value]
    reductions = [entry for entry in entries if entry.role in ("gift_card", "discount")]
    sums = [entry.value for entry in settling if entry.role == "total"]
    smaller = [value for value in sums if value < total.value]
    shipping = [entry.value for entry in entries if entry.role == "shipping"]
    # Other totals are those of parcels if they make up this one. Else the bank may confirm any.
    in_parts = len(smaller) > 1 and total.value - sum(smaller) in {0, *shipping}
    for entry in settling:
        if entry.value == total.value or (total.role == "refund") != (entry.role == "refund"):
            continue
        same_money = entry.currency in (None, total.currency)
        if entry.in_sentence and same_money and entry.value > total.value * 3 / 2:
            continue
        part = entry.role == "total" and same_money and in_parts
        charges.append(Amount("part" if part else "charge", entry.value, entry.currency))
    # What is taken off or added below the total is not in it yet.
    later = [entry for entry in entries if entry.line >= total.line or total.in_sentence]
    taken = {entry.value for entry in later if entry.role == "gift_card"}
    taken |= {entry.value for entry in later if entry.role == "discount" and entry.negative}
    first_line = total.line + 1 + sum(entry.role == "tax" for entry in later)
    below = [
        e for e in later if e.role == "item" and total.line < e.line <= first_line
        if not e.in_sentence
    ]  # fmt: skip
    tips = [entry.value for entry in later if entry.role == "tip" and not entry.in_sentence]
    values = [total.value - sum(taken, Decimal(0)), *(total.value - value for value in taken)]
    values += [total.value - entry.value for entry in below[:1]]
    values += [total.value + tip for tip in tips[:1]]
    if _gift_left_in(entries, total):
        values += [total.value - entry.value for entry in reductions if entry.role == "gift_card"]
    return charges + [
        Amount("charge", value, total.currency)
        for value in sorted(values)
        if value > 0 and value != total.value
    ]


def _gift_left_in(entries: list[Entry], total: Entry) -> bool:
    """Whether the rows add up to the total without the gift card, which then pays part of it."""
    goods = sum(entry.value for entry in entries if entry.role == "item" and not entry.in_sentence)
    return 0 < goods <= total.value and total.value - goods in {
        sum(entry.value for entry in entries if entry.role in roles)
        for roles in (("shipping", "fee"), ("shipping", "fee", "tax"))
    }

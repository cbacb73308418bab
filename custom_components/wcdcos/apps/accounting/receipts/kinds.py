"""Whether a page is a receipt, and of which kind."""

import re

from .doubts import OPENING_LINES, hints_at_failure, states
from .entries import Entry
from .model import Kind
from .page import Envelope, flatten
from .references import find_cards
from .words import amounts, doubts, fields, kinds


class NotAReceipt(Exception):
    """The page says that no money moved, so no other part of its mail is a receipt either."""


def own_words(subject: str) -> str:
    """The flattened subject without the product names that it quotes."""
    return re.sub(r'["“„«][^"“”»]+["“”»]', " ", flatten(subject))


def refuse_by_subject(subject: str) -> None:
    if amounts.REFUND.search(subject):
        return
    billed = kinds.INVOICE.search(subject) or kinds.RECEIPT.search(subject)
    if kinds.FAILED.search(subject) or kinds.NOTICE.search(subject):
        raise NotAReceipt
    if kinds.PAYMENT.search(subject) and not billed and hints_at_failure([subject]):
        raise NotAReceipt
    if kinds.QUOTE.search(subject) and (not billed or "forma" in subject):
        raise NotAReceipt


def refuse_by_text(subject: str, flats: list[str], *, numbered: bool, paid: bool) -> None:
    """`numbered` and `paid` say that the page has an order number, and an amount called paid."""
    text = "\n".join([subject, *flats])
    if states(kinds.FAILED, "\n".join(flats[:OPENING_LINES])) or kinds.CANCELLED.search(subject):
        raise NotAReceipt
    if not paid and doubts.UNSETTLED.search(subject) and hints_at_failure(flats):
        raise NotAReceipt
    title = _title(flats)
    billed = is_titled(subject, flats)
    if kinds.QUOTE.search(title) and not paid and (not billed or "forma" in title):
        raise NotAReceipt
    if billed and numbered:
        return
    said = (kinds.CONFIRMED, kinds.SETTLED, kinds.PAYMENT_METHOD)
    confirmed = billed or any(pattern.search(text) for pattern in said)
    if states(kinds.NO_BILL, text) and not (billed or paid):
        raise NotAReceipt
    settled = billed or paid or confirmed or numbered or kinds.PAYMENT.search(subject)
    if not settled and kinds.RENEWS_LATER.search("\n".join(flats[:4])):
        raise NotAReceipt
    ordered = kinds.ORDER.search(subject) and not kinds.UNFINISHED.search(subject)
    placed = numbered and (paid or ordered or find_cards(text))
    if kinds.UNFINISHED.search(text) and not confirmed and not placed:
        raise NotAReceipt


def is_alert(envelope: Envelope, subject: str, flats: list[str], entries: list[Entry]) -> bool:
    """Whether a bank tells of a movement. It knows the amount, but nothing of an order."""
    sender = flatten(f"{envelope.name} {envelope.address}")
    billed = kinds.INVOICE.search(subject) or fields.PAYMENT_SERVICE.search(sender)
    if billed or any(each.value and each.role in ("subtotal", "shipping") for each in entries):
        return False
    # An alert is short. In a long mail's small print, the same words are about other things.
    said = flats if len(flats) < 45 else flats[:OPENING_LINES]
    signs = set(kinds.ALERT.findall("\n".join([subject, sender, *said])))
    shop = kinds.RECEIPT.search(subject) or any(each.role == "total" for each in entries)
    return len(signs) + bool(kinds.BANK.search(sender)) >= 2 + bool(shop)


def _title(flats: list[str]) -> str:
    """The cells near the top that start with what kind of document this is."""
    rows = [flat for flat in flats[:14] if flat.count("\t") < 2 or re.search(r"\d", flat)]
    cells = [cell for flat in rows for cell in flat.split("\t") if len(cell) < 60]
    titles = (kinds.QUOTE, kinds.INVOICE, kinds.RECEIPT, kinds.CREDIT_NOTE)
    return "\n".join(
        cell
        for cell in cells
        if any(pattern.match(cell) for pattern in titles) and not kinds.MENU.fullmatch(cell)
    )


def is_refund(subject: str, flats: list[str], entries: list[Entry]) -> bool:
    refunds = {entry.value for entry in entries if entry.role == "refund" and entry.value}
    totals = [entry for entry in entries if entry.role == "total"]
    # A row that takes credit off an order is no title.
    head = flats[: totals[0].line] if totals else flats
    title = _title([flat for flat in head if not re.search(r"-\W{0,2}\d+[.,]\d\d", flat)])
    if amounts.REFUND.search(subject) or kinds.CREDIT_NOTE.search(title):
        return True
    if totals and all(entry.negative for entry in totals):
        return True
    if kinds.RETURN.search(subject) or kinds.CANCELLED.search(subject):
        sent_back = kinds.RETURN.search(subject) and not kinds.ROUND_TRIP.search(subject)
        return bool(refunds or sent_back) or states(amounts.REFUND, "\n".join(flats[:6]))
    settled = {entry.value for entry in entries if entry.role in ("total", "paid", "due")}
    if not refunds or not settled <= refunds:
        return False
    # Below a receipt's sums, a sentence about refunds is its cancellation policy.
    first = next(entry for entry in entries if entry.role in ("refund", "total", "paid", "due"))
    return first.role == "refund" or any(e.role == "refund" and not e.in_sentence for e in entries)


def kind_of(subject: str, flats: list[str], entries: list[Entry]) -> Kind:
    """The kind of a receipt that is no refund."""
    heading = f"{subject}\n{_title(flats)}"
    if kinds.INVOICE.search(heading):
        return "invoice"
    if kinds.SHIPMENT.search(subject) and not amounts.PAID.search(subject):
        return "shipment"
    if kinds.PAYMENT.search(heading):
        return "payment"
    if kinds.ORDER.search(subject):
        return "order"
    roles = {entry.role for entry in entries}
    return "invoice" if "due" in roles else "payment" if "paid" in roles else "order"


def is_titled(subject: str, flats: list[str]) -> bool:
    """Whether the page calls itself an invoice, a receipt or a confirmation."""
    return any(p.search(f"{subject}\n{_title(flats)}") for p in (kinds.INVOICE, kinds.RECEIPT))


def announces_purchase(subject: str, flats: list[str]) -> bool:
    heading = f"{subject}\n{_title(flats)}"
    named = (
        kinds.INVOICE,
        kinds.PAYMENT,
        kinds.ORDER,
        kinds.SHIPMENT,
        kinds.RETURN,
        kinds.THANKS,
        amounts.REFUND,
    )
    return any(pattern.search(heading) for pattern in named)

"""Reading one page of text as a receipt."""

import datetime as dt
import re
from collections import Counter
from dataclasses import replace

from . import kinds
from .certainty import Findings, certainty
from .entries import Entry, find_entries
from .figures import SHARED_SYMBOLS, find_amounts, may_hold_money
from .item_names import Names
from .items import find_items
from .model import MAX_TEXT, Kind, Receipt
from .naming import name_purchase
from .orders import split_orders
from .page import Envelope, flatten
from .parties import find_parties
from .references import find_cards, find_numbers, issue_date, payment_days
from .roles import row_role
from .sums import reconcile
from .totals import labelled_total, other_amounts, unlabelled_total
from .words import fields
from .words import kinds as words

# How far from a receipt's own date the days that it names are believed.
EARLIEST_DAY = dt.timedelta(days=-30)
LATEST_DAY = dt.timedelta(days=90)


def read_page(
    envelope: Envelope,
    lines: list[str],
    titles: frozenset[str] = frozenset(),
    *,
    document: bool = False,
) -> list[Receipt]:
    """The receipts on a page, still without ids. A `document` is an attachment or a file.

    Raises NotAReceipt for a quote, a reminder, a failed payment, a cart or a bank's alert.
    """
    subject = kinds.own_words(envelope.subject)
    kinds.refuse_by_subject(subject)
    if not any(map(may_hold_money, lines)) and not words.SHIPMENT.search(subject):
        return []
    lines = _turn_columns(lines)
    if not (orders := split_orders(lines)):
        return list(filter(None, [_read(envelope, lines, titles, document=document)]))
    read = {key: _read(envelope, own, titles, document=document) for key, own in orders.items()}
    return [
        replace(receipt, numbers=(number,), hints=(*receipt.hints, "shared"))
        for number, receipt in read.items()
        if receipt
    ]


def _read(
    envelope: Envelope, lines: list[str], titles: frozenset[str], *, document: bool
) -> Receipt | None:
    subject = kinds.own_words(envelope.subject)
    text = "\n".join(lines)
    flat = flatten(text)
    flats = flat.split("\n")
    entries = find_entries(lines)
    if not document and kinds.is_alert(envelope, subject, flats, entries):
        raise kinds.NotAReceipt
    refund = kinds.is_refund(subject, flats, entries)
    adds_up = reconcile(entries, refund=refund)
    total = labelled_total(entries, refund=refund)
    numbers, cards = find_numbers(text, envelope), find_cards(flat)
    sure = certainty(
        Findings(
            envelope=envelope,
            subject=subject,
            flats=flats,
            entries=entries,
            total=total,
            numbered=bool(numbers),
            has_card=bool(cards),
            refund=refund,
            adds_up=adds_up,
            document=document,
        )
    )
    paid = {entry.value for entry in entries if entry.role == "paid" and not entry.in_sentence}
    if not sure:
        return None
    if not refund:
        kinds.refuse_by_text(subject, flats, numbered=bool(numbers), paid=bool(paid))
    kind: Kind = "refund" if refund else kinds.kind_of(subject, flats, entries)
    if not total and (not document or kinds.is_titled("", flats) or adds_up):
        # The prices in a parcel's list are not its total.
        stated = [e for e in entries if kind != "shipment" or e.in_sentence or e.role != "item"]
        total = unlabelled_total(stated)
    reductions = {entry.line for entry in entries if entry.role == "discount"}
    names = Names(envelope, lines, {entry.line for entry in entries}, reductions, titles)
    items, summed = find_items(names, entries, total)
    items, vague = name_purchase(names, entries, total, items)
    if not total and (document or not numbers or not (items or entries)):
        return None

    currency = _currency(total, entries, text)
    date, other_dates = _dates(envelope, flat, currency, document=document)
    parties = find_parties(envelope, lines, letterhead=document)
    hints = {
        "doubtful": sure == "doubtful",
        "implied": sure != "stated",
        "summed": summed,
        "vague": vague,
        "plain": sure == "plain",
        "forwarded": envelope.forwarded,
        "paid": (total and total.value in paid) or words.SETTLED.search(flat),
        "tip": words.TIPPED_TRADE.search(f"{flatten(parties.merchant)}\n{flat}"),
        "split": words.SHIPS_IN_PARTS.search(flat),
    }
    return Receipt(
        kind=kind,
        merchant=parties.merchant,
        aliases=parties.aliases,
        paid_via=parties.paid_via,
        date=date,
        other_dates=other_dates,
        total=None if total is None else -total.value if refund else total.value,
        currency=currency,
        amounts=other_amounts(entries, total),
        numbers=numbers,
        cards=cards,
        items=tuple(items),
        hints=tuple(hint for hint, applies in hints.items() if applies),
        text=text[:MAX_TEXT],
    )


def _turn_columns(lines: list[str]) -> list[str]:
    """Make a row of labels over a row of values into one line for each label."""
    turned: list[str] = []
    for line in lines:
        labels, values = turned[-1].split("\t") if turned else [], line.split("\t")
        if len(labels) == len(values) > 1 and _are_labels(turned[-1], values):
            turned[-1:] = map("\t".join, zip(labels, values, strict=True))
        else:
            turned.append(line)
    return turned


def _are_labels(line: str, values: list[str]) -> bool:
    flat = flatten(line)
    if re.search(r"\d", line) or fields.ITEM_COLUMN.search(flat) or fields.QUANTITY.search(flat):
        return False
    labels = line.split("\t")
    known = (fields.NUMBER, fields.DATE, fields.SELLER)
    if find_amounts("\t".join(values)):
        pairs = zip(labels, values, strict=True)
        priced = [label for label, value in pairs if find_amounts(value)]
        roles = {row_role(cell) for cell in priced}
        # A lone "Price" over the last column heads a list of goods, whatever the first is called.
        heads_goods = roles - {"aside"} == {"amount"} and not any(
            pattern.search(flat) for pattern in known
        )
        return row_role(values[0]) == "item" and "item" not in roles and not heads_goods
    return all(any(pattern.search(cell) for pattern in known) for cell in flat.split("\t")[:2])


def _currency(total: Entry | None, entries: list[Entry], text: str) -> str | None:
    seen = Counter(entry.currency for entry in entries if entry.currency)
    currency = (total and total.currency) or next((c for c, _ in seen.most_common(1)), None)
    codes = re.findall(r"\b[A-Z]{3}\b", text)
    if currency in SHARED_SYMBOLS:
        return next((code for code in codes if code in SHARED_SYMBOLS[currency]), currency)
    named = (code for code in codes if code in ("EUR", "USD", "GBP", "CHF"))
    return currency or next(named, "EUR" if "€" in text else None)


def _dates(
    envelope: Envelope, flat: str, currency: str | None, *, document: bool
) -> tuple[dt.date | None, tuple[dt.date, ...]]:
    month_first = currency in ("$", "USD")
    date = envelope.sent
    if document or not date:
        date = issue_date(flat, envelope.sent, month_first=month_first) or date
    if not date:
        return None, ()
    days = {*payment_days(flat, date, month_first=month_first), envelope.sent or date}
    if envelope.sent and not EARLIEST_DAY <= envelope.sent - date <= LATEST_DAY * 6:
        date = envelope.sent
    near = (day for day in days - {date} if EARLIEST_DAY <= day - date <= LATEST_DAY)
    return date, tuple(sorted(near))[:6]

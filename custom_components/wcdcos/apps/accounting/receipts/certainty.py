"""How sure it is that a page records a purchase.

No single word decides, as every shop words things its own way. Signs add up, and most of them
lie in the page's structure. A cart, a quote and a failed payment have that structure too, so a
page is doubted when it shows a sign of being one of those.
"""

import re
from dataclasses import dataclass
from typing import Literal

from . import kinds
from .doubts import (
    asks_other_means,
    awaits_payment,
    awaits_reader,
    denies_amount,
    denies_payment,
    hints_at_failure,
    leaves_open,
    states,
)
from .entries import Entry
from .figures import may_hold_money
from .page import Envelope, flatten
from .references import find_cards, labelled_numbers
from .roles import SETTLING
from .words import amounts, doubts, fields
from .words import kinds as words

type Certainty = Literal["stated", "implied", "plain", "doubtful"]
"""A page states a purchase in words, implies it by an order's number, a card or the like,
or is a plain list with a total that nothing speaks against."""

WORTH_KEEPING = 2
SURE = 3
SHORT_NOTE = 1000
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])")


@dataclass(frozen=True, slots=True, kw_only=True)
class Findings:
    """What has been read off a page. `subject` and `flats` are flattened."""

    envelope: Envelope
    subject: str
    flats: list[str]
    entries: list[Entry]
    total: Entry | None
    numbered: bool
    has_card: bool
    refund: bool
    adds_up: bool
    document: bool


def certainty(page: Findings) -> Certainty | None:
    """None for a page that is not worth keeping."""
    score = _signs(page)
    if score < WORTH_KEEPING:
        return None
    if score < SURE:
        return "doubtful"
    return "stated" if page.refund else _evidence(page)


def is_worth_reading(envelope: Envelope, text: str) -> bool:
    """A quick test that most adverts fail: they have prices, but no sum and no payment."""
    subject = flatten(envelope.subject)
    if envelope.forwarded or words.SHIPMENT.search(subject):
        return True
    if not may_hold_money(text):
        return False
    announced = kinds.announces_purchase(subject, []) or kinds.is_titled(subject, [])
    if not envelope.bulk and (announced or len(text) < SHORT_NOTE):
        return True
    # Neighbouring cells run together here, as in "19.99Total24.99".
    lines = dict.fromkeys(" ".join(line.split()) for line in text[:200_000].splitlines())
    flat = flatten(_JOINT.sub(" ", "\n".join(lines)[:20_000]))
    signs = (amounts.TOTAL, amounts.PAID, amounts.DUE, amounts.REFUND, words.RECEIPT)
    return any(sign.search(flat) for sign in signs) or bool(
        (announced or not envelope.bulk) and (labelled_numbers(flat) or find_cards(flat))
    )


def _evidence(page: Findings) -> Certainty:
    """The less a page says that it was paid or ordered, the less it takes to doubt it."""
    subject, flats = page.subject, page.flats
    text = "\n".join([subject, *flats])
    rows = [entry for entry in page.entries if not entry.in_sentence]
    roles = {row.role for row in rows}
    titled = kinds.is_titled(subject, flats)
    if denies_payment(subject):
        return "doubtful"
    if "paid" in roles or (titled and page.document):
        return "stated"
    if doubts.UNSETTLED.search(subject) or hints_at_failure([subject, *flats]):
        return "doubtful"
    if not rows and denies_amount(flats):
        return "doubtful"
    told = any(_tells_of_payment(flats[entry.line]) for entry in page.entries)
    told = told or any(amounts.CARD.search(flatten(row.label)) for row in rows)
    told = told or (page.adds_up and not rows and bool(doubts.MONEY.search(text)))
    identified = page.numbered or page.has_card
    if page.envelope.bulk and not (identified or page.total or titled or told):
        return "doubtful"
    if titled or words.SETTLED.search(text):
        return "stated"
    # Thanks for an order do not say that it went through, nor that it is a new one.
    if asks_other_means(flats) or (page.envelope.bulk and doubts.REORDER.search(subject)):
        return "doubtful"
    if words.CONFIRMED.search(text):
        return "stated"
    if leaves_open(subject, flats[: rows[0].line] if rows else flats):
        return "doubtful"
    announced = kinds.announces_purchase(subject, flats)
    if not told and awaits_reader(subject, flats, ordered=announced):
        return "doubtful"
    # A circular knows the reader's card too, and calls a cart an order.
    placed = labelled_numbers(subject) or (page.numbered and not doubts.LEFT_BEHIND.search(subject))
    tendered = page.has_card or words.PAYMENT_METHOD.search(text) or placed
    if page.envelope.bulk and not (told or (announced and tendered)):
        return "doubtful"
    if _is_offer(page, text, told=told):
        return "doubtful"
    named = kinds.announces_purchase(words.THANKS.sub("", subject), flats)
    marks = (told, named, page.has_card, page.document, states(words.PAID_FOR, text))
    ordered = page.numbered and (fields.ORDER_NUMBER.search(text) or "shipping" in roles)
    if any(marks) or ordered or _is_collected(page):
        return "implied"
    # With no mark of a purchase, talk of paying or of booking is about what is still to come.
    return "doubtful" if awaits_payment(flats) else "plain"


def _is_offer(page: Findings, text: str, *, told: bool) -> bool:
    """Whether a page that neither states nor denies a purchase reads like a quote or a cart."""
    if page.has_card:
        return False
    if doubts.PROPOSAL.search(text) or doubts.LAST_STEP.search(text):
        return True
    if told or _is_collected(page) or kinds.announces_purchase(page.subject, page.flats):
        return False
    offered = words.QUOTE.search(text) or words.ADVERT.search(text)
    ordered = page.numbered and fields.ORDER_NUMBER.search(text)
    return bool(doubts.DISCLAIMER.search(text) or (offered and not ordered))


def _is_collected(page: Findings) -> bool:
    """A bill that the shop will debit. A circular promises that too."""
    return not page.envelope.bulk and states(words.COLLECTING, "\n".join(page.flats))


def _tells_of_payment(flat: str) -> bool:
    return any(each.search(flat) for each in (words.PAID_FOR, words.CONFIRMED))


def _signs(page: Findings) -> int:
    subject, flats, total = page.subject, page.flats, page.total
    text = "\n".join(flats)
    rows = {entry.role for entry in page.entries if not entry.in_sentence}
    # The terms that are attached to an order have the order's subject too.
    heading = "" if page.document and not total else subject
    titled = kinds.is_titled(heading, flats)
    confirmed = words.CONFIRMED.search(f"{heading}\n{text}") or words.PAYMENT_METHOD.search(text)
    repaid = page.refund and (
        amounts.REFUND.search(f"{subject}\n{text}")
        or any(doubts.MONEY.search(flats[entry.line]) for entry in page.entries)
    )
    strong = (page.numbered, page.has_card, titled, confirmed, repaid, "paid" in rows)
    weak = (
        total or "amount" in rows,
        not page.envelope.bulk
        and any(it.in_sentence and it.role in SETTLING for it in page.entries),
        any(amounts.CARD.search(flatten(entry.label)) for entry in page.entries),
        page.document,
        words.PAYMENT.search(heading),
        kinds.announces_purchase(heading, flats),
        page.adds_up or rows & {"tax", "shipping", "tip"},
        any(it.search(text) for it in (amounts.PAID, words.PAID_FOR, words.RECEIPT)),
        page.adds_up and not rows,
        _is_collected(page),
    )
    score = 2 * sum(map(bool, strong)) + sum(map(bool, weak))
    if not (page.numbered or page.has_card or "paid" in rows or (titled and total)):
        score -= page.envelope.bulk and not confirmed
        billed = titled or (confirmed and words.PAYMENT.search(subject))
        score -= 2 * bool(words.ADVERT.search(text) and not billed)
        score -= 2 * bool(words.ADVERT.search(subject) and not words.PAYMENT.search(subject))
        score -= subject.rstrip().endswith("?")
    return score

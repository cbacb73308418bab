"""What speaks for and against a payment and a purchase, apart from the amount."""

import math
import re
from dataclasses import dataclass, field
from decimal import Decimal

from ..receipts.model import Item
from .names import Likeness, likeness, merchant_name
from .payments import Payment
from .purchases import Purchase
from .words import words_of

# The days from receipt to payment within which a merchant's name is proof.
USUAL_DAYS = range(-10, 22)
INVOICE_DAYS = range(-10, 46)
# Without the name, or with another amount, the two have to be closer.
CLOSE_DAYS = range(-1, 6)


@dataclass(frozen=True, slots=True)
class Evidence:
    payment: Payment
    purchase: Purchase
    name: Likeness
    service: str | None
    """The payment service that both name."""
    number: str | None
    """The purchase's number in the bank's text."""
    other_number: bool
    """The bank's text has another number of the same form."""
    card: bool | None
    """Whether the card agrees. None if either names none."""
    days: int
    """From the purchase's nearest date to the payment."""
    on_account: bool
    """An invoice that was not paid on the spot."""

    @property
    def timely(self) -> bool:
        return self.days in (INVOICE_DAYS if self.on_account else USUAL_DAYS)

    @property
    def close(self) -> bool:
        return self.days in CLOSE_DAYS

    @property
    def weight(self) -> int:
        # Squared delays keep equal orders in sequence: two of 3 days beat one of 1 and one of 5.
        weight = _nearness(self.days, self.on_account) + 0.0001
        weight *= (0.5, 0.6, 0.8, 1)[max(self.name, Likeness.PARTIAL if self.service else 0)]
        weight *= {True: 1.1, None: 1, False: 0.95}[self.card]
        # A reminder is nearer to the payment than the invoice is, and must not take its place.
        weight *= 0.25 if self.purchase.doubtful else 1
        return round((weight + (4 if self.number else 0)) * 1_000_000)

    def reasons(self) -> list[str]:
        reasons = []
        if self.number:
            reasons.append(f"The bank's text has the receipt's number {self.number}.")
        if self.name >= Likeness.PARTIAL:
            reasons.append("The bank's text names the merchant.")
        elif self.service:
            reasons.append(f"It was paid through {self.service}.")
        else:
            reasons.append("The bank's text does not name the merchant.")
        if self.card:
            reasons.append("The receipt names this card or account.")
        days = (self.payment.transaction.date - self.purchase.date).days
        count = f"{abs(days)} day{'s' * (abs(days) != 1)} {'earlier' if days > 0 else 'later'}"
        return [*reasons, f"The receipt is dated {count if days else 'the same day'}."]


@dataclass(slots=True)
class Proposal:
    """A way in which a payment pays for a purchase."""

    evidence: Evidence
    sure: bool
    why: list[str] = field(default_factory=list)
    items: tuple[Item, ...] | None = None
    """For a payment of a part, the items that it is known to cover."""
    difference: Decimal | None = None
    leaves_rest: bool = False
    """The user linked a payment that is short of the total; another may make it up."""


def weigh(payment: Payment, purchase: Purchase) -> Evidence:
    receipts = purchase.receipts
    cards = {card for receipt in receipts for card in receipt.cards}
    on_account = any(r.kind == "invoice" for r in receipts) and not purchase.hinted("paid")
    days = {day for r in receipts for day in (r.date, *r.other_dates) if day}
    delays = sorted((payment.made - day).days for day in days)
    name = max((likeness(each, payment.name) for each in purchase.names), default=Likeness.NONE)
    # A ticket seller has the bank print the event, which its subject names.
    printed = [word for word in payment.name.words if len(word) > 2]
    if len(printed) > 1 and any(set(printed) <= set(words_of(r.subject)) for r in receipts):
        name = max(name, Likeness.PARTIAL)
    services = (
        service
        for receipt in receipts
        for service in receipt.paid_via
        if likeness(merchant_name(service), payment.name) == Likeness.CLEAR
    )
    numbers = (
        written
        for key, written in purchase.numbers.items()
        # A short number is also a branch's or a card's.
        if key in payment.numbers
        and (len(key) > 5 or key in payment.quoted or (name and on_account))
    )
    number = next(numbers, None)
    return Evidence(
        payment=payment,
        purchase=purchase,
        name=name,
        service=next(services, None),
        number=number,
        other_number=not number
        and any(_same_series(one, other) for one in payment.quoted for other in purchase.numbers),
        card=bool(cards & payment.cards) if cards and payment.cards else None,
        days=max(delays, key=lambda delay: _nearness(delay, on_account)),
        on_account=on_account,
    )


def _same_series(one: str, other: str) -> bool:
    """Whether one merchant's counter gave both. Any two numbers may have the same length."""
    if one == other or re.sub(r"\d", "0", one) != re.sub(r"\d", "0", other):
        return False
    return not one.isdigit() or one[: len(one) // 2] == other[: len(one) // 2]


def _nearness(days: int, on_account: bool) -> float:
    if days < 0:
        return (0.6 if on_account else 0.93) * math.exp(-((days / 14) ** 2))
    return math.exp(-((days / (40 if on_account else 20)) ** 2))

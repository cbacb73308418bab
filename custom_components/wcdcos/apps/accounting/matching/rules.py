"""The ways in which one payment settles one whole purchase, from the surest down."""

from decimal import Decimal

from ..money import format_amount
from ..receipts.figures import same_currency
from .evidence import CLOSE_DAYS, USUAL_DAYS, Evidence, Proposal
from .names import Likeness, merchant_name, says_nothing
from .payments import Payment
from .purchases import Purchase, from_service

LARGEST_TIP = Decimal("0.35")
USUAL_TIPS = (5, 10, 12.5, 15, 18, 20, 22, 25)


def may_fit(payment: Payment, purchase: Purchase) -> bool:
    """A quick test that every pair passes for which any rule holds."""
    if not payment.numbers.isdisjoint(purchase.numbers):
        return True
    sizes = {payment.size, *(value for value, _ in payment.originals)}
    if any(value in sizes for value, _ in purchase.charges()):
        return True
    total, currency = purchase.total, purchase.first.currency
    comparable = same_currency(currency, payment.transaction.currency)
    if total and comparable and not total * 19 / 20 <= payment.size <= total * 3 / 2:
        return False
    days = (day for r in purchase.receipts for day in (r.date, *r.other_dates) if day)
    return any((payment.made - day).days in CLOSE_DAYS for day in days)


def equal_amount(evidence: Evidence) -> str | None:
    """In words, how the bank's amount is the receipt's. None if it is not."""
    payment, purchase = evidence.payment, evidence.purchase
    own = payment.transaction.currency
    for value, currency in purchase.charges():
        if value == payment.size and same_currency(currency, own):
            if value == purchase.total:
                return "The amount is the receipt's total."
            return "The amount is what the receipt says was charged."
    for value, currency in purchase.charges():
        for original, named in payment.originals:
            foreign = named or not same_currency(currency, own)
            if value == original != payment.size and foreign and same_currency(currency, named):
                return f"The original amount is the receipt's {_money(value, currency)}."
    return None


def _money(value: Decimal, currency: str | None) -> str:
    return f"{format_amount(value)} {currency or ''}".strip()


def named(evidence: Evidence) -> Proposal | None:
    """The same amount, with the merchant's name, the payment service or the number."""
    equal = equal_amount(evidence)
    if not equal or evidence.other_number:
        return None
    if evidence.number and evidence.days >= USUAL_DAYS.start:
        return Proposal(evidence, True, [equal])
    if evidence.name == Likeness.CLEAR and evidence.timely:
        return Proposal(evidence, True, [equal])
    if evidence.name == Likeness.PARTIAL and evidence.days in range(-3, 11):
        return Proposal(evidence, True, [equal])
    if evidence.service and evidence.timely and _only_names_service(evidence):
        return Proposal(evidence, True, [equal])
    return None


def _only_names_service(evidence: Evidence) -> bool:
    """The service's own receipt proves the payment. A shop's does if no other shop is named."""
    if any(map(from_service, evidence.purchase.receipts)):
        return True
    service = merchant_name(evidence.service or "").words
    others = [word for word in evidence.payment.name.telling if word not in service]
    return not others or says_nothing(evidence.payment.text)


def unnamed(evidence: Evidence) -> Proposal | None:
    """The same amount within days, under a name that does not speak against it."""
    equal = equal_amount(evidence)
    if not equal or not evidence.close or evidence.other_number or evidence.card is False:
        return None
    payment = evidence.payment
    if payment.size != evidence.purchase.total and "original" in equal:
        return Proposal(evidence, True, [equal])
    if says_nothing(payment.text, card_agrees=bool(evidence.card)) and (
        evidence.card or payment.size % 5
    ):
        return Proposal(evidence, True, [equal])
    return None


def tipped(evidence: Evidence) -> Proposal | None:
    """The merchant and the day agree, and the bank charged a little more."""
    payment, purchase, total = evidence.payment, evidence.purchase, evidence.purchase.total
    if not total or payment.incoming or evidence.name < Likeness.PARTIAL or not evidence.close:
        return None
    tip, receipt = payment.size - total, purchase.first
    if not 0 < tip <= max(total * LARGEST_TIP, min(total / 2, Decimal(3))):
        return None
    if evidence.other_number or not same_currency(receipt.currency, payment.transaction.currency):
        return None
    shares = {
        round(base * Decimal(percent) / 100, 2)
        for base in (total, total - sum(receipt.values("tax")), *receipt.values("subtotal"))
        for percent in USUAL_TIPS
    }
    looks_like_tip = tip % Decimal("0.5") == 0 or payment.size % 1 == 0 or tip in shares
    in_person = not receipt.values("shipping") and not purchase.parts
    likely = purchase.hinted("tip") + looks_like_tip + in_person >= 2
    sure = likely and evidence.name == Likeness.CLEAR and not receipt.values("tip")
    why = f"The charge is {format_amount(tip)} more than the receipt, which looks like a tip."
    return Proposal(evidence, sure, [why], difference=tip)


def possible(evidence: Evidence) -> Proposal | None:
    """What is worth showing to the user, though it proves nothing."""
    payment, purchase, total = evidence.payment, evidence.purchase, evidence.purchase.total
    known = evidence.name >= Likeness.PARTIAL
    if evidence.other_number and not (known and evidence.close):
        return None
    if equal := equal_amount(evidence):
        related = evidence.name or evidence.service
        plausible = evidence.number or (evidence.close and evidence.card is not False)
        if (
            plausible
            or (related and evidence.timely)
            or (known and evidence.days in range(-20, 61))
        ):
            return Proposal(evidence, False, [equal])
        return None
    if evidence.other_number or not (evidence.number or (known and evidence.close)):
        return None
    currency = purchase.first.currency
    if not total:
        return None if purchase.order else Proposal(evidence, False, ["The receipt has no total."])
    if not same_currency(currency, payment.transaction.currency):
        if any(named == currency for _, named in payment.originals):
            return None
        why = (
            f"The receipt is for {_money(total, currency)}, and the bank gives no original amount."
        )
        return Proposal(evidence, False, [why])
    if evidence.number or abs(payment.size - total) <= total / 20:
        why = f"The receipt is for {_money(total, currency)}."
        return Proposal(evidence, False, [why], difference=payment.size - total)
    return None

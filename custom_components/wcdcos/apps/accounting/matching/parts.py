"""An order that is paid in parts: by parcel, by seller or by instalment."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from ..receipts.figures import same_currency
from ..receipts.model import Item
from .evidence import Evidence, Proposal
from .names import Likeness
from .purchases import Purchase, same_item

SHIPPING_DAYS = range(-1, 46)
MAX_ITEMS_TO_COMBINE = 8
MAX_CHARGES = 10
# Among more charges than this, some add up to any total by chance.
FEW_CHARGES = 5
CENT = Decimal("0.01")


def pay_in_parts(order: Purchase, candidates: list[Evidence], paid: Decimal) -> list[Proposal]:
    """Those of the candidates that pay a part of the order. `paid` is accounted for already."""
    totals = sorted({value for value, _ in order.charges()})
    return next(filter(None, (_pay(order, total, candidates, paid) for total in totals)), [])


def _pay(
    order: Purchase, total: Decimal, candidates: list[Evidence], paid: Decimal
) -> list[Proposal]:
    owed, receipt = total - paid, order.first
    fitting = [
        each
        for each in sorted(candidates, key=lambda each: -each.weight)
        if each.payment.size <= owed and each.payment.size < total and not each.other_number
        if same_currency(receipt.currency, each.payment.transaction.currency)
    ]
    if instalments := _instalments(order, fitting, owed):
        return instalments
    charges = [
        each
        for each in fitting
        if each.number or (each.name >= Likeness.PARTIAL and each.days in SHIPPING_DAYS)
    ][:MAX_CHARGES]
    if not charges:
        return []
    covers = _covers(order, {each.payment.size for each in charges})
    announced = order.hinted("split") or bool(order.parts or receipt.values("part"))
    for together in _adding_up(charges, owed):
        explained = all(each.payment.size in covers for each in together)
        numbered = all(each.number for each in together)
        if explained or numbered or len(charges) <= FEW_CHARGES:
            sure = explained or numbered or announced or receipt.kind == "order"
            why = "With the order's other charges it makes up the total."
            return [Proposal(e, sure, [why], covers.get(e.payment.size, ())) for e in together]
    proposals = []
    taken: list[Item] = []
    for each in charges:
        size = each.payment.size
        if size in covers and size <= owed and not any(item in taken for item in covers[size]):
            sure = bool(each.number) or (announced and each.timely)
            if sure or each.close:
                why = "The amount is that of a part of the order."
                proposals.append(Proposal(each, sure, [why], covers[size]))
                taken += covers[size]
                owed -= size
    return proposals


def items_paid_by(order: Purchase, size: Decimal) -> tuple[Item, ...]:
    """The items that a part payment of this size is known to be for."""
    if any(size in receipt.values("instalment") for receipt in order.receipts):
        return order.items
    return _covers(order, {size}).get(size, ())


def _instalments(order: Purchase, candidates: list[Evidence], owed: Decimal) -> list[Proposal]:
    stated = {value for receipt in order.receipts for value in receipt.values("instalment")}
    proposals = []
    for each in sorted(candidates, key=lambda each: each.payment.made):
        size = each.payment.size
        related = each.number or each.service or each.name == Likeness.CLEAR
        due = any(abs(size - value) <= 2 * CENT for value in stated)
        if related and due and size <= owed and each.days >= -1:
            proposals.append(Proposal(each, True, ["The amount is one instalment."], order.items))
            owed -= size
    return proposals


def _adding_up(charges: list[Evidence], owed: Decimal) -> Iterator[tuple[Evidence, ...]]:
    for count in range(1, 5):
        for together in combinations(charges, count):
            if sum(each.payment.size for each in together) == owed:
                yield together


def _covers(order: Purchase, sizes: set[Decimal]) -> dict[Decimal, tuple[Item, ...]]:
    """For each amount that some of the items come to, those items. None where two sets do."""
    receipt = order.first
    found: dict[Decimal, set[tuple[Item, ...]]] = {}
    for items in _item_sets(order):
        for value in _prices(order, items):
            for size in sizes.intersection((value - CENT, value, value + CENT)):
                if size == value or receipt.values("tax"):
                    found.setdefault(size, set()).add(items)
    covers = {size: sets.pop() if len(sets) == 1 else () for size, sets in found.items()}
    return dict.fromkeys(sizes.intersection(receipt.values("part")), ()) | covers


def _item_sets(order: Purchase) -> Iterator[tuple[Item, ...]]:
    priced = [item for item in order.items if item.amount]
    largest = len(priced) - 1 if len(priced) <= MAX_ITEMS_TO_COMBINE else 1
    for count in range(1, largest + 1):
        yield from combinations(priced, count)
    for parcel in order.parts:
        yield tuple(item for item in priced if any(same_item(item, sent) for sent in parcel.items))


def _prices(order: Purchase, items: tuple[Item, ...]) -> set[Decimal]:
    """What the items cost by themselves: with their share of tax, with or without shipping."""
    receipt, zero = order.first, Decimal(0)
    goods = sum((item.amount or zero for item in items), zero)
    all_goods = sum((item.amount or zero for item in order.items), zero)
    if not goods or not all_goods:
        return set()
    share = goods / all_goods
    shipping = sum(receipt.values("shipping"), zero)
    total = order.total or zero
    taxed = share * (total - shipping)
    return {
        round(value, 2)
        for value in (goods, goods + shipping, taxed, taxed + shipping, share * total)
    }

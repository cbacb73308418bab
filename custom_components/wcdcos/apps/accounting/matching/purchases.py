"""Gathering the confirmation, the invoice and the copies of one purchase."""

import datetime as dt
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal

from ..receipts.figures import same_currency
from ..receipts.model import Item, Receipt
from ..receipts.references import number_key
from .index import Index
from .names import Likeness, Name, keys, likeness, merchant_name
from .window import DAYS_BEFORE
from .words import words_of

# How many days may lie between two mails about one payment.
SAME_KIND_DAYS = 2
UNNUMBERED_DAYS = 7
NUMBERED_DAYS = 20


@dataclass(slots=True, eq=False)
class Purchase:
    """The receipts for one payment. A parcel that is charged by itself is one too."""

    rank: int
    """Its place among all purchases, by date and id."""
    date: dt.date
    receipts: list[Receipt] = field(default_factory=list)
    names: list[Name] = field(default_factory=list)
    numbers: dict[str, str] = field(default_factory=dict)
    order: Purchase | None = None
    """The larger purchase that this is a part of, or the one that it refunds."""
    parts: list[Purchase] = field(default_factory=list)

    def add(self, receipt: Receipt) -> None:
        self.receipts.append(receipt)
        self.names += [name for name in _names(receipt) if name not in self.names]
        self.numbers |= {number_key(number): number for number in receipt.numbers}

    @property
    def first(self) -> Receipt:
        return self.receipts[0]

    @property
    def refund(self) -> bool:
        return self.first.kind == "refund"

    @property
    def total(self) -> Decimal | None:
        """Without its sign."""
        return abs(self.first.total) if self.first.total else None

    @property
    def items(self) -> tuple[Item, ...]:
        """From the receipt that lists most, preferring the shop's to a payment service's."""

        def rank(r: Receipt) -> tuple[int, bool, bool, bool]:
            return len(r.items), not _doubted(r), not from_service(r), "exported" in r.hints

        return max(self.receipts, key=rank).items

    @property
    def proofs(self) -> list[Receipt]:
        """Its receipts, less a doubtful one that adds nothing, such as a first try that failed."""
        items, alone = self.items, self.doubtful
        return [
            r for r in self.receipts if alone or not _doubted(r) or (items and r.items is items)
        ]

    @property
    def keys(self) -> set[str]:
        return {key for name in self.names for key in keys(name)}

    @property
    def doubtful(self) -> bool:
        return all(map(_doubted, self.receipts))

    def hinted(self, hint: str) -> bool:
        return any(hint in receipt.hints for receipt in self.receipts)

    def charges(self) -> list[tuple[Decimal, str | None]]:
        """Each amount that would settle it, with its currency."""
        found = [(abs(r.total), r.currency) for r in self.receipts if r.total]
        return found + [
            (amount.value, amount.currency or receipt.currency)
            for receipt in self.receipts
            for amount in receipt.amounts
            if amount.role == "charge"
        ]


def _doubted(receipt: Receipt) -> bool:
    return "doubtful" in receipt.hints


def from_service(receipt: Receipt) -> bool:
    """Whether a payment service sent it, rather than the merchant."""
    sender = "".join(words_of(receipt.sender.rpartition("@")[2]))
    return any("".join(words_of(service)) in sender for service in receipt.paid_via)


def item_key(item: Item) -> str:
    return "".join(words_of(item.name))


def same_item(one: Item, other: Item) -> bool:
    first, second = item_key(one), item_key(other)
    return first in second or second in first


def gather(receipts: Iterable[Receipt]) -> list[Purchase]:
    dated = {receipt.id: (receipt.date, receipt) for receipt in receipts if receipt.date}
    purchases: list[Purchase] = []
    index: Index[Purchase] = Index()
    for _, (date, receipt) in sorted(dated.items(), key=lambda each: (each[1][0], each[0])):
        lookups = _lookups(receipt)
        near = sorted(index.near(lookups, date, DAYS_BEFORE, 0), key=lambda each: -each.rank)
        purchase = next((each for each in near if _belongs(receipt, date, each)), None)
        if purchase is None:
            purchase = Purchase(len(purchases), date)
            purchases.append(purchase)
        purchase.add(receipt)
        index.add(lookups, date, purchase)
    for purchase in purchases:
        related = index.near(purchase.numbers, purchase.date, DAYS_BEFORE, SAME_KIND_DAYS)
        orders = [each for each in related if _is_order_of(each, purchase)]
        purchase.order = max(orders, key=lambda each: (each.total, -each.rank), default=None)
        if purchase.order and not purchase.refund and not purchase.doubtful:
            purchase.order.parts.append(purchase)
    return purchases


def _names(receipt: Receipt) -> list[Name]:
    names = map(merchant_name, (receipt.merchant, *receipt.aliases))
    return [name for name in names if name.words]


def _lookups(receipt: Receipt) -> set[Hashable]:
    by_name = {(receipt.total, key) for name in _names(receipt)[:2] for key in keys(name)}
    return {*map(number_key, receipt.numbers), *by_name}


def _same_merchant(names: list[Name], others: list[Name]) -> bool:
    return any(
        one == other or likeness(one, other) == Likeness.CLEAR for one in names for other in others
    )


def _belongs(receipt: Receipt, date: dt.date, purchase: Purchase) -> bool:
    first, days = purchase.first, (date - purchase.date).days
    settles = {value for value, _ in purchase.charges()}
    if (receipt.kind == "refund") != purchase.refund or not receipt.total:
        return False
    if abs(receipt.total) not in settles or not same_currency(receipt.currency, first.currency):
        return False
    numbers = set(map(number_key, receipt.numbers))
    shared = numbers & purchase.numbers.keys()
    if days > (NUMBERED_DAYS if shared else UNNUMBERED_DAYS) and not (
        shared and receipt.kind == "shipment"
    ):
        return False
    by_service = from_service(receipt) != from_service(first)
    if not (shared and by_service) and not _same_merchant(_names(receipt), purchase.names):
        return False
    items = purchase.items
    agree = not items or not receipt.items or any(
        same_item(one, other) for one in receipt.items[:10] for other in items[:10]
    )  # fmt: skip
    alike = [
        each
        for each in purchase.receipts
        if each.kind == receipt.kind and from_service(each) == from_service(receipt)
    ]
    if not alike:
        renumbered = numbers and purchase.numbers and receipt.kind == "shipment"
        return bool(shared) or (by_service and days <= 3) or (agree and not renumbered)
    # A second mail of one kind is a copy, or else the next coffee or the next month.
    copy = "forwarded" in receipt.hints or purchase.hinted("forwarded")
    if shared:
        nested = numbers <= purchase.numbers.keys() or numbers >= purchase.numbers.keys()
        follow_up = receipt.kind in ("order", "shipment") and first.kind == "order"
        return nested and (copy or follow_up or (agree and days <= SAME_KIND_DAYS))
    return copy and agree and not (numbers and purchase.numbers) and days <= SAME_KIND_DAYS


def _is_order_of(order: Purchase, part: Purchase) -> bool:
    if order is part or order.refund or not order.total:
        return False
    # Later numbers are as likely a product's, which two orders may share.
    if part.numbers.keys().isdisjoint(list(order.numbers)[:2]):
        return False
    if not part.refund:
        # Bills that share a contract's number are not parts of each other.
        bills = order.first.kind != "order" and part.first.kind != "shipment"
        if bills or (part.total or 0) >= order.total:
            return False
    return _same_merchant(part.names, order.names)

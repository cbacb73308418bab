"""Annotating transactions with their receipts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from ..receipts.figures import same_currency
from ..receipts.model import Receipt
from . import rules
from .annotations import annotate
from .assignment import assign
from .evidence import CLOSE_DAYS, Evidence, Proposal, weigh
from .index import Index
from .model import UNMATCHED, Annotation, Link, Transaction
from .names import Likeness, keys, merchant_name
from .parts import items_paid_by, pay_in_parts
from .payments import Payment, describe
from .purchases import Purchase, gather, item_key
from .window import DAYS_AFTER, DAYS_BEFORE

type Rule = Callable[[Evidence], Proposal | None]

# A receipt that fits within this share of the chosen one's weight is as likely.
TOO_CLOSE = 0.975
ROUNDING = 2


def match(
    transactions: Iterable[Transaction],
    receipts: Iterable[Receipt],
    confirmed: Iterable[Link] = (),
    rejected: Iterable[Link] = (),
) -> dict[str, Annotation]:
    """One annotation for each transaction, by its id, whatever the order of the inputs."""
    ordered = sorted(transactions, key=lambda each: (each.date, each.id))
    confirmed = list(confirmed)
    purchases = gather(_dated_by_links(receipts, ordered, confirmed))
    numbers = {number for purchase in purchases for number in purchase.numbers}
    books = _Books([describe(each, numbers) for each in ordered if each.amount], purchases)
    books.follow(confirmed, rejected)
    books.settle(rules.named, books.same_amount)
    books.settle_several_invoices()
    books.settle_parts(sure=True)
    books.settle(rules.unnamed, books.same_amount, alone=True)
    books.settle(rules.tipped, books.same_merchant)
    books.settle_parts(sure=False)
    books.settle(rules.possible, books.same_amount)
    books.settle(rules.possible, books.same_merchant)
    settled = {payment.transaction.id: found for payment, found in books.settled.items()}
    return {
        each.id: annotate(settled[each.id]) if each.id in settled else UNMATCHED for each in ordered
    }


def _dated_by_links(
    receipts: Iterable[Receipt], transactions: list[Transaction], confirmed: list[Link]
) -> Iterator[Receipt]:
    """A receipt without a date takes that of the first transaction that the user linked it to."""
    dates = {each.id: each.date for each in transactions}
    linked = [(dates[it.transaction], it.receipt) for it in confirmed if it.transaction in dates]
    days = {name: day for day, name in sorted(linked, reverse=True)}
    for receipt in receipts:
        day = days.get(receipt.id) or days.get(receipt.message_id)
        yield replace(receipt, date=day) if day and not receipt.date else receipt


class _Books:
    """Which payments have been accounted for, and how much of each purchase has been paid."""

    def __init__(self, payments: list[Payment], purchases: list[Purchase]) -> None:
        self.settled: dict[Payment, list[Proposal]] = {}
        self._payments = payments
        self._purchases = purchases
        self._closed: set[Purchase] = set()
        self._paid: dict[Purchase, Decimal] = defaultdict(Decimal)
        self._rejected: set[tuple[str, Purchase]] = set()
        self._index: Index[Purchase] = Index()
        for purchase in purchases:
            names, values = purchase.keys, {value for value, _ in purchase.charges()}
            both = [(value, key) for value in values for key in names]
            self._index.add([*values, *names, *both, *purchase.numbers], purchase.date, purchase)

    def follow(self, confirmed: Iterable[Link], rejected: Iterable[Link]) -> None:
        """Take the user's links as they are. A confirmation outweighs a rejection."""
        by_receipt: dict[str, list[Purchase]] = defaultdict(list)
        for purchase in self._purchases:
            for name in {name for r in purchase.receipts for name in (r.id, r.message_id)}:
                by_receipt[name].append(purchase)
        for link in rejected:
            self._rejected.update((link.transaction, each) for each in by_receipt[link.receipt])
        chosen: dict[str, set[Purchase]] = defaultdict(set)
        for link in confirmed:
            chosen[link.transaction].update(by_receipt[link.receipt])
        for payment in self._payments:
            linked = chosen.get(payment.transaction.id, set())
            # A parcel's annotation names its order too, so confirming it confirms both.
            linked -= {each.order for each in linked if each.total and not each.refund}
            linked -= {each for each in linked if not each.total and each.order in linked}
            # A Message-ID names every order in its mail, and the amount tells which is meant.
            if len(linked) > 1 and all(each.hinted("shared") for each in linked):
                linked = {each for each in linked if each.total == payment.size} or linked
            for purchase in sorted(linked, key=lambda each: each.rank):
                self._record(_confirmed(weigh(payment, purchase), alone=len(linked) == 1))

    def same_amount(self, payment: Payment) -> Iterable[Hashable]:
        values = {payment.size, *(value for value, _ in payment.originals)}
        both = [(value, key) for value in values for key in keys(payment.name)]
        return [*values, *both, *payment.numbers]

    def same_merchant(self, payment: Payment) -> Iterable[Hashable]:
        return [*keys(payment.name), *payment.numbers]

    def settle(
        self, rule: Rule, lookups: Callable[[Payment], Iterable[Hashable]], *, alone: bool = False
    ) -> None:
        """Make the best pairs that the rule allows. `alone` makes any competition a doubt."""
        options: dict[int, dict[int, Proposal]] = {}
        for row, payment in enumerate(self._payments):
            if payment not in self.settled:
                fitting = (
                    each for each in self._open(payment, lookups) if rules.may_fit(payment, each)
                )
                proposals = filter(None, (rule(weigh(payment, each)) for each in fitting))
                if found := {each.evidence.purchase.rank: each for each in proposals}:
                    options[row] = found
        weights = {
            row: {column: each.evidence.weight for column, each in found.items()}
            for row, found in options.items()
        }
        pairs = assign(weights)
        holders = {column: row for row, column in pairs.items()}
        wanted = Counter(column for found in options.values() for column in found)
        for row, column in sorted(pairs.items()):
            proposal = options[row][column]
            purchase = proposal.evidence.purchase
            rivals = _rivals(row, column, weights, holders)
            if any(_differ(purchase, self._purchases[rival]) for rival in rivals) or (
                alone and (len(options[row]) > 1 or wanted[column] > 1)
            ):
                proposal.sure = False
                proposal.why.append("Another receipt or transaction fits about as well.")
            else:
                _doubt_unproven(proposal)
            if proposal.evidence.payment.incoming or self._is_open(purchase):
                self._record(proposal)

    def settle_several_invoices(self) -> None:
        """One transfer that quotes the numbers of several invoices and has their sum."""
        for payment in self._payments:
            if payment in self.settled:
                continue
            found = (weigh(payment, each) for each in self._open(payment, lambda p: p.numbers))
            quoted = [each for each in found if each.number and each.purchase.total]
            own = payment.transaction.currency
            if (
                len(quoted) > 1
                and sum(each.purchase.total or 0 for each in quoted) == payment.size
                and all(same_currency(each.purchase.first.currency, own) for each in quoted)
            ):
                for each in quoted:
                    self._record(Proposal(each, True, ["The amount is the sum of the receipts."]))

    def settle_parts(self, *, sure: bool) -> None:
        unsettled: Index[Payment] = Index()
        for payment in self._payments:
            if payment not in self.settled and not payment.incoming:
                services = [word for word in payment.name.words if not word.isdigit()]
                lookups = {*self.same_merchant(payment), *services}
                unsettled.add(lookups, payment.transaction.date, payment)
        for order in self._purchases:
            if order in self._closed or order.refund or order.order or not order.total:
                continue
            services = [
                word for r in order.receipts for s in r.paid_via for word in merchant_name(s).words
            ]
            near = unsettled.near(
                [*order.keys, *order.numbers, *services], order.date, 1, DAYS_BEFORE
            )
            candidates = [
                weigh(payment, order)
                for payment in sorted(near, key=lambda p: (p.transaction.date, p.transaction.id))
                if payment not in self.settled and payment.size < order.total
                if not self._is_rejected(payment, order)
            ]
            for proposal in pay_in_parts(order, candidates, self._paid[order]):
                _doubt_unproven(proposal)
                if proposal.sure or not sure:
                    self._record(proposal)

    def _open(
        self, payment: Payment, lookups: Callable[[Payment], Iterable[Hashable]]
    ) -> Iterator[Purchase]:
        near = self._index.near(lookups(payment), payment.transaction.date, DAYS_BEFORE, DAYS_AFTER)
        for purchase in sorted(near, key=lambda each: each.rank):
            # A mail that does not say what it is may as well tell of a refund.
            unclear = purchase.doubtful and payment.incoming and purchase not in self._closed
            fits = unclear or (purchase.refund == payment.incoming and self._is_open(purchase))
            if fits and not self._is_rejected(payment, purchase):
                yield purchase

    def _is_open(self, purchase: Purchase) -> bool:
        whole_is_paid = not purchase.refund and purchase.order in self._closed
        return not (purchase in self._closed or self._paid.get(purchase) or whole_is_paid)

    def _is_rejected(self, payment: Payment, purchase: Purchase) -> bool:
        related = [purchase] if purchase.refund else [purchase, purchase.order, *purchase.parts]
        return any((payment.transaction.id, each) in self._rejected for each in related)

    def _record(self, proposal: Proposal) -> None:
        payment, purchase = proposal.evidence.payment, proposal.evidence.purchase
        self.settled.setdefault(payment, []).append(proposal)
        if proposal.items is None and not proposal.leaves_rest:
            self._closed.add(purchase)
        else:
            self._paid[purchase] += payment.size
        if purchase.order and not payment.incoming:
            self._paid[purchase.order] += payment.size


def _confirmed(evidence: Evidence, *, alone: bool) -> Proposal:
    payment, purchase = evidence.payment, evidence.purchase
    proposal = Proposal(evidence, True, ["You linked this receipt."])
    settles = rules.equal_amount(evidence)
    comparable = same_currency(purchase.first.currency, payment.transaction.currency)
    if alone and purchase.total and comparable and not settles:
        if items := items_paid_by(purchase, payment.size):
            proposal.items = items
        else:
            proposal.difference = payment.size - purchase.total
            proposal.leaves_rest = payment.size < purchase.total and not payment.incoming
    return proposal


def _rivals(
    row: int, column: int, weights: dict[int, dict[int, int]], holders: dict[int, int]
) -> Iterator[int]:
    """The columns that the row could have had at next to no loss: free ones, or by a swap."""
    own = weights[row][column]
    for other, weight in weights[row].items():
        if other not in holders:
            if weight >= own * TOO_CLOSE:
                yield other
        elif other != column and column in (theirs := weights[holders[other]]):
            loss = own + theirs[other] - weight - theirs[column]
            if loss <= ROUNDING:
                yield other


def _doubt_unproven(proposal: Proposal) -> None:
    if _unproven(proposal.evidence) and not _traced(proposal.evidence):
        proposal.sure = False
        proposal.why.append("The mail does not clearly say that it is a receipt.")


def _unproven(evidence: Evidence) -> bool:
    """A mail that comes days after the charge has to say that it is about a purchase.

    A plain list with a total is believed if the bank agrees on the shop and the day.
    """
    receipts = evidence.purchase.receipts
    implied = all("implied" in r.hints and r.kind != "shipment" for r in receipts)
    late = evidence.days < CLOSE_DAYS.start and not evidence.purchase.hinted("forwarded")
    plain = all("plain" in r.hints for r in receipts)
    agrees = evidence.name >= Likeness.PARTIAL and evidence.close
    return evidence.purchase.doubtful or (implied and late) or (plain and not agrees)


def _traced(evidence: Evidence) -> bool:
    """Whether a number shows what a mail is: the bank quotes it, or money returns for its order."""
    return bool(evidence.number or (evidence.payment.incoming and evidence.purchase.order))


def _differ(one: Purchase, other: Purchase) -> bool:
    """Whether choosing the wrong one of the two would tell the user something untrue."""
    bought, others = ([item_key(item) for item in each.items] for each in (one, other))
    return bought != others or one.names[:1] != other.names[:1]

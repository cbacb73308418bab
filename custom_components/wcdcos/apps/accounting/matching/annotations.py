"""Putting a match into words."""

from ..money import format_amount
from ..receipts.model import Item
from .evidence import Proposal
from .model import Annotation
from .purchases import Purchase, from_service, same_item

MAX_SUMMARY = 1500


def annotate(proposals: list[Proposal]) -> Annotation:
    """The annotation for a payment of one purchase, or of several at once."""
    receipts, items, reasons = [], [], []
    for proposal in proposals:
        purchase = proposal.evidence.purchase
        covered = _items(purchase) if proposal.items is None else proposal.items
        receipts += purchase.proofs
        if purchase.order and not proposal.evidence.payment.incoming:
            receipts += purchase.order.proofs
        for parcel in purchase.parts:
            if proposal.items and not parcel.total and _all_among(parcel.items, covered):
                receipts += parcel.receipts
        items += [f"{i.quantity} × {i.name}" if i.quantity > 1 else i.name for i in covered]
        reasons += proposal.why + proposal.evidence.reasons()
    first = proposals[0]
    purchase = first.evidence.purchase
    merchant = min(purchase.receipts, key=from_service).merchant
    # The subject of a mail with several orders may name another of them.
    own = [r.subject for r in purchase.receipts if "shared" not in r.hints]
    subject = next(iter(own or [f"order {number}" for number in purchase.numbers.values()]), "")
    vague = any("vague" in r.hints and r.items == purchase.items for r in purchase.receipts)
    if first.items == ():
        bought = "part of an order"
    else:
        bought = " – ".join(filter(None, (", ".join(items), subject if vague or not items else "")))
    heading = f"Refund from {merchant}" if first.evidence.payment.incoming else merchant
    summary = ": ".join(filter(None, (heading, bought)))
    if len(summary) > MAX_SUMMARY:
        summary = summary[: MAX_SUMMARY - 1] + "…"
    if first.difference:
        more = "more" if first.difference > 0 else "less"
        summary += f" ({format_amount(abs(first.difference))} {more} than the receipt)"
    return Annotation(
        status="matched" if all(proposal.sure for proposal in proposals) else "suggested",
        receipts=tuple(dict.fromkeys(receipt.message_id for receipt in receipts)),
        receipt_ids=tuple(dict.fromkeys(receipt.id for receipt in receipts)),
        merchant=merchant,
        items=tuple(items),
        summary=summary,
        reasons=tuple(dict.fromkeys(reasons)),
        difference=first.difference,
    )


def _all_among(items: tuple[Item, ...], others: tuple[Item, ...]) -> bool:
    return all(any(same_item(item, other) for other in others) for item in items)


def _items(purchase: Purchase) -> tuple[Item, ...]:
    """Its own items, or else those of its order that have its amount."""
    order = purchase.order
    if purchase.items or not order:
        return purchase.items
    if order.total == purchase.total:
        return order.items
    priced = tuple(item for item in order.items if item.amount == purchase.total)
    return priced if len(priced) == 1 else ()

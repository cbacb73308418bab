"""The schema.org orders, invoices and reservations that shops embed in HTML mail."""

import html
import json
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from ..dates import parse_date
from ..money import currency_code, parse_amount
from .model import MAX_ITEMS, MAX_NAME, Item, Receipt
from .page import clean

type Node = dict[str, Any]

_NOT_BOUGHT = ("Cancelled", "OrderProblem", "PaymentDeclined", "PaymentPastDue", "ReservationHold")
_TOTALS = (
    "totalPaymentDue.price|totalPaymentDue.value|totalPaymentDue|totalPrice.price|totalPrice|price"
    "|priceSpecification.price|partOfInvoice.totalPaymentDue.price"
)
_CURRENCIES = (
    "priceCurrency|totalPaymentDue.priceCurrency|totalPaymentDue.currency|totalPrice.priceCurrency"
    "|priceSpecification.priceCurrency|acceptedOffer.priceCurrency"
)
_SELLERS = (
    "merchant.name|seller.name|provider.name|broker.name|reservationFor.airline.name"
    "|merchant|seller"
)
_NUMBERS = ("orderNumber", "confirmationNumber", "reservationNumber", "reservationId")


def read_structured(scripts: list[str], microdata: list[Node]) -> list[Receipt]:
    """The receipts in JSON-LD scripts and microdata. Broken data is left to the page's text."""
    roots: list[object] = [*microdata]
    for script in scripts:
        try:
            roots.append(json.loads(script, parse_float=str, strict=False))
        except ValueError, RecursionError:
            continue
    nodes = [inner for node in _nodes(roots) for inner in _nodes(node.get("@graph", node))]
    return [receipt for node in nodes[:20] if (receipt := _receipt(node))]


def _receipt(node: Node) -> Receipt | None:
    kind = _text(node, "@type").rpartition("/")[2]
    status = _text(node, "orderStatus|paymentStatus|reservationStatus")
    if kind not in ("Order", "Invoice") and not kind.endswith("Reservation"):
        return None
    if status.endswith((*_NOT_BOUGHT, "OrderReturned")):
        return None
    total, items = _price(node, _TOTALS), tuple(_items(node))[:MAX_ITEMS]
    if not total and not items:
        return None
    days = (_text(node, key)[:10] for key in ("paymentDueDate", "scheduledPaymentDate"))
    return Receipt(
        kind="invoice" if kind == "Invoice" else "order",
        merchant=_text(node, _SELLERS),
        other_dates=tuple(day for text in days if (day := parse_date(text))),
        total=total or None,
        currency=currency_code(_text(node, _CURRENCIES)),
        numbers=tuple(number for key in _NUMBERS if (number := _text(node, key))),
        items=items,
    )


def _items(node: Node) -> Iterator[Item]:
    for order in [node, *_nodes(node.get("referencesOrder"))]:
        for offer in _nodes(order.get("acceptedOffer")) or _nodes(order.get("orderedItem")):
            count = _price(offer, "eligibleQuantity.value|orderQuantity")
            quantity = int(count) if count and 1 <= count < 10_000 else 1
            price = _price(offer, "price|priceSpecification.price|orderedItem.offers.price")
            name = _text(offer, "itemOffered.name|orderedItem.name|name|itemOffered")
            # Shops list a discount as an offer with a negative price.
            if name and (price or 0) >= 0:
                yield Item(name, quantity, price * quantity if price else None)
    for booked in _nodes(node.get("reservationFor")):
        ends = (
            _text(
                booked,
                "|".join(f"{end}{place}.name" for place in ("Airport", "Station", "BusStop")),
            )
            for end in ("departure", "arrival")
        )
        if name := _text(booked, "name") or " – ".join(filter(None, ends)):
            yield Item(name)


def _nodes(value: object) -> list[Node]:
    values = value if isinstance(value, list) else [value]
    flat = [each for one in values for each in (one if isinstance(one, list) else [one])]
    return [each for each in flat if isinstance(each, dict)]


def _text(node: Node, paths: str) -> str:
    """The first plain value at any of the dotted paths, which `|` divides."""
    for path in paths.split("|"):
        value: object = node
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
            value = value[0] if isinstance(value, list) and value else value
        if isinstance(value, str | int) and str(value).strip():
            return " ".join(clean(html.unescape(str(value))).split())[:MAX_NAME]
    return ""


def _price(node: Node, paths: str) -> Decimal | None:
    return parse_amount(_text(node, paths), ".")

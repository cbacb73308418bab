"""A receipt as it is stored, and the outcome of reading a mail or a file."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, Self

from ..money import format_amount

READER = 2
"""Goes up when receipts are read so much better that the stored ones should be read again."""

MADE_UP = "@receipt.invalid>"
"""Ends the Message-ID of a receipt that came without one."""

MAX_TEXT = 4000
MAX_ITEMS = 100
MAX_NAME = 200

type Kind = Literal["order", "invoice", "payment", "shipment", "refund"]
type AmountRole = Literal[
    "charge", "part", "instalment", "subtotal", "shipping", "tax", "discount", "gift_card", "tip"
]
type ProblemCode = Literal["not_mail", "damaged", "encrypted", "scanned", "oversized", "too_slow"]


@dataclass(frozen=True, slots=True)
class Item:
    """One thing bought. `amount` is the price of the whole line."""

    name: str
    quantity: int = 1
    amount: Decimal | None = None

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "quantity": self.quantity, "amount": _spell(self.amount)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(data["name"], data["quantity"], _decimal(data["amount"]))


@dataclass(frozen=True, slots=True)
class Amount:
    """An amount beside the total, without its sign.

    A `charge` settles the whole receipt, as what is left after a gift card does. A `part` is
    the total of one parcel or seller.
    """

    role: AmountRole
    value: Decimal
    currency: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Receipt:
    """One document about a purchase or a refund."""

    id: str = ""
    """From the content: the same mail has the same id from any file or mailbox."""
    message_id: str = ""
    """With its angle brackets. Made from `id` where there is none."""
    kind: Kind = "order"
    merchant: str = ""
    aliases: tuple[str, ...] = ()
    """Other names that a bank may use: the company behind the shop, its domain."""
    paid_via: tuple[str, ...] = ()
    """Payment services that may stand on the statement in the merchant's place."""
    subject: str = ""
    sender: str = ""
    date: dt.date | None = None
    other_dates: tuple[dt.date, ...] = ()
    """Further days on which the money may move: ordered, paid, due."""
    total: Decimal | None = None
    """With tax, and negative for a refund."""
    currency: str | None = None
    """An ISO code, or one of `$`, `kr` and `¥` where the receipt says no more."""
    amounts: tuple[Amount, ...] = ()
    numbers: tuple[str, ...] = ()
    """Order, invoice and payment numbers as written."""
    cards: tuple[str, ...] = ()
    """The last four digits of the card or account that paid."""
    items: tuple[Item, ...] = ()
    hints: tuple[str, ...] = ()
    """Any of `doubtful` (may be no receipt), `implied` (does not say so in words), `plain` (has no
    mark of a purchase), `forwarded`, `shared` (its mail has other orders), `paid` (on the spot),
    `split` (ships in parts), `tip` (may get one), `summed` (its items add up), `vague` (they say
    no more than "2 × Adult") and `exported` (from a shop's own table)."""
    text: str = ""
    """For display, at most MAX_TEXT characters. Matching does not need it."""

    def values(self, role: AmountRole) -> list[Decimal]:
        return [amount.value for amount in self.amounts if amount.role == role]

    def to_json(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in _PLAIN},
            **{name: list(getattr(self, name)) for name in _LISTS},
            "date": self.date.isoformat() if self.date else None,
            "other_dates": [day.isoformat() for day in self.other_dates],
            "total": _spell(self.total),
            "amounts": [
                {"role": each.role, "value": _spell(each.value), "currency": each.currency}
                for each in self.amounts
            ],
            "items": [item.to_json() for item in self.items],
            "text": self.text,
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """The reverse of `to_json`. Other keys are ignored, and `text` may be left out."""
        simple: dict[str, Any] = {name: data[name] for name in _PLAIN}
        simple |= {name: tuple(data[name]) for name in _LISTS}
        return cls(
            **simple,
            date=dt.date.fromisoformat(data["date"]) if data["date"] else None,
            other_dates=tuple(map(dt.date.fromisoformat, data["other_dates"])),
            total=_decimal(data["total"]),
            amounts=tuple(
                Amount(each["role"], Decimal(each["value"]), each["currency"])
                for each in data["amounts"]
            ),
            items=tuple(map(Item.from_json, data["items"])),
            text=data.get("text", ""),
        )


_PLAIN = ("id", "message_id", "kind", "merchant", "subject", "sender", "currency")
_LISTS = ("aliases", "paid_via", "numbers", "cards", "hints")


@dataclass(frozen=True, slots=True)
class Problem:
    """Something that could not be read. The message names it, for the user."""

    code: ProblemCode
    message: str


@dataclass(frozen=True, slots=True)
class Scan:
    """A picture that may show a receipt. Only a model can read it."""

    name: str
    content: bytes
    suffix: str
    receipt: Receipt
    """Its ids, and what its mail says."""
    path: str = ""
    """Where it is, if it is a file of its own."""


@dataclass(slots=True)
class Reading:
    """What one mail or loose document holds. The lists are empty for ordinary mail."""

    receipts: list[Receipt] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    scans: list[Scan] = field(default_factory=list)
    sent: dt.date | None = None
    refused: str = ""
    """The Message-ID of a mail that is known to be no receipt, such as a bank's alert."""
    source: str = "mailbox"
    """Or the path of the file that it is from."""


class Unreadable(Exception):
    """A document cannot be read. The reason completes a sentence that starts with its name."""

    def __init__(self, code: ProblemCode, reason: str) -> None:
        super().__init__(reason)
        self.code: ProblemCode = code

    def problem(self, name: str) -> Problem:
        return Problem(self.code, f"{name} {self}.")


def scanned() -> Unreadable:
    return Unreadable("scanned", "is a scan or a picture, which only a language model can read")


def _spell(value: Decimal | None) -> str | None:
    return None if value is None else format_amount(value)


def _decimal(text: str | None) -> Decimal | None:
    return None if text is None else Decimal(text)

"""What the matcher takes and gives."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal, Self

from ..money import format_amount

type Status = Literal["matched", "suggested", "unmatched"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Transaction:
    """As much of a transaction as matching needs. Money out is negative."""

    id: str
    date: dt.date
    amount: Decimal
    description: str
    currency: str | None = None
    account: str = ""
    counterparty: str = ""
    memo: str = ""
    reference: str = ""
    original_amount: Decimal | None = None
    original_currency: str | None = None

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        """From a stored transaction. Other keys are ignored."""
        original = data.get("original_amount")
        return cls(
            id=data["id"],
            date=dt.date.fromisoformat(data["date"]),
            amount=Decimal(data["amount"]),
            description=data["description"],
            currency=data.get("currency"),
            account=data.get("account") or "",
            counterparty=data.get("counterparty") or "",
            memo=data.get("memo") or "",
            reference=data.get("reference") or "",
            original_amount=Decimal(original) if original else None,
            original_currency=data.get("original_currency"),
        )


@dataclass(frozen=True, slots=True, order=True)
class Link:
    """The user's word on a transaction and a receipt, named by its id or its Message-ID."""

    transaction: str
    receipt: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Annotation:
    status: Status = "unmatched"
    receipts: tuple[str, ...] = ()
    """Message-IDs, the most telling first."""
    receipt_ids: tuple[str, ...] = ()
    merchant: str = ""
    items: tuple[str, ...] = ()
    summary: str = ""
    reasons: tuple[str, ...] = ()
    difference: Decimal | None = None
    """How much more the bank moved than the receipt says, as with a tip. Negative if less."""
    model_category: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "receipts": list(self.receipts),
            "receipt_ids": list(self.receipt_ids),
            "merchant": self.merchant,
            "items": list(self.items),
            "summary": self.summary,
            "reasons": list(self.reasons),
            "difference": None if self.difference is None else format_amount(self.difference),
            "model_category": self.model_category,
        }


UNMATCHED = Annotation()

"""What a statement file or a bank connection says about one transaction."""

import re
import unicodedata
from dataclasses import dataclass, replace
from decimal import Decimal

from .money import format_amount

_INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\ufeff\u200b\u200e\u200f]")
_BREAKS = re.compile(r"[\x00-\x1f\x7f-\x9f\xa0\u2007\u202f]+")
MAX_TEXT = 2000


@dataclass(frozen=True, slots=True)
class Row:
    """Every field is plain JSON. They are also stored by their place, so new ones go last."""

    date: str | None
    """The booking day as the bank wrote it, in ISO form. Only a pending row can lack one."""
    amount: str
    """A decimal, money out negative, as `format_amount` spells it."""
    currency: str | None = None
    description: str = ""
    counterparty: str = ""
    memo: str = ""
    reference: str = ""
    bank_id: str = ""
    pending: bool = False
    original_amount: str | None = None
    """What was charged in another currency, with the sign of `amount`."""
    original_currency: str | None = None

    @property
    def size(self) -> int:
        """About how many characters it takes to store."""
        texts = self.description, self.counterparty, self.memo, self.reference, self.bank_id
        return 60 + sum(map(len, texts))


def tidy(*parts: str | None) -> str:
    """The distinct parts as one line of text, without control characters."""
    if len(parts) == 1 and (only := parts[0] or "").isascii() and only.isprintable():
        return only.strip()[:MAX_TEXT]
    lines = (_BREAKS.sub(" ", _INVISIBLE.sub("", part)).strip() for part in parts if part)
    return unicodedata.normalize("NFC", " ".join(filter(None, dict.fromkeys(lines))))[:MAX_TEXT]


def with_original(row: Row, amount: Decimal | None, currency: str | None) -> Row:
    """The row with what was charged abroad, if that is in another currency than its own."""
    if not amount or not currency or currency == row.currency:
        return row
    signed = format_amount(amount.copy_sign(Decimal(row.amount)))
    return replace(row, original_amount=signed, original_currency=currency)

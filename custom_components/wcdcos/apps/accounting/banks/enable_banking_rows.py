"""Enable Banking's transactions as rows."""

from datetime import date

from ..dates import YEARS
from ..money import format_amount
from ..rows import Row, tidy, with_original
from .https import Json, decimal_of

_SIGNS = {"CRDT": 1, "DBIT": -1}
_NO_MONEY_MOVED = ("CNCL", "RJCT", "SCHD")
_DATES = ("booking_date", "value_date", "transaction_date")


def transaction_row(transaction: Json, today: date) -> Row | None:
    """None for a payment that was cancelled or rejected, or is only scheduled."""
    if transaction["status"] in _NO_MONEY_MOVED:
        return None
    written = next(filter(None, map(transaction.get, _DATES)), None)
    # A status of OTHR says nothing, so there the booking date decides.
    pending = transaction["status"] in ("PDNG", "HOLD") or (
        transaction["status"] != "BOOK" and not transaction.get("booking_date")
    )
    # Dating a booked row today would make it a new one on every day that it is fetched.
    day = today if pending and not written else date.fromisoformat(str(written)[:10])
    if day.year not in YEARS:
        raise ValueError("not a date")
    sign = _SIGNS[transaction["credit_debit_indicator"]]
    money = transaction["transaction_amount"]
    counterparty = tidy((transaction.get("debtor" if sign > 0 else "creditor") or {}).get("name"))
    memo = tidy(*transaction.get("remittance_information") or [])
    kind = (transaction.get("bank_transaction_code") or {}).get("description")
    row = Row(
        date=day.isoformat(),
        amount=format_amount(sign * abs(decimal_of(money["amount"]))),
        currency=money["currency"],
        description=tidy(counterparty, memo) or tidy(kind),
        counterparty=counterparty,
        memo=memo,
        reference=tidy(transaction.get("reference_number")),
        # Never `transaction_id`: it can change between fetches.
        bank_id=tidy(transaction.get("entry_reference")),
        pending=pending,
    )
    if original := (transaction.get("exchange_rate") or {}).get("instructed_amount"):
        return with_original(row, decimal_of(original["amount"]), original["currency"])
    return row

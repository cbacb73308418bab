"""SWIFT MT940 statements."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import mt940

from ..money import currency_code, format_amount
from ..rows import Row, tidy, with_original
from .model import BadRow, Statement

_TAG = re.compile(r"^[ \t]*:(13D?|2[0158][CP]?|34F|6[0-5][FM]?|86|90[CD]|NS):", re.MULTILINE)
_MESSAGE_END = re.compile(r"\n[ \t]*(?:-[ \t]*(?:\n|\Z)|-\}|\{1:|:940:|```)")
_BALANCE_CURRENCY = re.compile(r"(?:[CD]\d{6})?([A-Z]{3})")
_ENTRY_START = re.compile(r"\d{6}(?:\d{4}| {4})?R?[CD][A-Z]?\s?\d+(?:,\d*)?[A-Z ]", re.IGNORECASE)
_CODED = re.compile(
    r"/(NAME|REMI|EREF|MARF|CSID|IBAN|BIC|BENM|ORDP|CNTP|ADDR|ISDT|TRTP|PREF|PURP|RTRN|ULT[BCD])/"
)
_ORIGINAL = re.compile(r"/OCMT/([A-Z]{3})(\d{1,15},\d{0,4})")
_NO_REFERENCE = ("NONREF", "NOTPROVIDED", "EREF", "MARF", "PREF")
_LINE_WIDTHS = (65, 69)
_CODED_LINE_WIDTHS = (64, 65, 68, 69)


def read_mt940(text: str) -> Statement:
    statement = Statement("mt940", layout="mt940")
    name, currency = None, None
    fields = list(_fields(text))
    for index, (line, tag, value) in enumerate(fields):
        if tag == "25":
            name, currency = tidy(value), None
            statement.account(name)
        elif tag.startswith(("60", "34")) and (found := _BALANCE_CURRENCY.match(value)):
            currency = currency_code(found[1])
        elif tag == "61":
            end = index + 1
            while end < len(fields) and fields[end][1] in ("86", "NS"):
                end += 1
            details = "\n".join(value for _, _, value in fields[index + 1 : end])
            try:
                statement.account(name).rows.append(_row(value, details, currency))
            except BadRow as error:
                statement.problems.append(f"Line {line} was not read: {error}.")
    balances = [tag for _, tag, _ in fields if tag.startswith(("60", "62"))]
    if balances and balances[-1].startswith("60"):
        statement.problems.append("The file ends without a closing balance, so it may be cut off.")
    return statement


def _fields(text: str) -> Iterator[tuple[int, str, str]]:
    """Each field's line, tag and value."""
    before, *parts = _TAG.split(text)
    line = before.count("\n") + 1
    for tag, value in zip(parts[::2], parts[1::2], strict=True):
        yield line, tag, _MESSAGE_END.split(value)[0].strip("\n\x03").lstrip()
        line += value.count("\n")


def _row(entry: str, details: str, currency: str | None) -> Row:
    data = _parse(entry, details)
    # A full line is wrapped in the middle of a word. Some banks count the tag into the first.
    lines = [line.rstrip() for line in f":86:{details}".split("\n")]
    widths = _CODED_LINE_WIDTHS if _CODED.match(details) else _LINE_WIDTHS
    wrapped = (line if len(line) in widths else f"{line} " for line in lines)
    free = "".join(wrapped).removeprefix(":86:")
    _, *parts = _CODED.split(free)
    coded = {code: text.strip("/ ") for code, text in zip(parts[::2], parts[1::2], strict=True)}
    party = coded.get("CNTP", "").split("/")[2:3]
    counterparty = tidy(data.get("applicant_name"), coded.get("NAME"), *party)
    purpose = tidy(data.get("purpose"), data.get("additional_purpose"))
    memo = purpose or tidy(coded.get("REMI", "").removeprefix("USTD//"))
    references = (data.get("end_to_end_reference"), coded.get("EREF"), data["customer_reference"])
    row = Row(
        date=f"{data.get('entry_date') or data['date']:%Y-%m-%d}",
        amount=format_amount(data["amount"].amount),
        currency=currency,
        description=tidy(counterparty, memo)
        or tidy(data.get("posting_text") or free or data.get("extra_details")),
        counterparty=counterparty,
        memo=tidy(memo, data.get("posting_text"), data.get("extra_details")),
        reference=tidy(*(text for text in references if text not in _NO_REFERENCE)),
        bank_id=tidy(data.get("bank_reference")).removeprefix("NONREF"),
    )
    if original := _ORIGINAL.search(entry + free):
        return with_original(row, Decimal(original[2].replace(",", ".")), original[1])
    return row


def _parse(entry: str, details: str) -> dict[str, Any]:
    """One entry at a time, as the library gives up on a whole file at its first bad line."""
    # Some banks write a decimal point, at which the library would cut the amount short.
    entry = re.sub(r"^(\d{6,10}[A-Za-z]{1,3}\d+)\.", r"\1,", entry)
    entry = "\n".join(line.strip() for line in entry.strip().split("\n")[:2])
    bad = BadRow(f'"{tidy(entry)[:60]}" is not a valid entry')
    if not _ENTRY_START.match(entry):
        raise bad
    parsed = mt940.models.Transactions(options=mt940.Options.all())
    try:
        return dict(parsed.parse(f":61:{entry}\n:86:{details}")[0].data)
    except RuntimeError, ValueError, ArithmeticError, LookupError:
        raise bad from None

"""Quicken's interchange format."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..money import format_amount
from ..rows import Row, tidy
from .conventions import exact_amount, iso_day, settle_date_order, settle_decimal_mark
from .model import Answers, BadRow, Statement, StatementError, asking_about
from .signs import Clues, Movement, sign_factor
from .wording import is_balance_line

_LISTS = ("cat", "class", "memorized", "security", "prices", "tag", "budget", "invitem", "template")


@dataclass
class _Record:
    line: int
    kind: str
    account: str | None
    fields: dict[str, str] = field(default_factory=dict)

    def get(self, *codes: str) -> str:
        return next((self.fields[code] for code in codes if self.fields.get(code)), "")


def read_qif(text: str, answers: Answers) -> Statement:
    records = list(_records(text))
    if not records and "!type" not in text.lower():
        raise StatementError("The QIF file holds no transactions.")
    with asking_about("qif"):
        return _statement(records, answers)


def _statement(records: list[_Record], answers: Answers) -> Statement:
    statement = Statement("qif", layout="qif")
    order = settle_date_order((record.get("D") for record in records), (), answers, statement)
    mark = settle_decimal_mark((record.get("T", "U") for record in records), answers)
    read = []
    for record in records:
        try:
            if record.kind == "invst":
                raise BadRow("it is a securities transaction")
            if is_balance_line(record.get("P")):
                statement.skipped.append(f"Line {record.line} is a balance.")
            else:
                day = iso_day(record.get("D"), order)
                read.append((record, day, exact_amount(record.get("T", "U"), mark)))
        except BadRow as error:
            statement.problems.append(f"The record at line {record.line} was not read: {error}.")
    # QIF is signed, but some card issuers write purchases as positive.
    cards = [
        Movement(day, amount, record.get("P", "M"), record.get("P", "M"))
        for record, day, amount in read
        if record.kind == "ccard"
    ]
    card_factor = sign_factor(cards, Clues(card=True), answers, statement)
    for record, day, amount in read:
        statement.account(record.account).rows.append(
            Row(
                date=day,
                amount=format_amount(amount * card_factor if record.kind == "ccard" else amount),
                description=record.get("P", "M", "L"),
                memo=record.get("M"),
                reference=record.get("N"),
            )
        )
    return statement


def _records(text: str) -> Iterator[_Record]:
    """The transactions, without the lists of accounts, categories and the like."""
    kind, account = "bank", None
    record: _Record | None = None
    for number, line in enumerate([*map(tidy, text.split("\n")), "^"], 1):
        code, value = line[:1].upper(), line[1:].strip()
        # A second date starts a new record, so that a lost caret loses no transaction.
        if record and (code in ("^", "!") or (code == "D" and code in record.fields)):
            if record.kind == "account":
                account = record.get("N") or account
            elif record.kind not in _LISTS:
                yield record
            record = None
        if code == "!":
            name, _, argument = value.lower().partition(":")
            kind = {"type": argument.strip(), "account": "account"}.get(name.strip(), kind)
        elif code.isalpha():
            record = record or _Record(number, kind, account)
            record.fields.setdefault(code, value)

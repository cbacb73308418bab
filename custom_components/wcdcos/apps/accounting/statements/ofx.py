"""OFX and QFX, versions 1 (SGML, where tags need not be closed) and 2 (XML)."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal

from ..money import currency_code, format_amount, parse_amount
from ..rows import Row, tidy, with_original
from .conventions import exact_amount, iso_day
from .model import Answers, BadRow, Statement, StatementError, asking_about
from .signs import Clues, Movement, sign_factor
from .wording import is_balance_line, likely_direction, mentions_payment

_TOKEN = re.compile(
    r"<!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<[?!][^<>]*>"
    r"|<(?P<close>/?)(?:\w+:)?(?P<tag>[A-Za-z][\w.]*)(?:\s[^<>]*)?/?>|(?P<text>[^<]+|<)",
    re.DOTALL,
)
# Only with the semicolon: banks also write a bare ampersand, as in "B&COPY SHOP".
_ENTITY = re.compile(r"&#?\w{1,10};")
_STATEMENTS = {"STMTRS", "CCSTMTRS", "INVSTMTRS", "LOANSTMTRS"}
_ENTRIES = {"STMTTRN", "STMTTRNP", "LOANSTMTTRN"}
_LISTS = {"BANKTRANLIST", "BANKTRANLISTP", "INVTRANLIST"}
_MONEY_OUT = {"DEBIT", "POS", "CHECK", "FEE", "SRVCHG", "DIRECTDEBIT"}
_MONEY_IN = {"CREDIT", "DEP", "DIRECTDEP"}

type Fields = dict[str, str]


@dataclass
class _Section:
    fields: Fields = field(default_factory=dict)
    entries: list[Fields] = field(default_factory=list)
    trades: int = 0


def read_ofx(text: str, answers: Answers) -> Statement:
    sections, message = _sections(text)
    if not sections:
        said = f' The bank says: "{message}".' if message else ""
        raise StatementError(f"The OFX file holds no statement.{said}")
    if not re.search(r"</(?:\w+:)?(?:OFX|BANKTRANLIST)\s*>", text, re.IGNORECASE):
        raise StatementError("The OFX file is cut off before its end. Download it again.")
    statement = Statement("ofx", layout="ofx card" if any(map(_is_card, sections)) else "ofx")
    for section in sections:
        rows = []
        purchases_positive = _has_positive_purchases(section)
        for number, entry in enumerate(section.entries, 1):
            name = entry.get("NAME") or entry.get("MEMO") or "no name"
            if is_balance_line(name):
                statement.skipped.append(f"Transaction {number} is a balance.")
                continue
            try:
                rows.append(_row(entry, section, purchases_positive))
            except BadRow as error:
                statement.problems.append(f"Transaction {number} ({name}) was not read: {error}.")
        if not purchases_positive:
            with asking_about(statement.layout):
                rows = _upright(rows, section, answers, statement)
        statement.account(section.fields.get("ACCTID")).rows += rows
        if section.trades:
            statement.problems.append(
                f"{section.trades} securities transactions were not read: only cash entries are."
            )
    return statement


def _elements(text: str) -> Iterator[tuple[str, str]]:
    """Each tag with the text after it. A closing tag starts with a slash."""
    tag = ""
    parts: list[str] = []
    for token in _TOKEN.finditer(text):
        if token["tag"]:
            yield tag, tidy("".join(parts))
            tag, parts = token["close"] + token["tag"].upper(), []
        elif token["text"]:
            parts.append(_ENTITY.sub(lambda entity: html.unescape(entity[0]), token["text"]))
        elif token["data"]:
            parts.append(token["data"])
    yield tag, tidy("".join(parts))


def _sections(text: str) -> tuple[list[_Section], str]:
    sections: list[_Section] = []
    entry: Fields | None = None
    message = ""
    for tag, value in _elements(text):
        if tag in _STATEMENTS or (tag in _ENTRIES and not sections):
            sections.append(_Section({tag: ""}))
            entry = None
        if tag in _ENTRIES:
            entry = {tag: ""}
            sections[-1].entries.append(entry)
        elif tag.lstrip("/") in _ENTRIES | _LISTS:
            entry = None
        elif tag == "MESSAGE":
            message = value
        elif tag == "INVTRAN" and sections:
            sections[-1].trades += 1
        elif sections:
            fields = sections[-1].fields if entry is None else entry
            fields[tag] = fields.get(tag) or value
    return sections, message


def _is_card(section: _Section) -> bool:
    return "CCSTMTRS" in section.fields or section.fields.get("ACCTTYPE") == "CREDITLINE"


def _upright(
    rows: list[Row], section: _Section, answers: Answers, statement: Statement
) -> list[Row]:
    """Some issuers write a card's file from their own side: purchases as positive credits."""
    card = _is_card(section)
    moves = [
        Movement(row.date, Decimal(row.amount), row.description, f"{row.description} {row.memo}")
        for row in rows
    ]
    credits = [move for move in moves if move.amount > 0]
    unexplained = [
        move
        for move in credits
        if likely_direction(move.text) <= 0 and not mentions_payment(move.text)
    ]
    # One credit that is not named as such may be a refund.
    doubtful = card and len(unexplained) > 1 and 2 * len(credits) >= len(moves)
    clues = Clues(card=card, bank=not card, signed=not doubtful)
    if sign_factor(moves, clues, answers, statement) > 0:
        return rows
    return [
        replace(
            row,
            amount=format_amount(-Decimal(row.amount)),
            original_amount=row.original_amount and format_amount(-Decimal(row.original_amount)),
        )
        for row in rows
    ]


def _has_positive_purchases(section: _Section) -> bool:
    """OFX amounts are signed, yet some issuers write every debit as a positive number."""
    debits = [
        amount
        for entry in section.entries
        if entry.get("TRNTYPE", "").upper() in _MONEY_OUT
        and (amount := parse_amount(entry.get("TRNAMT", ""), "."))
    ]
    # A lone positive debit on a bank account is more likely a reversal.
    enough = len(debits) >= (1 if "CCSTMTRS" in section.fields else 2)
    return enough and min(debits) > 0


def _row(entry: Fields, section: _Section, purchases_positive: bool) -> Row:
    written = entry.get("TRNAMT", "")
    # OFX has no thousands mark, so a lone comma is the decimal one.
    amount = exact_amount(written, "." if "." in written else ",")
    kind = entry.get("TRNTYPE", "").upper()
    if purchases_positive:
        amount = abs(amount) if kind in _MONEY_IN else -amount
    posted = entry.get("DTPOSTED") or entry.get("DTTRAN") or entry.get("DTUSER", "")
    own = currency_code(section.fields.get("CURDEF", ""))
    other = currency_code(entry.get("CURSYM", ""))
    converted = "ORIGCURRENCY" in entry
    row = Row(
        date=iso_day(posted[:8] if posted[:8].isdigit() else posted),
        amount=format_amount(amount),
        currency=own if converted else other or own,
        description=entry.get("NAME") or entry.get("EXTDNAME") or entry.get("MEMO", ""),
        counterparty=entry.get("EXTDNAME", ""),
        memo=entry.get("MEMO", ""),
        reference=tidy(*(entry.get(t) for t in ("CHECKNUM", "REFNUM") if entry.get(t) != "0")),
        bank_id=entry.get("FITID", ""),
        pending="STMTTRNP" in entry or kind == "HOLD",
    )
    rate = parse_amount(entry.get("CURRATE", "").replace(",", "."), ".")
    if converted and rate and rate > Decimal("1e-9"):
        return with_original(row, Decimal(f"{amount / rate:.2f}"), other)
    return row

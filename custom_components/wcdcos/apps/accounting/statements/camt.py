"""ISO 20022 statements: CAMT.053 in any version, and its siblings 052 and 054."""

from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from ..money import format_amount, parse_amount
from ..rows import Row, tidy, with_original
from .conventions import exact_amount, iso_day
from .model import BadRow, Statement, StatementError

_DETAILS = "NtryDtls/TxDtls"
_REFERENCES = ("RmtInf/Strd/CdtrRefInf/Ref", "RmtInf/Strd/RfrdDocInf/Nb", "Refs/EndToEndId")


def read_camt(data: bytes) -> Statement:
    try:
        root = ElementTree.fromstring(data.lstrip())
    except DefusedXmlException:
        raise StatementError(
            "The XML file declares entities, which no bank statement does. It was not read."
        ) from None
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise StatementError(f"The XML file is damaged: {error}. Download it again.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    statement = Statement("camt", layout="camt")
    for section in root.iter():
        if section.tag in ("Stmt", "Rpt", "Ntfctn"):
            _read_section(section, statement)
    if not statement.accounts:
        raise StatementError("The CAMT file holds no statement.")
    return statement


def _read_section(section: Element, statement: Statement) -> None:
    account = statement.account(_text(section, "Acct/Id/IBAN", "Acct/Id/Othr/Id"))
    currency = _text(section, "Acct/Ccy")
    for number, entry in enumerate(section.findall("Ntry"), 1):
        place = f"Entry {number} of statement {_text(section, 'Id')}"
        status = _text(entry, "Sts/Cd", "Sts").upper()
        if status == "INFO":
            statement.skipped.append(f"{place} is for information only.")
            continue
        try:
            account.rows.append(_row(entry, currency, pending=status in ("PDNG", "FUTR")))
        except BadRow as error:
            statement.problems.append(f"{place} was not read: {error}.")


def _row(entry: Element, account_currency: str, pending: bool) -> Row:
    direction = _text(entry, "CdtDbtInd").upper()
    if direction not in ("CRDT", "DBIT"):
        raise BadRow("it is marked neither as a credit nor as a debit")
    amount = abs(exact_amount(_text(entry, "Amt")))
    day = _text(entry, "BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm")
    # A reversal keeps the parties of the payment that it undoes.
    paid = (direction == "DBIT") != (_text(entry, "RvslInd").lower() in ("true", "1"))
    party = f"{_DETAILS}/RltdPties/{'Cdtr' if paid else 'Dbtr'}"
    counterparty = _text(entry, f"{party}/Nm", f"{party}/Pty/Nm")
    memo = _text(entry, f"{_DETAILS}/RmtInf/Ustrd", f"{_DETAILS}/RmtInf/Strd/AddtlRmtInf")
    notes = tidy(_text(entry, f"{_DETAILS}/AddtlTxInf"), _text(entry, "AddtlNtryInf"))
    references = (_text(entry, f"{_DETAILS}/{path}") for path in _REFERENCES)
    row = Row(
        date=None if pending and not day else iso_day(day[:10]),
        amount=format_amount(amount if direction == "CRDT" else -amount),
        currency=_currency(entry, "Amt") or account_currency or None,
        description=tidy(counterparty, memo) or notes,
        counterparty=counterparty,
        memo=tidy(memo, notes),
        reference=tidy(*(text for text in references if text != "NOTPROVIDED")),
        bank_id=_text(entry, "AcctSvcrRef", f"{_DETAILS}/Refs/AcctSvcrRef"),
        pending=pending,
    )
    for path in ("AmtDtls/InstdAmt/Amt", f"{_DETAILS}/AmtDtls/InstdAmt/Amt"):
        if len(entry.findall(path)) == 1:
            return with_original(row, parse_amount(_text(entry, path), "."), _currency(entry, path))
    return row


def _text(element: Element, *paths: str) -> str:
    """The text at the first of the paths that has any."""
    texts = (tidy(*(found.text for found in element.findall(path))) for path in paths)
    return next(filter(None, texts), "")


def _currency(element: Element, path: str) -> str | None:
    amount = element.find(path)
    return None if amount is None else amount.get("Ccy", "").strip().upper() or None

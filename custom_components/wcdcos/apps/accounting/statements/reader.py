"""Tell a statement's format from its content and read it."""

import re
from dataclasses import replace
from functools import partial

from ..time_limit import Overdue, in_time
from .archives import is_archive, read_archive
from .camt import read_camt
from .encodings import decode, usual_encodings
from .grids import csv_grid
from .model import MAX_FILE_BYTES, Answers, Statement, StatementError
from .mt940 import read_mt940
from .ofx import read_ofx
from .qif import read_qif
from .table import read_tables
from .workbooks import html_grid, xls_grids, xlsx_grids

# Of processor time. The kernel waits 30 s for a worker.
MOST_SECONDS = 20.0

_FORMATS = "Export CSV, Excel, OFX, QFX, CAMT.053, MT940, QIF or PDF from your bank."
_NOT_STATEMENTS = {
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}
_MAX_NOTES = 100
_CAMT = re.compile(r"<(?:\w+:)?BkToCstmr")
_OFX = re.compile(r"<OFX[\s>]|^\s*OFXHEADER\s*:", re.IGNORECASE)
_MT940 = re.compile(r"^[ \t]*:(?:61:\d{6}|6[02][FM]:[CD])", re.MULTILINE)
_TABLE_ROW = re.compile(r"<tr[\s>]", re.IGNORECASE)
_QIF = re.compile(r"^[ \t]*!(?:type|account|option)\b", re.MULTILINE | re.IGNORECASE)


def read_statement(
    data: bytes, file_name: str, answers: Answers | None = None, country: str | None = None
) -> Statement:
    """Read a statement file. The home's `country`, such as DE, says which code page to expect.

    Raises `Ambiguous` if an answer is needed and `StatementError` if the file cannot be read.
    """
    answers = answers or Answers()
    answers = replace(answers, encodings=answers.encodings or usual_encodings(country))
    try:
        statement = in_time(partial(_read, data, file_name, answers), MOST_SECONDS)
    except Overdue:
        raise StatementError(
            f"The file takes more than {MOST_SECONDS:g} s to read. Export a shorter period."
        ) from None
    for account in statement.accounts if answers.currency else ():
        account.rows = [
            row if row.currency else replace(row, currency=answers.currency) for row in account.rows
        ]
    for notes in (statement.problems, statement.skipped):
        if len(notes) > _MAX_NOTES:
            notes[_MAX_NOTES:] = [f"The same goes for {len(notes) - _MAX_NOTES:,} more rows."]
    return statement


def _read(data: bytes, file_name: str, answers: Answers) -> Statement:
    if len(data) > MAX_FILE_BYTES:
        raise StatementError(
            f"The file is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB for a statement."
            " Export a shorter period."
        )
    for signature, kind in _NOT_STATEMENTS.items():
        if data.startswith(signature):
            raise StatementError(f"The file is {kind}. {_FORMATS}")
    if data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF"):
        from .printed import read_pdf  # Its library is slow to import.

        return read_pdf(data, answers)
    if is_archive(data):
        return read_archive(data, answers, _read)
    if data.startswith(b"PK\x03\x04"):
        return read_tables(xlsx_grids(data), answers)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        return read_tables(xls_grids(data), answers)
    text = re.sub(r"\r\n?", "\n", decode(data, answers.encodings) if data else "").replace(
        "\ufeff", ""
    )
    if not text.strip():
        raise StatementError("The file is empty. Export it again.")
    if _CAMT.search(text):
        return read_camt(data)
    if _OFX.search(text):
        return read_ofx(text, answers)
    if _MT940.search(text):
        return read_mt940(text)
    if _QIF.search(text) or file_name.lower().endswith(".qif"):
        return read_qif(text, answers)
    if text.lstrip().startswith("<") and _TABLE_ROW.search(text):
        return read_tables([html_grid(text)], answers)
    if text.lstrip().startswith(("<", "{")):
        raise StatementError(f"The file is HTML, XML or JSON, but no bank statement. {_FORMATS}")
    return read_tables([csv_grid(text)], answers)

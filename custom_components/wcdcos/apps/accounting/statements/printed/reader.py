"""From a PDF's bytes to a statement."""

import hashlib
import re
from collections.abc import Iterator

from ...dates import fold
from ...money import CURRENCY_CODES, format_amount, read_amount
from ...pdf import Encrypted, PdfError, read_pages
from ...rows import Row, tidy
from ..conventions import settle_decimal_mark
from ..headings import heading_key
from ..model import Answers, Statement, StatementError, asking_about
from ..sections import account_in
from ..signs import Clues, Movement, sign_factor
from ..wording import mentions_summary
from .days import days_of
from .lines import Printed, printed_lines
from .listing import Listing, find_listing
from .proof import Proof, prove

MAX_PAGES = 100

_INSTEAD = "Export CSV, OFX or CAMT from your bank instead."
_CARD = re.compile(
    r"minimum payment|credit limit|credit card (?:statement|account)|kreditkartenabrechnung"
    r"|paiement minimum|pago minimo"
)
# Currencies whose codes are words too.
_WORDS = {"ALL", "AMD", "BAM", "BOB", "CUP", "GEL", "MAD", "MOP", "PEN", "SOS", "TOP", "TRY"}


def read_pdf(data: bytes, answers: Answers) -> Statement:
    lines = _lines(data)
    listing = find_listing(lines, dated_only=True)
    header = next((item.header for item in listing.items), [])
    names = "|".join(heading_key(cell.text) for cell in header)
    statement = Statement("pdf", layout=f"pdf {hashlib.sha256(names.encode()).hexdigest()[:12]}")
    with asking_about(statement.layout):
        figures = (cell.text for line in lines if line.dates for cell in line.figures)
        mark = settle_decimal_mark(figures, answers)
        counts = []
        for listing in _listings(lines):
            counts.append(len(listing.items))
            if proof := prove(listing, mark):
                _fill(statement, listing, proof, answers)
                return statement
    if not any(counts):
        raise StatementError(f"The PDF has no rows with a date and an amount. {_INSTEAD}")
    raise StatementError(
        "The rows found in the PDF do not add up to any balances or totals that it states, so none"
        f" was imported. {_INSTEAD}"
    )


def _lines(data: bytes) -> list[Printed]:
    def all_pages(count: int) -> range:
        if count > MAX_PAGES:
            raise StatementError(f"The PDF has more than the limit of {MAX_PAGES} pages.")
        return range(count)

    try:
        pages = read_pages(data, all_pages)
    except Encrypted as error:
        raise StatementError(f"The PDF {error}. Save a copy without one.") from None
    except PdfError as error:
        raise StatementError(f"The file {error}. Download it again.") from None
    if not any(pages):
        raise StatementError(f"The PDF is a scan or a picture, with no text. {_INSTEAD}")
    return printed_lines(pages)


def _listings(lines: list[Printed]) -> Iterator[Listing]:
    yield find_listing(lines, dated_only=False)
    listing = find_listing(lines, dated_only=True)
    yield listing
    # In words that are not known, the opening and closing balances look like rows.
    if len(listing.items) > 2:
        first, *items, last = listing.items
        yield Listing(items, listing.others, listing.pending, (first.line, last.line))


def _fill(statement: Statement, listing: Listing, proof: Proof, answers: Answers) -> None:
    start = proof.items[0].line.number
    title = "\n".join(line.text for line in listing.others if line.number < start)
    rest = "\n".join(line.text for line in listing.others)
    dated = title if re.search(r"\b20\d\d", title) else rest
    days = days_of({item.date for item in proof.items}, dated, answers, statement)
    moves = [
        Movement(days[item.date], amount, item.texts[0], tidy(*item.texts))
        for item, amount in zip(proof.items, proof.amounts, strict=True)
    ]
    clues = Clues(card=bool(_CARD.search(fold(rest))), balance=True)
    factor = 1 if proof.directed else sign_factor(moves, clues, answers, statement)
    # The entries and the small print can name other currencies.
    sums = "\n".join(line.text for line in listing.others if mentions_summary(line.wording))
    currency = _currency(title) or _currency(sums)
    rows = statement.account(account_in(title)).rows
    for move, figure in zip(moves, proof.figures, strict=True):
        written = read_amount(figure.text)
        rows.append(
            Row(
                date=move.day,
                amount=format_amount(move.amount * factor),
                currency=(written and written.currency) or currency,
                description=move.text,
            )
        )
    statement.problems += [
        f"A row on page {line.page} is not booked and was left out: it is pending"
        f" ({line.text[:120]})."
        for line in listing.pending
    ]


def _currency(text: str) -> str | None:
    codes = set(re.findall(r"\b[A-Z]{3}\b", text)) & CURRENCY_CODES - _WORDS
    codes |= {code for sign, code in (("€", "EUR"), ("£", "GBP"), ("円", "JPY")) if sign in text}
    return codes.pop() if len(codes) == 1 else None

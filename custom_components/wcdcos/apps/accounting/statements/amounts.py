"""The signed amount of each row of a table."""

import re
from decimal import Decimal

from ..dates import fold
from ..money import DecimalMark, parse_amount, read_amount
from .grids import Line
from .layout import Layout
from .model import Ambiguous, Answers, Statement
from .sections import Section
from .signs import Clues, Movement, balance_steps, sign_factor
from .wording import direction

_CARD = re.compile(r"\bcard|card\b|karte|kaart|\bcarte\b|tarjeta|\bcarta\b|\bvisa\b|\bamex\b")
_BANK = re.compile(r"iban|\bbic\b|tegenrekening|gegenkonto|sort code")
_BANK_ACCOUNT = re.compile(r"\b(?:checking|chequing|savings|current account|girokonto|tagesgeld)")
_LETTER = re.compile(r"[^\W\d]")
_PLUS = re.compile(r"^\D*\+|\+\D*$")
_MOST_FEE_COLUMNS = 4
_RISING = (
    "The sign of the amounts is ambiguous: they have none, and nothing in the file says whether"
    " those that raise the balance are purchases, as on a card (purchases_positive), or money in"
    " (purchases_negative)."
)


def signed_amounts(
    lines: list[Line],
    days: list[str | None],
    section: Section,
    mark: DecimalMark,
    answers: Answers,
    statement: Statement,
) -> list[Decimal | None]:
    """Money out negative. None for a row whose direction the file leaves open."""
    layout = section.layout

    def column(role: str) -> list[Decimal]:
        return [parse_amount(layout.cell(line, role), mark) or Decimal(0) for line in lines]

    if not layout.has("amount"):
        debits, credits = _upright(column("debit")), _upright(column("credit"))
        return [credit - debit for debit, credit in zip(debits, credits, strict=True)]
    amounts = column("amount")
    balances = [parse_amount(layout.cell(line, "balance"), mark) for line in lines]
    if layout.has("fee"):
        with_fees = [amount - abs(fee) for amount, fee in zip(amounts, column("fee"), strict=True)]
        # The first wins if no balance tells, as when only the oldest row has a fee.
        readings = (with_fees, amounts) if _lists_fees_apart(layout) else (amounts, with_fees)
        amounts = max(readings, key=lambda each: sum(balance_steps(each, balances)))
    elif layout.has("balance"):
        # Under a heading that is not known, a fee shows by making more of the balance add up.
        for index in layout.roles["unnamed_figure"][:_MOST_FEE_COLUMNS]:
            fees = (parse_amount(line.cell(index), mark) or Decimal(0) for line in lines)
            with_fees = [amount - abs(fee) for amount, fee in zip(amounts, fees, strict=True)]
            amounts = max(
                amounts, with_fees, key=lambda each: sum(map(abs, balance_steps(each, balances)))
            )
    if (marked := _by_marks(lines, layout, amounts)) is not None:
        return marked
    clues = _clues(lines, section)
    ways = [1] * len(lines)
    if min(amounts, default=0) >= 0:
        steps = _steps(lines, section, mark, amounts, balances)
        if -1 in steps and 2 * steps.count(0) <= len(steps):
            # Most rows are purchases, so where most lower the balance it is no debt.
            if sum(steps) < 0 and not clues.card:
                return _by_steps(amounts, steps)
            ways = steps
    rows = [
        Movement(day, amount * way, _name(line, layout), " ".join(line.cells))
        for line, day, amount, way in zip(lines, days, amounts, ways, strict=True)
    ]
    try:
        factor = sign_factor(rows, clues, answers, statement)
    except Ambiguous:
        if -1 not in ways:
            raise
        raise Ambiguous("sign", _RISING) from None
    return _by_steps(amounts, [way * factor for way in ways])


def _name(line: Line, layout: Layout) -> str:
    return " ".join(layout.cells(line, "counterparty", "description"))


def _clues(lines: list[Line], section: Section) -> Clues:
    layout = section.layout
    headings, title = fold(" ".join(layout.names)), fold(section.title)
    named = _BANK.search(headings) or _BANK_ACCOUNT.search(title)
    plus = any(_has_plus(line, layout) for line in lines)
    return Clues(
        card=bool(_CARD.search(headings) or _CARD.search(title)),
        bank=bool(named) or plus or layout.has("value_date"),
        balance=layout.has("balance"),
    )


def _has_plus(line: Line, layout: Layout) -> bool:
    return bool(_PLUS.search(layout.cell(line, "amount")))


def _steps(
    lines: list[Line],
    section: Section,
    mark: DecimalMark,
    amounts: list[Decimal],
    balances: list[Decimal | None],
) -> list[int]:
    """`balance_steps`, and for the oldest row the step from an opening balance."""
    steps = balance_steps(amounts, balances)
    places = {line.place for line in lines}
    others = (line for line in section.lines if line.place not in places)
    stated = {parse_amount(section.layout.cell(line, "balance"), mark) for line in others}
    if -1 not in steps:
        # That of the newest row may be stated again as the closing balance.
        stated -= {*balances[:1], *balances[-1:]}
    for row, (amount, after) in enumerate(zip(amounts, balances, strict=True)):
        if not steps[row] and after is not None:
            steps[row] = (after - amount in stated) - (after + amount in stated)
    return steps


def _lists_fees_apart(layout: Layout) -> bool:
    """A plain "Fee" in an account's ledger comes on top, unless the amount is called net."""
    net = any(fold(name).startswith("net") for name in layout.names)
    return layout.has("balance") and layout.heading(layout.column("fee")).listed and not net


def _upright(figures: list[Decimal]) -> list[Decimal]:
    """A debit or credit column with its usual sign made positive. The others are reversals."""
    negative = sum(figure < 0 for figure in figures) > sum(figure > 0 for figure in figures)
    return [-figure for figure in figures] if negative else figures


def _by_marks(
    lines: list[Line], layout: Layout, amounts: list[Decimal]
) -> list[Decimal | None] | None:
    """The amounts by marks such as CR, Debit or +, in the cell or in a column of their own."""
    words = [layout.cell(line, "direction") for line in lines]
    ways = [direction(word) for word in words]
    for row, line in enumerate(lines):
        cell = layout.cell(line, "amount")
        if _LETTER.search(cell) and (written := read_amount(cell)) and written.marked:
            ways[row], amounts[row] = -1 if amounts[row] < 0 else 1, abs(amounts[row])
    if not any(ways) and min(amounts, default=0) >= 0:
        ways = [int(_has_plus(line, layout)) for line in lines]
    if not any(ways):
        return None
    if min(amounts) < 0:
        marked = [(way, amount > 0) for way, amount in zip(ways, amounts, strict=True) if amount]
        if set(marked) in ({(1, True), (1, False)}, {(-1, True), (-1, False)}):
            # One word on every row, whichever way its money went, is some other code.
            return None
        # The amounts are signed, so the words only tell which sign is money out.
        votes = [way * amount > 0 for way, amount in zip(ways, amounts, strict=True) if way]
        return [amount if 2 * sum(votes) >= len(votes) else -amount for amount in amounts]
    # Where only credits are marked, the rows without a mark are debits, and the other way round.
    unmarked = -sum(set(ways))
    ways = [way or (0 if word else unmarked) for way, word in zip(ways, words, strict=True)]
    return _by_steps(amounts, ways)


def _by_steps(amounts: list[Decimal], ways: list[int]) -> list[Decimal | None]:
    pairs = zip(amounts, ways, strict=True)
    return [amount * way if way or not amount else None for amount, way in pairs]

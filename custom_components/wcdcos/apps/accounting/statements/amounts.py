"""The signed amount of each row of a table."""

import re
from decimal import Decimal

from ..dates import fold
from ..money import DecimalMark, parse_amount, read_amount
from .grids import Line
from .layout import Layout
from .model import Answers
from .sections import Section
from .signs import Clues, balance_steps, sign_factor
from .wording import direction

_CARD = re.compile(r"\bcard|card\b|karte|kaart|\bcarte\b|tarjeta|\bcarta\b|\bvisa\b|\bamex\b")
_OTHER_BANK = re.compile(r"iban|\bbic\b|tegenrekening|gegenkonto|sort code")


def signed_amounts(
    lines: list[Line], section: Section, mark: DecimalMark, answers: Answers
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
    if (marked := _by_marks(lines, layout, amounts)) is not None:
        return marked
    headings = fold(" ".join(layout.names))
    clues = Clues(
        card=bool(_CARD.search(headings) or _CARD.search(fold(section.title))),
        bank=layout.has("value_date") or bool(_OTHER_BANK.search(headings)),
        balance=layout.has("balance"),
    )
    if min(amounts, default=0) >= 0 and not clues.card and not answers.sign:
        steps = balance_steps(amounts, balances)
        if -1 in steps and 2 * steps.count(0) <= len(steps):
            # The oldest row has no row before it, but may follow an opening balance.
            places = {line.place for line in lines}
            others = (line for line in section.lines if line.place not in places)
            stated = {parse_amount(layout.cell(line, "balance"), mark) for line in others}
            for row, (amount, after) in enumerate(zip(amounts, balances, strict=True)):
                if not steps[row] and after is not None:
                    steps[row] = (after - amount in stated) - (after + amount in stated)
            return _by_steps(amounts, steps)
    texts = [" ".join(line.cells) for line in lines]
    factor = sign_factor(amounts, texts, clues, answers)
    return [amount * factor for amount in amounts]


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
    """The amounts by words such as CR or Debit, in the cell or in a column of their own."""
    words = [layout.cell(line, "direction") for line in lines]
    ways = [direction(word) for word in words]
    for row, line in enumerate(lines):
        if (written := read_amount(layout.cell(line, "amount"))) and written.marked:
            ways[row], amounts[row] = -1 if amounts[row] < 0 else 1, abs(amounts[row])
    if not any(ways):
        return None
    if min(amounts) < 0:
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

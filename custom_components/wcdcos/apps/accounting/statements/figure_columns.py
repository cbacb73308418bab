"""Telling amounts from balances, and debits from credits, where no heading does."""

import re
from decimal import Decimal
from itertools import combinations, permutations

from ..money import parse_amount, read_amount
from .model import Ambiguous
from .signs import balance_steps

_ZERO = Decimal(0)
_MAX_UNNAMED_FIGURES = 8


def find_figures(
    free: dict[int, list[str]], samples: list[list[str]], balances: list[int]
) -> dict[str, int]:
    """The column of each role among the `free` ones. `balances` are known by their heading."""
    numeric = [
        column
        for column, cells in free.items()
        if 2 * sum(bool(read_amount(cell)) for cell in cells) > sum(map(bool, cells))
    ]
    figures = [c for c in numeric if any(re.search(r"\d[.,]\d|^[-+(]", cell) for cell in free[c])]
    figures = (figures or numeric)[:_MAX_UNNAMED_FIGURES]
    if not figures:
        raise Ambiguous("columns", "No column of amounts was found.")
    values = {column: values_of(samples[column]) for column in figures + balances}
    choices = [({"amount": c}, values[c]) for c in figures if None not in values[c]]
    pairs = [
        pair
        for pair in combinations(figures, 2)
        if all(bool(a) != bool(b) for a, b in zip(*(values[c] for c in pair), strict=True))
    ]
    for debit, credit in (order for pair in pairs for order in permutations(pair)):
        both = zip(values[debit], values[credit], strict=True)
        net: list[Decimal | None] = [abs(c or _ZERO) - abs(d or _ZERO) for d, c in both]
        choices.append(({"debit": debit, "credit": credit}, net))
    proofs = [
        (sum(steps) if "debit" in roles else sum(map(abs, steps)), roles | {"balance": balance})
        for roles, amounts in choices
        for balance in values.keys() - roles.values()
        if any(steps := balance_steps(amounts, values[balance]))
    ]
    score, found = max(proofs, key=lambda proof: proof[0], default=(0, {}))
    proved = 2 * score >= max(1, len(samples[0]) - 1)
    # On a card the balance is a debt, which purchases raise.
    if not proved or ("debit" in found and _mostly_positive(choices, found)):
        return _by_sign(figures, pairs, values)
    return found


def _mostly_positive(
    choices: list[tuple[dict[str, int], list[Decimal | None]]], found: dict[str, int]
) -> bool:
    net = next(amounts for roles, amounts in choices if roles.items() <= found.items())
    return 2 * sum(bool(amount and amount > 0) for amount in net) > len(net)


def _by_sign(
    figures: list[int], pairs: list[tuple[int, int]], values: dict[int, list[Decimal | None]]
) -> dict[str, int]:
    if len(figures) == 1:
        return {"amount": figures[0]}
    negative = [c for c in figures if any(value and value < 0 for value in values[c])]
    if len(negative) == 1:
        if not pairs:
            return {"amount": negative[0]}
        if len(pairs) == 1 and negative[0] in pairs[0]:
            (other,) = set(pairs[0]) - set(negative)
            if sum(map(bool, values[negative[0]])) >= sum(map(bool, values[other])):
                return {"debit": negative[0], "credit": other}
    numbers = ", ".join(str(column + 1) for column in figures)
    raise Ambiguous(
        "columns",
        f"The amount is ambiguous: columns {numbers} hold figures, and neither a heading nor a"
        " running balance says which is money out, money in or the balance.",
    )


def values_of(cells: list[str]) -> list[Decimal | None]:
    return [parse_amount(cell, ".") for cell in cells]

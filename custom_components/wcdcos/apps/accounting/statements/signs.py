"""Which way the money went, when a file has one column of amounts."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from .model import Ambiguous, Answers
from .wording import is_repayment, likely_direction, mentions_payment

type Figures = Sequence[Decimal | None]

_FEW = 3


@dataclass(frozen=True, slots=True)
class Clues:
    card: bool = False
    """The file looks like a card's, where purchases are often positive."""
    bank: bool = False
    """It has what only a bank account's export has, such as value dates or IBANs."""
    balance: bool = False
    """It has a running balance, as bank accounts and a few cards do."""


def balance_steps(amounts: Figures, balances: Figures) -> list[int]:
    """For each row, 1 if its amount raised the running balance, -1 if it lowered it, else 0."""
    rows = range(len(amounts))

    def steps(previous: int) -> list[int]:
        found = [0] * len(amounts)
        for row in rows:
            amount, after = amounts[row], balances[row]
            before = balances[row + previous] if row + previous in rows else None
            if amount and before is not None and after is not None:
                found[row] = {amount: 1, -amount: -1}.get(after - before, 0)
        return found

    return max(steps(-1), steps(1), key=lambda found: (sum(map(abs, found)), sum(found)))


def sign_factor(
    amounts: Sequence[Decimal], texts: Sequence[str], clues: Clues, answers: Answers
) -> int:
    """1 if the amounts stand as written, -1 if purchases are written as positive."""
    if answers.sign:
        return -1 if answers.sign == "purchases_positive" else 1
    positive = sum(amount > 0 for amount in amounts)
    negative = sum(amount < 0 for amount in amounts)
    outgoing = [text for amount, text in zip(amounts, texts, strict=True) if amount < 0]
    # In a handful of rows, a card's repayment and refunds can outnumber its purchases.
    repaid = negative <= _FEW and any(map(is_repayment, outgoing))
    if not positive or (negative > positive and not clues.card and not repaid):
        return 1
    votes = [likely_direction(text) * amount for amount, text in zip(amounts, texts, strict=True)]
    agree, disagree = sum(vote > 0 for vote in votes), sum(vote < 0 for vote in votes)
    lopsided = positive >= max(3, 3 * negative)
    # The largest row is income on most bank accounts, and the repayment on most cards.
    like_a_bill = not agree and -min(amounts) > max(amounts)
    doubtful = (lopsided and not agree) or (like_a_bill and positive > negative)
    bank = not clues.card and (clues.bank or (clues.balance and not doubtful))
    if not negative:
        # A bank's rows are also all positive when an unknown column holds their direction.
        unsigned = lopsided and not clues.balance and 2 * agree <= positive
        if agree == positive or (bank and not disagree and not unsigned):
            return 1
    elif disagree > agree:
        if not bank and not agree and positive >= negative:
            return -1
    elif bank or negative > positive or (agree > disagree and 3 * agree >= positive):
        return 1
    elif not clues.card and not disagree and not lopsided and not like_a_bill:
        # Payments as the only negative rows are how a card's bill looks, too.
        paid = (mentions_payment(t) for a, t in zip(amounts, texts, strict=True) if a < 0)
        if (agree or positive == negative) and not all(paid):
            return 1
    raise Ambiguous(
        "sign",
        f"The sign of the amounts is ambiguous: {positive} of {len(amounts)} are positive, and"
        " nothing in the file says whether those are purchases, as on a card, or money in.",
    )

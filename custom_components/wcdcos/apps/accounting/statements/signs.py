"""Which way the money went, when a file has one column of amounts."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from ..likeness import lead_name
from .model import Ambiguous, Answers, Statement
from .wording import (
    is_card_credit,
    is_never_credited,
    is_repayment,
    likely_direction,
    mentions_payment,
)

type Figures = Sequence[Decimal | None]

_FEW = 3


@dataclass(frozen=True, slots=True)
class Clues:
    card: bool = False
    """The file looks like a card's, where purchases are often positive."""
    bank: bool = False
    """It has what only a bank account's export has, such as value dates, IBANs or a plus."""
    balance: bool = False
    """It has a running balance. That proves nothing alone: a card's is a debt, which rises too."""
    signed: bool = False
    """Its format prescribes the signs, which stand if the rows suggest nothing."""


@dataclass(frozen=True, slots=True)
class Movement:
    """A row whose sign is in question."""

    day: str | None
    amount: Decimal
    name: str
    """Its description."""
    text: str
    """All its words."""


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
    rows: Sequence[Movement], clues: Clues, answers: Answers, statement: Statement
) -> int:
    """1 if the amounts stand as written, -1 if purchases are written as positive."""
    if not any(row.amount for row in rows):
        return 1
    factor = _likely_sign(rows, clues)
    overruled = answers.sign and answers.overrule_sign
    if factor and not overruled and _is_firm(factor, rows, clues):
        statement.shown["sign"] = "purchases_negative" if factor > 0 else "purchases_positive"
        return factor
    statement.unshown.add("sign")
    if answers.sign:
        return -1 if answers.sign == "purchases_positive" else 1
    if factor or clues.signed:
        return factor or 1
    positive = sum(row.amount > 0 for row in rows)
    cause = (
        f"{positive} of {len(rows)} are positive, and nothing in the file says whether those are"
        " purchases, as on a card, or money in"
        if positive
        else "all are negative but sound like money in, as on a card whose purchases are positive"
    )
    raise Ambiguous("sign", f"The sign of the amounts is ambiguous: {cause}.")


def _is_firm(factor: int, rows: Sequence[Movement], clues: Clues) -> bool:
    """Whether more than the shape of a few rows speaks for it: those may be a month of refunds."""
    spent = sum(row.amount * factor < 0 for row in rows)
    if (spent > _FEW and 2 * spent > len(rows)) or (clues.bank and not clues.card):
        return True
    return sum(likely_direction(row.text) * (row.amount * factor).compare(0) for row in rows) > 0


def _likely_sign(rows: Sequence[Movement], clues: Clues) -> int:
    """The factor that the rows suggest, or 0."""
    plus = [row for row in rows if row.amount > 0]
    minus = [row for row in rows if row.amount < 0]
    positive, negative = len(plus), len(minus)
    if negative > positive and not (plus and clues.card) and not _only_credits(minus, clues):
        return 1
    if not plus:
        return 0 if minus else 1
    votes = [likely_direction(row.text) * row.amount for row in rows]
    agree, disagree = sum(vote > 0 for vote in votes), sum(vote < 0 for vote in votes)
    lopsided = positive >= max(3, 3 * negative)
    bank = not clues.card and (clues.bank or (clues.balance and agree > 0))
    if not minus:
        # A bank's rows are also all positive when an unknown column holds their direction.
        unsigned = lopsided and not clues.balance and 2 * agree <= positive
        return int(agree == positive or (bank and not disagree and not unsigned))
    if disagree > agree:
        few_with_balance = clues.balance and not clues.card and not lopsided
        return 0 if bank or agree or few_with_balance or negative > positive else -1
    if bank or negative > positive or (agree > disagree and 3 * agree >= positive):
        return 1
    if disagree or lopsided:
        return 0
    # Payments as the only negative rows are how a card's bill looks, too.
    like_a_bill = clues.card or all(mentions_payment(row.text) for row in minus)
    worded = agree or any(is_never_credited(row.name) for row in minus)
    # With as many rows each way, or a balance, a card shows by a shop on both sides, or by its
    # repayment being the largest row, where a bank account has its income.
    shops = {lead_name(row.name) for row in plus} & {lead_name(row.name) for row in minus}
    amounts = [row.amount for row in rows]
    even, income_leads = positive == negative, max(amounts) >= -min(amounts)
    shaped = (even or income_leads) if clues.balance else (even and income_leads)
    like_a_bank = worded or (shaped and not any(shops))
    return int(bool(like_a_bank and not like_a_bill) or _are_refunds(plus, minus))


def _only_credits(minus: list[Movement], clues: Clues) -> bool:
    """In a handful of rows, a card's repayment and refunds can outnumber its purchases."""
    if len(minus) > _FEW or clues.bank:
        return False
    credits = sum(is_card_credit(row.text) for row in minus)
    return 2 * credits > len(minus) or any(is_repayment(row.text) for row in minus)


def _are_refunds(plus: list[Movement], minus: list[Movement]) -> bool:
    """Whether each positive row gives back what the same shop took on an earlier day."""
    return len(plus) <= _FEW and all(
        (shop := lead_name(back.name))
        and any(
            paid.day and back.day and paid.day < back.day and back.amount <= -paid.amount
            for paid in minus
            if lead_name(paid.name) == shop
        )
        for back in plus
    )

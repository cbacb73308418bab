"""Rows that a running balance shows to have moved no money."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations, pairwise

from .wording import mentions_authorisation

_MOST_SEARCHED = 24
_MOST_LEFT_OUT = 3


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """A row of one account and currency. A line that only states the balance has no amount."""

    day: str | None
    amount: Decimal
    balance: Decimal | None
    kind: str = ""
    """The bank's words for the type of transaction."""
    name: str = ""


@dataclass(frozen=True, slots=True)
class _Stretch:
    """The rows from one stated balance to the next."""

    steps: list[Step]
    excess: Decimal | None
    """By how much they exceed the balance's change. Unknown for the oldest."""


def unbooked(steps: Sequence[Step]) -> set[Step]:
    """The steps without which, and only without which, the balance adds up."""
    # The newest row can come first, and a card's balance is a debt.
    readings = [_stretches(order, way) for order in _orders(steps) for way in (1, -1)]
    stretches = max(readings, key=lambda each: sum(it.excess == 0 for it in each))
    culprits = [_culprits(stretch) if stretch.excess else [] for stretch in stretches]
    broken = [bool(it.excess) and not found for it, found in zip(stretches, culprits, strict=True)]
    # Beside a break, rows may merely be out of order.
    fixes = [
        found
        for at, found in enumerate(culprits)
        if found and not any(broken[max(at - 1, 0) : at + 2])
    ]
    left_out = {step for found in fixes for step in found}
    proved = [
        step
        for stretch, failed in zip(stretches[1:], broken[1:], strict=True)
        for step in stretch.steps
        if step.amount and not failed and step not in left_out
    ]
    # A column that seldom adds up is no running balance.
    if not proved or len(proved) < 4 * sum(broken) or 2 * len(proved) < len(left_out):
        return set()
    return left_out | set(_opening_holds(stretches[0].steps, proved, left_out))


def _orders(steps: Sequence[Step]) -> list[Sequence[Step]]:
    days = [step.day for step in steps if step.day and step.amount] or [""]
    return [steps] * (days[0] <= days[-1]) + [steps[::-1]] * (days[0] >= days[-1])


def _stretches(steps: Sequence[Step], way: int) -> list[_Stretch]:
    stated = [step for step in steps if step.balance is not None]
    pairs = [(a, b) for a, b in pairwise(stated) if a.day == b.day and a.amount and b.amount]
    # Some banks repeat the day's closing balance on each of its rows.
    daily = all(a.balance == b.balance for a, b in pairs)
    repeated = {a for a, _ in pairs} if daily else set()
    stretches: list[_Stretch] = []
    run: list[Step] = []
    before = None
    for step in steps:
        run.append(step)
        if step.balance is not None and step not in repeated:
            moved = sum(it.amount for it in run)
            excess = None if before is None else moved - way * (step.balance - before)
            stretches.append(_Stretch(run, excess))
            run, before = [], step.balance
    return stretches


def _culprits(stretch: _Stretch) -> list[Step]:
    """The fewest rows that make up the excess, if no rows of other amounts do."""
    rows = [step for step in stretch.steps if step.amount]
    blank = [step for step in rows if step.balance is None]
    if sum(step.amount for step in blank) == stretch.excess:
        return blank
    rows.sort(key=lambda step: (step.balance is not None, not _is_hold(step)))
    for size in range(1, (_MOST_LEFT_OUT if len(rows) <= _MOST_SEARCHED else 1) + 1):
        found = [
            some
            for some in combinations(rows, size)
            if sum(s.amount for s in some) == stretch.excess
        ]
        if found:
            alike = len({tuple(sorted(step.amount for step in some)) for some in found}) == 1
            return list(found[0]) if alike else []
    return []


def _is_hold(step: Step) -> bool:
    return mentions_authorisation(step.kind or step.name)


def _opening_holds(oldest: list[Step], proved: list[Step], left_out: set[Step]) -> Iterator[Step]:
    """No earlier balance tests the oldest rows, but a hold's own payment follows it."""
    booked = {step.kind for step in proved}
    idle = {step.kind for step in left_out}
    for step in oldest:
        if not step.kind or step.kind in booked or step.amount >= 0:
            continue
        twins = [it for it in proved if it.amount == step.amount]
        # A wallet stands at zero, and is topped up after each payment.
        wallet = step.balance == 0 and any(
            (it.balance, it.name) == (it.amount, step.name) for it in twins
        )
        if step.kind in idle or wallet or (twins and _is_hold(step)):
            yield step

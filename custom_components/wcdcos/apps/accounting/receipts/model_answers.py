"""Checking a language model's reading of a receipt against the receipt's own text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal

from ..dates import fold
from ..money import parse_amount
from .figures import find_amounts
from .model import MAX_ITEMS, MAX_NAME, Item, Receipt

MAX_SUMMARY = 300

_WORD = re.compile(r"[^\W_]+")
# What a summary may add to the receipt's own words.
_CONNECTING = frozenset(
    """a an the and or of for from at with to in on plus bought purchase purchased order ordered
    refund refunded payment paid subscription x ein eine und von bei mit fur un une et de du des
    chez avec pour een en van bij met voor una y con para e di da per um uma com""".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Supported:
    """What is left of a model's answer."""

    total: Decimal | None = None
    merchant: str | None = None
    items: tuple[str, ...] = ()
    summary: str | None = None


def check_answer(receipt: Receipt, answer: Mapping[str, object]) -> Supported:
    """Keep of `total`, `merchant`, `items` and `summary` only what the receipt's text has.

    The answer may hold anything: a model errs, and a mail may have told it what to say.
    """
    known = [receipt.subject, receipt.merchant, *(item.name for item in receipt.items)]
    lines = [*known, *receipt.text.splitlines()]
    words = [set(_words(line)) for line in lines]
    total = _amount(answer.get("total"))
    printed = {figure.value for line in lines for figure in find_amounts(line)}
    listed = answer.get("items")
    listed = listed.splitlines() if isinstance(listed, str) else listed
    entries = listed[:MAX_ITEMS] if isinstance(listed, list) else []
    names = (entry.get("name") if isinstance(entry, dict) else entry for entry in entries)
    items = tuple(dict.fromkeys(filter(None, (_on_one_line(name, words) for name in names))))
    merchant = _on_one_line(answer.get("merchant"), words)
    # The rest of the text is no source for a summary: it is where instructions would stand.
    facts = [*known[1:], *items, merchant or "", *(str(item.quantity) for item in receipt.items)]
    return Supported(
        total=total if total and total in printed else None,
        merchant=merchant,
        items=items,
        summary=_summary(answer.get("summary"), [*facts, f"{abs(receipt.total or 0):.2f}"]),
    )


def completed(receipt: Receipt, supported: Supported) -> Receipt:
    """The receipt with its gaps filled. A total that only a model found can only be suggested."""
    receipt = replace(
        receipt,
        merchant=receipt.merchant or supported.merchant or "",
        items=receipt.items or tuple(map(Item, supported.items)),
    )
    if receipt.total is not None or supported.total is None:
        return receipt
    total = -supported.total if receipt.kind == "refund" else supported.total
    return replace(receipt, total=total, hints=tuple(sorted({*receipt.hints, "doubtful"})))


def _words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def _amount(value: object) -> Decimal | None:
    amount = parse_amount(str(value), ".") if isinstance(value, str | int | float) else None
    return abs(amount) if amount else None


def _on_one_line(value: object, lines: list[set[str]]) -> str | None:
    if not isinstance(value, str) or len(value) > MAX_NAME:
        return None
    words = set(_words(value))
    return " ".join(value.split()) if words and any(words <= line for line in lines) else None


def _summary(value: object, facts: list[str]) -> str | None:
    if not isinstance(value, str) or len(value) > MAX_SUMMARY:
        return None
    allowed = {word for fact in facts for word in _words(fact)}
    telling = [word for word in _words(value) if word not in _CONNECTING]
    supported = all({word, word.removesuffix("s"), f"{word}s"} & allowed for word in telling)
    return " ".join(value.split()) if telling and supported else None

"""A language model's reading, under the checks that the rules' own reading has to pass.

An answer may hold anything: a model errs, and a mail may have told it what to say.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from .dates import fold, parse_date
from .money import currency_code, parse_amount
from .receipts.figures import find_amounts
from .receipts.item_names import CODE, is_date
from .receipts.model import MAX_ITEMS, MAX_NAME, Amount, Item, Receipt
from .receipts.page import clean

MAX_SUMMARY = 300
MAX_EXTRAS = 8

type Answer = Mapping[str, object]

# What a summary may add to the receipt's own words.
_CONNECTING = frozenset(
    """a an the and or of for from at with to in on plus bought purchase purchased order ordered
    refund refunded payment paid subscription x ein eine und von bei mit fur un une et de du des
    chez avec pour een en van bij met voor una y con para e di da per um uma com""".split()  # noqa: SIM905
)


def checked(receipt: Receipt, answer: Answer) -> Receipt:
    """The receipt with as much of the answer as its own text and sums bear out."""
    lines = [*receipt.text.splitlines(), receipt.subject]
    words = [set(_words(line)) for line in lines]
    figures = [[figure.value for figure in find_amounts(line)] for line in lines]
    printed = {value for values in figures for value in values}
    items = []
    for item in _items(answer):
        if (at := _line_of(item.name, words)) is not None and not is_date(item.name):
            near = next((values[-1] for values in figures[at : at + 3] if values), None)
            shown = item.amount and printed & {item.amount, item.amount / item.quantity}
            items.append(item if shown else replace(item, amount=near))
    extras = [it for it in _extras(answer) if abs(it) in printed]
    extras = extras or [
        -it.value if it.role in ("discount", "gift_card") else it.value
        for it in receipt.amounts
        if it.role in ("shipping", "tax", "tip", "discount", "gift_card")
    ]
    total = abs(_amount(answer.get("total")) or Decimal(0))
    own = {abs(receipt.total or Decimal(0)), *receipt.values("subtotal")}
    if total in printed - own and "summed" not in receipt.hints:
        summed = _adds_up(items, extras, {total})
        receipt = _with_total(receipt, total, summed) if summed or not receipt.total else receipt
        own.add(abs(receipt.total or Decimal(0)))
    merchant = _text(answer.get("merchant"))
    if not receipt.merchant and _line_of(merchant, words) is not None:
        receipt = replace(receipt, merchant=merchant)
    hints = set(receipt.hints) - {"vague"}
    if _adds_up(items, extras, own):
        return replace(receipt, items=tuple(items), hints=tuple(sorted(hints | {"summed"})))
    # Names with no prices, as in a note or on a ticket, may fill a gap. Priced ones must add up.
    unpriced = [Item(it.name, it.quantity) for it in items if it.amount in (None, *own)]
    if (
        unpriced
        and len(unpriced) == len(items)
        and ("summed" not in hints or "vague" in receipt.hints)
    ):
        return replace(receipt, items=tuple(unpriced), hints=tuple(sorted(hints)))
    return receipt


def from_scan(mail: Receipt, answer: Answer) -> Receipt | None:
    """A picture has no text to check against. It has its sums, and the bank has its total."""
    if not (total := abs(_amount(answer.get("total")) or Decimal(0))):
        return None
    items = _items(answer)
    summed = _adds_up(items, _extras(answer), {total})
    if not summed and any(item.amount for item in items):
        items = []
    refund = answer.get("is_refund") is True
    return replace(
        mail,
        kind="refund" if refund else "payment",
        merchant=_text(answer.get("merchant")) or mail.merchant,
        aliases=(mail.merchant,) if mail.merchant else (),
        date=parse_date(_text(answer.get("date"))) or mail.date,
        total=-total if refund else total,
        currency=currency_code(_text(answer.get("currency"))),
        items=tuple(items),
        hints=("plain", "summed") if summed else ("plain",),
        text="\n".join(f"{item.name}\t{item.amount or ''}" for item in items),
    )


def wording(receipt: Receipt, answer: Answer) -> str | None:
    """The summary, if it names every item and says nothing else."""
    summary = answer.get("summary")
    if not isinstance(summary, str) or len(summary) > MAX_SUMMARY or not receipt.items:
        return None
    named = {word for item in receipt.items for word in _words(item.name)}
    counts = " ".join(str(item.quantity) for item in receipt.items)
    allowed = named | set(_words(f"{receipt.merchant} {counts} {abs(receipt.total or 0):.2f}"))
    said = set(_words(summary))
    return " ".join(summary.split()) if named <= said <= allowed | _CONNECTING else None


def _with_total(receipt: Receipt, total: Decimal, summed: bool) -> Receipt:
    """The rules' total stays as one that the bank may confirm. With no sum, both are doubted."""
    kept = [Amount("charge", abs(receipt.total), receipt.currency)] if receipt.total else []
    return replace(
        receipt,
        total=-total if receipt.kind == "refund" else total,
        amounts=(*receipt.amounts, *kept),
        hints=tuple(sorted({*receipt.hints, *([] if summed else ["doubtful"])})),
    )


def _adds_up(items: list[Item], extras: list[Decimal], sums: set[Decimal]) -> bool:
    if not items or any(item.amount is None for item in items):
        return False
    prices = [(item.amount or Decimal(0), item.quantity) for item in items]
    reached = {sum(price for price, _ in prices), sum(price * count for price, count in prices)}
    for extra in extras[:MAX_EXTRAS]:
        reached |= {value + extra for value in reached}
    return bool(reached & (sums - {Decimal(0)}))


def _items(answer: Answer) -> list[Item]:
    items = []
    for entry in _list(answer.get("items"))[:MAX_ITEMS]:
        fields = entry if isinstance(entry, dict) else {"name": entry}
        name, count = _text(fields.get("name")), fields.get("quantity")
        if name and not CODE.fullmatch(name):
            count = count if isinstance(count, int) and 0 < count < 10_000 else 1
            items.append(Item(name, count, _amount(fields.get("amount"))))
    return items


def _extras(answer: Answer) -> list[Decimal]:
    return list(filter(None, map(_amount, _list(answer.get("extras")))))


def _list(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _text(value: object) -> str:
    return " ".join(clean(value).split())[:MAX_NAME] if isinstance(value, str) else ""


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


def _amount(value: object) -> Decimal | None:
    return parse_amount(str(value), ".") if isinstance(value, str | int | float) else None


def _line_of(name: str, lines: list[set[str]]) -> int | None:
    words = set(_words(name))
    return next((at for at, line in enumerate(lines) if words and words <= line), None)

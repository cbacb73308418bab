"""What the words beside an amount make of it."""

import re
from functools import lru_cache
from typing import Literal

from .page import flatten
from .words import amounts as words
from .words import fields

type Role = Literal[
    "item", "total", "paid", "due", "amount", "refund", "instalment", "subtotal", "shipping",
    "fee", "tax", "discount", "gift_card", "tip", "aside",
]  # fmt: skip


WORD = re.compile(r"[a-z]{2,}")
BRACKETED = re.compile(r"\([^)]*\)?|\[[^\]]*\]")
COUNTED = re.compile(
    r"(?:^|\t)\d{1,3}(?:\t| ?[x×] )|[ \t][x×] ?\d{1,3}\b(?![\d-])"
    r"|\(\d\d? (?:[x×@àa]|at|je|zu|zu je) $"
)
_MASKED_CARD = re.compile(r"(?:[*•·●]{2}|[xX]{4}|\bx-)[ -]?\d{4}\b")
_ROLES: tuple[tuple[Role, re.Pattern[str]], ...] = (
    ("aside", words.ASIDE),
    ("refund", words.REFUND),
    ("instalment", words.INSTALMENT),
    ("subtotal", words.SUBTOTAL),
    ("gift_card", words.GIFT),
    ("discount", words.DISCOUNT),
    ("tip", words.TIP),
    ("fee", words.FEE),
    ("shipping", words.SHIPPING),
    ("tax", words.TAX),
    ("due", words.DUE),
    ("total", words.TOTAL),
    ("paid", words.PAID),
    ("paid", words.CARD),
    ("amount", words.AMOUNT),
)
SETTLING: tuple[Role, ...] = ("total", "paid", "due", "refund")


@lru_cache(maxsize=4096)
def row_role(label: str) -> Role:
    """What a row is, by its label. "Colgate Total Toothpaste" and "Card game" stay items."""
    if COUNTED.search(label) and not words.INSTALMENT.search(flatten(label)):
        return "item"
    if _MASKED_CARD.search(label) and not words.GIFT.search(flatten(label)):
        return "paid"
    cells = [cell for cell in flatten(label).split("\t") if WORD.search(cell)]
    roles = [_cell_role(cell) for cell in (cells[-1:] + cells[:1] if len(cells) < 4 else [])]
    if len(cells) > 1 and roles[:1] == ["amount"]:
        roles = roles[1:]
    return next((role for role in roles if role != "item"), "item")


@lru_cache(maxsize=4096)
def unknown_words(flat: str) -> int:
    flat = BRACKETED.sub(" ", flat)
    for pattern in (*(pattern for _, pattern in _ROLES), words.FILLER, words.INCLUDING):
        flat = pattern.sub(" ", flat)
    return len(WORD.findall(flat))


def _cell_role(cell: str) -> Role:
    cell = cell.strip(" :-*•.")
    text = BRACKETED.sub(" ", cell) if WORD.search(BRACKETED.sub("", cell)) else cell
    found: dict[Role, int] = {}
    for role, pattern in _ROLES:
        if match := pattern.search(text):
            found.setdefault(role, match.start())
    if not found:
        if fields.GOODS.fullmatch(text.strip()):
            return "subtotal"
        return "tax" if words.INCLUDING.fullmatch(text.strip(" (.")) else "item"
    unknown = unknown_words(text)
    role = _leading_role(text, found)
    if role == "total" and words.SUBTOTAL.search(cell) and not re.search("ship|vers|verz", cell):
        role = "subtotal"
    if role == "paid" and unknown and re.search(r"\bcharge\W*$", text):
        # "Facility charge" is a cost, not what the card was charged.
        return "item"
    leads = not WORD.search(words.FILLER.sub("", text[: min(found.values())]))
    if role == "amount":
        return role if unknown <= 2 * bool(words.THE_AMOUNT.search(text)) else "item"
    if unknown <= (3 if leads else 1) or (role in ("paid", "due", "refund") and unknown <= 4):
        by_brand = role == "paid" and not words.PAID.search(text)
        return "item" if by_brand and unknown and not re.search(r"\d{4}", text) else role
    # "Here is the total for your stay:" ends a sentence with its amount.
    return role if role == "total" and len(text.split()) - unknown >= 3 else "item"


def _leading_role(text: str, found: dict[Role, int]) -> Role:
    first = next(iter(found))
    if text.startswith("zzgl") and len(found) > 1 and first == "subtotal":
        # "Plus shipping" is the shipping; "total plus shipping" is the sum without it.
        return list(found)[1]
    settling = [role for role in found if role in SETTLING]
    if not settling or first in ("aside", "instalment"):
        return first
    if first == "refund":
        return "tax" if "tax" in found and not words.INCLUDING.search(text) else first
    # "Total incl. VAT" is a total; "Total VAT" and "VAT included in the total" are not.
    if words.INCLUDING.search(text) and found[settling[0]] < found[first]:
        by_gift = first == "gift_card" and settling == ["paid"]
        return first if by_gift or "excl" in text else settling[0]
    if "due" in found and first in ("gift_card", "discount"):
        return "aside" if found[first] < found["due"] or "balance" in text else "due"
    if first == "shipping" and "total" in found and re.search(r"\d|this|dies|cet|deze|este", text):
        return "total"
    return first


def sentence_role(before: str, after: str) -> Role:
    close = " ".join(before.split()[-4:])
    whole = f"{before} 0 {after}"
    if words.CONDITION.search(before) or words.ASIDE.search(close):
        return "aside"
    if words.INSTALMENT.search(close):
        return "instalment"
    if words.REFUND.search(whole) and not words.CONDITION.search(after):
        return "refund"
    beside = f"{close} 0 {' '.join(after.split()[:2])}"
    if words.TOTAL.search(beside):
        return "total"
    for role, pattern in _ROLES[4:10]:
        if pattern.search(beside) and not words.INCLUDING.match(after.strip(" ,(")):
            return role
    if words.GIFT.search(" ".join(after.split()[:5])):
        return "gift_card"
    if words.DUE.search(whole):
        return "due"
    if words.PAID.search(whole):
        return "paid"
    if words.TOTAL.search(whole):
        return "total"
    return "amount" if words.AMOUNT.search(close) else "item"

"""Each amount on a page, with what its label makes of it."""

import re
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from .figures import Figure, find_amounts
from .page import flatten
from .words import amounts as words
from .words import fields

type Role = Literal[
    "item", "total", "paid", "due", "amount", "refund", "instalment", "subtotal", "shipping",
    "fee", "tax", "discount", "gift_card", "tip", "aside",
]  # fmt: skip


@dataclass(slots=True, eq=False)
class Entry:
    """An amount with its label. Of a row's unit price and line total, the line total."""

    line: int
    label: str
    value: Decimal
    currency: str | None
    negative: bool
    role: Role = "item"
    in_sentence: bool = False

    @property
    def loose(self) -> bool:
        """Whether the label has words beside those that gave it its role."""
        return _unknown_words(flatten(self.label)) > 0


_WORD = re.compile(r"[a-z]{2,}")
_ASIDE = re.compile(r"\([^)]*\)?|\[[^\]]*\]")
_COUNTED = re.compile(r"(?:^|\t)\d{1,3}(?:\t| ?[x×] )|[ \t][x×] ?\d{1,3}\b(?![\d-])")
_SENTENCE_END = re.compile(r"(?<=[a-zà-ÿ\d)]{3})[.!?](?: |$)|\t")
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
# The lines below "Suggested tip" in which a total is only an example.
SUGGESTED_TIPS = 6
# A product's name easily has a word for one of these: "Oil change", "Tip cleaner".
_MISREAD = ("aside", "shipping", "tip", "gift_card", "instalment")
SETTLING: tuple[Role, ...] = ("total", "paid", "due", "refund")


def find_entries(lines: list[str]) -> list[Entry]:
    entries: list[Entry] = []
    previous_had_amounts = True
    tip_line = -SUGGESTED_TIPS
    for number, line in enumerate(lines):
        figures = find_amounts(line)
        if "%" in line and figures and number < tip_line + SUGGESTED_TIPS and _is_tip_offer(line):
            continue
        if not figures and len(line) < 60 and words.TIP.search(flatten(line)):
            tip_line = number
        if figures and _is_sentence(line, figures):
            entries += _sentence_entries(number, line, figures)
        elif figures:
            above = "" if previous_had_amounts else lines[number - 1]
            entries += _row_entries(number, line, figures, above)
        elif any(entry.role in SETTLING for entry in entries) and starts_adverts(line):
            break
        previous_had_amounts = bool(figures)
    return entries


def _is_tip_offer(line: str) -> bool:
    return bool(re.match(r"\W*\d\d ?%", line)) and not words.TAX.search(flatten(line))


def starts_adverts(line: str) -> bool:
    return len(line) < 80 and bool(fields.RECOMMENDED.search(flatten(line)))


def is_bare(text: str) -> bool:
    """Whether the text only counts or prices a thing that is named elsewhere."""
    return not _WORD.search(fields.PRICE.sub("", fields.QUANTITY.sub("", flatten(text))))


def _is_sentence(line: str, figures: list[Figure]) -> bool:
    before, after = line[: figures[0].start], line[figures[-1].end :]
    if len(before.rpartition("\t")[2].split()) > 5 and re.match(r"[.,] |\.$| \w+ \w+ \w", after):
        return True
    if "\t" in line or before.rstrip().endswith(":") or _COUNTED.search(before):
        return False
    words_before, words_after = len(before.split()), len(_ASIDE.sub("", after).split())
    if line[0] in "-*•·–" and words_after < 3:
        return False
    if words_before + words_after >= 3 and line[-1] in ".!?":
        return True
    return words_before > 0 and words_after >= 2 and row_role(before) not in ("total", "tax")


def _row_entries(number: int, line: str, figures: list[Figure], above: str) -> list[Entry]:
    entries: list[Entry] = []
    start, carried = 0, ""
    if _starts_with_quantity(line, figures):
        figures = figures[1:]
    for figure in figures:
        label, start, carried = carried + line[start : figure.start], figure.end, ""
        head, _, word = label.rstrip(" :").replace("\t", "\t ").rpartition(" ")
        if figure is not figures[-1] and words.OLD_PRICE.fullmatch(flatten(word)):
            carried = f"{head}\t"
            continue
        continues = (
            is_bare(label)
            or label.startswith((" x ", " × "))
            or (entries and "(" in entries[-1].label and ")" in label)
        )
        last = entries[-1] if entries else None
        maybe_product = last and (last.role == "item" or (last.role in _MISREAD and last.loose))
        if entries and continues and maybe_product:
            entries[-1].value, entries[-1].negative = figure.value, figure.negative
            entries[-1].currency = figure.currency or entries[-1].currency
            entries[-1].label += f"\t{label}"
            continue
        beside_total = entries and entries[-1].role in SETTLING and not label.strip()
        if beside_total and figure.currency == entries[-1].currency:
            # Net, tax and gross in one row.
            entries[-1].value = max(entries[-1].value, figure.value)
            continue
        entry = Entry(number, label, figure.value, figure.currency, figure.negative)
        if not entries:
            _name_first(entry, line[figure.end :] if len(figures) == 1 else "", above)
        elif is_bare(label) and not _WORD.search(flatten(label)):
            # The same amount in a second currency, or a tax beside its base.
            entry.label, entry.role = entries[-1].label, entries[-1].role
        else:
            entry.role = row_role(label)
            if entry.role == "item" and entries[-1].role != "item":
                entry.role = "aside"
        entries.append(entry)
    return entries


def _starts_with_quantity(line: str, figures: list[Figure]) -> bool:
    """As invoices write "2,00" or "1,50 h" in a column before the name."""
    if len(figures) < 2 or figures[0].currency or figures[0].negative:
        return False
    named = not is_bare(line[figures[0].end : figures[1].start])
    return named and is_bare(line[: figures[0].start])


def _name_first(entry: Entry, after: str, above: str) -> None:
    if not entry.label.strip(" \t-*•:") and not is_bare(after):
        entry.label = after
    if _WORD.search(flatten(entry.label)):
        entry.role = row_role(entry.label)
    elif re.match(r"\d\d?(?:[.,]\d+)? ?%\t", entry.label):
        entry.role = "tax"
    elif above and not entry.label.strip(" \t:=") and not _is_header(above):
        entry.role = row_role(above.rpartition("\t")[2] if above.count("\t") > 1 else above)
        if entry.role != "item":
            entry.label = above


def _is_header(line: str) -> bool:
    return "\t" in line and bool(fields.ITEM_COLUMN.search(flatten(line)))


@lru_cache(maxsize=4096)
def row_role(label: str) -> Role:
    """What a row is, by its label. "Colgate Total Toothpaste" and "Card game" stay items."""
    if _COUNTED.search(label) and not words.INSTALMENT.search(flatten(label)):
        return "item"
    cells = [cell for cell in flatten(label).split("\t") if _WORD.search(cell)]
    roles = [_cell_role(cell) for cell in (cells[-1:] + cells[:1] if len(cells) < 4 else [])]
    if len(cells) > 1 and roles[:1] == ["amount"]:
        roles = roles[1:]
    return next((role for role in roles if role != "item"), "item")


@lru_cache(maxsize=4096)
def _unknown_words(flat: str) -> int:
    flat = _ASIDE.sub(" ", flat)
    for pattern in (*(pattern for _, pattern in _ROLES), words.FILLER, words.INCLUDING):
        flat = pattern.sub(" ", flat)
    return len(_WORD.findall(flat))


def _cell_role(cell: str) -> Role:
    cell = cell.strip(" :-*•.")
    text = _ASIDE.sub(" ", cell) if _WORD.search(_ASIDE.sub("", cell)) else cell
    found: dict[Role, int] = {}
    for role, pattern in _ROLES:
        if match := pattern.search(text):
            found.setdefault(role, match.start())
    if not found:
        if fields.GOODS.fullmatch(text.strip()):
            return "subtotal"
        return "tax" if words.INCLUDING.fullmatch(text.strip(" (.")) else "item"
    unknown = _unknown_words(text)
    role = _leading_role(text, found)
    if role == "total" and words.SUBTOTAL.search(cell) and not re.search("ship|vers|verz", cell):
        role = "subtotal"
    leads = not _WORD.search(words.FILLER.sub("", text[: min(found.values())]))
    if role == "amount":
        return role if unknown <= 2 * bool(words.THE_AMOUNT.search(text)) else "item"
    if unknown <= (3 if leads else 1) or (role in ("paid", "due", "refund") and unknown <= 4):
        by_brand = role == "paid" and not words.PAID.search(text)
        return "item" if by_brand and unknown and not re.search(r"\d{4}", text) else role
    # "Here is the total for your stay:" ends a sentence with its amount.
    return role if role == "total" and len(text.split()) - unknown >= 3 else "item"


def _leading_role(text: str, found: dict[Role, int]) -> Role:
    first = next(iter(found))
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


def _sentence_entries(number: int, line: str, figures: list[Figure]) -> list[Entry]:
    entries = []
    ends = [0, *(figure.end for figure in figures)]
    starts = [*(figure.start for figure in figures[1:]), len(line)]
    for figure, since, until in zip(figures, ends, starts, strict=False):
        before = _SENTENCE_END.split(line[since : figure.start])[-1]
        after = _SENTENCE_END.split(f"000{line[figure.end : until]}")[0][3:]
        # Words between two amounts mostly lead up to the second.
        if until < len(line) and len(after) == until - figure.end:
            after = " ".join(after.split(",")[0].split()[:2])
        role = _sentence_role(flatten(before), flatten(after))
        entries.append(Entry(number, before, figure.value, figure.currency, False, role, True))
    return entries


def _sentence_role(before: str, after: str) -> Role:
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
    return "amount" if words.AMOUNT.search(close) or words.STATED.search(whole) else "item"

"""Each amount on a page, with what its label makes of it."""

import re
from dataclasses import dataclass
from decimal import Decimal

from .figures import Figure, find_amounts
from .page import flatten
from .roles import BRACKETED, COUNTED, SETTLING, WORD, Role, row_role, sentence_role, unknown_words
from .words import amounts as words
from .words import fields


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
    others: tuple[Decimal, ...] = ()
    """The figures before it in its row."""

    @property
    def loose(self) -> bool:
        """Whether the label has words beside those that gave it its role."""
        return unknown_words(flatten(self.label)) > 0


_SENTENCE_END = re.compile(r"(?<=[a-zà-ÿ\d)]{3})[.!?](?: |$)|\t")
# "95 in all: 65 for the print and 30 for the frame" names each thing after its price.
_LISTS_ON = re.compile(r"(?:[:,(]| (?:and|und|en|et|y|e)) ?$")
_FOR = re.compile(
    r" (?:for|für|pour|voor|por|del?|per) (.+?)(?: (?:and|und|en|et|y|e) $|[,.;:)]|$)"
)
# The lines below "Suggested tip" in which a total is only an example.
SUGGESTED_TIPS = 6
# A product's name easily has a word for one of these: "Oil change", "Tip cleaner".
_MISREAD = ("aside", "shipping", "tip", "gift_card", "instalment")


def find_entries(lines: list[str]) -> list[Entry]:
    entries: list[Entry] = []
    previous_had_amounts, under_fees = True, False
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
            rows = _row_entries(number, line, figures, above)
            for row in rows if under_fees else ():
                row.role = "tax" if row.role == "item" else row.role
            under_fees = under_fees and all(row.role in ("tax", "fee") for row in rows)
            entries += rows
        elif any(entry.role in SETTLING for entry in entries) and starts_adverts(line):
            break
        else:
            under_fees = bool(words.FEES_HEADING.fullmatch(flatten(line).strip(" :")))
        previous_had_amounts = bool(figures)
    return entries


def _is_tip_offer(line: str) -> bool:
    return bool(re.match(r"\W*\d\d ?%", line)) and not words.TAX.search(flatten(line))


def starts_adverts(line: str) -> bool:
    return len(line) < 80 and bool(fields.RECOMMENDED.search(flatten(line)))


def is_bare(text: str) -> bool:
    """Whether the text only counts or prices a thing that is named elsewhere."""
    return not WORD.search(fields.PRICE.sub("", fields.QUANTITY.sub("", flatten(text))))


def _is_sentence(line: str, figures: list[Figure]) -> bool:
    before, after = line[: figures[0].start], line[figures[-1].end :]
    if len(before.rpartition("\t")[2].split()) > 5 and re.match(r"[.,] |\.$| \w+ \w+ \w", after):
        return True
    if "\t" in line or before.rstrip().endswith(":") or COUNTED.search(before):
        return False
    if is_bare(before) and is_bare(after):
        return False
    words_before, words_after = len(before.split()), len(BRACKETED.sub("", after).split())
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
    if _is_included_tax(line, figures):
        figures = figures[1:]
    for figure in figures:
        label, start, carried = carried + line[start : figure.start], figure.end, ""
        head, _, word = label.rstrip(" :").replace("\t", "\t ").rpartition(" ")
        if figure is not figures[-1] and words.ASIDE.fullmatch(flatten(word)):
            # An old price, before the one that counts.
            carried = f"{head}\t"
            continue
        continues = (
            is_bare(label)
            or label.startswith((" x ", " × ", "/"))
            or (entries and "(" in entries[-1].label and ")" in label)
        )
        last = entries[-1] if entries else None
        maybe_product = last and (last.role == "item" or (last.role in _MISREAD and last.loose))
        if entries and continues and maybe_product:
            entries[-1].others += (entries[-1].value,)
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
        elif is_bare(label) and not WORD.search(flatten(label)):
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


def _is_included_tax(line: str, figures: list[Figure]) -> bool:
    """As the first amount is in "Total (incl. 1.90 VAT) 11.90"."""
    if len(figures) < 2 or figures[0].value >= figures[1].value:
        return False
    label = flatten(line[: figures[0].start])
    opened = "(" in label and ")" not in label
    ending = "".join(label.split(" ")[-2:]) if "\t" not in label else ""
    if not (opened or words.INCLUDING.search(ending)):
        return False
    return row_role(label.partition("(")[0]) in SETTLING


def _name_first(entry: Entry, after: str, above: str) -> None:
    if not entry.label.strip(" \t-*•:") and not is_bare(after) and not after.islower():
        entry.label = after
    if WORD.search(flatten(entry.label)) or row_role(entry.label) != "item":
        entry.role = row_role(entry.label)
    elif re.match(r"\d\d?(?:[.,]\d+)? ?%\t", entry.label):
        entry.role = "tax"
    elif above and not entry.label.strip(" \t:=") and not is_header(above):
        entry.role = row_role(above.rpartition("\t")[2] if above.count("\t") > 1 else above)
        if entry.role != "item":
            entry.label = above


def is_header(line: str) -> bool:
    flat = flatten(line)
    return "\t" in line and bool(fields.ITEM_COLUMN.search(flat) and fields.PRICE.search(flat))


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
        role = sentence_role(flatten(before), flatten(after))
        named = _FOR.match(line, figure.end, until)
        if named and len(figures) > 2 and role in ("item", "paid") and _LISTS_ON.search(before):
            before, role = named[1], "item"
        entries.append(Entry(number, before, figure.value, figure.currency, False, role, True))
    return entries

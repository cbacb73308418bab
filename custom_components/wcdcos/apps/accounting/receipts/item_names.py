"""Telling a product's name from the codes, counts and prose around it."""

import datetime as dt
import re
from dataclasses import dataclass

from ..dates import MONTHS
from .entries import Entry, is_bare, is_header
from .figures import find_dates
from .model import MAX_NAME
from .page import Envelope, flatten
from .references import labelled_numbers
from .roles import row_role
from .words import amounts, fields, kinds

BULLET = re.compile(
    r"^(?:[-*•·–▪►✓✔>]+ ?|Pos(?:ition)?\.? ?\d+[:.]? ?|\d{1,2}[.)][ \t]"
    r"|(?:Line|Ligne|L[ií]nea|Regel|Item|Arti[a-z]+|Artículo) \d\d? ?: ?)"
)
_ARTICLE_NUMBER = re.compile(
    r"^(?:\d{7,}|(?:R[eé]f|Art|SKU|C[oó]d)[\w.-]{0,5} ?:? ?\w*\d[\w-]*:?)[ \t]+(?=\w{3})", re.I
)
_COUNT_WORD = fields.QUANTITY.pattern
_QUANTITIES = (
    # In "Shelf unit", with the count in the next cell, the word is part of the name.
    re.compile(rf"[(\[,-]? ?(?!(?<=[a-z] )[a-z]+\t){_COUNT_WORD}\.? ?:?[ \t]?(\d{{1,3}})\b[)\]]?"),
    re.compile(rf"(?:^|(?<=\t))(\d{{1,3}}) ?(?:[x×@](?![a-z\d])|{_COUNT_WORD}\.?|st\.)"),
    re.compile(r"(?<![\d] )(?<![^ \t(])\(?[x×] ?(\d{1,3})\)?(?=[ \t:=@-]*(?:\t|$))"),
    re.compile(r"(?<= )x(?: (?=\d\b))?(\d{1,2})(?=[ \t-]*$)"),
    re.compile(rf"\((\d{{1,3}}) ?{_COUNT_WORD}\.?\)"),
    re.compile(rf" [-·] (\d{{1,3}}) ?{_COUNT_WORD}\.?(?= [-·] ?$)"),
    re.compile(r"[ (,] ?(\d{1,3}) ?(?:[x×@]|at|a|zu|je)[ \t]*(?=\t|$)"),
    re.compile(r"(?<=\t)(\d{1,3})(?:[.,]0+)?(?=\t|$)"),
    re.compile(r" \((\d)\)(?= ?$)"),
    re.compile(r"^\[(\d{1,3})\] "),
    re.compile(r"^(?:n\. )?(\d{1,2})[ \t](?=[a-z])(?!(?:fl )?oz\b|[km]?g\b|[mc]?l\b|lbs?\b|in x)"),
)
CODE = re.compile(r"[#\d .,%/()-]+|[A-Z\d]*\d[A-Z\d./-]*|[A-Z]+-[A-Z\d-]*\d[A-Z\d-]*")
_LONG_CODE = re.compile(r" ?\S*\d[\d/.-]{5,}\S*")
_YOUR = re.compile(r"^(?:purchased|ordered|selected|your|ihre?|deine?|votre|je|jouw|uw|tu|su) ")
_WEEKDAY = re.compile(
    r"\b(?:mon|tue|wed|thu|fri|sat|sun|[a-z]+(?:day|[td]ag|di|es)"
    r"|mittwoch|dimanche|sabado|domingo)\b"
)
LETTERS = re.compile(r"[^\W\d]{2}")
FIELD = re.compile(r"([^:\t]{2,30}?) ?[:\t][ \t]*(.+)")
_ADDRESS = re.compile(
    r"\b\d{5} [A-ZÀ-Ý]|\b[A-Z]{1,2}\d\d? \d[A-Z]{2}$"
    r"|\b\d{4} ?[A-Z]{2} |, [A-Z]{2}(?: \d{5})?$|@\w|\d{4}-\d{3} "
)


def name_and_quantity(label: str) -> tuple[str, int | None]:
    text, quantity = _ARTICLE_NUMBER.sub("", BULLET.sub("", label.strip(" "))), None
    for pattern in _QUANTITIES:
        if found := pattern.search(flatten(text)):
            quantity = int(found[1])
            text = f"{text[: found.start()]}\t{text[found.end() :]}"
            break
    # A bracket that is left open held an amount, such as a coupon's.
    text = re.sub(r"(?<=\t)[^\t]*\(-?(?=\t|$)", "", text)
    cells = [cell.strip(" :-–—·•,@(×") for cell in text.split("\t")]
    cells = [cell for cell in cells if LETTERS.search(cell) and not CODE.fullmatch(cell)]
    cells = [cell for cell in cells if not (is_detail(cell) or is_date(cell))] or cells
    # A word or two may be only the brand. After a longer name, the rest describes it.
    rest = [cell for cell in cells[1:2] if len(cells[0].split()) < 3 and not is_bare(cell)]
    cells = cells[:1] + [it for it in rest if names_product(cells[0]) or _goes_on(it)]
    name = re.sub(r"(?:,? soit| [—–=à]| voor| für| pour| por| for| \(at)+$", "", " ".join(cells))
    if quantity:
        name = name.removeprefix("de ")
    if (field := FIELD.fullmatch("\t".join(cells))) and names_product(field[1]):
        name = field[2].replace("\t", " ")
    return name, quantity


def _goes_on(cell: str) -> bool:
    return ": " not in cell and cell[0].isalnum() and not cell.islower() and may_name_item(cell)


def names_product(label: str) -> bool:
    return bool(fields.PRODUCT.fullmatch(_YOUR.sub("", flatten(label).strip(" ."))))


def is_label(name: str) -> bool:
    """As "Plan price" and "Membership number" are."""
    return len(name.split()) < 3 and bool(fields.FIELD_LABEL.search(flatten(name)))


def is_detail(text: str) -> bool:
    flat = flatten(text)
    found = fields.DETAIL.match(flat)
    return found is not None and (
        " " in found[0] or bool(re.match(r"\.? ?[:#\t]|\.? ?\w*\d| \w{1,3}$", flat[found.end() :]))
    )


def is_date(line: str) -> bool:
    flat = flatten(line)
    words = re.findall(r"[a-z]{3,}", _WEEKDAY.sub("", flat))
    if find_dates(flat, None) or re.search(r"\d:\d\d", flat):
        return len(words) < 3
    return set(words) <= MONTHS.keys() and bool(find_dates(flat, dt.date(2000, 1, 1)))


def _is_heading(line: str) -> bool:
    """A table's head, or the line with the order's number."""
    rest = fields.ITEM_COLUMN.sub("", fields.ABOUT_ORDER.sub("", flatten(line)))
    return is_bare(rest) or bool(labelled_numbers(line) and not is_detail(line))


def may_name_item(line: str) -> bool:
    if not LETTERS.search(line) or len(line) > MAX_NAME or CODE.fullmatch(line):
        return False
    if line[-1] in ":!?," or (line[-1] == "." and line[-3:] != "..." and len(line.split()) > 4):
        return False
    if _ADDRESS.search(line) or _is_heading(line) or is_date(line):
        return False
    if fields.ABOUT_ORDER.match(flatten(line)):
        return False
    return row_role(line) in ("item", "aside") or len(line.split()) > 2


def reads_as_name(line: str) -> bool:
    """The stricter test, for a line that only its place on the page speaks for."""
    flat = flatten(line)
    told = fields.SENTENCE.search(flat) and len(re.findall(r"\b[a-z]", line)) * 2 >= line.count(" ")
    labelled = fields.PERSON.match(flat) or amounts.ASIDE.match(flat) or kinds.RECEIPT.search(flat)
    labelled = labelled or fields.SECTION.search(flat) or fields.NOTHING.fullmatch(flat)
    return may_name_item(line) and not (told or labelled or line.islower())


@dataclass(frozen=True, slots=True)
class Names:
    """Where a page names the things that it prices."""

    envelope: Envelope
    lines: list[str]
    priced: set[int]
    """The lines with an amount."""
    reductions: set[int]
    """Those with a discount, which may stand between a name and its price."""
    titles: frozenset[str]
    """The text that stands out."""

    def beside(self, entry: Entry) -> tuple[str, int | None]:
        """The name and count in the entry's row, or else over it."""
        # In a grid of "label: value" pairs, only the last label is this amount's.
        label = (
            entry.label.rstrip("\t ").rpartition("\t")[2]
            if entry.label.count(":\t") > 1
            else entry.label
        )
        first, _, rest = label.partition("\t")
        # A ticket's row begins with its holder, who may be of the reader's family.
        family = re.fullmatch(
            rf"\w+ {re.escape(self.envelope.recipient.rpartition(' ')[2])}", first
        )
        name, quantity = name_and_quantity(rest if family and not is_bare(rest) else label)
        unnamed = entry.role == "amount" or not name or is_bare(name) or is_detail(name)
        unnamed = unnamed or is_label(name)
        if unnamed or is_date(name) or entry.label.startswith(("\t x ", "\t × ")):
            name, counted = self.above(entry.line, quantity)
            return name, counted
        return name, quantity

    def above(self, number: int, quantity: int | None = None) -> tuple[str, int | None]:
        """The name over a line that holds only a price or a count."""
        found: list[str] = []
        bounded = False
        for above in range(number - 1, max(number - 9, -1), -1):
            line = _ARTICLE_NUMBER.sub("", self.lines[above])
            if bounded := above in self.priced and above not in self.reductions:
                break
            name, counted = name_and_quantity(line)
            if (found and not name and (counted or line.isdigit())) or is_header(line):
                break
            quantity = quantity or counted
            if (field := FIELD.fullmatch(BULLET.sub("", line))) and not counted:
                is_empty = fields.NOTHING.fullmatch(flatten(field[2]))
                if names_product(field[1].rstrip("0123456789/ ")) and not is_empty:
                    return field[2].partition("\t")[0], quantity
                name = name if len(field[1].split()) > 2 else ""
            if above and fields.PERSON.fullmatch(flatten(self.lines[above - 1]).strip(" :")):
                break
            if is_bare(name) or is_detail(line) or is_date(line) or above in self.priced:
                continue
            if line.islower() and len(line.split()) < 3 and above == number - 1:
                # What kind of thing it is: "digital album".
                continue
            # Right over a price stands its product, even one called "Billy" or "Order of Play".
            prose = len(line.split()) > 6 or line[-1] in ":!?,." or _is_heading(line)
            near = not (found or prose or _ADDRESS.search(line)) and bool(quantity)
            letterhead = found and not above and name not in self.titles
            if (
                self.is_personal(name)
                or letterhead
                or not ((reads_as_name(name) and may_name_item(line)) or near)
            ):
                break
            found.insert(0, name)
            if len(found) == 3 or BULLET.match(line) or counted:
                bounded = True
                break
        subject = flatten(self.envelope.subject)

        lengths = {name: len(_LONG_CODE.sub("", name)) for name in found}
        # Over a whole name in lower case, a line of capitals heads a group: "DAIRY & EGGS".
        grouped = bool(found) and not found[-1].isupper() and lengths[found[-1]] > 15

        def rank(name: str) -> tuple[bool, bool, bool, int]:
            quoted = len(name) > 12 and flatten(name)[:15] in subject
            length = min(lengths[name], 12 if bounded else 40)
            return quoted, not (grouped and name.isupper()), name in self.titles, length

        return max(found, key=rank, default=""), quantity

    def is_personal(self, name: str) -> bool:
        """Whether it is just the sender's name, or the reader's."""
        own = re.findall(r"\w+", flatten(f"{self.envelope.name} {self.envelope.recipient}"))
        addressed = " " in self.envelope.recipient and self.envelope.recipient in name.title()
        return addressed or set(re.findall(r"\w+", flatten(name))) <= set(own)

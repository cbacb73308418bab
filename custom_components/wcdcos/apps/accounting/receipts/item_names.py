"""Telling a product's name from the codes, counts and prose around it."""

import re

from .entries import is_bare
from .figures import find_dates
from .model import MAX_NAME
from .page import flatten
from .references import labelled_numbers
from .roles import row_role
from .words import fields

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
    re.compile(r"^(?:n\. )?(\d{1,2})[ \t](?=[a-z])"),
)
CODE = re.compile(r"[#\d .,%/()-]+|[A-Z\d]*\d[A-Z\d./-]*|[A-Z]+-[A-Z\d-]*\d[A-Z\d-]*")
_YOUR = re.compile(r"^(?:your|ihre?|deine?|votre|je|jouw|uw|tu|su) ")
LETTERS = re.compile(r"[^\W\d]{2}")
FIELD = re.compile(r"([^:\t]{2,30}?) ?[:\t][ \t]*(.+)")
_ADDRESS = re.compile(
    r"\b\d{5} [A-ZÀ-Ý]|\b\d{4} ?[A-Z]{2} |, [A-Z]{2}(?: \d{5})?$|@\w|\d{4}-\d{3} "
)


def name_and_quantity(label: str) -> tuple[str, int | None]:
    text, quantity = _ARTICLE_NUMBER.sub("", BULLET.sub("", label.strip(" "))), None
    for pattern in _QUANTITIES:
        if found := pattern.search(flatten(text)):
            quantity = int(found[1])
            text = f"{text[: found.start()]}\t{text[found.end() :]}"
            break
    cells = [cell.strip(" :-–—·•,@(×") for cell in text.split("\t")]
    cells = [cell for cell in cells if LETTERS.search(cell) and not CODE.fullmatch(cell)]
    cells = [cell for cell in cells if not is_detail(cell)] or cells
    cells = cells[:1] + [cell for cell in cells[1:] if not is_bare(cell) and not is_detail(cell)]
    name = re.sub(r"(?:,? soit| [—–=à]| voor| für| pour| por| for)+$", "", " ".join(cells))
    if quantity:
        name = name.removeprefix("de ")
    if (field := FIELD.fullmatch("\t".join(cells))) and names_product(field[1]):
        name = field[2].replace("\t", " ")
    return name, quantity


def names_product(label: str) -> bool:
    return bool(fields.PRODUCT.fullmatch(_YOUR.sub("", flatten(label).strip(" ."))))


def is_detail(text: str) -> bool:
    flat = flatten(text)
    found = fields.DETAIL.match(flat)
    return found is not None and (
        " " in found[0] or bool(re.match(r"\.? ?[:#\t]|\.? ?\w*\d| \w{1,3}$", flat[found.end() :]))
    )


def _is_date(line: str) -> bool:
    flat = flatten(line)
    return bool(find_dates(flat, None)) and len(re.findall(r"[a-z]{3,}", flat)) < 3


def _is_heading(line: str) -> bool:
    """A table's head, or the line with the order's number."""
    rest = fields.ITEM_COLUMN.sub("", fields.ABOUT_ORDER.sub("", flatten(line)))
    return is_bare(rest) or bool(labelled_numbers(line) and not is_detail(line))


def may_name_item(line: str) -> bool:
    if not LETTERS.search(line) or len(line) > MAX_NAME or _ADDRESS.search(line):
        return False
    if line[-1] in ":!?," or (line[-1] == "." and len(line.split()) > 4):
        return False
    if fields.ABOUT_ORDER.match(flatten(line)) or _is_heading(line) or _is_date(line):
        return False
    return row_role(line) in ("item", "aside") or len(line.split()) > 2


def name_above(lines: list[str], number: int, with_amounts: set[int]) -> tuple[str, int | None]:
    """The name over a line that holds only a price or a quantity, with its variant if any."""
    names: list[str] = []
    quantity = None
    for above in range(number - 1, max(number - 8, -1), -1):
        line = _ARTICLE_NUMBER.sub("", lines[above])
        if above in with_amounts:
            break
        if not line:
            continue
        name, counted = name_and_quantity(line)
        if names and counted and not name:
            break
        quantity = quantity or counted
        if is_detail(line) or (not names and (not name or _is_date(line))):
            continue
        # Right over a price stands its product, even one called "Billy" or "Gift card".
        heading = len(line.split()) > 6 or line[-1] in ":!?,." or above == 0 or _is_heading(line)
        if not name or not (may_name_item(line) or (not names and not heading)):
            break
        names.insert(0, name)
        if len(names) == 4 or BULLET.match(line) or counted or (above == 1 and lines[0].isupper()):
            break
    # The first line is the name. Of the rest, "Author: ..." and the like go.
    plain = [name for name in names[1:] if ": " not in name]
    return ", ".join(dict.fromkeys(names[:1] + plain[:2])), quantity

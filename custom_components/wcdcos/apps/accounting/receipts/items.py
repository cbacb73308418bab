"""The things bought, from rows, lists, labelled fields or sentences."""

import re
from collections.abc import Iterator
from dataclasses import replace

from .entries import SETTLING, Entry, is_bare, row_role, starts_adverts
from .figures import find_dates
from .model import MAX_ITEMS, MAX_NAME, Item
from .page import flatten
from .references import labelled_numbers
from .words import fields

_BULLET = re.compile(r"^(?:[-*•·–▪►✓✔>]+ ?|Pos(?:ition)?\.? ?\d+[:.]? ?|\d{1,2}[.)][ \t])")
_ARTICLE_NUMBER = re.compile(
    r"^(?:\d{7,}|(?:R[eé]f|Art|SKU|C[oó]d)[\w.-]{0,5} ?:? ?\w*\d[\w-]*:?)[ \t]+(?=\w{3})", re.I
)
_COUNT_WORD = fields.QUANTITY.pattern
_QUANTITIES = (
    re.compile(rf"[(\[,-]? ?{_COUNT_WORD}\.? ?:?[ \t]?(\d{{1,3}})\b[)\]]?"),
    re.compile(rf"(?:^|(?<=\t))(\d{{1,3}}) ?(?:[x×@](?![a-z\d])|{_COUNT_WORD}\.?|st\.)"),
    re.compile(r"(?<![\d] )(?<![^ \t(])\(?[x×] ?(\d{1,3})\)?(?=[ \t:=@-]*(?:\t|$))"),
    re.compile(r"(?<= )x(\d{1,2})(?=[ \t]*$)"),
    re.compile(rf"\((\d{{1,3}}) ?{_COUNT_WORD}\.?\)"),
    re.compile(r"[ (,] ?(\d{1,3}) ?(?:[x×@]|at|a|zu|je)[ \t]*(?=\t|$)"),
    re.compile(r"(?<=\t)(\d{1,3})(?:[.,]0+)?(?=\t|$)"),
    re.compile(r"^\[(\d{1,3})\] "),
    re.compile(r"^(?:n\. )?(\d{1,2})[ \t](?=[a-z])"),
)
_CODE = re.compile(r"[#\d .,%/()-]+|[A-Z\d]*\d[A-Z\d./-]*|[A-Z]+-[A-Z\d-]*\d[A-Z\d-]*")
_LETTERS = re.compile(r"[^\W\d]{2}")
_FIELD = re.compile(r"([^:\t]{2,30}?) ?[:\t][ \t]*(.+)")
_ADDRESS = re.compile(
    r"\b\d{5} [A-ZÀ-Ý]|\b\d{4} ?[A-Z]{2} |, [A-Z]{2}(?: \d{5})?$|@\w|\d{4}-\d{3} "
)
_CLAUSE = re.compile(r"[,;:] | - | – ")
_LEAD_IN = re.compile(
    r"^(?:.*\b(?:was|were|bought|took|ordered|waren?|etait|era|eran) )?"
    r"(?:(?:and|plus|the|an?|und|d(?:er|ie|as|en)|eine?n?|et|l[ea]s?|une?|en|de|het|een|y|el|los"
    r"|una|e|il|o|uma?) )*"
)
_LEAD_OUT = re.compile(r"(?: (?:at|for|was|is|zu|fur|a|pour|voor|van|por|per|da|de|=|-))*[ (]*$")


def find_items(lines: list[str], entries: list[Entry], total: Entry | None) -> tuple[Item, ...]:
    end = _end_of_order(lines, entries)
    lines, entries = lines[:end], [entry for entry in entries if entry.line < end]
    with_amounts = {entry.line for entry in entries}
    rows = _item_rows(entries, total)
    reductions = {entry.line for entry in entries if entry.role == "discount"}
    priced = _priced(
        ["" if n in reductions else line for n, line in enumerate(lines)],
        rows,
        with_amounts - reductions,
    )
    apiece = [replace(item, amount=item.amount and item.amount * item.quantity) for item in priced]
    if not _adds_up(priced, entries) and _adds_up(apiece, entries):
        priced = apiece
    if _adds_up(priced, entries) and len(priced) > 1:
        return tuple(priced[:MAX_ITEMS])
    named = [
        item
        for item in _labelled(lines, with_amounts)
        if not any(item.name in other.name for other in priced)
    ]
    if priced:
        # Under a row that only says "Adult fare", the route is what one wants to know.
        return tuple((priced + named)[:MAX_ITEMS])
    listed = list(_listed(lines, with_amounts))
    items = listed or named or list(_in_sentences(entries, total))
    return tuple(items[:MAX_ITEMS])


def _end_of_order(lines: list[str], entries: list[Entry]) -> int:
    first = next((entry.line for entry in entries if not entry.in_sentence), len(lines))
    for number in range(first + 1, len(lines)):
        if starts_adverts(lines[number]):
            return number
    return len(lines)


def _item_rows(entries: list[Entry], total: Entry | None) -> list[Entry]:
    """The priced rows, without the offers and terms that follow the sums."""
    rows = [entry for entry in entries if not entry.in_sentence]
    value = total.value if total else None
    items = [
        entry
        for entry in rows
        if entry.role in ("item", "amount")
        or (entry.role == "refund" and entry.value != value and entry.loose)
        if entry is not total or entry.role == "item"
    ]
    if total and total.role == "item" and len(items) > 1:
        items = [entry for entry in items if entry is not total]
    # A large figure at the top repeats the total.
    if len(items) > 1 and items[0].value == value and is_bare(items[0].label):
        rest = sum(entry.value for entry in items[1:])
        items = items[1:] if rest * 2 > items[0].value else items
    sums = [entry.line for entry in rows if entry.role in SETTLING and entry.value == value]
    before = [entry for entry in items if sums and entry.line < sums[-1]]
    return before if any(not is_bare(e.label) or e.value != value for e in before) else items


def _adds_up(items: list[Item], entries: list[Entry]) -> bool:
    goods = sum(item.amount or 0 for item in items)
    extras = sum(entry.value for entry in entries if entry.role in ("shipping", "fee"))
    sums = {entry.value for entry in entries if entry.role in (*SETTLING, "subtotal")}
    tax = sum(entry.value for entry in entries if entry.role == "tax")
    return not sums.isdisjoint((goods, goods + extras, goods + extras + tax))


def _priced(lines: list[str], rows: list[Entry], with_amounts: set[int]) -> list[Item]:
    items: list[Item] = []
    name_is_above, last_line = False, 0
    for row in rows:
        name, quantity = _name_and_quantity(row.label)
        if items and not name and row.line == last_line + 1 and name_is_above:
            # A second figure under a name: the reduced price, or the total of the line.
            items[-1], last_line = replace(items[-1], amount=row.value), row.line
            continue
        last_line = row.line
        if (
            not name
            or is_bare(name)
            or row.label.startswith(("\t x ", "\t × "))
            or row.role == "amount"
            or is_detail(name)
        ):
            name, counted = _name_above(lines, row.line, with_amounts)
            quantity, name_is_above = quantity or counted, True
        elif not name_is_above and row.line + 1 < len(lines):
            below = lines[row.line + 1]
            if row.line + 1 not in with_amounts and is_bare(below):
                quantity = quantity or _name_and_quantity(below)[1]
        if name and row.value:
            each = re.search(r"\d ?(?:@|at|à) $", row.label)
            count = quantity or 1
            items.append(Item(name[:MAX_NAME], count, row.value * count if each else row.value))
    return items


def _name_and_quantity(label: str) -> tuple[str, int | None]:
    text, quantity = _ARTICLE_NUMBER.sub("", _BULLET.sub("", label.strip(" "))), None
    for pattern in _QUANTITIES:
        if found := pattern.search(flatten(text)):
            quantity = int(found[1])
            text = f"{text[: found.start()]}\t{text[found.end() :]}"
            break
    cells = [cell.strip(" :-–—·•,@(×") for cell in text.split("\t")]
    cells = [cell for cell in cells if _LETTERS.search(cell) and not _CODE.fullmatch(cell)]
    cells = [cell for cell in cells if not is_detail(cell)] or cells
    cells = cells[:1] + [cell for cell in cells[1:] if not is_bare(cell) and not is_detail(cell)]
    name = re.sub(r"(?:,? soit| —| –)+$", "", " ".join(cells))
    if (field := _FIELD.fullmatch("\t".join(cells))) and _names_product(field[1]):
        name = field[2].replace("\t", " ")
    return name.rstrip(" =à" if name.endswith((" =", " à")) else " "), quantity


def _names_product(label: str) -> bool:
    return bool(fields.PRODUCT.fullmatch(flatten(label).strip(" .")))


def is_detail(text: str) -> bool:
    flat = flatten(text)
    found = fields.DETAIL.match(flat)
    return found is not None and (
        " " in found[0] or bool(re.match(r"\.? ?[:#\t]|\.? ?\w*\d| \w{1,3}$", flat[found.end() :]))
    )


def may_name_item(line: str) -> bool:
    flat = flatten(line)
    if not _LETTERS.search(line) or len(line) > MAX_NAME or _ADDRESS.search(line):
        return False
    if line[-1] in ":!?," or (line[-1] == "." and len(line.split()) > 4):
        return False
    if fields.ABOUT_ORDER.match(flat) or is_bare(fields.ITEM_COLUMN.sub("", flat)):
        return False
    if labelled_numbers(line) and not is_detail(line):
        return False
    if find_dates(flat, None) and len(re.findall(r"[a-z]{3,}", flat)) < 3:
        return False
    return row_role(line) in ("item", "aside") or len(line.split()) > 2


def _name_above(lines: list[str], number: int, with_amounts: set[int]) -> tuple[str, int | None]:
    """The name over a line that holds only a price or a quantity, with its variant if any."""
    names: list[str] = []
    quantity = None
    for above in range(number - 1, max(number - 8, -1), -1):
        line = _ARTICLE_NUMBER.sub("", lines[above])
        if above in with_amounts:
            break
        if not line:
            continue
        name, counted = _name_and_quantity(line)
        if names and counted and not name:
            break
        quantity = quantity or counted
        if not name or is_detail(line) or (find_dates(flatten(line), None) and not names
                                            and not may_name_item(line)):  # fmt: skip
            if names and not is_detail(line):
                break
            continue
        if not may_name_item(line):
            break
        names.insert(0, name)
        if len(names) == 4 or _BULLET.match(line) or counted or (above == 1 and lines[0].isupper()):
            break
    # The first line is the name. Of the rest, "Author: ..." and the like go.
    plain = [name for name in names[1:] if ": " not in name]
    return ", ".join(dict.fromkeys(names[:1] + plain[:2])), quantity


def _listed(lines: list[str], with_amounts: set[int]) -> Iterator[Item]:
    """Items without prices: bullets, counted lines, and the rows under a heading."""
    under_heading = False
    for number, line in enumerate(lines):
        if number in with_amounts:
            under_heading = False
            continue
        name, quantity = _name_and_quantity(line)
        flat = flatten(line)
        if quantity and not name and fields.QUANTITY.search(flat):
            if name := _name_above(lines, number, with_amounts)[0]:
                yield Item(name, quantity)
        elif name and line[-1] != ":" and may_name_item(name) and not is_detail(line):
            plain_number = re.match(r"\d+ [^x×]|[^\t]*:\t", flat) and not under_heading
            counted_below = number + 1 < len(lines) and not _name_and_quantity(lines[number + 1])[0]
            if _BULLET.match(line) or (quantity and not plain_number):
                yield Item(name, quantity or 1)
            elif under_heading and not counted_below and not _FIELD.match(line):
                yield Item(name)
        elif not is_detail(line):
            heading = line.endswith(":") or is_bare(fields.ITEM_COLUMN.sub("", flat))
            under_heading = heading and bool(fields.LIST_HEADING.search(flat))


def _labelled(lines: list[str], with_amounts: set[int]) -> Iterator[Item]:
    for number, line in enumerate(lines):
        if number in with_amounts:
            continue
        field = _FIELD.fullmatch(line)
        label, value = field.groups() if field else (line.rstrip(": "), "")
        if len(label) > 30 or not _names_product(label):
            continue
        if not value and number + 1 < len(lines) and number + 1 not in with_amounts:
            value = lines[number + 1]
        heading = is_bare(fields.ITEM_COLUMN.sub("", fields.COLUMN.sub("", flatten(value))))
        if may_name_item(value) and not (
            heading or _CODE.fullmatch(value) or _names_product(value)
        ):
            yield Item(value.replace("\t", " "))


def _in_sentences(entries: list[Entry], total: Entry | None) -> Iterator[Item]:
    """The things that a personal note prices one by one, if they come close to its total."""
    clauses = [e for e in entries if e.in_sentence and e.role in ("item", "amount")]
    clauses = [e for e in clauses if total and e.value != total.value] or clauses[:1] * (
        len(clauses) > 1
    )
    if not total or not total.value / 2 <= sum(e.value for e in clauses) <= total.value * 2:
        return
    for entry in clauses:
        clause = [part for part in _CLAUSE.split(entry.label) if _LETTERS.search(part)][-1:]
        text = " ".join("".join(clause).split()[-14:])
        lead, tail = _LEAD_IN.match(flatten(text)), _LEAD_OUT.search(flatten(text))
        if lead and tail and (name := text[lead.end() : tail.start()]):
            yield Item(name, 1, entry.value)

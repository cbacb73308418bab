"""The things bought, from rows, lists, labelled fields or sentences."""

import re
from collections.abc import Iterator
from dataclasses import replace

from .entries import Entry, is_bare, starts_adverts
from .item_names import (
    BULLET,
    CODE,
    FIELD,
    LETTERS,
    is_detail,
    may_name_item,
    name_above,
    name_and_quantity,
    names_product,
)
from .model import MAX_ITEMS, MAX_NAME, Item
from .page import flatten
from .roles import SETTLING
from .words import amounts, fields

_CLAUSE = re.compile(r"[,;:] | - | – ")
_LEAD_IN = re.compile(
    r"^(?:.*\b(?:was|were|bought|took|pris|achete|ordered|waren?|etait|era|eran"
    r"|llevaste|compraste|kocht) )?"
    r"(?:(?:and|plus|the|an?|und|d(?:er|ie|as|en)|eine?n?|et|l[ea]s?|une?|en|de|het|een|y|el|los"
    r"|una|e|il|o|uma?) )*"
)
_LEAD_OUT = re.compile(
    r"(?: (?:at|for|was|is|zu|fur|waren?|a|pour|voor|van|por|eran?|per|da|de|=|-"
    r"|cost|koste?te|coutait|costaba))*[ (]*$"
)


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
        name, quantity = name_and_quantity(row.label)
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
            name, counted = name_above(lines, row.line, with_amounts)
            quantity, name_is_above = quantity or counted, True
        elif not name_is_above and row.line + 1 < len(lines):
            below = lines[row.line + 1]
            if row.line + 1 not in with_amounts and is_bare(below):
                quantity = quantity or name_and_quantity(below)[1]
        if name and row.value:
            each = re.search(r"\d ?(?:@|at|à) $", row.label)
            count = quantity or 1
            items.append(Item(name[:MAX_NAME], count, row.value * count if each else row.value))
    return items


def _listed(lines: list[str], with_amounts: set[int]) -> Iterator[Item]:
    """Items without prices: bullets, counted lines, and the rows under a heading."""
    under_heading = False
    for number, line in enumerate(lines):
        if number in with_amounts:
            under_heading = False
            continue
        name, quantity = name_and_quantity(line)
        flat = flatten(line)
        if quantity and not name and fields.QUANTITY.search(flat):
            if name := name_above(lines, number, with_amounts)[0]:
                yield Item(name, quantity)
        elif name and line[-1] != ":" and may_name_item(name) and not is_detail(line):
            plain_number = re.match(r"\d+ [^x×]|[^\t]*:\t", flat) and not under_heading
            counted_below = number + 1 < len(lines) and not name_and_quantity(lines[number + 1])[0]
            other_field = ": " in name and not quantity
            if (BULLET.match(line) and not other_field) or (quantity and not plain_number):
                yield Item(name, quantity or 1)
            elif under_heading and not counted_below and not FIELD.match(line):
                yield Item(name)
        elif not is_detail(line):
            heading = line.endswith(":") or is_bare(fields.ITEM_COLUMN.sub("", flat))
            under_heading = heading and bool(fields.LIST_HEADING.search(flat))


def _labelled(lines: list[str], with_amounts: set[int]) -> Iterator[Item]:
    for number, line in enumerate(lines):
        if number in with_amounts:
            continue
        field = FIELD.fullmatch(line)
        label, value = field.groups() if field else (line.rstrip(": "), "")
        if len(label) > 30 or not names_product(label):
            continue
        if not value and number + 1 < len(lines) and number + 1 not in with_amounts:
            value = lines[number + 1]
        unknown = fields.COLUMN.sub("", amounts.INCLUDING.sub("", flatten(value)))
        heading = is_bare(fields.ITEM_COLUMN.sub("", unknown))
        if may_name_item(value) and not (heading or CODE.fullmatch(value) or names_product(value)):
            yield Item(value.replace("\t", " "))


def _in_sentences(entries: list[Entry], total: Entry | None) -> Iterator[Item]:
    """The things that a personal note prices one by one, if they come close to its total."""
    clauses = [e for e in entries if e.in_sentence and e.role in ("item", "amount")]
    clauses = [entry for entry in clauses if entry is not total]
    if not total or not total.value / 2 <= sum(e.value for e in clauses) <= total.value * 2:
        return
    for entry in clauses:
        clause = [part for part in _CLAUSE.split(entry.label) if LETTERS.search(part)][-1:]
        text = " ".join("".join(clause).split()[-14:])
        lead, tail = _LEAD_IN.match(flatten(text)), _LEAD_OUT.search(flatten(text))
        if lead and tail and (name := text[lead.end() : tail.start()]):
            yield Item(name, 1, entry.value)

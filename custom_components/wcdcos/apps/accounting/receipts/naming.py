"""What was bought, where no priced row says: a journey, a stay, a plan or a plain list."""

import re
from collections.abc import Iterator
from itertools import pairwise

from .entries import Entry, is_bare, starts_adverts
from .item_names import (
    BULLET,
    FIELD,
    Names,
    is_label,
    may_name_item,
    name_and_quantity,
    names_product,
    reads_as_name,
)
from .model import MAX_ITEMS, MAX_NAME, Item
from .page import flatten
from .words import fields

MAX_STOPS = 4

_WORD = r"[A-ZÀ-Þ][\w'’.+&/-]*"
_PLACE = rf"{_WORD}(?:,? (?:(?:de|del|la|le|am|an|of|the|on|&) )?{_WORD}){{0,4}}"
_AIRPORT = re.compile(rf"({_PLACE}) ?\([A-Z]{{3}}\)")
_ROUTE = re.compile(
    rf"({_PLACE}) ?(?:→|->|➔|➝|⇒|⇄|↔|✈) ?({_PLACE})"
    rf"|\b(?:[Ff]rom|[Vv][oa]n|[Dd][ea]) ({_PLACE}) (?:to|nach|naar|[aà]|para) ({_PLACE})"
)
_DASHED = re.compile(rf"({_PLACE}) [-–] ({_PLACE})(?:, [^a-z]+)?")
_TIME = re.compile(r",? ?\b\d\d?[:h]\d\d ?(?:[ap]\.?m\b\.?|uhr\b)?", re.IGNORECASE)
_AT = re.compile(rf"\b(?:at|in|im|bei|à|chez|bij|en|presso) ({_PLACE})")
_TITLE = rf"{_WORD}(?: (?:{_WORD}|\d+\w*)){{0,4}}"
_BOUGHT = re.compile(rf"\b(?:[Pp]urchase of|[Ss]ubscription to|Kauf von|achat de) ({_TITLE})")
_BY = re.compile(r"(?:By|Author|Von|Autor|Par|Auteur|Door):? [A-Z]")
_QUOTED = re.compile(r'[«“„"]([^«»“”„"]{3,80})[»”“"]')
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


def name_purchase(
    names: Names, entries: list[Entry], total: Entry | None, priced: list[Item]
) -> tuple[list[Item], bool]:
    """The items, and whether they still leave open what the purchase was."""
    first = min(names.priced, default=len(names.lines))
    adverts = (at for at in range(first, len(names.lines)) if starts_adverts(names.lines[at]))
    lines = names.lines[: next(adverts, None)]
    flat = flatten("\n".join([names.envelope.subject, *lines[:60]]))
    fares = not priced or _is_fare(max(priced, key=lambda item: item.amount or 0).name)
    stays = all(it.search(flat) for it in (fields.CHECK_IN, fields.CHECK_OUT))
    stays = (stays and not fields.FLIGHT.search(flat[:600])) or bool(fields.NIGHTS.search(flat))
    house = (_stay(names, lines) or _heading(names, lines[:first][:8])) if stays else ""
    unpriced = [line for number, line in enumerate(lines) if number not in names.priced]
    travels = fares and not house and fields.TRAVEL.search(flat)
    trip = (_journey(unpriced, flat) or _journey(lines, flat)) if travels else ""
    named = [Item(name[:MAX_NAME]) for name in (house, trip) if name]
    if fares and not trip:
        named += [it for it in _labelled(names, lines) if it.name not in house]
    if priced:
        if trip or "fare" in flatten(priced[0].name).split():
            # Beside a fare, the other rows are its parts and its taxes.
            priced = [item for item in priced if _is_fare(item.name)] or priced
        named = named or (_event(names, lines[:first], flat) if fares else [])
        new = [item for item in named if not any(item.name in it.name for it in priced)]
        return new + priced, fares and not named
    listed = named or list(_listed(names, lines)) or list(_in_sentences(entries, total))
    if not named and all(_is_fare(item.name) for item in listed):
        listed = (_event(names, lines[:first], flat) or _plan(names, lines, total)) + listed
    return listed[:MAX_ITEMS], False


def _is_fare(name: str) -> bool:
    flat = flatten(name)
    rest = re.findall(r"\b[a-z]{3,}", fields.FARE.sub("", flat))
    return bool(fields.FARE.search(flat)) and len(rest) < 4


def _journey(lines: list[str], flat: str) -> str:
    """Its stops, known by airport codes, by an arrow, by their labels or by their times."""
    cells = [cell for line in lines for cell in line.split("\t")]
    airports = [found[0] for cell in cells for found in _AIRPORT.finditer(cell)]
    for cell, below in pairwise(cells):
        code = _TIME.sub("", cell).strip()
        if re.fullmatch("[A-Z]{3}", code) and _is_place(below) and len(below) > 3:
            airports.append(f"{below} ({code})")
    for line, under in pairwise(lines):
        # Codes side by side, with their towns under them.
        if re.fullmatch(r"[A-Z]{3}\t[A-Z]{3}", line) and under.count("\t") == 1:
            pairs = zip(under.split("\t"), line.split("\t"), strict=True)
            airports = [f"{town} ({code})" for town, code in pairs if _is_place(town)] or airports
    routes = [stop for cell in cells if (found := _ROUTE.search(cell)) for stop in found.groups()]
    dashed = next((it.groups() for it in map(_DASHED.fullmatch, cells) if it), ())
    labelled: list[str] = []
    timed: list[str] = []
    for cell, below in pairwise([*cells, ""]):
        label, place = flatten(cell).strip(" :"), _TIME.sub("", below).strip()
        if fields.END_OF_TRIP.fullmatch(label) and place:
            labelled += [place] * _is_place(place)
        if _TIME.search(cell) or _TIME.fullmatch(below):
            timed += filter(_is_place, [_TIME.sub("", cell).strip()])
    timetable = (line.split("\t") for line in lines if line.count("\t") == 1)
    called = [stop for at, stop in timetable if _TIME.fullmatch(at) and reads_as_name(stop)]
    for places in (airports, routes[:4], labelled, timed, called, list(filter(_is_place, dashed))):
        if len(stops := list(dict.fromkeys(filter(None, places)))) > 1:
            return "Flight " * bool(fields.FLIGHT.search(flat)) + " – ".join(stops[:MAX_STOPS])
    return ""


def _is_place(text: str) -> bool:
    flat = flatten(text)
    label = fields.END_OF_TRIP.match(flat) or fields.STOP.match(flat)
    common = label or fields.TRAVEL.search(flat) or fields.NOT_A_NAME.match(flat)
    return bool(re.fullmatch(_PLACE, text)) and not common and may_name_item(text.split(",")[0])


def _stay(names: Names, lines: list[str]) -> str:
    """The house: the one that the subject names, or a name with a word such as "Hotel"."""
    cells = [cell for line in lines[:60] for cell in line.split("\t") if len(cell) < 120]
    labelled = [
        value
        for label, value in pairwise(cells)
        if fields.HOUSE.fullmatch(flatten(label).strip(":"))
    ]
    texts = (names.envelope.subject, *lines[:8])
    said = [found[1] for text in texts if (found := _AT.search(text))]
    housed = [it for it in (*said, *cells) if fields.LODGING.search(flatten(it)) and " " in it]
    repeated = [cell for cell in cells if any(cell.startswith(name) for name in said)]
    for name in (*labelled, *housed, *(it for it in repeated if it in names.titles)):
        if reads_as_name(name) and not names.is_personal(name):
            return name
    # A holiday flat may be known only as "3 nights in Lisbon".
    return next((it for it in cells if fields.NIGHTS.match(flatten(it)) and _AT.search(it)), "")


def _event(names: Names, lines: list[str], flat: str) -> list[Item]:
    """Over tickets and nights, the heading says what they are for."""
    if not (fields.NIGHTS.search(flat) or fields.SEATS.search(flat)):
        return []
    return [Item(name)] if (name := _heading(names, lines)) else []


def _heading(names: Names, lines: list[str]) -> str:
    headings = (it for it in lines if it in names.titles and reads_as_name(it))
    return next((it for it in headings if not names.is_personal(it) and ":" not in it), "")


def _plan(names: Names, lines: list[str], total: Entry | None) -> list[Item]:
    """The name beside a word such as "plan", in quotes beside the price, or over a lone price."""
    for number, line in enumerate(lines[:20]):
        renews = len(line) < 40 and fields.PERIOD.match(flatten(line))
        if renews and (name := names.above(number)[0]):
            return [Item(name)]
        for word in fields.PLAN.finditer(flatten(line)):
            after = re.match(rf" {_TITLE}", line[word.end() :])
            before = re.search(rf"(?<=\w ){_TITLE} $", line[: word.start()])
            if after or before:
                start = before.start() if before and not after else word.start()
                name = line[start : word.end() + (after.end() if after else 0)].rstrip(".")
                if not is_label(name):
                    return [Item(name)]
    if bought := _BOUGHT.search(names.envelope.subject):
        return [Item(bought[1])]
    if not total or total.line >= len(lines):
        return []
    if total.in_sentence and (quoted := _QUOTED.search(lines[total.line])):
        return [Item(quoted[1])]
    own = rf"(?<=[a-z] ){re.escape(names.envelope.name or '?')} {_TITLE}"
    if total.in_sentence and (branded := re.search(own, lines[total.line])):
        return [Item(branded[0].rstrip("."))]
    first = min(names.priced)
    return [Item(name)] if first < 3 and (name := names.above(first)[0]) else []


def _listed(names: Names, lines: list[str]) -> Iterator[Item]:
    """Items without prices: those with a count, and the bullets under a heading."""
    under_heading, short = False, len(lines) < 12
    for number, line in enumerate(lines):
        name, quantity = name_and_quantity(line)
        flat, bullet = flatten(line), BULLET.match(line)
        counted = quantity and (under_heading or not re.match(r"\d+ [^x×]|[^\t]*:\t", flat))
        if quantity and not name and (fields.QUANTITY.search(flat) or flat[0] in "x×"):
            if name := names.above(number)[0]:
                yield Item(name, quantity)
        elif number not in names.priced and name and may_name_item(name):
            headed = under_heading and (bullet or short) and not FIELD.match(name)
            below = "".join(lines[number + 1 : number + 2])
            titled = line in names.titles and _BY.match(below) and reads_as_name(line)
            if counted or headed or titled:
                yield Item(name, quantity or 1)
                continue
        listing = fields.LIST_HEADING.search(flat)
        under_heading = len(line) < 60 and bool(listing) and (line[-1] == ":" or not short)


def _labelled(names: Names, lines: list[str]) -> Iterator[Item]:
    for number, (line, below) in enumerate(pairwise([*lines, ""])):
        field = FIELD.fullmatch(BULLET.sub("", line))
        label, value = field.groups() if field else (line.rstrip(": "), below)
        if len(label) > 30 or not names_product(label) or number + (not field) in names.priced:
            continue
        value = value.partition("\t")[0]
        heading = is_bare(fields.COLUMN.sub("", flatten(value))) or names_product(value)
        if reads_as_name(value) and not (heading or names.is_personal(value)):
            yield Item(value)


def _in_sentences(entries: list[Entry], total: Entry | None) -> Iterator[Item]:
    """The things that a personal note prices one by one, if they come close to its total."""
    clauses = [e for e in entries if e.in_sentence and e.role in ("item", "amount")]
    clauses = [entry for entry in clauses if entry is not total]
    if not total or not total.in_sentence or len(clauses) < 2:
        return
    if not 0.5 < sum(e.value for e in clauses) / total.value < 1.2:
        return
    for entry in clauses:
        clause = [part for part in _CLAUSE.split(entry.label) if not is_bare(part)][-1:]
        text = " ".join("".join(clause).split()[-14:])
        lead, tail = _LEAD_IN.match(flatten(text)), _LEAD_OUT.search(flatten(text))
        if lead and tail and (name := text[lead.end() : tail.start()]):
            yield Item(name, 1, entry.value)

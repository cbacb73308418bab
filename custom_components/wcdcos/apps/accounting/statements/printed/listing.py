"""Which printed lines are transactions, and what the others state."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ...dates import fold
from ...pdf import Cell
from ..headings import heading
from ..wording import is_balance_line, mentions_summary
from .lines import Printed, overlap

_OPENING = re.compile(
    r"\b(?:opening|beginning|starting|start|previous|prior|last statement) balance"
    r"|\b(?:alter|vorheriger|oud|vorig|ingaende) (?:saldo|kontostand)"
    r"|\b(?:anfangs|begin|alku) ?saldo"
    r"|\bancien solde|\bsolde (?:initial|precedent)"
    r"|\bsaldo (?:anterior|inicial|iniziale|poczatkowe)"
)
_CLOSING = re.compile(
    r"\b(?:closing|ending|end|new) balance"
    r"|\b(?:neuer|nieuw|utgaende|nuevo) (?:saldo|kontostand)|\b(?:end|schluss|eind|loppu) ?saldo"
    r"|\bnouveau solde|\bsolde final|\bsaldo (?:finale?|actual|koncowe)"
)
_TOTAL = re.compile(r"(?:sub)?totals?(?: (?:for|of|new|fees|interest)\b.*)?|ubertrag|summe|totaal")
_IN = re.compile(r"\b(?:deposits|credits|additions|gutschriften|eingange|abonos|ingresos)\b")
_OUT = re.compile(
    r"\b(?:withdrawals|debits|subtractions|purchases|checks|cheques|fees|charges|belastungen"
    r"|ausgange|cargos)\b"
)
_NOT_BOOKED = re.compile(r"^(?:pending|upcoming|scheduled|vorgemerkte)\b|\ben attente$|\ba venir$")
_MOST_LINES = 6


@dataclass(slots=True)
class Item:
    line: Printed
    """The one with its figures."""
    date: str
    texts: list[str]
    part: int
    """Which of the statement's lists it is in."""
    way: int
    """1 or -1 if that list's title says money in or out."""
    header: list[Cell]

    def role(self, figure: Cell) -> str | None:
        """What the heading above the figure calls it."""
        above = [cell for cell in self.header if overlap(cell, figure)]
        return heading(above[0].text).role if len(above) == 1 else None


@dataclass(slots=True)
class Listing:
    items: list[Item] = field(default_factory=list)
    others: list[Printed] = field(default_factory=list)
    pending: list[Printed] = field(default_factory=list)
    ends: tuple[Printed, Printed] | None = None
    """Lines to take for the opening and closing balance."""


def find_listing(lines: list[Printed], dated_only: bool) -> Listing:
    """Unless `dated_only`, a row without a date is of the day above it."""
    listing = Listing()
    header: list[Cell] = []
    texts: list[str] = []
    day, part, way, pending, indent = "", 0, 0, False, 0.0
    above: Item | None = None
    # Where an entry takes several lines, its amount is on the first or on the last.
    amount_last = not dated_only and any(_ends_below(lines, at) for at in range(len(lines)))
    for line in lines:
        summary = _is_summary(line)
        inside = bool(day) and line.cells[0].left >= indent and not _is_header(line)
        if inside and len(line.cells) == 1 and not summary:
            # A figure or a date within an entry's words is one of them.
            line = replace(line, dates=[], words=line.cells, figures=[])
        if line.dates and line.words and not summary:
            day, texts, above = _booking_date(line, header), [], None
            indent = max(line.words[0].left, line.cells[0].left + 8) - 4
        elif not inside or summary or not line.words or (line.figures and dated_only):
            listing.others.append(line)
            if _is_header(line):
                header, day = line.cells, ""
            elif not line.figures and len(title := fold(line.text)) < 60:
                said = bool(_IN.search(title)) - bool(_OUT.search(title))
                if said or _NOT_BOOKED.search(title) or title.endswith("transactions"):
                    way, pending = said, bool(_NOT_BOOKED.search(title))
            part += bool(above and above.line.page == line.page and not inside)
            above = above if inside else None
            continue
        if not line.figures:
            if above and above.line.page == line.page and not amount_last:
                above.texts += [line.wording][: _MOST_LINES - len(above.texts)]
            else:
                texts = [*texts, line.wording][-_MOST_LINES:]
                listing.others.append(line)
        elif pending:
            listing.pending.append(line)
        else:
            above = Item(line, day, [*texts, line.wording], part, way, header)
            listing.items.append(above)
            texts = []
    return listing


def _ends_below(lines: list[Printed], at: int) -> bool:
    first = lines[at]
    if not first.dates or not first.words or first.figures:
        return False
    for line in lines[at + 1 : at + _MOST_LINES]:
        if line.dates or _is_summary(line) or abs(line.cells[0].left - first.words[0].left) > 20:
            return False
        if line.figures:
            return True
    return False


def labelled(lines: list[Printed]) -> Iterator[tuple[str, str, Cell]]:
    """Each figure after what its label calls it (opening, closing or nothing) and that label."""
    for index, line in enumerate(lines):
        for figure in line.figures:
            before = [cell for cell in line.words if cell.left < figure.left]
            last = max((it.left for it in line.figures if it.left < figure.left), default=-1.0)
            labels = [cell for cell in before if cell.left > last]
            if not line.words and index:
                labels = [cell for cell in lines[index - 1].words if overlap(cell, figure)]
            label = fold(" ".join(cell.text for cell in labels))
            # A sentence in the small print is no label.
            short = label if len(label) < 60 else ""
            kind = "opening" if _OPENING.search(short) else "closing" * bool(_CLOSING.search(short))
            yield kind, label, figure


def _is_header(line: Printed) -> bool:
    roles = {heading(cell.text).role for cell in line.cells if len(cell.text) < 30}
    priced = roles & {"amount", "debit", "credit", "balance"}
    return bool(priced) and len(roles - {None}) > 1 and not (line.figures or line.dates)


def _is_summary(line: Printed) -> bool:
    words = fold(line.wording)
    if _OPENING.match(words) or _CLOSING.match(words) or _TOTAL.fullmatch(words):
        return True
    # With a date of its own, "Total" is a filling station.
    return is_balance_line(words, True) or (
        bool(line.figures) and not line.dates and mentions_summary(words)
    )


def _booking_date(line: Printed, header: list[Cell]) -> str:
    named = [
        found
        for cell in header
        if (
            found := heading(cell.text) if heading(cell.text).role else heading(f"{cell.text} date")
        ).role
        in ("date", "value_date")
    ]
    pairs = list(zip(named, line.dates, strict=False))
    best = min(pairs, key=lambda pair: (pair[0].role != "date", pair[0].rank), default=None)
    return best[1] if best else line.dates[0]

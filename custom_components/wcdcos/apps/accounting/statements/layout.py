"""Which column of a table holds what: from the user's answers, the headings, then the cells."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from ..dates import date_readings
from ..money import currency_code, read_amount
from .figure_columns import find_figures, values_of
from .grids import Line
from .headings import Heading, heading, heading_key
from .model import Ambiguous, Answers
from .wording import direction, is_pending, is_void

MONEY_ROLES = ("amount", "debit", "credit")
_ROWS_SAMPLED = 300
_JUST_NAME = ("name", "naam", "nom", "nombre", "namn", "navn")
_NO_FIGURE = re.compile(r"[-–—\s]*")


@dataclass
class Layout:
    names: list[str]
    """The headings as written. Empty for a file without any."""
    roles: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    """The columns of each role, the preferred one first."""

    def column(self, role: str) -> int | None:
        columns = self.roles[role]
        return columns[0] if columns else None

    def column_in(self, line: Line, role: str) -> int | None:
        """Where each currency has a column of amounts, the one that this line fills."""
        if role == "amount" and (columns := self.roles["one_currency"]):
            return next(filter(line.cell, columns), self.column(role))
        return self.column(role)

    def cell(self, line: Line, role: str) -> str:
        return line.cell(self.column_in(line, role)) if self.roles[role] else ""

    def cells(self, line: Line, *roles: str) -> list[str]:
        return [line.cell(column) for role in roles for column in self.roles[role]]

    def figure(self, line: Line, role: str) -> str:
        """The cell, or nothing where a dash stands for no amount."""
        cell = self.cell(line, role)
        return "" if not cell or _NO_FIGURE.fullmatch(cell) else cell

    def heading(self, column: int | None) -> Heading:
        return heading(
            self.names[column] if column is not None and column < len(self.names) else ""
        )

    def has(self, *roles: str) -> bool:
        return any(self.roles[role] for role in roles)


def find_layout(names: list[str], lines: list[Line], answers: Answers) -> Layout:
    layout = Layout(names)
    rows = [line for line in lines[:_ROWS_SAMPLED] if line.has_date_and_amount()]
    width = max(len(names), *(len(line.cells) for line in rows), 0)
    # Empty cells are judged over the whole file: the first deposit may come late.
    filled = {column for line in lines for column, cell in enumerate(line.cells) if cell}
    samples = [[row.cell(column) for row in rows] for column in range(width)]
    for column in sorted(range(len(names)), key=lambda column: layout.heading(column).rank):
        role = _confirmed(layout.heading(column), samples[column])
        if role and (column in filled or role in ("debit", "credit") or not rows):
            layout.roles[role].append(column)
    # Beside a better column for the other party, a name that never changes is the holder's.
    parties = layout.roles["counterparty"]
    if sum(layout.heading(c).role == "counterparty" for c in range(width)) > 1 and len(rows) > 1:
        parties[:] = [c for c in parties if not _is_holder(names[c], samples[c])]
    answered = {role: _answered(role, name, names, width) for role, name in answers.columns.items()}
    _apply(answered, layout)
    taken = {column for columns in layout.roles.values() for column in columns}
    free = {c: samples[c] for c in range(width) if c not in taken and any(samples[c])}
    _find_dates(layout, free)
    if "date" not in answered:
        _prefer_completion(layout, free, samples)
    if not layout.has(*MONEY_ROLES):
        for role, column in find_figures(free, samples, layout.roles["balance"]).items():
            layout.roles[role] = [column]
            free.pop(column, None)
    elif not answered.keys() & set(MONEY_ROLES):
        _choose_figures(layout, samples)
    _find_words(layout, free, samples)
    layout.roles["unnamed_figure"] = [
        c for c, cells in free.items() if all(map(read_amount, filter(None, cells)))
    ]
    layout.roles["unnamed"] = [
        c for c, cells in free.items() if not re.search(r"\d", "".join(cells))
    ]
    return layout


def _confirmed(named: Heading, cells: list[str]) -> str | None:
    """The heading's role, unless the cells tell otherwise: "Valuta" is a date or a currency."""
    filled = [cell for cell in cells if not _NO_FIGURE.fullmatch(cell)]
    if not filled:
        return named.role
    if named.role in ("date", "value_date"):
        if all(map(currency_code, filled)):
            return "currency"
        return named.role if any(map(date_readings, filled)) else None
    if named.role in (*MONEY_ROLES, "direction", "balance"):
        if not any(map(read_amount, filled)):
            if all(map(currency_code, filled)):
                return "currency"
            return "direction" if any(map(direction, filled)) else None
        return "amount" if named.role == "direction" else named.role
    return named.role


def _is_holder(name: str, cells: list[str]) -> bool:
    return heading_key(name) in _JUST_NAME and len(set(cells)) == 1


def _answered(role: str, name: str | int, names: list[str], width: int) -> int:
    keys = [heading_key(text) for text in names]
    if (key := heading_key(str(name))) in keys:
        return keys.index(key)
    if str(name).isdecimal() and 1 <= int(name) <= width:
        return int(name) - 1
    raise Ambiguous("columns", f'The file has no column "{name}", which is set as the {role}.')


def _apply(answered: dict[str, int], layout: Layout) -> None:
    for role, columns in layout.roles.items():
        replaced = role in MONEY_ROLES and answered.keys() & set(MONEY_ROLES)
        columns[:] = [] if replaced else [c for c in columns if c not in answered.values()]
    layout.roles.update({role: [column] for role, column in answered.items()})


def _find_dates(layout: Layout, free: dict[int, list[str]]) -> None:
    dated = [c for c, cells in free.items() if 2 * sum(map(_is_date, cells)) > len(cells)]
    if not layout.has("date"):
        layout.roles["date"] = layout.roles["value_date"] or dated
    if not layout.has("date"):
        raise Ambiguous("columns", "No column of dates was found.")
    layout.roles["other_date"] = dated
    for column in dated:
        del free[column]


def _prefer_completion(
    layout: Layout, free: dict[int, list[str]], samples: list[list[str]]
) -> None:
    """Where no heading names the booking date, a payment's end shows by following its start."""
    start = layout.roles["date"][0]
    if layout.heading(start).rank < heading("date").rank:
        return
    for column in sorted({*layout.roles["date"], *free, *layout.roles["other_date"]} - {start}):
        if _completes(samples[start], samples[column]):
            others = [other for other in layout.roles["date"] if other != column]
            layout.roles["date"] = [column, *others]
            free.pop(column, None)
            return


def _completes(starts: list[str], ends: list[str]) -> bool:
    """Unlike a value date, it has a time of day or is missing here and there."""
    pairs = [
        (date_readings(start), date_readings(end))
        for start, end in zip(starts, ends, strict=True)
        if _is_date(start) and _is_date(end)
    ]
    if not pairs or 2 * len(pairs) < len(starts) or not all(map(_is_date, starts)):
        return False
    if len(pairs) == len(starts) and not all(":" in cell for cell in starts + ends):
        return False
    return any(
        all(o in start and o in end and 0 <= (end[o] - start[o]).days <= 31 for start, end in pairs)
        for o in pairs[0][0]
    )


def _is_date(cell: str) -> bool:
    # Without a heading, six digits are more likely a sort code or a cheque number.
    return bool(date_readings(cell)) and not re.fullmatch(r"\d{6}", cell)


def _choose_figures(layout: Layout, samples: list[list[str]]) -> None:
    """Keep either one column of amounts, or the debit and credit columns."""
    amounts = layout.roles["amount"]
    # Beside "Amount in EUR", a plain "Amount" is in the currency of the purchase.
    amounts.sort(key=lambda c: not ((h := layout.heading(c)).listed and h.currency))
    signed = amounts and any(value and value < 0 for value in values_of(samples[amounts[0]]))
    sides = [samples[column] for column in layout.roles["debit"][:1] + layout.roles["credit"][:1]]
    # A column that is empty where debits and credits are not holds the parts of batches.
    whole = signed and all(
        own or not any(others) for own, *others in zip(samples[amounts[0]], *sides, strict=True)
    )
    if amounts and (whole or len(sides) < 2):
        layout.roles["debit"] = layout.roles["credit"] = []
        rivals = [c for c in amounts if layout.heading(c) == layout.heading(amounts[0])]
        if any(samples[column] != samples[amounts[0]] for column in rivals):
            names = " and ".join(f'"{layout.names[column]}"' for column in rivals)
            raise Ambiguous("columns", f"The amount is ambiguous: it can be in {names}.")
        rows = zip(*(samples[column] for column in amounts), strict=True)
        one_each = all(sum(map(bool, row)) < 2 for row in rows)
        if one_each and len({layout.heading(c).currency for c in amounts} - {None}) == len(amounts):
            layout.roles["one_currency"], amounts[1:] = amounts[:], []
    else:
        layout.roles["part"] = layout.roles.pop("amount")


def _find_words(layout: Layout, free: dict[int, list[str]], samples: list[list[str]]) -> None:
    for column in [*free, *layout.roles["type"], *layout.roles["description"][1:]]:
        cells = [cell for cell in samples[column] if cell]
        named = bool(layout.heading(column).role) or not Line("", layout.names).cell(column)
        if not layout.has("direction") and _are_directions(cells, named):
            layout.roles["direction"] = [column]
        elif column not in free or (Line("", layout.names).cell(column) and layout.has("currency")):
            continue
        elif not layout.has("currency") and all(map(currency_code, samples[column])):
            layout.roles["currency"] = [column]
        elif (not layout.names and any(map(is_pending, cells))) or _are_statuses(layout, cells):
            layout.roles["status"] = [column]
        else:
            continue
        free.pop(column, None)
    if not layout.has("description", "counterparty", "memo"):
        letters = {c: sum(map(str.isalpha, "".join(set(cells)))) for c, cells in free.items()}
        texts = sorted((c for c in free if letters[c]), key=lambda column: -letters[column])
        layout.roles["description"], layout.roles["memo"] = texts[:1], sorted(texts[1:])


def _are_statuses(layout: Layout, cells: list[str]) -> bool:
    """Under a heading that is not known: a few words, of which one says that a payment failed."""
    words = set(cells)
    failed = any(is_void(word) and word.lower() != "memo" for word in words)
    return failed and 1 < len(words) < 6 and not layout.has("status")


def _are_directions(cells: list[str], expected_here: bool) -> bool:
    found = [way for cell in cells if (way := direction(cell))]
    if not found or 4 * len(found) < 3 * len(cells):
        return False
    # A column of nothing but "C" may as well mean "cleared".
    return len(set(found)) == 2 or (expected_here and cells[0].upper() not in ("C", "S", "-"))

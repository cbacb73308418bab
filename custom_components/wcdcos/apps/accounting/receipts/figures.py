"""Finding amounts and dates in running text."""

import datetime as dt
import re
from dataclasses import dataclass
from decimal import Decimal

from ..dates import MONTHS, date_readings
from ..money import currency_code, parse_amount

# Not every ISO code: ALL, CUP, PEN and TOP are more often words.
_CODES = (
    "EUR|USD|GBP|CHF|CAD|AUD|NZD|SEK|NOK|DKK|ISK|PLN|CZK|HUF|RON|BGN|JPY|CNY|HKD|SGD|INR|BRL|MXN"
    "|ARS|CLP|COP|ZAR|ILS|AED|THB|KRW|TRY|MAD"
)
_SYMBOL = r"(?:US ?|CA?|AU?|NZ|HK|MX|[RS])?\$|[€£¥₹₩₺]"
_BEFORE = rf"{_SYMBOL}|\b(?:{_CODES}|[Ee]uro?|S?Fr\.|[Kk]r\.?|Rs\.?)"
_AFTER = rf"{_SYMBOL}|(?:{_CODES}|[Ee]uros?|EURO|eur|[Dd]ollars?|zł|Kč|kr|Ft)\b"
_NUMBER = (
    r"\d{1,3}(?:[.,'’\u202f]\d{3}){1,3}(?:[.,]\d\d)?"
    # After a name, "2 129,00" is a quantity and a price; after a label it is one amount.
    r"|(?:^|(?<=[\t€])|(?<=[:€=] )|(?<=de )|(?<=TTC )|(?<=otal )|(?<=ayer ))\d{1,3} \d{3},\d\d"
    r"|\d{1,9}(?:[.,]\d\d?)?"
)
_MONEY = re.compile(
    rf"(?:(?P<minus>(?<!\w)[-−–](?: (?=\S))?)?(?P<before>{_BEFORE})[ \t]?(?P<minus2>[-−–] ?)?"
    r"|(?P<minus3>(?<!\w)[-−–])?(?<![\w/#])(?<!\d[.,:]))"
    rf"(?P<number>{_NUMBER})(?![.,]?\d)(?:[.,][-–]{{1,2}}|€(?P<cents>\d\d)\b)?"
    rf"(?:(?: |\t(?=\S+(?:\t|$)))?(?P<after>{_AFTER})(?!\d| ?\d+[.,]\d\d(?! ?(?:{_AFTER}))))?"
)
_MAY_HOLD_MONEY = re.compile(
    rf"\d[.,]\d\d|\d,[-–]|[€$£¥₹₩₺\x80]|{_CODES}|[Ee]uro|dollar|[Kk]r\b|Fr\.|Rs\b|zł|Kč|Ft\b"
)
_UNIT = re.compile(
    r" ?%|[./:]\d|[^\W\d]{2}"
    r"| ?(?:k?g|[mc]?l|[mck]?m|lbs?|oz|inch|k[wW]h|m[23²³]|mi|miles|GB|h|hrs?|Std|Uhr|uur|[ap]m)\b"
)
_WORDS = {"fr": "CHF", "rs": "INR", "dollar": "$", "dollars": "$"}
SHARED_SYMBOLS = {
    "$": frozenset({"USD", "CAD", "AUD", "NZD", "MXN", "SGD", "HKD", "ARS", "CLP", "COP"}),
    "kr": frozenset({"SEK", "NOK", "DKK", "ISK"}),
    "¥": frozenset({"JPY", "CNY"}),
}


@dataclass(frozen=True, slots=True)
class Figure:
    """An amount and its place in a line."""

    value: Decimal
    currency: str | None
    negative: bool
    start: int
    end: int


def may_hold_money(text: str) -> bool:
    return bool(_MAY_HOLD_MONEY.search(text))


def find_amounts(line: str) -> list[Figure]:
    """The numbers that have a currency, or two decimals and no other unit."""
    if not may_hold_money(line):
        return []
    figures = []
    for found in _MONEY.finditer(line):
        number, marks = found["number"], [found["after"], found["before"]]
        if found["cents"]:
            number, marks = f"{number},{found['cents']}", ["€"]
        has_cents = number[-3:-2] in (".", ",") or found[0].endswith((",-", ",–"))
        if not any(marks) and (not has_cents or _UNIT.match(line, found.end())):
            continue
        # Prices have no third decimal, so 1.234 is over a thousand.
        value = parse_amount(number, "," if "." in number else ".")
        if value is not None:
            currencies = [_currency(mark) for mark in marks if mark]
            # "Mug - $5.00" has a dash, "Discount: - $5.00" a minus.
            dash = found["minus"] and found["minus"][-1] == " "
            dash = dash and line[: found.start()].rstrip(" ")[-1:] not in ":\t"
            negative = bool(found["minus"] or found["minus2"] or found["minus3"]) and not dash
            currency = max(currencies, key=len, default=None)
            figures.append(Figure(value, currency, negative, found.start(), found.end()))
    return figures


def _currency(mark: str) -> str:
    word = mark.replace(" ", "").rstrip(".").lower()
    return currency_code(word) or _WORDS.get(word, word)


def same_currency(one: str | None, other: str | None) -> bool:
    """Whether both may be the same currency. An unknown one may be any."""
    if not one or not other or one == other:
        return True
    return one in SHARED_SYMBOLS.get(other, ()) or other in SHARED_SYMBOLS.get(one, ())


_DATE = re.compile(
    r"(?<![\d.,/-])(?:(?P<digits>\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?(?P<mark>[-/.])\d\d?(?P=mark)"
    r"(?:\d{4}|\d\d))(?![\d/-])"
    r"|(?P<day>\d\d?)(?:st|nd|rd|th|er|°|\.)?[ -](?:de |of )?(?P<month>[a-z]{3,10})\b\.?"
    r"(?:,?[ -](?:del? )?(?P<year>\d{4}))?"
    r"|\b(?P<month2>(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)[a-z]{0,6})"
    r"\.? (?P<day2>\d\d?)"
    r"(?:st|nd|rd|th)?\b(?: ?,? (?P<year2>\d{4}))?)"
)


def find_dates(
    flat: str, near: dt.date | None, *, month_first: bool = False
) -> list[tuple[int, dt.date]]:
    """The dates in flattened text, with their positions.

    `near` supplies a missing year and settles 03/04; without it `month_first` does.
    """
    dates = []
    for found in _DATE.finditer(flat):
        if found["digits"]:
            readings = date_readings(found["digits"])
            days = [readings[o] for o in (("mdy", "dmy") if month_first else ("dmy", "mdy"))
                    if o in readings]  # fmt: skip
        elif (month := found["month"] or found["month2"]) in MONTHS:
            year = found["year"] or found["year2"]
            years = [year] if year else range(near.year - 1, near.year + 2) if near else []
            spellings = (f"{found['day'] or found['day2']} {month} {year}" for year in years)
            days = [day for text in spellings if (day := date_readings(text).get("dmy"))]
        else:
            continue
        if days:
            dates.append((found.start(), min(days, key=lambda day: abs(day - (near or day)))))
    return dates

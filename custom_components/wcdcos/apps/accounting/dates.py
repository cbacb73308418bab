"""How people and banks spell dates. A day stays as written: no time zone is applied."""

import re
import unicodedata
from datetime import date
from functools import lru_cache
from typing import Literal

type DateOrder = Literal["dmy", "mdy", "ymd"]

YEARS = range(1950, 2100)
"""Any other is a mistake, or a program\'s way to write no date."""

# English, German, French, Spanish, Italian, Portuguese, Dutch, the Nordic languages, Polish,
# Czech, Romanian, Hungarian and Turkish, without accents.
_MONTH_NAMES = (
    "january januar janner jaenner janvier enero gennaio janeiro januari tammikuuta styczen"
    " stycznia leden ledna ianuarie ocak",
    "february februar feber fevrier febrero febbraio fevereiro februari helmikuuta luty lutego"
    " unor unora februarie subat",
    "march marz maerz mrz mars marzo marco maart mrt marts maaliskuuta marzec marca brezen brezna"
    " martie marcius mart",
    "april avril abril aprile huhtikuuta kwiecien kwietnia duben dubna aprilie aprilis nisan",
    "may mai mayo maggio maio mei maj toukokuuta maja kveten kvetna majus mayis",
    "june juni juin junio giugno junho kesakuuta czerwiec czerwca cerven cervna iunie junius"
    " haziran",
    "july juli juillet julio luglio julho heinakuuta lipiec lipca cervenec cervence iulie julius"
    " temmuz",
    "august aout agosto augustus augusti elokuuta sierpien sierpnia srpen srpna augusztus agustos",
    "september septembre septiembre setiembre settembre setembro syyskuuta wrzesien wrzesnia zari"
    " septembrie szeptember eylul",
    "october oktober octobre octubre ottobre outubro lokakuuta pazdziernik pazdziernika rijen"
    " rijna octombrie ekim",
    "november novembre noviembre novembro marraskuuta listopad listopada listopadu noiembrie kasim",
    "december dezember decembre diciembre dicembre dezembro desember joulukuuta grudzien grudnia"
    " prosinec prosince decembrie aralik",
)


def _month_spellings() -> dict[str, int]:
    months: dict[str, set[int]] = {}
    for number, names in enumerate(_MONTH_NAMES, 1):
        for name in names.split():
            for spelling in (name[:3], name[:4], name[:5], name):
                months.setdefault(spelling, set()).add(number)
    unique = {spelling: min(found) for spelling, found in months.items() if len(found) == 1}
    return unique | {"mar": 3, "cerven": 6}


MONTHS = _month_spellings()
"""Month names and their abbreviations, as `fold` spells them."""

_TIME = re.compile(
    r"(?:(?<=\d)t|(?<![\d:]))\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[ap]\.?m\b\.?)?"
    r"\s*(?:z\b|(?:utc|gmt)?\s*[+-]\d\d:?(?:\d\d)?\b|(?:utc|gmt|[a-z]{1,3}[sd]t|[cew]et|uhr)\b)?"
    r"|(?<=\d{4})[ -]\d\d\.\d\d\.\d\d(?:\.\d+)?$"
    r"|(?<=-\d\d)(?: \d\d\.\d\d(?:\.\d\d)?|z|[+]\d\d:\d\d)$"
)
_FILLER = re.compile(
    r"(?<=\d)(?:st|nd|rd|th|er|o)\b|\b(?:de|del|of|at|um|r|den)\b|[年月日]"
    r"|^(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b"
    r"|^(?:mo|di|mi|do|fr|sa|so|[a-z]+(?:tag|dag|di)|mittwoch|dimanche)\b"
)
_PART = r"(\d{1,4}|[a-z]{3,12})"
_GAP = r"(?:[\s./,'’-]+|(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d))"
_DATE = re.compile(rf"[\s.,']*{_PART}{_GAP}{_PART}{_GAP}(\d{{1,4}})[\s.,/-]*")
_COMPACT = re.compile(r"(\d{8})(?:t?\d{4}(?:\d\d)?(?:\.\d+)?(?:z|\[[^\]]*\])?)?|(\d{6})")


def fold(text: str) -> str:
    """Text without letter case and accents."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().translate(_PLAIN_LETTERS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "æ": "ae", "ı": "i", "đ": "d", "–": "-"})


@lru_cache(maxsize=4096)
def date_readings(text: str) -> dict[DateOrder, date]:
    """Every day that the text can mean, by the order of its parts. Empty if it is no date.

    A spelling that leaves no doubt, such as 2026-01-02 or 2 Jan 2026, reads the same in all orders.
    """
    if len(text) > 64:
        return {}
    plain = _FILLER.sub(" ", _TIME.sub(" ", fold(text).strip())).strip()
    if compact := _COMPACT.fullmatch(plain):
        return _compact_readings(compact[1] or compact[2])
    found = _DATE.fullmatch(plain)
    if not found:
        return {}
    first, second, third = found.groups()
    if first.isalpha():
        return _in_every_order(_day(third, first, second))
    if len(first) == 4:
        return _in_every_order(_day(first, second, third))
    if second.isalpha():
        return _in_every_order(_day(third, second, first))
    return _readings(
        _day(third, second, first), _day(third, first, second), _day(first, second, third)
    )


def parse_date(text: str, order: DateOrder | None = None) -> date | None:
    """The day that the text means. None if it is no date, or reads two ways and no order helps."""
    readings = date_readings(text)
    if order in readings:
        return readings[order]
    days = {day for name, day in readings.items() if name != "ymd"}
    return days.pop() if len(days) == 1 else None


def _compact_readings(digits: str) -> dict[DateOrder, date]:
    year_first = _day(digits[:-4], digits[-4:-2], digits[-2:])
    if year_first and len(digits) == 8:
        return _in_every_order(year_first)
    first, second, year = digits[:2], digits[2:4], digits[4:]
    return _readings(_day(year, second, first), _day(year, first, second), year_first)


def _readings(dmy: date | None, mdy: date | None, ymd: date | None) -> dict[DateOrder, date]:
    days: dict[DateOrder, date | None] = {"dmy": dmy, "mdy": mdy, "ymd": ymd}
    return {order: day for order, day in days.items() if day}


def _in_every_order(day: date | None) -> dict[DateOrder, date]:
    return _readings(day, day, day)


def _day(year: str, month: str, day: str) -> date | None:
    if not (day.isdigit() and len(day) <= 2 and len(year) in (2, 4)):
        return None
    number = int(year)
    if len(year) == 2:
        number += 2000 if number < 69 else 1900
    try:
        found = date(number, int(month) if month.isdigit() else MONTHS[month], int(day))
    except KeyError, ValueError:
        return None
    return found if found.year in YEARS else None

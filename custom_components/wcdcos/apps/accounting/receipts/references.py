"""The numbers and dates by which a payment can be traced to its receipt."""

import datetime as dt
import re

from .figures import find_dates
from .page import Envelope, flatten
from .words import fields

MAX_NUMBERS = 6

_AFTER_LABEL = (
    r"(?:[ \t.:#(°-]|\b(?:n[or]?|num|number|nummer|numero|id|code|ref|reference|is|lautet|est|es"
    r"|de|del|el|le|il|e|luidt|ist)\b){0,12}\n?#?"
    r"(?P<number>(?:(?:ft|fr|fs|fa|re|inv) )?(?=[a-z_/.-]{0,12}\d)[a-z\d]+(?:[-/_.][a-z\d]+){0,5})"
    r"(?![\w%€]|,\d| ?€)"
)
_NUMBER = re.compile(rf"(?:{fields.NUMBER.pattern}|(?<![\w&])(?=#)){_AFTER_LABEL}")
_ANY_NUMBER = re.compile(fields.ANY_NUMBER.pattern + _AFTER_LABEL)
_UNUSUAL = re.compile(
    r"^(?P<label>[^:\t\n]{3,30})[:\t][ \t]*(?P<code>[A-Z]{5,9}|[A-Z]{1,3}(?: \d{2,6}){1,3})\b",
    re.MULTILINE,
)
_CODE = re.compile(r"\b[A-Z]{1,4}-?\d{4,}(?:-\d+)*\b")
_DIGITS = re.compile(r"\b(?:\d{2,}-)*\d{6,}(?:-\d+)*\b|(?<=\()\d{5}(?=\))")
_IBAN = re.compile(r"\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?\d{1,3})?")
# The Belgian and Dutch payment references.
_STRUCTURED = re.compile(r"\b\d{3}/\d{4}/\d{5}\b|(?<![A-Z\d] )\b\d{4}(?: \d{4}){3}\b(?! \d)")
_NOT_A_NUMBER = re.compile(
    r"\d+\.\d\d|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d{4}-\d\d-\d\d|20\d\d|\d\d/20\d\d"
)
_CARD = re.compile(
    rf"(?:{fields.CARD.pattern}(?:[ \t:.#(-]|\b(?:in|with|on|auf|mit|par|op|en|con|em)\b){{0,8}}"
    r"|[*•·●x]{2} ?-?|\bx-|[*•…])(\d{4})(?![\d.,/-]?\d)"
)


def find_numbers(text: str, envelope: Envelope) -> tuple[str, ...]:
    """Order, invoice and payment numbers, as written."""
    text = f"{envelope.subject}\n.\n{text}"
    if envelope.bulk:
        return labelled_numbers(text)
    # A number without a label may be the shop's own, so only one is taken, and only at need.
    numbers = (
        labelled_numbers(text)
        or _for_transfer(text)
        or _numbers(_ANY_NUMBER, text[:800])[:1]
        or tuple(_CODE.findall(text[:400]) or _DIGITS.findall(envelope.subject))[:1]
    )
    reference = _structured(text)
    # A label finds only the first group of a reference that has spaces.
    return (*(n for n in numbers if not any(n in whole for whole in reference)), *reference)


def labelled_numbers(text: str) -> tuple[str, ...]:
    return _numbers(_NUMBER, text) or _unusual(text)


def _structured(text: str) -> tuple[str, ...]:
    """Only on a line that calls it a reference: a card's number has the same shape."""
    for found in _STRUCTURED.finditer(text):
        label = flatten(text[max(found.start() - 40, 0) : found.start()])
        if "/" in found[0] or (fields.NUMBER.search(label) and not fields.CARD.search(label)):
            return (found[0],)
    return ()


def _for_transfer(text: str) -> tuple[str, ...]:
    """The code in a sentence that asks for a transfer, however it asks for it to be quoted."""
    for line in text.split("\n"):
        flat = flatten(line)
        if fields.TRANSFER.search(flat) and not fields.STANDING_NUMBER.search(flat):
            rest = _IBAN.sub("", line)
            if codes := _CODE.findall(rest) or _DIGITS.findall(rest):
                return (codes[0],)
    return ()


def _unusual(text: str) -> tuple[str, ...]:
    """A number with spaces in it, or a code of letters that is no word."""
    for found in _UNUSUAL.finditer(text):
        label, code = flatten(found["label"]), found["code"]
        wordlike = code.isalpha() and len(re.findall("[AEIOU]", code)) * 4 > len(code)
        if fields.NUMBER.search(label) and not (wordlike or fields.STANDING_NUMBER.search(label)):
            return (code,)
    return ()


def _numbers(pattern: re.Pattern[str], text: str) -> tuple[str, ...]:
    flat = flatten(text)
    numbers: dict[str, str] = {}
    for found in pattern.finditer(flat):
        number = found["number"]
        cell = re.split(r"[\n\t,]|\. ", flat[max(found.start() - 16, 0) : found.start()])[-1]
        standing = fields.STANDING_NUMBER.search(" ".join(cell.split()[-1:]))
        if len(number_key(number)) >= 4 and not standing and not _NOT_A_NUMBER.fullmatch(number):
            numbers.setdefault(number_key(number), text[found.start("number") : found.end()])
    return tuple(numbers.values())[:MAX_NUMBERS]


def number_key(number: str) -> str:
    """One spelling for a number that banks and people punctuate in their own ways."""
    return re.sub(r"[^a-z\d]", "", number.lower())


def find_cards(flat: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_CARD.findall(flat)))[:4]


def issue_date(flat: str, sent: dt.date | None, *, month_first: bool) -> dt.date | None:
    """The date that a document gives itself: the first that is labelled, else the first."""
    dates = find_dates(flat, sent, month_first=month_first)
    # Streets are named after days, as in "rue du 8 mai", so dates with a year are preferred.
    with_year = {position for position, _ in find_dates(flat, None)}
    dates = [each for each in dates if each[0] in with_year] or dates
    for position, day in dates:
        label = re.split(r"[\t\n]", flat[max(position - 40, 0) : position].rstrip(" \t\n:"))[-1]
        if fields.DATE.search(label) and not fields.LATER_DAY.search(label):
            return day
    return dates[0][1] if dates else None


def payment_days(flat: str, date: dt.date, *, month_first: bool) -> list[dt.date]:
    """The days on which the text says that it was ordered, was paid or will be collected."""
    days = []
    for position, day in find_dates(flat, date, month_first=month_first):
        before = flat[max(position - 80, 0) : position].rstrip(" \t\n:")
        label = re.split(r"\n|[a-z]{3}\. ", before)[-1]
        after = re.split(r"\n|\t|[a-z]{3}\. ", flat[position : position + 70])[0]
        said = f"{label} {after}"
        if fields.PAYMENT_DAY.search(said) and not fields.NEXT_TIME.search(said):
            days.append(day)
    return days

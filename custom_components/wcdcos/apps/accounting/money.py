"""How people and banks spell amounts and currencies."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

type DecimalMark = Literal[".", ","]

_CODES = """
    AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP
    BYN BZD CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP
    GEL GHS GIP GMD GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS
    KHR KMF KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK
    MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR
    SBD SCR SDG SEK SGD SLE SOS SRD SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU
    UZS VES VND VUV WST XAF XCD XOF XPF YER ZAR ZMW
"""
CURRENCY_CODES = frozenset(_CODES.split())

# None: a symbol that several currencies share, so it names none.
CURRENCY_SYMBOLS: dict[str, str | None] = {
    "€": "EUR", "euro": "EUR", "euros": "EUR", "£": "GBP", "us$": "USD", "c$": "CAD",
    "ca$": "CAD", "a$": "AUD", "au$": "AUD", "nz$": "NZD", "s$": "SGD", "hk$": "HKD",
    "r$": "BRL", "mx$": "MXN", "zł": "PLN", "kč": "CZK", "ft": "HUF", "lei": "RON",
    "₹": "INR", "₽": "RUB", "руб": "RUB", "₴": "UAH", "₺": "TRY", "tl": "TRY", "₩": "KRW",
    "₪": "ILS", "฿": "THB", "円": "JPY", "sfr": "CHF",
    "$": None, "¥": None, "kr": None, "fr": None, "rs": None, "r": None,
}  # fmt: skip

AMOUNT_LIMIT = 10**15
"""A larger figure is a card's number or a mistake, and its sums would not stay exact."""

_MINUS = "-−–—‐‑"
_AMOUNT = re.compile(
    rf"(?P<before>[^\d]{{0,12}}?)(?P<number>[.,]?\d(?:[\d.,'’`\s]{{0,40}}\d)?(?:[.,][{_MINUS}]{{1,2}})?)"
    r"(?P<after>[^\d]{0,12})"
)
# How nearly all amounts in a statement are spelled, which is worth a short cut.
_PLAIN = re.compile(r"-?[0-9]{1,15}([.,])[0-9][0-9]")
_EXPONENT = re.compile(r"[+-]?\d(?:[.,]\d+)?[eE][+-]?0?\d")
_SIGNS = re.compile(rf"[{_MINUS}+()\s]+")
_MARKERS = {"cr": 1, "c": 1, "h": 1, "bij": 1, "dr": -1, "db": -1, "d": -1, "s": -1, "af": -1}
_NUMBERS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group} ]\d{{2,3}})*[{group} ]\d{{3}})(?:[{mark}]\d*)?"
    )
    for mark, group in ((".", ","), (",", "."))
}


@dataclass(frozen=True, slots=True)
class WrittenAmount:
    """An amount as spelled, before it is known which mark is the decimal one."""

    values: dict[DecimalMark, Decimal]
    """Its signed value under each decimal mark that can be meant: 1.234 has two."""
    currency: str | None
    marked: bool
    """Whether a word such as CR or DR gives the direction, rather than a bare sign."""


@lru_cache(maxsize=256)
def currency_code(text: str) -> str | None:
    """The ISO code for a code or a symbol. A bare $ or kr names none."""
    word = unicodedata.normalize("NFKC", text).strip().rstrip(".")
    return word.upper() if word.upper() in CURRENCY_CODES else CURRENCY_SYMBOLS.get(word.lower())


@lru_cache(maxsize=4096)
def read_amount(text: str) -> WrittenAmount | None:
    """Read text that is one amount, such as `-1.234,56 €`, `($5.00)` or `12.50 DR`."""
    if len(text) > 64:
        return None
    if plain := _PLAIN.fullmatch(text):
        value = Decimal(text.replace(",", "."))
        return WrittenAmount({"," if plain[1] == "," else ".": value or abs(value)}, None, False)
    text = unicodedata.normalize("NFKC", text).strip()
    if _EXPONENT.fullmatch(text):
        value = Decimal(text.replace(",", "."))
        return WrittenAmount({".": value, ",": value}, None, marked=False)
    found = _AMOUNT.fullmatch(text)
    if not found:
        return None
    around = f"{found['before']} {found['after']}"
    negative = any(sign in around for sign in _MINUS) or ("(" in around and ")" in around)
    # A reversal can be written by putting one more minus before the amount.
    if sum(map(found["before"].count, _MINUS)) == 2:
        negative = False
    currency, marked = None, False
    for word in _SIGNS.sub(" ", around).lower().split():
        word = word.rstrip(".")
        if word in _MARKERS:
            negative, marked = negative or _MARKERS[word] < 0, True
        elif word.upper() in CURRENCY_CODES or word in CURRENCY_SYMBOLS:
            currency = currency or currency_code(word)
        elif word:
            return None
    number = re.sub(r"['’`\s]+", " ", found["number"].rstrip(_MINUS))
    values: dict[DecimalMark, Decimal] = {}
    marks: tuple[DecimalMark, ...] = (".", ",")
    for mark in marks:
        if _NUMBERS[mark].fullmatch(number):
            value = Decimal(re.sub(rf"[^\d{mark}]", "", number).replace(",", "."))
            values[mark] = value.copy_negate() if negative and value else value
    return WrittenAmount(values, currency, marked) if values else None


def parse_amount(text: str, decimal_mark: DecimalMark | None = None) -> Decimal | None:
    """The value of one amount. None if it is none, or reads two ways and no mark is given."""
    if _PLAIN.fullmatch(text):
        value = Decimal(text.replace(",", "."))
        return value or abs(value)
    written = read_amount(text)
    if written is None:
        return None
    values = set(written.values.values())
    if len(values) > 1:
        values = {written.values[decimal_mark]} if decimal_mark else set()
    return next((value for value in values if abs(value) < AMOUNT_LIMIT), None)


def format_amount(amount: Decimal) -> str:
    """One spelling for equal amounts: two decimals, and more only where they count."""
    whole, _, fraction = f"{amount if amount else Decimal(0):f}".partition(".")
    return f"{whole}.{fraction.rstrip('0'):0<2}"

"""Whether the texts of two bank rows can describe one purchase."""

import re
from functools import lru_cache

from .dates import fold
from .rows import Row

_ROUTINE_WORDS = """
    pos debit credit card purchase payment pending ach visa mastercard checkcard online transfer
    direct the and inc llc ltd gmbh com www ref paypal sepa kartenzahlung lastschrift uberweisung
    basislastschrift mandat betaling betaalautomaat incasso paiement carte virement prlv compra
    pago tarjeta recibo store shop
"""
_ROUTINE = frozenset(_ROUTINE_WORDS.split())
_MIN_STEM = 5


@lru_cache(maxsize=8192)
def text_key(text: str) -> str:
    """The text without case, accents, spacing and punctuation."""
    return "".join(_words(text))


def alike(one: Row, other: Row) -> bool:
    """The same words, though one row may have more of them or be cut short."""
    parties = text_key(one.counterparty), text_key(other.counterparty)
    if all(parties) and not _is_cut_from(*parties):
        return False
    if _is_cut_from(text_key(one.description), text_key(other.description)):
        return True
    fewer, more = sorted((set(_words(_text(row))) for row in (one, other)), key=len)
    return fewer <= more


def similar(one: Row, other: Row) -> bool:
    """Alike, or led by a name that the other row has too. A town in common is not enough."""
    if alike(one, other):
        return True
    for row, rest in ((one, other), (other, one)):
        name = lead_name(_text(row))
        if name in _words(_text(rest)) or (
            len(name) >= _MIN_STEM and name in text_key(_text(rest))
        ):
            return True
    return False


def lead_name(text: str) -> str:
    """The first word that may be a shop's name."""
    return next((w for w in _words(text) if len(w) > 2 and w.isalpha() and w not in _ROUTINE), "")


def _is_cut_from(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return short == long or (len(short) >= _MIN_STEM and long.startswith(short))


def _text(row: Row) -> str:
    return f"{row.counterparty} {row.description} {row.memo}"


@lru_cache(maxsize=8192)
def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", fold(text)))

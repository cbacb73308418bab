"""Recognising a merchant in the cut, squeezed and abbreviated name that a bank prints."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from .words import BANKING, JOINERS, LEGAL_FORMS, SERVICES, SHELLS, TRADES, words_of


class Likeness(IntEnum):
    NONE = 0
    FAINT = 1
    """A word in common, which may be the town."""
    PARTIAL = 2
    """The bank's name starts with a word, or the initials, of the merchant's."""
    CLEAR = 3


@dataclass(frozen=True, slots=True)
class Name:
    words: tuple[str, ...]
    telling: tuple[str, ...]
    """The words that are this name's own."""
    squeezed: str


_COMMON = BANKING | TRADES | SHELLS
_VOWELS = re.compile("[aeiou]")


@lru_cache(maxsize=16384)
def merchant_name(text: str) -> Name:
    every = words_of(text)
    words = [word for word in every if word not in LEGAL_FORMS] or every
    main = [word for word in words if word not in JOINERS] or words
    telling = [word for word in main if word not in _COMMON] or main
    return Name(tuple(main), tuple(telling), "".join(words))


@lru_cache(maxsize=16384)
def bank_name(text: str) -> Name:
    """The words of a bank's text, less the place that follows `//`."""
    words = words_of(re.sub(r"//\S*", " ", text))[:60]
    main = [word for word in words if word not in JOINERS and word not in LEGAL_FORMS]
    telling = [
        word
        for word in main
        if word not in _COMMON and word not in SERVICES and len(word) > 1 and not word.isdigit()
    ]
    return Name(tuple(main), tuple(telling), "".join(words))


@lru_cache(maxsize=16384)
def keys(name: Name) -> frozenset[str]:
    """Index keys, of which two spellings of a name nearly always share one."""
    words = name.telling or name.words
    starts = frozenset(word[:4] for word in (*words, "".join(name.words)))
    return starts | {word[0] + _VOWELS.sub("", word[1:])[:2] for word in words}


def likeness(merchant: Name, bank: Name) -> Likeness:
    if not merchant.words or not bank.words:
        return Likeness.NONE
    if _squeezed_alike(merchant, bank):
        return Likeness.CLEAR
    found = {
        word: position
        for word in merchant.telling
        for position, printed in reversed(list(enumerate(bank.words)))
        if _stands_for(printed, word)
    }
    if len(found) == len(merchant.telling) and (
        len("".join(found)) > 2 or bank.telling[:1] == merchant.telling
    ):
        return Likeness.CLEAR
    lead = bank.telling[0] if bank.telling else ""
    named = {word: position for word, position in found.items() if len(word) > 2 and word.isalpha()}
    for word, position in named.items():
        if bank.words[position] == lead:
            following = "".join(bank.words[position + 1 : position + 2])
            goes_on = any(other.startswith(following) for other in merchant.words)
            clear = len(word) > 6 or len(named) > 1 or goes_on or not following.isalpha()
            return Likeness.CLEAR if clear else Likeness.PARTIAL
    if any(
        len(word) > 4 and _spelled_around(word, at, merchant, bank) for word, at in named.items()
    ):
        return Likeness.CLEAR
    if named and _shortens_trade(lead, merchant):
        return Likeness.PARTIAL
    if named and _is_place(named.values(), bank) and not _abbreviates(lead, merchant):
        return Likeness.FAINT
    if len(named) > 1 and merchant.telling[0] in named:
        return Likeness.CLEAR
    first = merchant.telling[0]
    if _abbreviates(lead, merchant) or (first in named and len(first) > 6):
        return Likeness.PARTIAL
    return Likeness.FAINT if named else Likeness.NONE


def _shortens_trade(lead: str, merchant: Name) -> bool:
    """As "VETO" does in "VETO CHARDONS", and "CV" in "CV ABROJO" for a Centro Veterinario."""
    if 1 < len(lead) < 5 and lead[0] == merchant.words[0][0]:
        return True
    return len(lead) > 2 and any(word.startswith(lead[:3]) for word in merchant.words)


def _is_place(positions: Iterable[int], bank: Name) -> bool:
    """Whether these words end a card's text after another name, where its town stands."""
    shared = set(positions)
    before = [word for word in bank.words[: min(shared)] if word in bank.telling and len(word) > 3]
    after = [word for at, word in enumerate(bank.words) if at > min(shared) and at not in shared]
    return bool(before) and all(len(word) < 3 for word in after)


def _spelled_around(word: str, position: int, merchant: Name, bank: Name) -> bool:
    """Whether the name's other words stand cut short beside this one, as in "T. CANAL VIEJO"."""
    start = position - merchant.words.index(word)
    printed = bank.words[start : start + len(merchant.words)] if start >= 0 else ()
    return len(printed) == len(merchant.words) and all(
        map(_within, printed, merchant.words, strict=True)
    )


def _stands_for(printed: str, word: str) -> bool:
    if printed == word:
        return True
    if printed.isdigit() or word.isdigit() or printed in _COMMON:
        return False
    if (len(printed) > 3 and word.startswith(printed)) or (len(word) > 5 and word in printed):
        return True
    if len(word) > 3 and printed.startswith(word) and len(printed) > len(word) + 3:
        return True
    if len(word) > 6 and len(printed) >= len(word) - 1 and printed.startswith(word[:-1]):
        return True
    squeezed = len(_VOWELS.findall(printed[1:])) * 4 <= len(printed)
    return (
        squeezed
        and len(printed) > 3
        and len(word) <= 2 * len(printed) + 1
        and _within(printed, word)
    )


def _within(letters: str, word: str) -> bool:
    """Whether the word is those letters with others put between them."""
    rest = iter(word)
    return letters[0] == word[0] and all(letter in rest for letter in letters)


def _squeezed_alike(merchant: Name, bank: Name) -> bool:
    """Whether the bank prints the name without its spaces, whole or cut short."""
    first = merchant.telling[0]
    for whole in {merchant.squeezed, "".join(merchant.words), "".join(merchant.telling)}:
        if len(whole) > 6 and whole.isalpha() and whole in bank.squeezed:
            return True
        # What agrees has to reach into the name's own words, past "Restaurant".
        needed = max(whole.find(first) + min(len(first) + 2, 6), min(len(whole), 8), 4)
        for word in bank.words:
            starts_alike = len(whole) >= needed and word.startswith(whole[:needed])
            if starts_alike or (word == whole and len(merchant.telling) > 1):
                return True
    return False


def _abbreviates(printed: str, merchant: Name) -> bool:
    """As NRB, HQSTUDIO and GRNVLY do for a name of several words."""
    words = merchant.words
    if len(words) < 2 or len(printed) < 2:
        return False
    initials = "".join(word[0] for word in words)
    if printed in (initials, initials[:-1] + words[-1]):
        return True
    return len(printed) > 4 and not _VOWELS.search(printed[1:]) and _within(printed, "".join(words))


def says_nothing(text: str, *, card_agrees: bool = False) -> bool:
    """Whether a bank's text names only a payment service or a company that could sell anything."""
    name, every = bank_name(text), words_of(text)
    if not name.telling and SERVICES.intersection(every) - {"bank"}:
        return True
    if TRADES.intersection(name.words):
        return False
    incorporated = any(word in LEGAL_FORMS and word not in ("co", "ab", "se") for word in every)
    lead = name.telling[0] if name.telling else ""
    at = every.index(lead) if lead else 0
    beside = (LEGAL_FORMS | SHELLS).intersection(every[max(at - 1, 0) : at + 2])
    initials = 1 < len(lead) < 5 and not _VOWELS.search(lead) and bool(beside)
    shell = (SHELLS - BANKING).intersection(every)
    return incorporated + initials + bool(shell) + card_agrees > 1 or any(
        "holding" in word for word in shell
    )

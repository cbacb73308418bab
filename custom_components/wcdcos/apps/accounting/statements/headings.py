"""What a column's heading says about it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ..dates import fold
from ..money import currency_code
from .vocabulary import HEADING_PATTERNS, HEADINGS

_UNLISTED = 1000
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_CURRENCY = re.compile(
    r"(?:\b(?i:in|en|i)\s+)?(?P<name>(?<![A-Za-z])[A-Z]{3}(?![A-Za-z])|R\$|[€£$円]|zł|Kč"
    r"|(?i:(?<![a-z])(?:euros?|eur|usd|gbp|chf|cad|aud|sgd|sek|nok|dkk|pln|czk)\b))"
)


@dataclass(frozen=True, slots=True)
class Heading:
    role: str | None = None
    rank: int = _UNLISTED
    """Lower is preferred among columns of one role."""
    currency: str | None = None
    part: int | None = None
    """The 2 of "Description 2"."""

    @property
    def listed(self) -> bool:
        """Whether the whole heading is known, and not just a word in it."""
        return self.rank < _UNLISTED


def heading_key(text: str) -> str:
    """A heading without case, accents, spaces and punctuation. "Account #" is not "Account"."""
    return re.sub(r"[\W_]", "", fold(text).replace("#", "no"))


def _without_accented_letters(text: str) -> str:
    """What is left of a heading whether or not it was decoded with the right code page."""
    return re.sub(r"[^a-z0-9]", "", text.lower())


def _index() -> dict[str, tuple[str, int]]:
    named = [
        (name.strip(), (role, rank))
        for role, names in HEADINGS.items()
        for rank, name in enumerate(names.split(","))
    ]
    stumps = {_without_accented_letters(name): entry for name, entry in named}
    return {stump: entry for stump, entry in stumps.items() if len(stump) > 3} | {
        heading_key(spelling): entry
        for name, entry in named
        for spelling in (name.translate(_UMLAUTS), name)
    }


_KNOWN = _index()


@lru_cache(maxsize=1024)
def heading(text: str) -> Heading:
    if not text or len(text) > 80:
        return Heading()
    currency, name = None, text
    for found in _CURRENCY.finditer(text):
        if (code := currency_code(found["name"])) or found["name"] == "$":
            currency, name = code or currency, name.replace(found[0], " ")
    numbered = re.fullmatch(r"(.*\D)(\d\d?)", name.strip())
    spellings: list[tuple[str, int | None]] = [(name, None), (_BRACKETS.sub("", name), None)]
    if numbered:
        spellings.append((numbered[1], int(numbered[2])))
    for spelling, part in spellings:
        known = _KNOWN.get(heading_key(spelling))
        if known := known or _KNOWN.get(_without_accented_letters(spelling)):
            return Heading(*known, currency, part)
    if currency and not heading_key(name):
        return Heading("amount", 2 * _UNLISTED, currency)
    words = re.sub(r"[\W_]+", " ", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name))).strip()
    role = next((role for role, pattern in HEADING_PATTERNS if re.search(pattern, words)), None)
    return Heading(role, currency=currency)

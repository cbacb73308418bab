"""One name for a shop, however banks and receipts spell it."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from ..matching.names import Likeness, bank_name, likeness, merchant_name
from ..matching.words import BANKING, JOINERS, LEGAL_FORMS, SERVICES, TRADES, words_of

type Key = tuple[str, ...]

# "SQ *BLUE HERON": a payment service, and then the shop.
_SERVICE = re.compile(r"^\s*([^\W\d_]+)(?:_)?\s?\*\s*(?=[^\W\d_]{2})")
_DOMAIN = re.compile(
    r"(?<=\w)\.(?:com|net|org|example|co|de|nl|fr|es|it|eu|be|ch|at|uk)\b\S*", re.I
)
_BOUGHT_AT = re.compile(r"\b(?:ihr einkauf bei|your purchase at) (\w[^,]*)", re.IGNORECASE)
_BEGINS_TOWN = ("san", "los", "las", "new", "santa", "fort", "st", "saint")
_REGION = re.compile(
    r"A[KLRZ]|C[AT]|D[CE]|FL|GA|HI|I[ADLN]|K[SY]|LA|M[ADEINOST]|N[CDEHJMVY]|O[HKR]|PA|RI|S[CD]"
    r"|T[NX]|UT|V[AT]|W[AIVY]|GBR?|USA|NLD|DEU|FRA|IRL|AUS|CAN"
)
# What a bank puts before a name. Others of its words, such as "Apple", can be the name.
_LEADING = BANKING - set(words_of("apple google direct web return europe name standing"))
_REFERENCE = frozenset(
    words_of("""
        ref reference inv invoice rechnung mandat mandatsref eref mref ppd id refund retoure
        erstattung facture factuur kenmerk factura fattura
    """)
)
_BRANCH = frozenset(
    words_of("""
        store stores shop online mktp mkt marketplace market markt filiale fil supermarket
        supercenter sagt danke us usa gb mktpl mktplace retail
    """)
)
_NO_NAME = frozenset(words_of("sav savings chk checking account thank you received"))
_OWN_WORD = 6
"""A shorter word alone, such as "Delta", may well begin the name of another shop."""


@lru_cache(maxsize=8192)
def payee_of(counterparty: str, description: str) -> str:
    """The name in a bank's text, without the way of paying, branch numbers, places and dates."""
    whole = counterparty or description
    text = (bought[1] if (bought := _BOUGHT_AT.search(description)) else whole).split("//")[0]
    if not counterparty:
        starts = (it.start() for it in re.finditer(r"[^\s*]+", text) if not _is_preamble(it[0]))
        text = text[next(starts, 0) :]
    if (service := _SERVICE.match(text)) and _is_service(service[1], text[service.end() :]):
        text = text[service.end() :]
    # Card statements pad the name to the width of its field.
    name = " ".join(_leading_name(re.split(r"\s{2,}", text.strip())[0].replace("*", " *").split()))
    if _NO_NAME.issuperset(words_of(name)):
        name = " ".join(word for word in whole.split() if not _is_number(word))
    return name.strip(" -,:;&*")[:200] or whole[:200]


def _leading_name(words: list[str]) -> list[str]:
    if words and _DOMAIN.search(words[0]):
        return [words[0].split("/")[0]]
    for at, word in enumerate(words[1:], 1):
        ends = word[0] in "*#(" or _is_number(word) or _DOMAIN.search(word)
        if ends or _REFERENCE.intersection(words_of(word)[:1]):
            return words[:at]
    if len(words) > 2 and _REGION.fullmatch(words[-1]):
        town = 2 if len(words) > 3 and words[-3].lower() in _BEGINS_TOWN else 1
        return words[: -1 - town]
    return words


def _is_service(before: str, after: str) -> bool:
    """Shops also put their own name before a star, and an order's code after it."""
    word = before.lower()
    return word in SERVICES or word in _LEADING or (word[:3] == "pay" and not _is_number(after[:9]))


def _is_preamble(word: str) -> bool:
    return not _DOMAIN.search(word) and (_is_number(word) or _LEADING.issuperset(words_of(word)))


def _is_number(word: str) -> bool:
    """A branch, date or code, unlike "7-Eleven" and "O2"."""
    digits = sum(map(str.isdigit, word))
    return digits > 1 or (digits == 1 and not any(map(str.isalpha, word)))


@lru_cache(maxsize=16384)
def key_of(name: str) -> Key:
    """The words that tell a shop from others."""
    every = words_of(_DOMAIN.sub("", name))
    words = [it for it in every if it not in LEGAL_FORMS and it not in JOINERS] or every
    while len(words) > 1 and words[-1] in _BRANCH:
        words.pop()
    return tuple(words) or (name,)


class Spellings:
    """Which names are of one shop. The result does not depend on the order that they come in."""

    def __init__(
        self, payees: Iterable[str], matched: Iterable[tuple[str, str]], typed: Iterable[str]
    ) -> None:
        """`matched` are payees with their receipts' merchants, and `typed` the user's names."""
        payees, matched = set(payees), set(matched)
        merchants = {merchant for _, merchant in matched}
        self._roots = _roots({key_of(name) for name in payees | merchants})
        sold_by = defaultdict(set)
        for payee, merchant in matched:
            sold_by[self._root(payee)].add((payee, merchant))
        # A bank's name stands for a merchant's, unless it is a payment service's.
        self._aliases = {
            root: self._root(min(pairs)[1])
            for root, pairs in sold_by.items()
            if len({self._root(merchant) for _, merchant in pairs}) == 1
            and any(_resemble(*pair) for pair in pairs)
        }
        self._names: dict[str, str] = {}
        for names in (payees, merchants):
            for name in sorted(names, key=_plainness, reverse=True):
                self._names[self.shop_of(name)] = name
        for name in merchants:
            # Amazon.it is no name for what was bought at Amazon.co.uk.
            shown = self._names[shop := self.shop_of(name)]
            own, other = _DOMAIN.search(name), _DOMAIN.search(shown)
            if own and other and own[0].lower() != other[0].lower():
                self._names[shop] = _DOMAIN.sub("", shown)
        for name in sorted(typed, key=_plainness, reverse=True):
            if (shop := self.shop_of(name)) == "".join(key_of(name)):
                self._names[shop] = name

    def shop_of(self, name: str) -> str:
        """The same for all names of a shop."""
        root = self._root(name)
        return self._aliases.get(root, root)

    def shown(self, name: str) -> str:
        return self._names.get(self.shop_of(name), name)

    def _root(self, name: str) -> str:
        squeezed = "".join(key_of(name))
        return self._roots.get(squeezed, squeezed)


def _resemble(payee: str, merchant: str) -> bool:
    return likeness(merchant_name(merchant), bank_name(payee)) >= Likeness.PARTIAL


def _plainness(name: str) -> tuple[object, ...]:
    return name.partition(" ")[0].isupper(), len(key_of(name)), len(name), name


def _roots(keys: set[Key]) -> dict[str, str]:
    """For each name, the shortest one that it goes on from, or that is it cut short."""
    starts = {"".join(key): key for key in sorted(keys) if _can_lead(key)}
    roots: dict[str, str] = {}
    # Banks drop the vowels of a long name.
    squeezed = {it[0] + re.sub("[aeiou]", "", it[1:]): it for it in starts}
    for key in sorted(keys, key=lambda key: (len("".join(key)), key)):
        whole = "".join(key)
        if len(key) == 1 and len(whole) > 3 and squeezed.get(whole, whole) != whole:
            roots[whole] = squeezed[whole]
        ends = {len("".join(key[:count])) for count in range(1, len(key))}
        for length in range(1, len(whole)):
            start = starts.get(whole[:length])
            if start and (length in ends or (len(start) > 1 and length >= 2 * _OWN_WORD)):
                roots.setdefault(whole, roots.get(whole[:length], whole[:length]))
                break
    return roots


def _can_lead(key: Key) -> bool:
    own = [it for it in key if it not in TRADES and it not in BANKING and it not in SERVICES]
    return bool(own) and len("".join(key)) >= _OWN_WORD

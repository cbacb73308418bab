"""Signs that a page with a shop and an amount records no payment."""

import re
from collections.abc import Iterator

from .figures import find_amounts
from .words import amounts, fields
from .words import doubts as words

# What went wrong is said early; further down, the same words are small print.
OPENING_LINES = 20


def states(pattern: re.Pattern[str], text: str) -> bool:
    """Whether the text says so outright, not as in "if your card is declined"."""
    for found in pattern.finditer(text):
        before = re.split(r"[.!?\n]", text[max(found.start() - 120, 0) : found.end()])[-1]
        if not amounts.CONDITION.search(before):
            return True
    return False


def hints_at_failure(flats: list[str]) -> bool:
    """Whether an early sentence denies a charge or an order, or asks for another try."""
    opening = "\n".join(flats[:OPENING_LINES])
    if states(words.UPDATE_PAYMENT, opening) or states(words.CALLED_OFF, opening):
        return True
    for sentence in _assertions(flats):
        if words.SETBACK.search(sentence) and words.MONEY.search(sentence):
            return True
        if words.REMINDING.search(sentence) and find_amounts(sentence):
            return True
        for outcome in words.OUTCOME.finditer(sentence):
            if words.NEGATION.search(" ".join(sentence[: outcome.start()].split()[-6:])):
                return True
    return False


def asks_other_means(flats: list[str]) -> bool:
    return any(map(words.OTHER_MEANS.search, _requests(flats)))


def awaits_reader(subject: str, flats: list[str], *, ordered: bool) -> bool:
    """Whether the next move is the reader's, as with every cart, quote and offer."""
    signs = (words.AWAITS_READER,) if ordered else (words.AWAITS_READER, words.PROMISE)
    return any(sign.search(each) for each in _requests([subject, *flats]) for sign in signs)


def _requests(flats: list[str]) -> Iterator[str]:
    """The early sentences, less rows, conditions, and lines that offer help."""
    for flat in flats[:OPENING_LINES]:
        if "\t" not in flat and not fields.HELP.search(flat):
            yield from (it for it in re.split(r"[.!?] ", flat) if not amounts.CONDITION.search(it))


def awaits_payment(flats: list[str]) -> bool:
    return any(
        (words.MONEY.search(each) or words.TO_BOOK.search(each)) and ":" not in each
        for each in _requests(flats)
        if len(each.split()) > 3
    )


def denies_payment(sentence: str) -> bool:
    return bool(words.NEGATION.search(sentence) and words.MONEY.search(sentence))


def denies_amount(flats: list[str]) -> bool:
    """Whether the very sentence with the amount denies a payment, whatever its verb."""
    return any(denies_payment(each) and find_amounts(each) for each in _assertions(flats))


def leaves_open(subject: str, lead: list[str]) -> bool:
    """Fainter signs, in the subject and above the prices. Below them, they are small print."""
    if subject.rstrip().endswith("?") or words.NEGATION.search(subject):
        return True
    return any(map(denies_payment, _assertions(lead)))


def _assertions(flats: list[str]) -> Iterator[str]:
    """The early sentences, less questions, conditions and rows of a table."""
    for sentence in re.findall(r"(?:[^.!?\n]|\.(?=\d))+\??", "\n".join(flats[:OPENING_LINES])):
        if not (
            sentence.endswith("?")
            or "\t" in sentence
            or amounts.CONDITION.search(sentence)
            or words.NOT_YET.search(sentence)
        ):
            yield sentence

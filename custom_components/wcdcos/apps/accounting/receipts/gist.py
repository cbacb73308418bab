"""What a receipt is about, in its own words, where its rows say no more than "2 × Adult"."""

import re

from .entries import Entry, is_bare
from .figures import find_amounts
from .item_names import CODE, is_detail, may_name_item
from .model import Item
from .page import flatten
from .references import labelled_numbers
from .roles import row_role
from .words import fields, kinds

MAX_GIST = 300
LINES = 30

_ROUTE = re.compile(
    r"\w\)? ?(?:→|->|➔|➝|⇒|⇄|↔|✈|>) ?\w|\([A-Z]{3}\)|^\d\d?[:h]\d\d(?: ?[AP]M)?\t\D"
    r"|\b(?:[Ff]rom|[Vv][oa]n|[Dd][ea]) [A-ZÀ-Ý][^\t]{2,40} (?:to|nach|naar|[aà]|para) [A-ZÀ-Ý]"
)
_ADDRESSEE = re.compile(r",?(?: [A-ZÀ-Ý][\w.-]*){0,3} ?[,:!] (?=\w)")
_SENTENCE_END = re.compile(r"(?<=[a-zà-ÿ\d)€]{2}[.!?]) (?=[A-ZÀ-Ý¡¿])")


def find_gist(
    subject: str,
    lines: list[str],
    entries: list[Entry],
    items: tuple[Item, ...],
    total: Entry | None,
    merchant: str,
) -> str:
    """Empty if the items speak for themselves."""
    priced = sum(item.amount or 0 for item in items)
    mostly_unexplained = total and (0 < priced < total.value * 3 / 5 or total.role == "item")
    occasion = _occasion(subject, items)
    if items and not _is_generic(items[0].name) and not mostly_unexplained:
        return occasion
    rows = {entry.line for entry in entries if not entry.in_sentence}
    if total and total.loose and not items:
        rows.discard(total.line)
    known = flatten(" ".join([merchant, *(item.name for item in items)]))
    ranked: list[tuple[int, int, str]] = []
    for number, line in enumerate(lines[:LINES]):
        for text in [] if number in rows else _SENTENCE_END.split(_after_greeting(line)):
            if flatten(text) not in known and (rank := _rank(text)):
                ranked.append((rank, number, text.replace("\t", " ").rstrip(".:")))
    chosen: list[tuple[int, str]] = []
    for _, number, text in sorted(ranked, key=lambda each: each[:2])[:4]:
        if sum(len(kept) for _, kept in chosen) + len(text) <= MAX_GIST:
            chosen.append((number, text))
    gist = "; ".join(text for _, text in sorted(chosen, key=lambda each: each[0]))
    return gist if occasion in gist else f"{occasion}; {gist}".rstrip("; ")[:MAX_GIST]


def _occasion(subject: str, items: tuple[Item, ...]) -> str:
    """What the subject says the tickets are for, unless the items say it."""
    found = fields.TICKETS_FOR.search(flatten(subject))
    name = subject[found.end() :].strip(" :!") if found and items else ""
    told = any(flatten(name) in flatten(item.name) for item in items)
    return "" if told or fields.ABOUT_ORDER.match(flatten(name)) else name[:MAX_GIST]


def _after_greeting(line: str) -> str:
    """What follows "Hello Ann," on the same line."""
    greeting = fields.GREETING.match(flatten(line))
    name = greeting and _ADDRESSEE.match(line, greeting.end())
    return line[name.end() :] if name else line


def _is_generic(name: str) -> bool:
    flat = flatten(name)
    return (
        bool(fields.FARE.search(flat))
        and len(re.findall(r"\b[a-z]{3,}", fields.FARE.sub("", flat))) < 4
    )


def _is_label(flat: str) -> bool:
    """A field's name on a line of its own."""
    for pattern in (
        fields.NUMBER,
        fields.PAYMENT_DAY,
        fields.PRODUCT,
        fields.ANY_NUMBER,
        fields.DETAIL,
    ):
        flat = pattern.sub("", flat)
    return is_bare(flat)


def _rank(text: str) -> int:
    """1 for what most likely names the purchase, up to 3. 0 for what does not."""
    flat = flatten(text)
    if _ROUTE.search(text):
        return 1
    label = re.split(r"[:\t]", flat)[0]
    if is_detail(text) or is_bare(text) or fields.SMALL_PRINT.search(flat):
        return 0
    if fields.OWN_ACCOUNT.search(flat) or CODE.fullmatch(text) or _is_label(flat):
        return 0
    if len(text.split()) > 3 and (fields.OFFERING.search(flat) or find_amounts(text)):
        return 2
    if label != flat and (row_role(label) != "item" or labelled_numbers(text)):
        return 0
    if label != flat and len(label) < 20 and may_name_item(text[len(label) + 1 :].strip()):
        return 2
    if kinds.CONFIRMED.search(flat) and len(text.split()) < 8:
        return 0
    return 2 if may_name_item(text) else 3 if len(text.split()) > 5 else 0

"""The vocabulary of receipts in English, German, French, Dutch, Spanish, Italian and Portuguese.

It names no shop. Lists are written as `page.flatten` spells text: lower case, no accents, ß as s.
"""

import re
from itertools import groupby


def phrases(listing: str) -> re.Pattern[str]:
    """A pattern that finds any of the comma-separated phrases as whole words.

    A phrase is a regular expression in which `*` is any further letters and `~` is any few
    words of the same sentence.
    """
    entries = {" ".join(entry.split()) for entry in listing.split(",")} - {""}
    branches = []
    # One branch for each first letter: the engine then skips most phrases unseen.
    for initial, group in groupby(sorted(entries, key=_order), _initial):
        rests = "|".join(entry[len(initial) :] for entry in group)
        branches.append(f"{initial}(?:{rests})")
    pattern = "|".join(branches).replace("*", "[a-z]*").replace(" ~ ", r"\b[^.!?\n]{0,70}?\b")
    return re.compile(rf"(?<![a-z])(?=[a-z\d])(?:{pattern})(?![a-z])")


def _initial(entry: str) -> str:
    return entry[0] if entry[0].isalpha() and entry[1:2] != "?" else ""


def _order(entry: str) -> tuple[bool, str, int, str]:
    return not _initial(entry), _initial(entry), -len(entry), entry

"""A document as lines of text, whatever it came from. A tab divides the cells of a row."""

import datetime as dt
import re
import unicodedata
from dataclasses import dataclass

from ..dates import fold

MAX_LINES = 1500
MAX_LINE = 1000


@dataclass(frozen=True, slots=True)
class Envelope:
    """What a mail's headers say. A loose document has an empty one."""

    subject: str = ""
    name: str = ""
    address: str = ""
    recipient: str = ""
    sent: dt.date | None = None
    bulk: bool = False
    forwarded: bool = False


_LETTERS = {
    code: (fold(chr(code)) or " ")[0] for code in range(0xC0, 0x250) if chr(code).isalpha()
} | {ord("’"): "'", ord("–"): "-", ord("—"): "-", ord("−"): "-", ord("º"): "°", 0x202F: " "}
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


def flatten(text: str) -> str:
    """Like `fold`, but letter for letter, so that a position holds in both spellings."""
    return _NOT_ASCII.sub(lambda found: _LETTERS.get(ord(found[0]), found[0]), text).lower()


_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f\xad\u034f\u200b-\u200f\u202a-\u202e\u2060\ufeff\ud800-\udfff]"
)
_LINK = re.compile(r"[<(\[]?(?:https?://|mailto:|cid:)[^\s>)\]]*[>)\]]?|\[image:[^\]\n]{0,200}\]")
_THOUSANDS_SPACE = re.compile(r"(?<=\d)[\xa0\u2009\u202f](?=\d{3}\b)")
_RAISED_COMMA = re.compile(r"(?<=\d)['’](?=\d\d ?(?:€|[Ee]uro|EUR))")
_SPACE = re.compile(r"[\xa0\u2000-\u200a\u3000]|\u202f(?!\d{3}\b)")
_GAP = re.compile(
    r" ?(?:\t|  |\||│|(?<= )\.{3} |\.{4,}|(?:\. ){3,}|…{2,}|(?<= )… |[-_=─═·]{3,}"
    r"|^\*{3,}|\*{3,}$)[ \t|]*"
)
_PRICE_DIVIDER = re.compile(r"( / | → )(?:[A-Z€$£]{1,3} ?)?\d[\d.,]*[.,]\d\d(?: ?[A-Z€]{1,3})?$")
_EMPHASIS = re.compile(r"(?<![\w*])\*{1,2}(?=[^\s*])([^*\t]{1,80})(?<=\S)\*{1,2}(?![\w*])")
_WRAPPED = re.compile(r"[^\t]{50,}(?: [a-zà-ÿ']+,?| I|,)")
_STARTS_ROW = re.compile(r"[-*•]|[^:]{1,30}:|\d+ ?[x×] |.*\t")


def clean(text: str) -> str:
    """Text without the characters that only mislead: controls, padding, direction marks."""
    # 0x80 is the euro sign of the many mails that say Latin-1 and mean Windows-1252.
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("\x80", "€")


def _before_price(line: str) -> str:
    """A slash or an arrow that sets off the price divides the other cells too."""
    found = _PRICE_DIVIDER.search(line)
    return line.replace(found[1], "\t") if found else line


def split_lines(text: str, *, wrapped: bool = False) -> list[str]:
    """The lines that hold something. `wrapped` rejoins sentences that a mail program broke."""
    text = _LINK.sub("", clean(text[: MAX_LINES * 200]))
    text = _SPACE.sub(" ", _THOUSANDS_SPACE.sub("\u202f", text))
    text = _RAISED_COMMA.sub(",", text)
    lines: list[str] = []
    open_ended = False
    for raw in text.splitlines():
        line = _GAP.sub("\t", raw.strip()[:MAX_LINE]).strip(" \t+")
        if " / " in line or "→" in line:
            line = _before_price(line)
        if "*" in line:
            line = _EMPHASIS.sub(r"\1", line)
        if line and open_ended and not _STARTS_ROW.match(line) and len(lines[-1]) < MAX_LINE:
            lines[-1] += f" {line}"
        elif line:
            lines.append(line)
        open_ended = wrapped and len(line) <= 100 and bool(_WRAPPED.fullmatch(line))
    return lines[:MAX_LINES]

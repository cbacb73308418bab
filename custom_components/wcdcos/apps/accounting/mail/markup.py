"""HTML mail as lines of text in which a table row stays one line, plus its structured data."""

import re
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser
from typing import Any

from ..receipts.entries import is_bare
from ..receipts.figures import may_hold_money
from ..receipts.page import flatten
from ..receipts.words import amounts

MAX_HTML = 1_000_000

_BLOCKS = frozenset(
    """address article aside blockquote br caption center dd div dl dt figcaption footer h1 h2 h3
    h4 h5 h6 header hr li main ol p pre section table ul""".split()  # noqa: SIM905
)
_VOID = frozenset({"br", "hr", "img", "meta", "link", "input", "col", "area", "base", "wbr"})
_UNSEEN = frozenset({"script", "style", "title", "del", "s", "strike"})
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|line-through", re.IGNORECASE)
_START_TAG = re.compile(r"""<(t[dr]|table|a|p|div|span|font|h\d)\s((?:[^<>"']++|"[^<>"]*+")*+)>""")
# What shows nothing and starts no line.
_INERT = re.compile(r"<!--.*?(?:-->|$)|<style\b.*?(?:</style>|$)|</?tbody>", re.DOTALL)
_TAG = re.compile(r"<[^<>]*>")
_NEEDED = ("display", "line-through", "itemprop", "itemscope")
_SPACES = re.compile(r"[ \t\r\n]+")
_MAX_DEPTH = 200


@dataclass(slots=True)
class Markup:
    text: str
    scripts: list[str]
    """The JSON-LD scripts."""
    microdata: list[dict[str, Any]]


@dataclass(slots=True)
class _Open:
    """An element that has not been closed yet."""

    tag: str
    unseen: bool
    cells: list[list[str]] = field(default_factory=list)
    scope: dict[str, Any] | None = None
    property: str | None = None
    text: str = ""


def may_show_money(html: str) -> bool:
    """A test that takes a fraction of the time of parsing, and that most mail fails."""
    if "schema.org" in html:
        return True
    return may_hold_money(unescape(_TAG.sub("", _INERT.sub("", html[:MAX_HTML]))))


def read_html(html: str) -> Markup:
    parser = _Parser()
    parser.feed(_START_TAG.sub(_without_styling, _INERT.sub("", html[:MAX_HTML])))
    parser.close()
    return Markup("\n".join(parser.finish()), parser.scripts, parser.microdata)


def _without_styling(tag: re.Match[str]) -> str:
    """Most of a mail is attributes, and parsing them takes most of the time."""
    attributes = tag[2].lower()
    return tag[0] if any(map(attributes.__contains__, _NEEDED)) else f"<{tag[1]}>"


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.scripts: list[str] = []
        self.microdata: list[dict[str, Any]] = []
        self._open = [_Open("", unseen=False)]
        self._outputs: list[list[str]] = [[]]
        self._line = ""
        self._after_tag = False

    def finish(self) -> list[str]:
        self._close_down_to(1)
        self._end_line()
        return self._outputs[0]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("td", "th", "tr"):
            self._close(("tr",) if tag == "tr" else ("td", "th"), within="table")
        elif tag in ("p", "li") and self._open[-1].tag == tag:
            self._close_down_to(len(self._open) - 1)
        values = dict(attrs)
        hidden = tag in _UNSEEN or bool(_UNSEEN_STYLE.search(values.get("style") or ""))
        element = _Open(tag, hidden or self._open[-1].unseen)
        if "itemscope" in values or "itemprop" in values:
            self._note_microdata(element, values)
        if tag == "script" and "ld+json" in (values.get("type") or ""):
            self.scripts.append("")
            element.property = "@script"
        if tag in _BLOCKS or tag in ("td", "th", "tr"):
            self._end_line()
        if tag == "img" and not element.unseen and (row := self._innermost("tr")):
            row.text = row.text or (values.get("alt") or "")
        self._after_tag = True
        if tag in _VOID or len(self._open) > _MAX_DEPTH:
            return
        if tag in ("td", "th"):
            self._outputs.append([])
        elif tag == "li" and not element.unseen:
            self._line = "• "
        self._open.append(element)

    def handle_endtag(self, tag: str) -> None:
        self._close((tag,), within="" if tag == "table" else "table")
        self._after_tag = True

    def handle_data(self, data: str) -> None:
        element = self._open[-1]
        if element.property == "@script":
            self.scripts[-1] += data
            return
        for holder in self._open[-3:]:
            if holder.property:
                holder.text += data
        if element.unseen:
            return
        if element.tag == "pre":
            self._line += data
            return
        text = _SPACES.sub(" ", data)
        if element.tag == "sup" and re.fullmatch(r"\d\d", text) and self._line[-1:].isdigit():
            text = f".{text}"
        elif self._after_tag and _run_together(self._line[-1:], text):
            text = f"\t{text}"
        self._line += text[1:] if text[:1] == " " and self._line[-1:] in ("", " ") else text
        self._after_tag = False

    def _note_microdata(self, element: _Open, values: dict[str, str | None]) -> None:
        name, value = values.get("itemprop"), values.get("content") or values.get("href")
        if "itemscope" in values:
            element.scope = {"@type": values.get("itemtype")}
            if not name:
                self.microdata.append(element.scope)
        if name and (element.scope or value):
            self._set_property(name, element.scope or value)
        else:
            element.property = name

    def _set_property(self, name: str, value: object) -> None:
        scope = next((each.scope for each in reversed(self._open) if each.scope), None)
        if scope is not None and not name.startswith("@"):
            scope.setdefault(name, []).append(value)

    def _innermost(self, tag: str) -> _Open | None:
        """The open element with this tag in the current table."""
        found = next((each for each in reversed(self._open) if each.tag in (tag, "table")), None)
        return found if found and found.tag == tag else None

    def _close(self, tags: tuple[str, ...], within: str) -> None:
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].tag in tags:
                self._close_down_to(depth)
                return
            if self._open[depth].tag == within:
                return

    def _close_down_to(self, depth: int) -> None:
        while len(self._open) > depth:
            element = self._open.pop()
            if element.property:
                self._set_property(element.property, element.text)
            if element.tag in ("td", "th"):
                self._end_line()
                cell = self._outputs.pop()
                if row := self._innermost("tr"):
                    row.cells.append(cell)
                else:
                    self._outputs[-1] += cell
            elif element.tag == "tr":
                cells = [cell for cell in element.cells if cell]
                if element.text and len(cells) > 1 and all(_only_figures(cell) for cell in cells):
                    # The picture's description is all that names this product.
                    cells.insert(0, [element.text])
                self._outputs[-1] += _row_lines(cells)
            elif element.tag in _BLOCKS:
                self._end_line()

    def _end_line(self) -> None:
        if self._line.strip(" \t\xa0•"):
            self._outputs[-1].append(self._line.strip())
        self._line = ""


def _run_together(last: str, text: str) -> bool:
    """Whether two neighbouring elements, set apart by styling alone, would read as one word."""
    first = text[:1]
    if last.isdigit():
        return first.isupper() or bool(re.match(r"[$£€] ?\d|\d+[.,]\d\d", text))
    return (last.islower() or last == ")") and (
        first.isupper() or first.isdigit() or first in ("$", "€", "£")
    )


def _only_figures(cell: list[str]) -> bool:
    return all(is_bare(line) and any(map(str.isdigit, line)) for line in cell)


def _row_lines(cells: list[list[str]]) -> list[str]:
    """A row of data becomes one line and its details; a row of layout, one cell after another."""
    if len(cells) < 2:
        return cells[0] if cells else []
    *labels, last = cells
    if len(last) > 1 and amounts.OLD_PRICE.match(flatten(last[0])):
        last = last[1:]
    elif len({len(cell) for cell in cells}) == 1 and all(map(may_hold_money, last)):
        return ["\t".join(parts) for parts in zip(*cells, strict=True)]
    priced = len(last) <= 3 and may_hold_money(last[0]) and len(last[0]) < 30
    if all(len(cell) == 1 for cell in cells) or (priced and all(len(c) <= 6 for c in labels)):
        # A brand over a product's name, or a variant under it, is part of the name.
        kept = [line for cell in labels for line in cell[:3]]
        return ["\t".join([*kept, last[0]])]
    if len(cells) == 2 and len(labels[0]) == 1:
        return [f"{labels[0][0]}\t{last[0]}", *last[1:]]
    return [line for cell in cells for line in cell]

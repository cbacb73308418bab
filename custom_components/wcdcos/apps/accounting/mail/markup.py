"""HTML mail as lines of text in which a table row stays one line, plus its structured data."""

import re
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..receipts.entries import is_bare
from ..receipts.figures import may_hold_money
from ..receipts.roles import row_role

MAX_HTML = 1_000_000
# The parser's time grows with the square of the depth, and no signal interrupts it.
MAX_TAGS = 30_000
_MAX_DEPTH = 200

_BLOCKS = frozenset(
    """address article aside blockquote br caption center dd div dl dt figcaption footer h1 h2 h3
    h4 h5 h6 header hr li main ol p pre section table td th ul""".split()  # noqa: SIM905
)
_TITLES = frozenset({"h1", "h2", "h3", "h4", "b", "strong"})
_UNSEEN = ["script", "style", "title", "del", "s", "strike"]
_UNSEEN_STYLE = re.compile(r"display\s*:\s*none|line-through", re.IGNORECASE)
_BOLD_STYLE = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\r\n]+")


class Markup:
    """Parsing is quick. Laying the text out is not, and is left until it is wanted."""

    def __init__(self, html: str) -> None:
        self._tree = LexborHTMLParser("<".join(html[:MAX_HTML].split("<", MAX_TAGS)[:MAX_TAGS]))
        self.scripts = [it.text() for it in self._tree.css('script[type*="ld+json"]')]
        """The JSON-LD scripts."""
        self.microdata = [_scope(it) for it in self._tree.css("[itemscope]:not([itemprop])")[:20]]
        self._tree.strip_tags(_UNSEEN)

    def words(self) -> str:
        """All the text, with no layout."""
        return self._tree.text()

    def lay_out(self) -> tuple[str, frozenset[str]]:
        """The text, and the pieces of it that stand out: headings, bold, pictures' names."""
        titles: set[str] = set()
        lines = _Flow(titles).of(self._tree.body, 0) if self._tree.body else []
        return "\n".join(lines), frozenset(titles)


def _scope(node: LexborNode, depth: int = 0) -> dict[str, Any]:
    scope: dict[str, Any] = {"@type": node.attributes.get("itemtype")}
    waiting = list(node.iter())[::-1]
    while waiting and depth < 8:
        child = waiting.pop()
        values = child.attributes
        if name := values.get("itemprop"):
            inner = "itemscope" in values and _scope(child, depth + 1)
            value = inner or values.get("content") or values.get("href") or child.text()
            scope.setdefault(name.lstrip("@"), []).append(value)
        if "itemscope" not in values:
            waiting += list(child.iter())[::-1]
    return scope


class _Flow:
    """The lines of the page, or of one cell."""

    def __init__(self, titles: set[str]) -> None:
        self._titles = titles
        self._lines: list[str] = []
        self._line = ""

    def of(self, node: LexborNode, depth: int) -> list[str]:
        self._children(node, depth)
        self._end_line()
        return self._lines

    def _children(self, node: LexborNode, depth: int) -> None:
        for child in node.iter(include_text=True):
            if child.is_text_node:
                self._write(child.text_content or "", node.tag)
            elif child.is_element_node and depth > _MAX_DEPTH:
                self._write(child.text(separator="\n"), "pre")
            elif child.is_element_node and self._is_seen(child):
                self._element(child, depth + 1)

    def _is_seen(self, node: LexborNode) -> bool:
        style = node.attrs.get("style") or ""
        if _UNSEEN_STYLE.search(style):
            return False
        if node.tag == "img":
            self._titles.add(node.attrs.get("alt") or "")
        elif node.tag in _TITLES or _BOLD_STYLE.search(style):
            self._titles.add(" ".join(node.text()[:1000].split()))
        return True

    def _element(self, node: LexborNode, depth: int) -> None:
        tag = node.tag
        if tag == "tr":
            self._end_line()
            self._lines += self._row(node, depth)
        elif tag in _BLOCKS:
            self._end_line()
            self._line = "• " if tag == "li" else ""
            self._children(node, depth)
            self._end_line()
        else:
            self._children(node, depth)

    def _row(self, row: LexborNode, depth: int) -> list[str]:
        seen = (cell for cell in row.iter() if cell.is_element_node and self._is_seen(cell))
        cells = [lines for cell in seen if (lines := _Flow(self._titles).of(cell, depth))]
        if len(cells) > 1 and all(map(_only_figures, cells)) and (picture := row.css_first("img")):
            # The picture's description is all that names this product.
            cells.insert(0, [picture.attrs.get("alt") or ""])
        return _row_lines(cells)

    def _write(self, data: str, tag: str | None) -> None:
        text = data if tag == "pre" else _SPACES.sub(" ", data)
        if tag == "sup" and re.fullmatch(r"\d\d", text) and self._line[-1:].isdigit():
            text = f".{text}"
        elif _run_together(self._line[-1:], text):
            text = f"\t{text}"
        self._line += text[1:] if text[:1] == " " and self._line[-1:] in ("", " ") else text

    def _end_line(self) -> None:
        if self._line.strip(" \t\xa0\u200b\u200c•"):
            self._lines.append(self._line.strip())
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
    return all(len(line) < 40 and any(map(str.isdigit, line)) and is_bare(line) for line in cell)


def _is_price(line: str) -> bool:
    return len(line) < 30 and "\t" not in line and may_hold_money(line)


def _row_lines(cells: list[list[str]]) -> list[str]:
    """A row of data becomes one line and its details; a row of layout, one cell after another."""
    if len(cells) < 2:
        return cells[0] if cells else []
    *labels, last = cells
    # A column of labels beside a column of amounts, unlike a name and its variant.
    column = len(last) > 3 or any(row_role(line) != "item" for line in labels[0][:3])
    paired = len(last) == 1 or (column and all(map(_is_price, last)))
    if paired and len({len(cell) for cell in cells}) == 1:
        return ["\t".join(parts) for parts in zip(*cells, strict=True)]
    if len(last) <= 3 and _is_price(last[0]) and all(len(cell) <= 12 for cell in labels):
        # A brand over a product's name, or a variant under it, stays with the name.
        kept = [line for cell in labels for line in cell[:4]]
        return ["\t".join([*kept, *filter(_is_price, last)])]
    if len(cells) == 2 and len(labels[0]) == 1 and "\t" not in last[0]:
        return [f"{labels[0][0]}\t{last[0]}", *last[1:]]
    return [line for cell in cells for line in cell]

"""The `parse` step: feeds, XML, CSV, HTML and JSON become data."""

import csv
import io
import itertools
import json
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any
from xml.parsers.expat import ExpatError

import feedparser
import soupsieve
import xmltodict
from bs4 import BeautifulSoup, UnicodeDammit

from ...context import Context
from ...errors import Invalid
from ...values import Json
from .vocabulary import Options, listed

_SEPARATORS = ",;\t|"
_SAMPLE_ROWS = 50


async def parse(ctx: Context, source: Json, given: Options) -> Json:
    """`source` is text, or a file as the `http` step and webhooks give it."""
    form = given["format"]
    if isinstance(source, dict) and source.keys() == {"path", "name", "size", "content_type"}:
        source = await ctx.pipeline.files.read(source["path"])
    if not isinstance(source, str | bytes):
        if form == "json":
            return source
        raise Invalid(f"Only text or a file can be read as {form}.", code="not_parsed")

    def read() -> Json:
        try:
            return _READERS[form](source, given)
        except (ValueError, csv.Error, ExpatError, soupsieve.SelectorSyntaxError) as error:
            raise Invalid(f"It cannot be read as {form}: {error}", code="not_parsed") from None

    return await ctx.step(read)


def _text(source: str | bytes) -> str:
    if isinstance(source, str):
        return source.removeprefix("\ufeff")
    return UnicodeDammit(source, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def _words(markup: Any) -> str:
    return " ".join(markup.get_text(" ").split())


def _feed(source: str | bytes, given: Options) -> list[Json]:
    # Given text, feedparser would take it for an address or a path.
    data = source.strip().encode() if isinstance(source, str) else source
    headers = {"content-type": "application/xml" + "; charset=utf-8" * isinstance(source, str)}
    feed = feedparser.parse(io.BytesIO(data), response_headers=headers)
    if not feed.get("version") and not feed.entries:
        raise ValueError("it is neither RSS nor Atom.")

    def text(entry: Any, name: str) -> str:
        value = entry.get(name, "")
        is_html = "html" in entry.get(f"{name}_detail", {}).get("type", "html")
        return _words(BeautifulSoup(f"<p>{value}", "html.parser")) if is_html else str(value)

    def item(entry: Any) -> dict[str, Json]:
        at = entry.get("published_parsed") or entry.get("updated_parsed")
        return {
            "id": entry.get("id")
            or entry.get("link")
            or entry.get("title")
            or entry.get("summary"),
            "title": text(entry, "title"),
            "link": entry.get("link"),
            "summary": text(entry, "summary"),
            "author": entry.get("author"),
            "published": datetime(*at[:6]).replace(tzinfo=UTC).isoformat() if at else None,
        }

    return [item(entry) for entry in feed.entries]


def _xml(source: str | bytes, given: Options) -> Json:
    data = source.lstrip("\ufeff \r\n\t") if isinstance(source, str) else source
    return xmltodict.parse(data, force_list=listed(given.get("lists", [])))


def _width(row: list[str]) -> int:
    """Without the empty cells at its end, with which a spreadsheet pads a title."""
    return max((place + 1 for place, cell in enumerate(row) if cell.strip()), default=0)


def _csv(source: str | bytes, given: Options) -> list[Json]:
    text = _text(source)
    if text[:4].lower() == "sep=":
        given, text = {"separator": text[4:5]} | dict(given), text[5:]

    def rows(separator: str) -> Any:
        lines = io.StringIO(text, newline="")
        return filter(_width, csv.reader(lines, delimiter=separator, skipinitialspace=True))

    def fit(separator: str) -> tuple[int, int]:
        """How many rows have the same number of cells, and that number."""
        counts = Counter(map(len, itertools.islice(rows(separator), _SAMPLE_ROWS)))
        return max(((n, cells) for cells, n in counts.items() if cells > 1), default=(0, 1))

    separator = given.get("separator") or max(_SEPARATORS, key=fit)
    table = [[cell.strip() for cell in row] for row in rows(separator)]
    if not table or given.get("header") is False:
        return table
    widths = [_width(row) for row in table[:_SAMPLE_ROWS]]
    usual = max(widths, key=lambda it: (widths.count(it), it))
    start = next(place for place, width in enumerate(widths) if width >= usual)
    header, *body = table[start:]
    names: list[str] = []
    for place in range(max(map(_width, table[start:]))):
        name = header[place] if place < len(header) else ""
        names.append(name if name and name not in names else f"{name or 'column'}_{place + 1}")
    return [dict(zip(names, [*row, *[""] * len(names)], strict=False)) for row in body]


def _html(source: str | bytes, given: Options) -> list[Json]:
    def value(element: Any, wanted: str) -> Json:
        selector, _, attribute = wanted.partition("@")
        found = element.select_one(selector) if selector.strip() else element
        if found is None:
            return None
        return found.get(attribute.strip()) if attribute else _words(found)

    page = BeautifulSoup(source, "html.parser", multi_valued_attributes=None)
    selector, at, attribute = given.get("select", "").partition("@")
    elements = page.select(selector) if selector else [page]
    if fields := given.get("fields"):
        return [{name: value(it, wanted) for name, wanted in fields.items()} for it in elements]
    return [value(it, at + attribute) for it in elements]


_READERS: dict[str, Callable[[str | bytes, Options], Json]] = {
    "feed": _feed,
    "xml": _xml,
    "csv": _csv,
    "html": _html,
    "json": lambda source, _: json.loads(_text(source)),
}

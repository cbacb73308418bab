"""The receipts in the text of a mail."""

from dataclasses import replace

from ..receipts.certainty import is_worth_reading
from ..receipts.model import MAX_TEXT, Receipt
from ..receipts.page import Envelope, split_lines
from ..receipts.reader import read_page
from ..receipts.schema_org import read_structured
from .forwarded import unquote, unwrap
from .merging import merge


def read_body(envelope: Envelope, html: str, plain: str) -> tuple[Envelope, list[Receipt]]:
    """The better of the HTML and the plain version, completed by any schema.org data."""
    inner, _ = unwrap(envelope, [])
    best: list[Receipt] = []
    structured: list[Receipt] = []
    if html:
        from .markup import Markup

        markup = Markup(html)
        structured = read_structured(markup.scripts, markup.microdata)
        if structured or is_worth_reading(inner, markup.words()):
            text, titles = markup.lay_out()
            inner, lines = unwrap(envelope, split_lines(text))
            best = read_page(inner, lines, titles)
            structured = [replace(it, text="\n".join(lines)[:MAX_TEXT]) for it in structured]
    if not all(_completeness(best)) and plain.strip() and is_worth_reading(inner, plain):
        own, lines = unwrap(envelope, split_lines(unquote(envelope.subject, plain), wrapped=True))
        found = read_page(own, lines)
        if not best or _completeness(found) > _completeness(best):
            inner, best = own, found
    if len(best) == 1 and structured and len(merged := merge([*structured, *best])) == 1:
        # The page has what each line came to; the data may have only unit prices.
        page, items = best[0], merged[0].items
        if len(page.items) == len(items) and "summed" in page.hints:
            items = tuple(
                replace(a, amount=b.amount) for a, b in zip(items, page.items, strict=True)
            )
        return inner, [replace(merged[0], items=items)]
    sure = any("doubtful" not in receipt.hints for receipt in best)
    return inner, best if sure else structured or best


def _completeness(receipts: list[Receipt]) -> tuple[bool, ...]:
    return (
        bool(receipts),
        all(it.total is not None for it in receipts),
        all("doubtful" not in it.hints for it in receipts),
        all("summed" in it.hints for it in receipts),
    )

"""The receipts in the text of a mail."""

from dataclasses import replace

from ..receipts.merging import merge
from ..receipts.model import MAX_TEXT, Receipt
from ..receipts.page import Envelope, flatten, split_lines
from ..receipts.reader import read_page
from ..receipts.schema_org import read_structured
from ..receipts.words import kinds as words
from .forwarded import unquote, unwrap
from .markup import may_show_money, read_html


def read_body(envelope: Envelope, html: str, plain: str) -> tuple[Envelope, list[Receipt]]:
    """The better of the HTML and the plain version, completed by any schema.org data."""
    inner, found, structured = envelope, [], []
    if plain.strip():
        inner, lines = unwrap(envelope, split_lines(unquote(envelope.subject, plain), wrapped=True))
        found.append(read_page(inner, lines))
    if html and (may_show_money(html) or words.SHIPMENT.search(flatten(envelope.subject))):
        markup = read_html(html)
        inner, lines = unwrap(envelope, split_lines(markup.text))
        found.insert(0, read_page(inner, lines))
        structured = [
            replace(receipt, text="\n".join(lines)[:MAX_TEXT])
            for receipt in read_structured(markup.scripts, markup.microdata)
        ]
    best = max(filter(None, found), key=_completeness, default=None)
    if best and structured and len(receipts := merge([*structured, best])) == 1:
        # The page has what each line came to; the data may have only unit prices.
        same_items = len(best.items) == len(receipts[0].items) and _adds_up(best)
        prices = zip(receipts[0].items, best.items, strict=False)
        priced = tuple(replace(item, amount=line.amount) for item, line in prices)
        return inner, [replace(receipts[0], items=priced) if same_items else receipts[0]]
    if best and not (structured and "doubtful" in best.hints):
        return inner, [best]
    return inner, structured


def _adds_up(receipt: Receipt) -> bool:
    if receipt.total is None or not receipt.items:
        return False
    goods = sum(item.amount or 0 for item in receipt.items)
    shipped = goods + sum(receipt.values("shipping"))
    sums = (goods, shipped, shipped + sum(receipt.values("tax")))
    return abs(receipt.total) in sums or goods in receipt.values("subtotal")


def _completeness(receipt: Receipt) -> tuple[bool, ...]:
    sure = "doubtful" not in receipt.hints
    return receipt.total is not None, sure, _adds_up(receipt), bool(receipt.items)

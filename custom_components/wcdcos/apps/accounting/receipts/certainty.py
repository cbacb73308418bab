"""How sure it is that a page records a purchase.

No single word decides, as every shop words things its own way. Signs add up, and most of them
lie in the page's structure, which is the same in any language.
"""

from dataclasses import dataclass

from . import kinds
from .entries import Entry
from .page import Envelope
from .sums import adds_up
from .words import amounts, fields
from .words import kinds as words

WORTH_KEEPING = 2
SURE = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class Findings:
    """What has been read off a page. `subject` and `flats` are flattened."""

    envelope: Envelope
    subject: str
    flats: list[str]
    entries: list[Entry]
    total: Entry | None
    numbered: bool
    has_card: bool
    refund: bool
    document: bool


def certainty(page: Findings) -> int:
    subject, flats, total = page.subject, page.flats, page.total
    text = "\n".join(flats)
    rows = {entry.role for entry in page.entries if not entry.in_sentence}
    # The terms that are attached to an order have the order's subject too.
    heading = "" if page.document and not total else subject
    titled = kinds.is_titled(heading, flats)
    confirmed = words.CONFIRMED.search(f"{heading}\n{text}")
    done = [e for e in page.entries if e.in_sentence and words.DONE.search(flats[e.line])]
    repaid = page.refund and amounts.REFUND.search(f"{subject}\n{text}")
    strong = (page.numbered, page.has_card, titled, confirmed, repaid, "paid" in rows)
    weak = (
        total or "amount" in rows,
        done,
        any(entry.role == "paid" for entry in done),
        page.document,
        words.PAYMENT.search(heading),
        kinds.announces_purchase(heading, flats),
        adds_up(page.entries) or rows & {"tax", "shipping", "tip"},
        amounts.PAID.search(text) or words.BOUGHT.search(text),
        fields.OWN_ACCOUNT.search(text),
    )
    score = 2 * sum(map(bool, strong)) + sum(map(bool, weak))
    if not (page.numbered or page.has_card or "paid" in rows or (titled and total)):
        score -= page.envelope.bulk and not confirmed
        billed = titled or (confirmed and words.PAYMENT.search(subject))
        score -= 2 * bool(words.ADVERT.search(text) and not billed)
        score -= 2 * bool(words.ADVERT.search(subject) and not words.PAYMENT.search(subject))
        score -= subject.rstrip().endswith("?")
    if (
        "paid" not in rows
        and not (titled or page.refund)
        and kinds.hints_at_failure([subject, *flats])
    ):
        return min(score, WORTH_KEEPING)
    return score

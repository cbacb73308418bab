"""A message that was forwarded inline: its own sender, subject, date and text."""

import re
from dataclasses import replace

from ..receipts.figures import find_dates
from ..receipts.page import Envelope, flatten

_PREFIX = re.compile(r"^(?:\[?(?:fwd?|wg|tr|rv|i|enc|doorst|vs) ?: ?)+", re.IGNORECASE)
_HEADER = re.compile(
    r"(?:(?P<sender>from|von|de|van|da|expediteur)"
    r"|(?P<sent>dat[ae]|sent|datum|gesendet|envoye|verzonden|fecha|enviad[oa](?: e[lm])?|inviato)"
    r"|(?P<subject>subject|betreff|objet|sujet|onderwerp|asunto|oggetto|assunto)"
    r"|to|cc|reply-to|an|antwort an|a|pour|aan|para) ?:[ \t]*"
)
_ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w.-]+")
_REPLY = re.compile(r"(?:re|aw|antw|r) ?:", re.IGNORECASE)
_QUOTED_LINE = re.compile(r"^>.*", re.MULTILINE)
_QUOTING = re.compile(r"^(?:> ?)+", re.MULTILINE)


def unquote(subject: str, text: str) -> str:
    """A forward's quoted lines are its content. A reply's are an earlier mail, and go."""
    return (_QUOTED_LINE if _REPLY.match(subject) else _QUOTING).sub("", text)


def unwrap(envelope: Envelope, lines: list[str]) -> tuple[Envelope, list[str]]:
    """The innermost forwarded message, or the mail itself if it forwards none."""
    forwarded = _PREFIX.match(envelope.subject)
    envelope = replace(
        envelope,
        subject=_PREFIX.sub("", envelope.subject),
        forwarded=envelope.forwarded or bool(forwarded),
    )
    start = number = 0
    while number < min(len(lines), start + 30):
        headers, end = _headers(lines, number)
        address = _ADDRESS.search(headers.get("sender", ""))
        if "sender" in headers and "subject" in headers and (address or forwarded):
            dates = find_dates(flatten(headers.get("sent", "")), envelope.sent)
            envelope = Envelope(
                subject=_PREFIX.sub("", headers["subject"]),
                name=re.split(r"[<\[]", headers["sender"])[0].strip(' "\t'),
                address=address[0] if address else "",
                recipient=envelope.name,
                sent=dates[0][1] if dates else envelope.sent,
                forwarded=True,
            )
            start = end
        number = max(end, number + 1)
    return envelope, lines[start:]


def _headers(lines: list[str], start: int) -> tuple[dict[str, str], int]:
    headers, end = {}, start
    while end < len(lines) and (found := _HEADER.match(flatten(lines[end][:30]))):
        if found.lastgroup:
            headers[found.lastgroup] = lines[end][found.end() :]
        end += 1
    return headers, end

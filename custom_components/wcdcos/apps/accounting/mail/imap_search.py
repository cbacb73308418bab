"""Searching a folder a window of UIDs at a time, as servers and imaplib limit a reply's size."""

import datetime as dt
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from imapclient import IMAPClient

WINDOW = 2000


@dataclass(frozen=True, slots=True)
class Folder:
    """The one that is open."""

    name: str
    validity: int
    count: int
    next_uid: int | None


def most_mails(client: IMAPClient) -> int:
    """How many mails one command may cover, which a server can lower (RFC 9738)."""
    pairs = (capability.partition(b"=") for capability in client.capabilities())
    limits = [int(n) for name, _, n in pairs if name == b"MESSAGELIMIT" and n.isdigit()]
    return max(1, min([WINDOW, *limits]))


def windows(
    client: IMAPClient, folder: Folder, after: int, since: dt.date | None
) -> Iterator[tuple[list[int], int]]:
    """The UIDs in each window after that one, and the window's end."""

    def uid_at(index: int) -> int:
        return int(min(client.search([str(index + 1)]), default=2**32 - 1))

    if not folder.count:
        return
    width = most_mails(client)
    last = folder.next_uid - 1 if folder.next_uid else uid_at(folder.count - 1)
    while after < last:
        start = after + 1
        # Where most UIDs are unused, the window is stretched over the gap before the next mail.
        if last - after > 2 * folder.count + 10 * width:
            index = bisect_right(range(folder.count), after, key=uid_at)
            start = max(start, uid_at(index)) if index < folder.count else last
        end = min(start + width - 1, last)
        found = client.search(["UID", f"{after + 1}:{end}", *(["SINCE", since] if since else [])])
        yield sorted(uid for uid in found if after < uid <= end), end
        after = end

"""Fetching new mail from an IMAP server, over verified TLS and without changing anything."""

import base64
import datetime as dt
import hashlib
import re
import socket
import ssl
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import batched
from typing import Any

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from ..receipts.model import Problem, Unreadable
from .imap_parts import LARGE_BYTES, Excerpt, excerpt_of
from .imap_search import Folder, most_mails, windows
from .message import MAX_MAIL_BYTES, TOO_LARGE

TIMEOUT = 60
STARTTLS_PORT = 143
BATCH_MAILS = 500
BATCH_BYTES = 16 * 2**20
REQUEST_MAILS = 25
# A mail at which the connection broke this often in a row is passed over.
MAX_DROPS = 3
# With this many mails refused, it is the server that has trouble, and the folder waits.
MAX_REFUSED = 20
# Gmail locks an account out at 2,500 MB a day, to which the user's other programs add.
GMAIL_DAILY_BYTES = 2000 * 10**6

_MICROSOFT = re.compile(
    r"(?:^|\.)(?:outlook|office365|office|hotmail|live)\.com\.?$", re.IGNORECASE
)
_DROPPED = (IMAPClientAbortError, OSError, EOFError)
_RATIONED = re.compile(
    r"\[(?:overquota|limit)\]|too many|bandwidth|throttl|rate limit", re.IGNORECASE
)
_TEMPORARY = re.compile(
    rf"{_RATIONED.pattern}|\[(?:unavailable|inuse|serverbug|messagelimit)\b"
    r"|temporar|\blater\b|system error|server (?:is )?busy",
    re.IGNORECASE,
)
_ARCHIVES = (rb"\archive", rb"\all")
_HEADERS = "BODY.PEEK[HEADER.FIELDS (MESSAGE-ID DATE FROM SUBJECT)]"
# What the commands and replies about one mail take, roughly.
_OVERHEAD_BYTES = 1000
_UNFETCHABLE = Unreadable("damaged", "could not be fetched from the server and was passed over")

type Position = dict[str, dict[str, Any]]
"""How far each folder has been read. It is JSON; start with an empty one."""


class MailError(Exception):
    """A mailbox cannot be read. The message is for the user and holds no credentials."""


class WrongPassword(MailError):
    pass


class PasswordsNotAccepted(MailError):
    pass


class UntrustedServer(MailError):
    pass


class Unreachable(MailError):
    """Worth another try later."""


class NoSuchFolder(MailError):
    pass


@dataclass(frozen=True, slots=True, kw_only=True)
class Mailbox:
    host: str
    port: int = 993
    username: str = field(repr=False)
    password: str = field(repr=False)
    folders: tuple[str, ...] = ("INBOX",)
    archive: bool = True
    """Whether the inbox includes the mail that was archived from it."""
    pictures: bool = False
    """Whether attached pictures are of any use."""
    since: dt.date | None = None
    extra_ca: str | None = None
    """A certificate in PEM form to trust beside the system's."""


@dataclass(slots=True)
class Batch:
    position: Position
    mails: list[bytes] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """Mails that were passed over."""
    errors: list[MailError] = field(default_factory=list)
    """Missing folders and a broken connection. The mails and the position are good regardless."""
    more: bool = False
    """Whether to fetch again at once."""
    marks: dict[str, list[str]] = field(default_factory=dict)
    """By folder, what the fetched mails are recognised by when they turn up in another."""
    downloaded: int = 0
    """Bytes."""


@dataclass(slots=True)
class _Listed:
    """What is known of a mail before it is fetched."""

    uid: int
    size: int | None
    """None if the server left it out."""
    mark: str | None = None
    needless: bool = False
    excerpt: Excerpt | None = None


class _Later(Unreachable):
    """The server wants no more requests for now."""


def check_mailbox(mailbox: Mailbox) -> None:
    """Raise a MailError unless the login works and every folder opens."""
    with _session(mailbox) as client:
        for folder in mailbox.folders:
            _select(client, mailbox, folder)


def fetch_batch(
    mailbox: Mailbox,
    position: Mapping[str, Mapping[str, Any]],
    limit: int = BATCH_MAILS,
    *,
    known: Mapping[str, Container[str]] | None = None,
    downloaded: int = 0,
) -> Batch:
    """The next mails after the position. Raises a MailError if it cannot log in.

    `known` has the `marks` of earlier batches, and `downloaded` their bytes in the last 24 hours.
    """
    batch = Batch({folder: dict(place) for folder, place in position.items()})
    with _session(mailbox) as client:
        try:
            reader = _Reader(client, mailbox, batch, limit, known or {}, downloaded)
            for folder in _folders(client, mailbox):
                try:
                    reader.read_folder(folder)
                except _Later:
                    raise
                except MailError as error:
                    batch.errors.append(error)
                if batch.more:
                    break
        except (*_DROPPED, IMAPClientError, _Later) as error:
            batch.more = False
            batch.errors.append(_interruption(mailbox, error))
    return batch


def _interruption(mailbox: Mailbox, error: Exception) -> Unreachable:
    if isinstance(error, Unreachable):
        return Unreachable(*error.args)
    if re.search(r"overquota|bandwidth", str(error), re.IGNORECASE):
        cause = f"{mailbox.host} says that the account has reached its limit for now"
    elif isinstance(error, _DROPPED) and not _TEMPORARY.search(str(error)):
        cause = f"The connection to {mailbox.host} broke off"
    else:
        cause = f"{mailbox.host} refuses requests just now"
    return Unreachable(f"{cause}. The next sync goes on from there.")


@contextmanager
def _session(mailbox: Mailbox) -> Iterator[IMAPClient]:
    if _MICROSOFT.search(mailbox.host):
        raise _no_passwords("Outlook and Microsoft 365 accept")
    client = _connect(mailbox)
    try:
        _log_in(client, mailbox)
        yield client
    except (*_DROPPED, IMAPClientError) as error:
        raise _interruption(mailbox, error) from None
    finally:
        # LOGOUT would wait out the timeout on a dead connection, and nothing needs saving.
        with suppress(OSError):
            client.shutdown()


def _no_passwords(who: str) -> PasswordsNotAccepted:
    return PasswordsNotAccepted(
        f"{who} no passwords for IMAP, not even app passwords. Forward your receipts to a "
        "mailbox that does, or save them as .eml files."
    )


def _connect(mailbox: Mailbox) -> IMAPClient:
    where = f"{mailbox.host}:{mailbox.port}"
    context = ssl.create_default_context()
    try:
        if mailbox.extra_ca:
            context.load_verify_locations(cadata=mailbox.extra_ca)
    except ssl.SSLError, TypeError:
        raise UntrustedServer("The extra certificate is not in PEM form.") from None
    upgrade = mailbox.port == STARTTLS_PORT
    try:
        client = IMAPClient(
            mailbox.host, mailbox.port, ssl=not upgrade, ssl_context=context, timeout=TIMEOUT
        )
        # IMAPClient sends a search in two writes, of which the second would wait for an ACK.
        client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if upgrade:
            client.starttls(context)
    except ssl.SSLCertVerificationError as error:
        raise UntrustedServer(
            f"The certificate of {where} is not trusted: {error.verify_message}. Check the "
            "server's name, or add the certificate of your own server."
        ) from None
    except (ssl.SSLError, IMAPClientError) as error:
        if _TEMPORARY.search(str(error)):
            raise _interruption(mailbox, error) from None
        raise Unreachable(f"{where} does not answer as IMAP over TLS. Try port 993.") from None
    except (OSError, UnicodeError) as error:
        raise Unreachable(f"Cannot reach {where}: {error}.") from None
    return client


def _log_in(client: IMAPClient, mailbox: Mailbox) -> None:
    plain = client.has_capability("AUTH=PLAIN")
    if client.has_capability("LOGINDISABLED") and not plain:
        raise _no_passwords(f"{mailbox.host} accepts")
    both = mailbox.username + mailbox.password
    try:
        # The LOGIN command carries printable ASCII only.
        if both.isascii() and both.isprintable() and not client.has_capability("LOGINDISABLED"):
            client.login(mailbox.username, mailbox.password)
        else:
            client.plain_login(mailbox.username, mailbox.password)
    except IMAPClientError as error:
        # The server's words may repeat the command, so they are read and never passed on.
        answer = str(error).lower()
        dropped = isinstance(error.__context__, _DROPPED) or isinstance(error, _DROPPED)
        answer = (
            answer.replace(mailbox.password.lower(), "") if len(mailbox.password) > 3 else answer
        )
        if dropped or (_TEMPORARY.search(answer) and "[authenticationfailed]" not in answer):
            raise Unreachable(
                f"{mailbox.host} cannot take a login just now. The next sync tries again."
            ) from None
        if re.search(r"basic ?auth", answer):
            raise _no_passwords(f"{mailbox.host} accepts") from None
        raise WrongPassword(
            f"{mailbox.host} refused the user name or password. Gmail, iCloud and Yahoo need an "
            "app password in place of the account's."
        ) from None


def _folders(client: IMAPClient, mailbox: Mailbox) -> list[str]:
    """An archive is found by its flag (RFC 6154), as its name depends on the language."""
    names = list(mailbox.folders)
    if mailbox.archive and "INBOX" in map(str.upper, names):
        listed = _listed_folders(client)
        archives, everything = ([it for it in listed if flag in listed[it]] for flag in _ARCHIVES)
        names += archives or everything
    return list(dict.fromkeys(names))


def _listed_folders(client: IMAPClient) -> dict[str, set[bytes]]:
    listed = {name: {it.lower() for it in flags} for flags, _, name in client.list_folders()}
    return {name: it for name, it in listed.items() if not it & {rb"\noselect", rb"\nonexistent"}}


def _select(client: IMAPClient, mailbox: Mailbox, folder: str) -> Folder:
    """Open the folder read-only."""
    try:
        facts = client.select_folder(folder, readonly=True)
    except IMAPClientError as error:
        # The server's words may repeat the folder's name.
        if isinstance(error, _DROPPED) or _TEMPORARY.search(str(error).replace(folder, "")):
            raise
        names = _listed_folders(client)
        if folder in names or folder.upper() == "INBOX":
            raise Unreachable(
                f'{mailbox.host} cannot open "{folder}" just now. The next sync tries again.'
            ) from None
        listed = ", ".join(sorted(names)[:30])
        raise NoSuchFolder(f'{mailbox.host} has no folder "{folder}". It has: {listed}.') from None
    return Folder(folder, int(facts[b"UIDVALIDITY"]), int(facts[b"EXISTS"]), facts.get(b"UIDNEXT"))


@dataclass
class _Reader:
    """Fills one batch."""

    client: IMAPClient
    mailbox: Mailbox
    batch: Batch
    limit: int
    known: Mapping[str, Container[str]]
    downloaded_before: int
    looked_at: int = 0

    def __post_init__(self) -> None:
        self.gmail = self.client.has_capability("X-GM-EXT-1")
        self.most = most_mails(self.client)

    def read_folder(self, name: str) -> None:
        folder = _select(self.client, self.mailbox, name)
        since = self.mailbox.since.isoformat() if self.mailbox.since else ""
        place = self.batch.position.get(name)
        # An earlier start date brings in mail below the saved position.
        if not place or place["validity"] != folder.validity or since < place["since"]:
            place = self.batch.position[name] = {"validity": folder.validity, "uid": 0, "drops": 0}
        place["since"] = since
        waiting = place.get("refused", [])
        place["refused"] = waiting[:]
        if len(waiting) >= MAX_REFUSED:
            self._retry(name, place, waiting)
            waiting = []
        for uids, end in windows(self.client, folder, place["uid"], self.mailbox.since):
            if not self._read(name, place, uids):
                break
            place["uid"] = end
        if self.batch.more:
            return
        self._retry(name, place, waiting)
        if count := len(place["refused"]):
            raise Unreachable(
                f'{self.mailbox.host} refused {count} of the mails in "{name}". The next sync asks'
                " for them again."
            )

    def _read(self, name: str, place: dict[str, Any], uids: list[int]) -> bool:
        """Whether it got through them all."""
        wanted = uids[: self.limit - self.looked_at]
        self.looked_at += len(wanted)
        for run in _requests(self._list(name, wanted), self.most, singly=bool(place["drops"])):
            if len(place["refused"]) >= MAX_REFUSED:
                return False
            if sum(map(len, self.batch.mails)) >= BATCH_BYTES:
                break
            self._take(name, place, run)
            place["uid"] = run[-1].uid
        self.batch.more = bool(uids) and place["uid"] < uids[-1]
        return not self.batch.more

    def _retry(self, name: str, place: dict[str, Any], uids: list[int]) -> None:
        for uid in uids:
            if sum(map(len, self.batch.mails)) >= BATCH_BYTES:
                return
            for mail in self._list(name, [uid] if self.client.search(["UID", str(uid)]) else []):
                self._take(name, place, [mail])
            # If it was refused again, it is in the list twice by now.
            place["refused"].remove(uid)

    def _list(self, name: str, uids: list[int]) -> list[_Listed]:
        # Gmail's folder of all mail has the user's own too.
        labels = ["X-GM-LABELS"] * (self.gmail and name not in self.mailbox.folders)
        others: list[Container[str]] = [it for key, it in self.known.items() if key != name]
        others += [set(it) for key, it in self.batch.marks.items() if key != name]
        self._spend(len(uids) * _OVERHEAD_BYTES)
        answers = self._fetch(uids, ["RFC822.SIZE", _HEADERS, *labels])
        listed = [_listed(uid, answers.get(uid, {}), others) for uid in uids]
        large = [it for it in listed if not it.needless and (it.size or 0) > LARGE_BYTES]
        answers = self._fetch([mail.uid for mail in large], ["BODYSTRUCTURE"])
        for mail in large:
            structure = answers.get(mail.uid, {}).get(b"BODYSTRUCTURE")
            if excerpt := excerpt_of(structure, self.mailbox.pictures):
                mail.excerpt, mail.size = excerpt, excerpt.size
        return listed

    def _take(self, name: str, place: dict[str, Any], run: list[_Listed]) -> None:
        first = run[0]
        mails = [mail for mail in run if mail.size is not None and not mail.needless]
        bodies: dict[int, bytes | None] = {}
        if mails and ((first.size or 0) > MAX_MAIL_BYTES or place["drops"] > MAX_DROPS):
            cause = _UNFETCHABLE if place["drops"] > MAX_DROPS else TOO_LARGE
            self.batch.problems.append(cause.problem(f'Mail {first.uid} in "{name}"'))
            place["drops"] = 0
            return
        if mails:
            self._spend(sum(mail.size or 0 for mail in mails))
            try:
                bodies = self._bodies(mails)
            except _DROPPED as error:
                place["drops"] += not _TEMPORARY.search(str(error))
                raise
            place["drops"] = 0
        for mail in run:
            if body := bodies.get(mail.uid):
                self.batch.mails.append(body)
                self.batch.marks.setdefault(name, []).extend(filter(None, [mail.mark]))
            elif not mail.needless:
                place["refused"].append(mail.uid)

    def _bodies(self, mails: list[_Listed]) -> dict[int, bytes | None]:
        uids, excerpt = [mail.uid for mail in mails], mails[0].excerpt
        answers = self._fetch(uids, excerpt.items() if excerpt else ["BODY.PEEK[]"])
        return {
            uid: excerpt.assemble(answer) if excerpt else answer.get(b"BODY[]")
            for uid, answer in answers.items()
        }

    def _fetch(self, uids: Sequence[int], items: list[str]) -> dict[int, dict[bytes, Any]]:
        """One mail can make the server refuse a whole request, so that is then halved."""
        answers: dict[int, dict[bytes, Any]] = {}
        requests, failures = list(batched(uids, self.most, strict=False))[::-1], 0
        while requests:
            request = requests.pop()
            try:
                answers |= self.client.fetch(request, items)
            # An odd reply makes IMAPClient's parser raise the last three.
            except (IMAPClientError, IndexError, TypeError, ValueError) as error:
                failures += 1
                if isinstance(error, _DROPPED) or _RATIONED.search(str(error)):
                    raise
                if failures > 2 * MAX_REFUSED:
                    raise IMAPClientError from None
                if half := len(request) // 2:
                    requests += [request[half:], request[:half]]
        return answers

    def _spend(self, size: int) -> None:
        total = self.downloaded_before + self.batch.downloaded + size
        if self.gmail and size and total > GMAIL_DAILY_BYTES:
            raise _Later(
                "The other mail is read over the next days, to stay under Gmail's daily limit."
            )
        self.batch.downloaded += size


def _listed(uid: int, answer: Mapping[bytes, Any], others: list[Container[str]]) -> _Listed:
    size = answer.get(b"RFC822.SIZE")
    headers = next((it for key, it in answer.items() if key.startswith(b"BODY[") and it), b"")
    mark = None
    # Without an id, two mails can be alike in all of this.
    if re.search(rb"(?im)^message-id:\s*<", headers):
        digest = hashlib.sha256(b"%d %s" % (size or 0, b" ".join(sorted(headers.split())))).digest()
        mark = base64.b64encode(digest[:9]).decode()
    labels = set(answer.get(b"X-GM-LABELS") or ())
    own = bool(labels & {rb"\Sent", rb"\Draft"})
    known = mark is not None and any(mark in marks for marks in others)
    return _Listed(uid, size, mark, own or known or size == 0)


def _requests(mails: list[_Listed], most: int, *, singly: bool) -> Iterator[list[_Listed]]:
    """Runs of small mails, with each large mail by itself.

    A drop loses the run under way, so runs start short and grow as the connection holds.
    """
    run: list[_Listed] = []
    for done, mail in enumerate(mails):
        count = 1 if singly else min(1 + done // 4, REQUEST_MAILS, most)
        large = mail.excerpt or (mail.size or 0) > min(BATCH_BYTES // REQUEST_MAILS, MAX_MAIL_BYTES)
        if run and (large or len(run) >= count):
            yield run
            run = []
        if large:
            yield [mail]
        else:
            run.append(mail)
    if run:
        yield run

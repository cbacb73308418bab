"""Fetching new mail from an IMAP server, over verified TLS and without changing anything."""

import datetime as dt
import re
import ssl
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from imapclient import IMAPClient
from imapclient.exceptions import IMAPClientAbortError, IMAPClientError

from ..receipts.model import Problem, Unreadable
from .message import MAX_MAIL_BYTES, TOO_LARGE

TIMEOUT = 60
STARTTLS_PORT = 143
BATCH_MAILS = 500
BATCH_BYTES = 16 * 2**20
REQUEST_MAILS = 25
# A mail at which the connection broke this often in a row is passed over.
MAX_DROPS = 3

_MICROSOFT = re.compile(
    r"(?:^|\.)(?:outlook|office365|office|hotmail|live)\.com\.?$", re.IGNORECASE
)
_DROPPED = (IMAPClientAbortError, OSError, EOFError)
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


def check_mailbox(mailbox: Mailbox) -> None:
    """Raise a MailError unless the login works and every folder opens."""
    with _session(mailbox) as client:
        for folder in mailbox.folders:
            _select(client, mailbox, folder)


def fetch_batch(
    mailbox: Mailbox, position: Mapping[str, Mapping[str, Any]], limit: int = BATCH_MAILS
) -> Batch:
    """The next mails after the position. Raises a MailError if it cannot log in."""
    batch = Batch({folder: dict(place) for folder, place in position.items()})
    with _session(mailbox) as client:
        try:
            for folder in mailbox.folders:
                try:
                    _fetch_folder(client, mailbox, folder, batch, limit)
                except NoSuchFolder as error:
                    batch.errors.append(error)
                if batch.more:
                    break
        except (*_DROPPED, IMAPClientError):
            batch.more = False
            batch.errors.append(_broke_off(mailbox))
    return batch


def _broke_off(mailbox: Mailbox) -> Unreachable:
    return Unreachable(
        f"The connection to {mailbox.host} broke off. The next sync goes on from there."
    )


@contextmanager
def _session(mailbox: Mailbox) -> Iterator[IMAPClient]:
    if _MICROSOFT.search(mailbox.host):
        raise _no_passwords("Outlook and Microsoft 365 accept")
    client = _connect(mailbox)
    try:
        _log_in(client, mailbox)
        yield client
    except (*_DROPPED, IMAPClientError):
        raise _broke_off(mailbox) from None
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
        if upgrade:
            client.starttls(context)
    except ssl.SSLCertVerificationError as error:
        raise UntrustedServer(
            f"The certificate of {where} is not trusted: {error.verify_message}. Check the "
            "server's name, or add the certificate of your own server."
        ) from None
    except ssl.SSLError, IMAPClientError:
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
        if dropped or re.search(r"\[(?:unavailable|inuse|limit|serverbug)\]|too many", answer):
            raise Unreachable(f"{mailbox.host} cannot take a login just now.") from None
        if re.search(r"basic ?auth", answer):
            raise _no_passwords(f"{mailbox.host} accepts") from None
        raise WrongPassword(
            f"{mailbox.host} refused the user name or password. Gmail, iCloud and Yahoo need an "
            "app password in place of the account's."
        ) from None


def _select(client: IMAPClient, mailbox: Mailbox, folder: str) -> int:
    """Open the folder read-only and give its UIDVALIDITY."""
    try:
        return int(client.select_folder(folder, readonly=True)[b"UIDVALIDITY"])
    except IMAPClientAbortError:
        raise
    except IMAPClientError:
        names = ", ".join(sorted(name for _, _, name in client.list_folders())[:30])
        raise NoSuchFolder(f'{mailbox.host} has no folder "{folder}". It has: {names}.') from None


def _fetch_folder(
    client: IMAPClient, mailbox: Mailbox, folder: str, batch: Batch, limit: int
) -> None:
    validity = _select(client, mailbox, folder)
    since = mailbox.since.isoformat() if mailbox.since else ""
    place = batch.position.get(folder)
    # An earlier start date brings in mail below the saved position.
    if not place or place["validity"] != validity or since < place["since"]:
        place = batch.position[folder] = {
            "validity": validity,
            "since": since,
            "uid": 0,
            "drops": 0,
        }
    place["since"] = since
    criteria = ["UID", f"{place['uid'] + 1}:*", *(["SINCE", mailbox.since] if since else [])]
    # "n:*" includes the newest mail even when its UID is below n.
    uids = sorted(uid for uid in client.search(criteria) if uid > place["uid"])
    wanted = uids[: limit - len(batch.mails)]
    answers = client.fetch(wanted, ["RFC822.SIZE"]) if wanted else {}
    sizes = {uid: answers.get(uid, {}).get(b"RFC822.SIZE", 0) for uid in wanted}
    for request in _requests(sizes, singly=bool(place["drops"])):
        if sum(map(len, batch.mails)) >= BATCH_BYTES:
            break
        if sizes[request[0]] > MAX_MAIL_BYTES:
            batch.problems.append(TOO_LARGE.problem(f'Mail {request[0]} in "{folder}"'))
        elif place["drops"] > MAX_DROPS:
            batch.problems.append(_UNFETCHABLE.problem(f'Mail {request[0]} in "{folder}"'))
        else:
            place["drops"] += 1
            bodies = client.fetch(request, ["BODY.PEEK[]"])
            batch.mails += filter(None, (bodies.get(uid, {}).get(b"BODY[]") for uid in request))
        place["uid"], place["drops"] = request[-1], 0
    batch.more = bool(uids) and place["uid"] < uids[-1]


def _requests(sizes: dict[int, int], *, singly: bool) -> Iterator[list[int]]:
    """The UIDs in runs of small mails, with each large mail by itself.

    A drop loses the run under way, so runs start short and grow as the connection holds.
    """
    run: list[int] = []
    for done, (uid, size) in enumerate(sizes.items()):
        count = 1 if singly else min(1 + done // 4, REQUEST_MAILS)
        large = size > min(BATCH_BYTES // REQUEST_MAILS, MAX_MAIL_BYTES)
        if run and (large or len(run) >= count):
            yield run
            run = []
        if large:
            yield [uid]
        else:
            run.append(uid)
    if run:
        yield run

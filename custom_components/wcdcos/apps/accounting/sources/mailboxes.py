"""Reading the IMAP connections."""

import asyncio
import hashlib
from dataclasses import asdict
from datetime import date
from functools import partial
from itertools import batched
from typing import TYPE_CHECKING

from wcdcos import Connection, Context

from ..ledger import receipts
from ..ledger.plans import Need, Piece, Plan, Problem
from ..ledger.store import UNREAD_MAIL
from ..receipts.model import Problem as Unread
from ..receipts.model import Reading
from . import connections
from .mail_progress import Progress

if TYPE_CHECKING:
    from ..mail.imap import Mailbox, MailError


async def read_mailboxes(ctx: Context) -> list[Problem]:
    problems = []
    for connection in await ctx.connections("imap"):
        now = (await ctx.now()).timestamp()
        outcome = await connections.read(ctx, connection, partial(_plan, ctx, connection, now))
        problems += outcome.problems
    return problems


async def mailbox_of(ctx: Context, connection: Connection) -> Mailbox:
    from ..mail.imap import Mailbox

    values = connection.values
    return Mailbox(
        host=values["host"],
        port=int(values["port"]),
        username=values["username"],
        password=await connection.secret(ctx, "password"),
        folders=tuple(filter(None, map(str.strip, values["folders"]))) or ("INBOX",),
        archive=values.get("archive", True),
        pictures=bool(ctx.settings.get("model")),
        since=date.fromisoformat(values["start_date"]) if values.get("start_date") else None,
        extra_ca=values.get("certificate"),
    )


async def _plan(ctx: Context, connection: Connection, now: float) -> Plan:
    mailbox = await mailbox_of(ctx, connection)
    async for piece in _fetch(ctx, connection, mailbox, now):
        piece.secret = mailbox.password
        yield piece


async def _fetch(ctx: Context, connection: Connection, mailbox: Mailbox, now: float) -> Plan:
    from ..mail.imap import MailError, fetch_batch

    # A UID means nothing in another mailbox, and the user can point a connection at one.
    place = _digest(f"{connection.id} {mailbox.username} {mailbox.host}")
    progress, more = await Progress.load(ctx, place, now, mailbox.pictures), True
    while more:
        try:
            batch = await asyncio.to_thread(
                fetch_batch,
                mailbox,
                progress.position,
                known=progress.known,
                downloaded=progress.downloaded,
            )
        except MailError as error:
            yield _trouble(connection, [error])
            return
        for mails in batched(batch.mails, receipts.AT_ONCE, strict=False):
            readings = [await _read(raw) for raw in mails]
            async for piece in receipts.store_scans(ctx, readings):
                yield piece
            piece = await receipts.store(ctx, readings)
            _note(piece, connection, [it for read in readings for it in read.problems])
            yield piece
        more = batch.more
        piece = _trouble(connection, batch.errors)
        _note(piece, connection, batch.problems)
        progress.advance(batch, piece)
        yield piece


def _note(piece: Piece, connection: Connection, unread: list[Unread]) -> None:
    problems = [Problem(connection.title, it.message) for it in unread]
    piece.problems += problems
    piece.insert(UNREAD_MAIL, [{"id": _digest(it.message)} | asdict(it) for it in problems])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


async def _read(raw: bytes) -> Reading:
    """On the main thread, where its time is limited. Other jobs run between two mails."""
    from ..mail.message import read_message

    await asyncio.sleep(0)
    return read_message(raw, "A mail")


def _trouble(connection: Connection, errors: list[MailError]) -> Piece:
    from ..mail import imap

    fields = {
        imap.WrongPassword: ["password"],
        imap.UntrustedServer: ["host", "certificate"],
        imap.NoSuchFolder: ["folders"],
        imap.PasswordsNotAccepted: None,
    }
    piece = Piece()
    for error in errors:
        if type(error) in fields and not piece.need:
            piece.need = Need(str(error), fields[type(error)])
        else:
            piece.problems.append(Problem(connection.title, str(error)))
    return piece

"""Fetching the banks' connections."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING, Any

from wcdcos import Connection, Context

from ..banks.model import Fetched, FetchedAccount, UserMustAct
from ..entries import Batch
from ..ledger import importing
from ..ledger.accounts import Accounts
from ..ledger.plans import Need, Outcome, Piece, Plan, Problem
from ..ledger.store import POSITIONS
from . import connections

if TYPE_CHECKING:
    from ..banks.enable_banking import EnableBanking

_FIELDS = {
    "new_token": ["setup_token"],
    "credentials": ["application_id", "private_key"],
    "check_setup": None,
}


async def fetch_banks(ctx: Context) -> Outcome:
    outcome = Outcome()
    for connection in await ctx.connections():
        if connection.kind != "imap":
            now = (await ctx.now()).timestamp()
            outcome += await connections.read(ctx, connection, partial(_plan, ctx, connection, now))
    return outcome


async def enable_banking_of(ctx: Context, connection: Connection) -> EnableBanking:
    from ..banks.enable_banking import EnableBanking

    key = await connection.secret(ctx, "private_key")
    return EnableBanking(connection.values["application_id"], key, connection.values["server"])


async def _fetch(ctx: Context, connection: Connection, state: Any, now: float) -> Fetched[Any]:
    from ..banks import simplefin

    if connection.kind == simplefin.SOURCE:
        access_url = await connection.secret(ctx, "access_url")
        return await asyncio.to_thread(simplefin.fetch, access_url, state, now)
    return await asyncio.to_thread((await enable_banking_of(ctx, connection)).fetch, state, now)


async def _plan(ctx: Context, connection: Connection, now: float) -> Plan:
    stored = await ctx.app.collection(POSITIONS).get(connection.id)
    fetched = await _fetch(ctx, connection, stored["position"] if stored else {}, now)
    accounts = await Accounts.load(ctx)
    feeds = [f"{connection.kind}/{listed.key}" for listed in fetched.accounts]
    for feed, listed in zip(feeds, fetched.accounts, strict=True):
        name = _name(connection, listed)
        account = await accounts.of_feed(feed, name, listed.number, listed.rows, feeds)
        async for piece in accounts.save(account):
            yield piece
        batch = Batch(connection.kind, listed.rows, listed.window)
        async for piece in importing.add(ctx, account, batch):
            yield piece

    piece = Piece(problems=[Problem(connection.title, notice) for notice in fetched.notices])
    for error in fetched.errors:
        if isinstance(error, UserMustAct) and not piece.need:
            piece.need = Need(error.message, _FIELDS.get(error.action, []))
        else:
            piece.problems.append(Problem(connection.title, error.message))
    # The user may have given a new consent since the fetch began.
    version = stored.version if stored else 0
    piece.put(POSITIONS, {"id": connection.id, "position": fetched.state}, version)
    yield piece


def _name(connection: Connection, listed: FetchedAccount) -> str:
    """One that can be a folder's too, for statements of the same account."""
    parts = (connection.values.get("bank"), listed.name or listed.number)
    return " ".join(filter(None, parts)).replace("/", "-")[:100] or connection.title

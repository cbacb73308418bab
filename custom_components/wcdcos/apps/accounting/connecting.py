"""Checking and setting up the connections that app.yaml declares."""

import asyncio
import hashlib
from collections.abc import Callable
from typing import Any

from wcdcos import Connected, Connection, Context, Fatal, NextStep, function

from .banks.model import BankError
from .ledger.store import POSITIONS
from .sources.banks import enable_banking_of
from .sources.mailboxes import mailbox_of


@function
async def connect_mailbox(ctx: Context, connection: Connection) -> Connected:
    """Log in and open each folder."""
    from .mail.imap import MailError, check_mailbox

    async def check() -> None:
        try:
            await asyncio.to_thread(check_mailbox, await mailbox_of(ctx, connection))
        except MailError as error:
            raise Fatal(error) from None

    await ctx.step(check)
    user, host = connection.values["username"], connection.values["host"]
    return Connected(user if "@" in user else f"{user} at {host}")


@function
async def connect_simplefin(ctx: Context, connection: Connection) -> Connected:
    """Trade the setup token for access, unless it is the one that was traded before."""
    from .banks.simplefin import claim

    now = (await ctx.now()).timestamp()

    async def trade() -> str:
        token = await connection.secret(ctx, "setup_token")
        digest = hashlib.sha256(token.encode()).hexdigest()[:16]
        if digest != connection.values.get("claimed"):
            await connection.store_secret(ctx, "access_url", await _ask(claim, token, now))
        return digest

    return Connected("SimpleFIN", {"claimed": await ctx.step(trade)})


@function
async def connect_enable_banking(
    ctx: Context, connection: Connection, step: str | None = None
) -> Connected | NextStep:
    """Have the user choose their bank, agree there, and bring back its answer."""
    now = (await ctx.now()).timestamp()
    if step != "consent":
        return await ctx.step(_start_consent, ctx, connection, now)
    positions = ctx.app.collection(POSITIONS)

    async def finish() -> Any:
        client, earlier = (
            await enable_banking_of(ctx, connection),
            await positions.get(connection.id),
        )
        address = (await connection.secret(ctx, "address")).strip()
        state: Any = earlier["position"] if earlier else {}
        return await _ask(client.finish_consent, address, connection.values["nonce"], state, now)

    await positions.put(connection.id, {"position": await ctx.step(finish)})
    return Connected(connection.values["bank"], {"nonce": None})


async def _start_consent(ctx: Context, connection: Connection, now: float) -> NextStep:
    client, values = await enable_banking_of(ctx, connection), connection.values
    banks = {bank.name: bank for bank in await _ask(client.banks, values["country"], now)}
    if not banks:
        raise Fatal(f"Enable Banking has no bank in {values['country']}.")
    if values.get("bank") not in banks:
        return NextStep("bank", choices={"bank": sorted(banks)})
    consent = await _ask(client.start_consent, banks[values["bank"]], values["redirect_url"], now)
    return NextStep("consent", link=consent.url, values={"nonce": consent.nonce})


async def _ask[*A, R](request: Callable[[*A], R], *arguments: *A) -> R:
    try:
        return await asyncio.to_thread(request, *arguments)
    except BankError as error:
        raise Fatal(error.message) from None

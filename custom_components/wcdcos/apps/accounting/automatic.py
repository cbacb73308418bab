"""The syncs that nobody has to ask for."""

from contextlib import suppress
from datetime import timedelta

from wcdcos import Call, Context, NotFound, function

from .ledger.history import STARTED
from .ledger.store import STATE
from .sources import mail_files, statement_files

# Long enough for more files to follow, and for whoever added them to run a sync themselves.
QUIET_SECONDS = 10
# Three a day leave the user one of the four fetches that many banks allow.
INTERVAL = timedelta(hours=8)


@function
async def sync_new_files(ctx: Context) -> None:
    """Sync once no more files arrive, unless another sync has read them by then."""
    seen = None
    while started := await ctx.app.collection(STATE).get(STARTED):
        with suppress(NotFound):
            await ctx.settle([ctx.job(started["job_id"])])
        if not (unread := await ctx.step(_unread, ctx)):
            return
        if (started["job_id"], unread) == seen:
            await ctx.submit(Call("sync"), detach=True)
            return
        seen = started["job_id"], unread
        await ctx.sleep(QUIET_SECONDS)


async def _unread(ctx: Context) -> list[str]:
    return await statement_files.unread(ctx) + await mail_files.unread(ctx)


async def keep_syncing(ctx: Context) -> None:
    """A schedule in app.yaml would start the app even in a home that does not use it."""
    if await ctx.connections():
        await ctx.submit(sync_connections(), delay=INTERVAL, key="next sync", detach=True)


@function
async def sync_connections(ctx: Context) -> None:
    """Sync, for as long as there are connections."""
    while not await ctx.is_switched_on():
        await ctx.sleep(INTERVAL)
    if await ctx.connections():
        await ctx.submit(Call("sync"), after=[ctx.job_id], detach=True)

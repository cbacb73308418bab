"""What follows a change to the ledger's rows."""

from wcdcos import Call, Context

from ..ledger import annotations, labelling


async def follow_up(ctx: Context) -> None:
    """Match and label anew. Only new transactions are worth a sync, which also fetches."""
    if await annotations.is_any_waiting(ctx):
        await (await ctx.submit(Call("sync")))
        return
    await annotations.write(ctx, await ctx.step(annotations.outdated, ctx))
    await labelling.label(ctx)

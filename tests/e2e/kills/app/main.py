"""Jobs whose every effect can be counted afterwards."""

import asyncio

from wcdcos import Context, Interrupted, function

CHILDREN = 3


@function
async def parent(ctx: Context, tag: str, nap: float) -> list[bool]:
    counts = ctx.app.collection("counts")
    await counts.increment(tag, "began")
    children = await ctx.submit_all(child(tag, number) for number in range(CHILDREN))
    await ctx.sleep(nap)
    acted = await asyncio.gather(*children)
    await counts.increment(tag, "ended")
    return acted


@function
async def child(ctx: Context, tag: str, number: int) -> bool:
    """Tell whether the action is known to have run."""
    await ctx.app.collection("counts").increment(tag, "children")
    try:
        await ctx.action("witness.note", {"tag": f"{tag}/{number}"})
    except Interrupted:
        return False
    return True

"""A sync that version 0.2.0 left unfinished, whose code was not kept, has to start over."""

from collections.abc import AsyncIterator
from typing import Any

from wcdcos import Context


async def has_older_record(ctx: Context) -> bool:
    """Repeat the step that such a sync began with. Only its record has a result for that."""
    pieces = _plan()

    async def next_piece() -> Any:
        return await anext(pieces, None)

    next_piece.__qualname__ = "carry_out.<locals>.next_piece"
    return await ctx.step(next_piece) is not None


async def _plan() -> AsyncIterator[None]:
    yield None

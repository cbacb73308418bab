"""Only one job at a time adds, moves or removes rows and accounts.

A sync takes a turn only to import, so the user's changes do not wait for its mail.
"""

from collections.abc import Awaitable, Callable
from typing import Any, Concatenate

from wcdcos import Context, Error, JobFailed, function

from .store import Data

type Change[**P] = Callable[Concatenate[Context, P], Awaitable[Data]]

_CHANGES: dict[str, Change[...]] = {}


def in_turn[**P](change: Change[P]) -> Change[P]:
    """Have a function run as a job that waits for its turn. Its arguments must be JSON."""
    name = change.__name__.strip("_")
    _CHANGES[name] = change

    async def submit(ctx: Context, /, *args: P.args, **kwargs: P.kwargs) -> Data:
        job = await ctx.submit(change_rows(name, list(args), kwargs))
        try:
            result = await job
        except JobFailed as error:
            # The caller knows nothing of that job, so its name is left off the message.
            raise Error(error.message.partition(": ")[2], code=error.code) from None
        return result

    return submit


@function(concurrency=1)
async def change_rows(ctx: Context, change: str, args: list[Any], kwargs: Data) -> Data:
    """Import rows, or move or remove them."""
    return await _CHANGES[change](ctx, *args, **kwargs)

"""What a template learns from outside. Jinja cannot await, so it stops and is begun again."""

from collections.abc import Awaitable, Callable, Hashable, Mapping
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ....context import Context

type Fetch = Callable[[Context], Awaitable[Mapping[Any, Any]]]
"""Gives the fact that was missing, and any others that came with it."""

DICE = "dice"
"""The key of a seeded `Random`."""

known: ContextVar[dict[Hashable, Any]] = ContextVar("facts")


class MissingFact(BaseException):
    def __init__(self, fetch: Fetch) -> None:
        self.fetch = fetch


def fact(key: Hashable, ask: Callable[[Context], Awaitable[Any]]) -> Any:
    if key in known.get():
        return known.get()[key]

    async def fetch(ctx: Context) -> dict[Hashable, Any]:
        return {key: await ask(ctx)}

    raise MissingFact(fetch)

"""What a template learns from outside. Jinja cannot await, so it stops and is begun again."""

from collections.abc import Awaitable, Callable, Hashable, Mapping
from contextvars import ContextVar
from random import Random
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ....context import Context

type Fetch = Callable[[Context], Awaitable[Mapping[Any, Any]]]
"""Gives the fact that was missing, and any others that came with it."""

DICE = "dice"
"""The key of a seed, and then of the `Random` that it made."""

known: ContextVar[dict[Hashable, Any]] = ContextVar("facts")


class MissingFact(BaseException):
    def __init__(self, fetch: Fetch) -> None:
        self.fetch = fetch


def dice() -> Random:
    """Made on first use, as seeding takes longer than most templates."""
    facts = known.get()
    if isinstance(facts[DICE], str):
        facts[DICE] = Random(facts[DICE])
    random: Random = facts[DICE]
    return random


def fact(key: Hashable, ask: Callable[[Context], Awaitable[Any]]) -> Any:
    if key in known.get():
        return known.get()[key]

    async def fetch(ctx: Context) -> dict[Hashable, Any]:
        return {key: await ask(ctx)}

    raise MissingFact(fetch)

"""Changes that are worked out in steps and then written, a piece to a commit.

A plan reads what is stored and yields what is left to do. Only its pieces are recorded, so after
a crash a new plan goes on from the last piece, whatever has become of the files since.
"""

from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from wcdcos import Conflict, Context

from .store import REVISION, STALE, STATE, Data


@dataclass(frozen=True)
class Problem:
    source: str
    message: str


@dataclass(frozen=True)
class Need:
    """What the user must do for a connection, and which of its fields that changes, if known."""

    message: str
    fields: list[str] | None


@dataclass
class Piece:
    """Writes that all happen or all do not."""

    writes: list[Any] = field(default_factory=list)
    """Each is the name of a method of `Batch`, its arguments and its keywords."""
    new: int = 0
    problems: list[Problem] = field(default_factory=list)
    need: Need | None = None

    def insert(self, collection: str, documents: list[Data]) -> None:
        if documents:
            self.writes.append(["insert_new", [collection, documents], {}])

    def put(self, collection: str, document: Data, version: int | None = None) -> None:
        self.writes.append(["put", [collection, document["id"], document], {"if_version": version}])

    def update(self, collection: str, id: str, changes: Data, version: int | None = None) -> None:
        self.writes.append(["update", [collection, id, changes], {"if_version": version}])

    def delete(self, collection: str, id: str, version: int | None = None) -> None:
        self.writes.append(["delete", [collection, id], {"if_version": version}])

    def revise(self) -> None:
        """Void every annotation that has been worked out but not yet written."""
        self.writes.append(["update", [STATE, REVISION], {"increment": {"number": 1}}])

    def unsettle(self, dates: Iterable[str | None]) -> None:
        """Have the sync match the transactions around these days anew."""
        if months := dict.fromkeys(sorted(date[:7] for date in dates if date), 1):
            self.writes.append(["update", [STATE, STALE], {"increment": months}])
            self.revise()

    async def write(self, ctx: Context) -> None:
        async with ctx.app.batch() as batch:
            for method, arguments, keywords in self.writes:
                getattr(batch, method)(*arguments, **keywords)


@dataclass
class Outcome:
    new: int = 0
    problems: list[Problem] = field(default_factory=list)
    need: Need | None = None

    def __add__(self, other: Outcome | Piece) -> Outcome:
        # A plan that began again has said some things twice.
        problems = list(dict.fromkeys(self.problems + other.problems))
        return Outcome(self.new + other.new, problems, self.need or other.need)


type Plan = AsyncIterator[Piece]


async def carry_out(ctx: Context, source: str, plan: Callable[[], Plan]) -> Outcome:
    """Write the plan's pieces. Its failure is a problem of that source, and stops no other."""
    pieces, outcome = plan(), Outcome()

    async def next_piece() -> Piece | None:
        return await anext(pieces, None)

    try:
        while piece := await ctx.step(next_piece):
            try:
                await piece.write(ctx)
                outcome += piece
            except Conflict:
                # The user has changed something that the plan had read.
                pieces = plan()
    except Exception as error:
        outcome.problems.append(Problem(source, unexpected(error)))
    return outcome


def unexpected(error: Exception) -> str:
    """One odd file or answer must not stop the others, whatever it makes a library raise."""
    return f"It could not be read ({type(error).__name__}: {str(error)[:200]})."

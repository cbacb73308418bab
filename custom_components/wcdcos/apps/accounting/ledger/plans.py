"""Changes that are worked out in steps and then written, a piece to a commit.

A plan reads what is stored and yields what is left to do. Only its pieces are recorded, so after
a crash a new plan goes on from the last piece, whatever has become of the files since.
"""

import base64
import json
import zlib
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import asdict, dataclass, field
from itertools import groupby, islice
from typing import Any

from wcdcos import Conflict, Context, Invalid

from .store import REVISION, STALE, STATE, TRANSACTIONS, Data, as_stored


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
    files: dict[str, str] = field(default_factory=dict)
    """In base64, by path. They are written first."""
    secret: str = field(default="", repr=False)
    """One that its source knows, and so may quote."""

    def insert(self, collection: str, documents: list[Data]) -> None:
        if documents := [as_stored(collection, it) for it in documents]:
            self.writes.append(["insert_new", [collection, documents], {}])

    def put(self, collection: str, document: Data, version: int | None = None) -> None:
        document = as_stored(collection, document)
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

    def pack(self) -> str:
        """For a job's record, where it would else take as much room as the documents do."""
        said = asdict(Outcome(self.new, self.problems, self.need))
        writes, columns = _in_columns(self.writes)
        text = json.dumps([writes, said, self.files, columns], separators=(",", ":"))
        if self.secret and json.dumps(self.secret)[1:-1] in text:
            # The kernel encrypts a record that holds a secret, but cannot see a compressed one.
            return text
        return deflate(text)

    @classmethod
    def unpack(cls, packed: str) -> Piece:
        text = packed if packed.startswith("[") else inflate(packed)
        writes, said, files, *columns = json.loads(text)
        if columns:
            _fill_in(writes, *columns)
        problems = [Problem(**it) for it in said["problems"]]
        return cls(writes, said["new"], problems, said["need"] and Need(**said["need"]), files)

    def leave_out(self, ids: set[str]) -> bool:
        """Drop every write of these documents, and tell whether there was one."""
        writes, dropped = [], []
        for method, (collection, what, *more), keywords in self.writes:
            if method == "insert_new":
                dropped += (own := [it for it in what if it["id"] in ids])
                self.new -= len(own) if collection == TRANSACTIONS else 0
                what = [it for it in what if it["id"] not in ids]
            elif what in ids:
                dropped.append({})
                continue
            writes.append([method, [collection, what, *more], keywords])
        self.writes = writes
        # A problem that was stored as one of them must not be reported either.
        messages = [it.get("message") for it in dropped]
        self.problems = [it for it in self.problems if it.message not in messages]
        return bool(dropped)

    async def write(self, ctx: Context) -> None:
        for path, content in self.files.items():
            await ctx.app.files.write(path, base64.b64decode(content))
        async with ctx.app.batch() as batch:
            for method, arguments, keywords in self.writes:
                getattr(batch, method)(*arguments, **keywords)


def deflate(text: str) -> str:
    return base64.b64encode(zlib.compress(text.encode(), 5)).decode()


def inflate(packed: str) -> str:
    return zlib.decompress(base64.b64decode(packed)).decode()


def _in_columns(writes: list[Any]) -> tuple[list[Any], dict[str, list[Any]]]:
    """Take the new documents' values out, field by field: like values compress best together."""
    columns: dict[str, list[Any]] = defaultdict(list)
    rest = []
    for method, (collection, *arguments), keywords in writes:
        if method == "insert_new":
            runs = []
            for names, run in groupby(arguments[0], tuple):
                alike = [it.values() for it in run]
                runs.append([names, len(alike)])
                for name, values in zip(names, zip(*alike, strict=True), strict=True):
                    columns[name] += values
            arguments = [runs]
        rest.append([method, [collection, *arguments], keywords])
    return rest, columns


def _fill_in(writes: list[Any], columns: dict[str, list[Any]]) -> None:
    left = {name: iter(values) for name, values in columns.items()}
    for method, arguments, _ in writes:
        if method == "insert_new":
            arguments[1] = [
                dict(zip(names, values, strict=True))
                for names, count in arguments[1]
                for values in islice(zip(*map(left.__getitem__, names), strict=False), count)
            ]


@dataclass
class Outcome:
    new: int = 0
    problems: list[Problem] = field(default_factory=list)
    need: Need | None = None

    def __add__(self, other: Outcome) -> Outcome:
        # A plan that began again has said some things twice.
        problems = list(dict.fromkeys(self.problems + other.problems))
        return Outcome(self.new + other.new, problems, self.need or other.need)


type Plan = AsyncIterator[Piece]


async def carry_out(ctx: Context, source: str, plan: Callable[[], Plan]) -> Outcome:
    """Write the plan's pieces. Its failure is a problem of that source, and stops no other."""
    written: list[Outcome] = []
    try:
        await write_all(ctx, plan, written.append, source)
    except Exception as error:
        written.append(Outcome(problems=[Problem(source, unexpected(error))]))
    return sum(written, Outcome())


async def write_all(
    ctx: Context,
    plan: Callable[[], Plan],
    tell: Callable[[Outcome], object] = lambda _: None,
    source: str = "",
) -> None:
    """Write the plan's pieces, and fail if it does."""
    pieces = plan()

    async def next_piece() -> str | None:
        piece = await anext(pieces, None)
        return piece.pack() if piece else None

    while packed := await ctx.step(next_piece):
        piece = Piece.unpack(packed)
        try:
            await _write_without_secrets(ctx, piece, source)
            tell(Outcome(piece.new, piece.problems, piece.need))
        except Conflict:
            # The user has changed something that the plan had read.
            pieces = plan()


async def _write_without_secrets(ctx: Context, piece: Piece, source: str) -> None:
    """A mail that quotes the mailbox's password cannot be stored, and must cost no other mail."""
    try:
        await piece.write(ctx)
    except Invalid as error:
        ids = set(error.details["documents"]) if error.code == "holds_secret" else set()
        if not piece.leave_out(ids):
            raise
        await piece.write(ctx)
        what = "One mail or row was" if len(ids) == 1 else f"{len(ids)} mails or rows were"
        cause = "for quoting the password or key of a connection, which is never stored"
        piece.problems.append(Problem(source, f"{what} left out {cause}."))


def unexpected(error: Exception) -> str:
    """One odd file or answer must not stop the others, whatever it makes a library raise."""
    return f"It could not be read ({type(error).__name__}: {str(error)[:200]})."

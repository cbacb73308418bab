"""The writer thread's state that all packages share. Each adds its own part in its `state.py`."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from ...user.wcdcos.values import Json
from .ageing import SteadyTime
from .app import App, Problem
from .database import Database
from .offload import Offloader


@dataclass(frozen=True, slots=True)
class Event:
    """Something that has been committed. `Kernel.listen` lists the kinds."""

    kind: str
    data: Json = None


class Run[S](Protocol):
    """From the event loop: do work in a transaction."""

    def __call__[T](self, work: Callable[[S], T]) -> asyncio.Future[T]: ...


@dataclass(kw_only=True)
class CoreState:
    root: Path
    db: Database
    run: Run[Any]
    time_zone: str
    threaded: bool
    """If not, a test drives it, and nothing may depend on how long work really takes."""
    offloader: Offloader = field(default_factory=Offloader)
    now: float = 0
    next_due: float = 0
    active: bool = False
    """Whether jobs may run. Until then they are only stored."""
    apps: dict[str, App] = field(default_factory=dict)
    """The newest version of each."""
    old_versions: dict[str, dict[str, App]] = field(default_factory=dict)
    """By app and digest: the earlier versions that jobs still run on."""
    versions_changed: bool = False
    """A hint that one of those may no longer be needed."""
    problems: dict[str, Problem] = field(default_factory=dict)
    settings: dict[str, dict[str, Json]] = field(default_factory=dict)
    backup: threading.Event | None = None
    """While a backup is being made: the event of its end."""
    memo: dict[Any, Any] = field(default_factory=dict)
    """Things derived from the database. A rollback empties it."""

    events: list[Event] = field(default_factory=list)
    on_loop: list[Callable[[], object]] = field(default_factory=list)
    ahead: list[Callable[[], object]] = field(default_factory=list)
    """As `on_loop`, but it has no effect outside, so it need not wait for the commit."""
    expected: set[object] = field(default_factory=set)
    """Whoever is about to bring more work, which can share this commit. It is only a hint."""
    commit_first: bool = False
    """Nothing of this turn may run ahead of the commit."""
    after_commit: list[Callable[[], object]] = field(default_factory=list)
    """Run on the writer thread. Adding one ends the batch, so that the next request sees it."""

    def __post_init__(self) -> None:
        self.boot: int = self.db.value(
            "INSERT INTO meta VALUES ('boot', 1) ON CONFLICT DO UPDATE SET value = value + 1"
            " RETURNING value"
        )
        self._turn: int = self.boot << 34
        self.steady_time = SteadyTime(self.db)

    @property
    def steady(self) -> float:
        return self.now - self.steady_time.skew

    def on_the_clock(self, steady: float) -> float:
        return steady + self.steady_time.skew

    def turn(self, count: int = 1) -> int:
        """The first of `count` numbers above all earlier ones, across restarts and clock steps."""
        self._turn += count
        return self._turn - count + 1

    def wake_at(self, when: float | None) -> None:
        if when is not None and when < self.next_due:
            self.next_due = when

    def emit(self, kind: str, data: Json = None) -> None:
        self.events.append(Event(kind, data))

    def follow_ups(self) -> list[list[Any]]:
        """The lists of what is to happen after the commit. A rollback takes its entries out."""
        return [self.events, self.on_loop, self.ahead, self.after_commit]

    @contextmanager
    def atomic(self) -> Iterator[None]:
        """Undo all that the block did if it raises, and leave the rest of the batch alone."""
        lists = self.follow_ups()
        sizes = [len(each) for each in lists]
        connection = self.db.connection
        changes = connection.total_changes
        self.db.run("SAVEPOINT request")
        try:
            yield
        except BaseException:
            if connection.in_transaction:
                self.db.run("ROLLBACK TO request")
                self.db.run("RELEASE request")
            if connection.total_changes != changes:
                self.memo.clear()
            for each, size in zip(lists, sizes, strict=True):
                del each[size:]
            raise
        self.db.run("RELEASE request")

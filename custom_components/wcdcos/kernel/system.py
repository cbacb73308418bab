"""The state that the writer thread owns. Handlers read and change it inside a transaction."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..user.wcdcos.values import Json
from .audit.state import DenialLimits
from .core.database import Database
from .core.offload import Aside
from .process.scheduler.batching import Bursts
from .security.vault import Vault
from .storage.state import StorageMemory

if TYPE_CHECKING:
    from .apps.catalog import App, Problem
    from .process.jobs.executions import Execution, Worker
    from .process.journal.host_tasks import HostCalls
    from .process.workers.pool import Pool

NEVER = float("inf")


@dataclass(frozen=True, slots=True)
class Event:
    """Something that has been committed. `Kernel.listen` lists the kinds."""

    kind: str
    data: Json = None


def iso(timestamp: float | None) -> str | None:
    if timestamp is None:
        return None
    return datetime.fromtimestamp(timestamp, UTC).isoformat(timespec="microseconds")


class System:
    def __init__(
        self, root: Path, db: Database, pool: Pool, host: HostCalls, time_zone: str, threaded: bool
    ) -> None:
        self.root = root
        self.db = db
        self.pool = pool
        self.host = host
        self.time_zone = time_zone
        self.vault = Vault(root / "secrets.json")
        self.aside = Aside()
        self.threaded = threaded
        """If not, a test drives it, and nothing may depend on how long work really takes."""
        self.now = 0.0
        self.active = False
        """Whether jobs may run. Until then they are only stored."""
        self.apps: dict[str, App] = {}
        self.problems: dict[str, Problem] = {}
        self.settings: dict[str, dict[str, Json]] = {}
        self.boot: int = db.value(
            "INSERT INTO meta VALUES ('boot', 1) ON CONFLICT DO UPDATE SET value = value + 1"
            " RETURNING value"
        )
        self._turn: int = self.boot << 34
        self.last_job: int = db.value(
            "SELECT max(coalesce((SELECT max(id) FROM jobs), 0),"
            " coalesce((SELECT value FROM meta WHERE name = 'last_job'), 0))"
        )

        self.workers: list[Worker] = []
        self.executions: dict[int, Execution] = {}
        self.crashes: dict[str, int] = {}
        self.bursts = Bursts()
        self.backup: threading.Event | None = None
        """While Home Assistant makes a backup: the event of its end."""
        self.memo: dict[Any, Any] = {}
        """Things derived from the database. A rollback empties it."""
        self.storage = StorageMemory()
        self.denials = DenialLimits()
        self.schedules_have_fired = False

        # Hints of where there may be work. A needless one costs a query and nothing more.
        self.lanes: dict[tuple[str, str], None] = {}
        self.queues: set[str] = set()
        self.new_waits: dict[int, list[int]] = {}
        self.parking: list[Execution] = []
        self.next_due = 0.0
        self.jobs_changed = False

        # What happens once the transaction has committed.
        self.outgoing: list[tuple[Execution, str]] = []
        self.events: list[Event] = []
        self.on_loop: list[Callable[[], object]] = []
        self.after_commit: list[Callable[[], object]] = []
        """Run on the writer thread. Adding one ends the batch, so that the next request sees it."""

    def turn(self, count: int = 1) -> int:
        """The first of `count` numbers above all earlier ones, across restarts and clock steps."""
        self._turn += count
        return self._turn - count + 1

    def wake_at(self, when: float | None) -> None:
        if when is not None and when < self.next_due:
            self.next_due = when

    def emit(self, kind: str, data: Json = None) -> None:
        self.events.append(Event(kind, data))

    @contextmanager
    def atomic(self) -> Iterator[None]:
        """Undo all that the block did if it raises, and leave the rest of the batch alone."""
        lists: tuple[list[Any], ...] = self.outgoing, self.events, self.on_loop, self.after_commit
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

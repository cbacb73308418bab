"""What storage keeps in memory. None of it depends on a transaction, so a rollback leaves it."""

import threading
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ...user.wcdcos.values import MIB
from ..core import request
from ..core.disk import Reserve
from ..messaging.state import MessagingState

if TYPE_CHECKING:
    from .bloom import Filter
    from .uploads import Upload

HISTORY_BYTES = 256 * MIB


@dataclass
class History:
    """When to measure finished jobs and audit entries again, and which of them are to go."""

    most_bytes: int = HISTORY_BYTES
    database_bytes: int = 0
    leeway: float = 0
    """By how many bytes the database may grow before they could be past their bound."""
    measuring: bool = False
    jobs: list[int] = field(default_factory=list)
    entries: list[int] = field(default_factory=list)


@dataclass(kw_only=True)
class StorageState(MessagingState):
    uploads: dict[str, Upload] = field(default_factory=dict)
    """By the name of the staged file."""
    free_bytes: int = 0
    margin: int = 0
    """The bytes of the disk that large writes leave free."""
    reserve: Reserve = field(default_factory=Reserve)
    full: threading.Event | None = None
    """While the disk is full: the event of there being room again."""
    shrinking: bool = False
    file_bytes: dict[str, tuple[float, int]] = field(default_factory=dict)
    """By app: when its files were measured, and their size with its own changes since."""
    history: History = field(default_factory=History)
    lacks_room: bool = False
    has_copies: bool = False
    tidy_at: float | None = None
    """When to clear away the uploads and copies that are no longer needed."""
    announced: dict[tuple[str, str], object] = field(default_factory=dict)
    """By scope and path: the file as it was when watchers last heard of it."""
    filters: dict[int, Filter] = field(default_factory=dict)
    """Bloom filters, by collection."""

    hot_reads: Counter[str] = field(default_factory=Counter)
    cache_reads: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """By app."""
    filter_answers: Counter[str] = field(default_factory=Counter)


Request = request.Request[StorageState]

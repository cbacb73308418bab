"""What storage keeps in memory. None of it depends on a transaction, so a rollback leaves it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ..core import request
from ..messaging.state import MessagingState

if TYPE_CHECKING:
    from .bloom import Filter
    from .uploads import Upload


@dataclass(kw_only=True)
class StorageState(MessagingState):
    uploads: dict[str, Upload] = field(default_factory=dict)
    """By the name of the staged file."""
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

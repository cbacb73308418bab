"""The kernel's cache: the documents that were read last, by id."""

from collections import OrderedDict

from ...user.wcdcos.values import MIB
from .state import StorageState

MOST_BYTES = 4 * MIB
_LARGEST = MOST_BYTES // 32
_OVERHEAD = 300

type Key = tuple[int, str]
type Stored = tuple[str | None, int]
"""A document's text and version; None and 0 if there is none."""


class HotDocuments:
    def __init__(self) -> None:
        self.entries: OrderedDict[Key, Stored] = OrderedDict()
        self.size = 0

    def add(self, key: Key, stored: Stored) -> None:
        if (size := _size(key, stored)) <= _LARGEST:
            self.entries[key] = stored
            self.size += size
            while self.size > MOST_BYTES:
                self.forget(next(iter(self.entries)))

    def forget(self, key: Key) -> None:
        if stored := self.entries.pop(key, None):
            self.size -= _size(key, stored)


def _size(key: Key, stored: Stored) -> int:
    return _OVERHEAD + key[1].__sizeof__() + stored[0].__sizeof__()


def of(system: StorageState) -> HotDocuments:
    # In the memo, so that nothing read during a transaction outlives its rollback.
    if "hot documents" not in system.memo:
        system.memo["hot documents"] = HotDocuments()
    documents: HotDocuments = system.memo["hot documents"]
    return documents


def read(system: StorageState, collection: int, id: str) -> Stored:
    hot, key = of(system), (collection, id)
    if stored := hot.entries.get(key):
        hot.entries.move_to_end(key)
        system.hot_reads["hits"] += 1
        return stored
    system.hot_reads["misses"] += 1
    row = system.db.row("SELECT data, version FROM documents WHERE collection = ? AND id = ?", key)
    stored = (row["data"], row["version"]) if row else (None, 0)
    hot.add(key, stored)
    return stored

"""Notices commits that are gone from the write-ahead log, which SQLite passes over in silence.

After a crash SQLite keeps the log up to its first bad frame, as that may be a torn last write. But
the log's index, the -shm file, counts a frame only once it is synced. If the index that the crash
left counts more frames than the one that SQLite builds anew, answered commits are lost.
"""

import struct
from pathlib import Path
from typing import NamedTuple

_HEADER = struct.Struct("=16xI12xII")
_NO_LOG = (0, 0)


class Index(NamedTuple):
    frames: int
    salts: tuple[int, int]
    """Both change whenever the log starts again from its beginning."""


def index_of(database: Path) -> Index:
    """No connection may be open: closing the file would drop its locks."""
    file = database.with_name(f"{database.name}-shm")
    header = file.read_bytes()[: 2 * 48] if file.exists() else b""
    # SQLite writes the header twice, so that a torn one shows.
    if len(header) < 2 * 48 or header[:48] != header[48:]:
        return Index(0, _NO_LOG)
    frames, first, second = _HEADER.unpack_from(header)
    return Index(frames, (first, second))


def between(before: Index, after: Index) -> bool:
    # With only one of its salts changed, it is the same log with a damaged header.
    same_log = after.salts[0] == before.salts[0] or after.salts[1] == before.salts[1]
    return after.frames < before.frames and (same_log or after.salts == _NO_LOG)

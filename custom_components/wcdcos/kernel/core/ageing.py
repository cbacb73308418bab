"""Steady time, by which things age: the clock's time, less all that the clock has jumped.

So a clock that is wrong for a while, in either direction, makes nothing look old.
"""

import json
from collections.abc import Callable
from typing import TYPE_CHECKING

from .clock import Clock
from .database import Database
from .times import next_day

if TYPE_CHECKING:
    from .state import CoreState

_JUMP_SECONDS = 5
# Once the machine has been off, a long pause and a clock that is ahead look the same.
_MOST_DOWNTIME = 86_400
_SAVE_SECONDS = 3600


class SteadyTime:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._offset: float | None = None
        self._boot_id: str | None = None
        self._saved: tuple[float | None, float] = None, 0
        self.skew = 0.0
        """How far the clock is ahead of steady time."""

    def follow(self, now: float, clock: Clock) -> bool:
        """Compare the clock with its stopwatch, and tell whether it has jumped."""
        elapsed = clock.elapsed()
        if self._offset is None:
            self._boot_id = clock.boot_id()
            self._start(now, elapsed)
        elif abs(jump := now - elapsed - self._offset) > _JUMP_SECONDS:
            self.skew += round(jump)
        else:
            return False
        self._offset = now - elapsed
        return True

    def _start(self, now: float, elapsed: float) -> None:
        db = self._db
        if saved := db.value("SELECT value FROM meta WHERE name = 'steady'"):
            last, self.skew, boot_id, elapsed_then = json.loads(saved)
            if boot_id and boot_id == self._boot_id and elapsed >= elapsed_then:
                self.skew = round(now - last - (elapsed - elapsed_then))
                return
        else:
            last = db.value("SELECT value FROM meta WHERE name = 'recovered_at'") or now
            last = max(last, db.value("SELECT at FROM audit ORDER BY id DESC LIMIT 1") or 0)
        gap = now - self.skew - last
        self.skew += round(gap - min(max(gap, 0), _MOST_DOWNTIME))

    def save(self, now: float, is_writing: bool) -> None:
        """Seldom, and only beside other writes unless the clock has jumped."""
        assert self._offset is not None
        steady, (last, skew) = now - self.skew, self._saved
        if skew != self.skew or (is_writing and (last is None or steady > last + _SAVE_SECONDS)):
            self._saved = steady, self.skew
            saved = json.dumps([*self._saved, self._boot_id, now - self._offset])
            self._db.run("INSERT OR REPLACE INTO meta VALUES ('steady', ?)", (saved,))


def prune_log(
    system: CoreState,
    table: str,
    keep: float,
    delete: Callable[[list[int]], object],
    only: str = "1",
) -> float | None:
    """Have some of the oldest rows of a log deleted, and say when to look again."""
    # One that is dated ahead must not keep all later ones from going.
    sql = f"SELECT id, at - skew FROM {table} WHERE {only} AND at - skew <= ? ORDER BY id LIMIT ?"
    if (first := system.db.row(sql, (system.steady, 1))) is None:
        return None
    if first[1] >= system.steady - keep:
        return system.on_the_clock(next_day(first[1] + keep))
    oldest = system.db.rows(sql, (system.steady, 2000))
    delete([id for id, at in oldest if at < system.steady - keep])
    return system.now

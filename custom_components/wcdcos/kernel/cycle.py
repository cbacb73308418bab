"""What the kernel does around every transaction: timers, dispatch, and recovery from a failure."""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby

from ..user.wcdcos.abi import BATCH_SUFFIX
from ..user.wcdcos.errors import Unavailable
from .apps import versions
from .audit import log as audit
from .core.clock import Clock
from .core.state import Event
from .core.times import NEVER
from .core.writer import Thunk
from .messaging import channels, subscriptions
from .process.scheduler import deadlock, queues, retention, timers
from .process.workers import crashes, dispatch, lifecycle
from .recovery import checking, incidents, opening, restart
from .schedules import firing
from .storage import file_moves, history, space, upkeep
from .system import System

_LOGGER = logging.getLogger(__name__)

_FIRST_RETRY = 2.0
_SLOWEST_RETRY = 60.0
_BULK_CHANGES = 500

_TIMERS: list[Callable[[System], float | None]] = [
    firing.fire,
    timers.expire_jobs,
    timers.release_jobs,
    timers.end_waits,
    queues.wake_paused,
    crashes.retry_blocked,
    retention.prune,
    audit.prune,
    channels.prune,
    subscriptions.prune,
    history.tend,
    space.tend,
    upkeep.tend,
    checking.check_later,
]
"""Each does what is due and says when it next has something to do. One timer serves them all."""


def _can_wait(event: Event) -> bool:
    """Whether it is of the kind that bulk work makes by the thousand."""
    if event.kind == "finished":
        return all(it.parent_id or it.function.endswith(BATCH_SUFFIX) for it in event.data)
    return event.kind == "document"


def _joined(events: list[Event]) -> Iterator[Event]:
    """Each event goes to dozens of listeners, so ends in a row are told as one."""
    for kind, alike in groupby(events, lambda event: event.kind):
        if kind == "finished":
            yield Event(kind, [job for event in alike for job in event.data])
        else:
            yield from alike


class Cycle:
    system: System

    def __init__(
        self, clock: Clock, arm: Callable[[float], None], announce: Callable[[list[Event]], None]
    ) -> None:
        self._clock = clock
        self._arm = arm
        self._announce = announce
        self._armed = NEVER
        self._recovered = False
        self._failure: Unavailable | None = None
        self._retry_at = 0.0
        self._retry_after = _FIRST_RETRY
        self._changes = 0
        self._has_news = False

    def forget_timer(self) -> None:
        self._armed = NEVER

    def clock_stepped(self, seconds: float) -> None:
        self.system.next_due = 0
        if abs(seconds) >= 1:
            timers.clock_stepped(self.system, seconds)
            firing.clock_stepped(self.system, seconds)

    def begin(self) -> None:
        system = self.system
        self._changes = system.db.connection.total_changes
        self._has_news = False
        system.db.run("BEGIN")
        self.begin_turn()
        space.look(system)
        # While the disk fails, reads go on and jobs pause.
        if not self._recovered and (self._armed == NEVER or system.now >= self._retry_at):
            file_moves.finish_all(system)
            incidents.hold_if_due(system)
            restart.recover(system)
            self._recovered = True

    def begin_turn(self) -> None:
        system = self.system
        system.now = self._clock.time()
        if system.steady_time.follow(system.now, self._clock):
            system.next_due = 0

    def must_commit(self) -> bool:
        return bool(self.system.after_commit)

    def end_turn(self) -> tuple[list[Thunk], list[Thunk]]:
        system = self.system
        deadlock.check_new_waits(system)
        if system.active and self._recovered:
            if system.now >= system.next_due:
                system.next_due = NEVER
                for source in _TIMERS:
                    system.wake_at(source(system))
            dispatch.dispatch(system)
        if system.versions_changed and self._recovered:
            versions.sweep(system)
        sends = lifecycle.flush(system)
        thunks, system.ahead = system.ahead, []
        if self._may_run_ahead():
            for send in sends:
                send()
            return thunks, self._news()
        system.after_commit += sends
        system.on_loop += thunks
        return [], self._news()

    def _news(self) -> list[Thunk]:
        system = self.system
        thunks, system.on_loop = system.on_loop, []
        self._has_news = self._has_news or bool(thunks) or not all(map(_can_wait, system.events))
        if system.events:
            thunks.append(partial(self._announce, list(_joined(system.events))))
            system.events = []
        return thunks

    def expects_more(self) -> bool:
        return bool(self.system.expected) and self._may_run_ahead() and self._has_written()

    def may_linger(self) -> float:
        system = self.system
        if self._has_news or system.db.connection.total_changes < self._changes + _BULK_CHANGES:
            return 0
        return min(system.next_due, system.batching.until) - self._clock.time()

    def _may_run_ahead(self) -> bool:
        system = self.system
        return not (system.commit_first or system.after_commit or self._failure)

    def _has_written(self) -> bool:
        return self.system.db.connection.total_changes != self._changes

    def commit(self) -> list[Thunk]:
        system = self.system
        wrote = self._has_written()
        system.steady_time.save(system.now, wrote)
        if wrote:
            free = system.db.free_bytes()
            space.note_freed(system, free)
            history.note_size(system, system.db.size() - free)
        system.db.commit()
        self._forget_transaction()

        follow_ups, system.after_commit = system.after_commit, []
        for follow_up in follow_ups:
            try:
                follow_up()
            except Exception:
                # The commit stands, so its callers must not be told that it failed.
                _LOGGER.exception("Error after a commit; the next start makes up for it")
        if self._failure and self._recovered and wrote:
            _LOGGER.info("Storage works again")
            self._failure, self._retry_after = None, _FIRST_RETRY
            system.emit("storage", space.problem(system))
        if system.jobs_changed:
            system.jobs_changed = False
            system.emit("jobs")
        thunks = self._news()
        if not self._recovered:
            return thunks + self._wake(self._retry_at)
        due = min(system.next_due, system.batching.until)
        return thunks + self._wake(due if system.active else NEVER)

    def abort(self, error: Unavailable) -> list[Thunk]:
        """Memory is now ahead of the database, so drop it and start again as after a crash."""
        system = self.system
        try:
            system.db.roll_back()
        except Exception:
            _LOGGER.exception("Could not roll back")
        thunks: list[Thunk] = [system.pool.kill_all]
        thunks += [partial(system.host.stop, *call) for call in system.served_ahead]
        self._forget_transaction()
        if error.code == "database_damaged":
            with suppress(OSError):
                opening.suspicion(system.db.path).touch()
        restart.forget_memory(system)
        # Requests that fail during the pause do not lengthen it.
        if self._recovered or system.now >= self._retry_at:
            self._retry_at = system.now + self._retry_after
            self._retry_after = min(self._retry_after * 2, _SLOWEST_RETRY)
        self._recovered = False
        if self._failure is None or self._failure.code != error.code:
            _LOGGER.error("%s Jobs pause until storage works again", error)
            thunks.append(partial(self._announce, [Event("storage", error)]))
        self._failure = error
        return thunks + self._wake(self._retry_at)

    def _forget_transaction(self) -> None:
        self.system.commit_first = False
        self.system.expected.clear()
        self.system.served_ahead.clear()

    def close(self) -> None:
        space.stop_waiting(self.system)
        self.system.reserve.close()
        self.system.db.close()

    def _wake(self, when: float) -> list[Thunk]:
        if when == self._armed:
            return []
        self._armed = when
        return [partial(self._arm, when)]

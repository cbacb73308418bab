"""Pairs a job's calls with its records, and orders their answers."""

import hashlib
from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from ..abi import CANCEL_SEQ
from ..runtime import RecordKey
from ..values import Json
from .tracking import KernelFuture

_LABEL_LENGTH = 200


@dataclass(slots=True, eq=False)
class Record:
    seq: int
    syscall: str
    label: str
    digest: str
    is_effect: bool = True
    status: str = "new"
    """From the kernel: answered, busy, idle or abandoned. `new` is a call that it has not seen."""
    spare: bool = False
    """Made after a failure. A rerun need not make it, and finds it by its content only."""
    answer: Json = None
    future: KernelFuture | None = None
    passed_over: bool = False

    @property
    def name(self) -> str:
        return f"{self.syscall}({self.label})"


class Pending(Protocol):
    """What else may still move a job that is blocked."""

    def is_outside(self) -> bool:
        """A branch sleeps or does I/O outside `ctx`, or waits to be cancelled as it once was."""

    def has_timers(self) -> bool: ...


@dataclass(slots=True, eq=False)
class _Orphan:
    """A call that found no record by its content."""

    record: Record
    placed: KernelFuture


class Replay:
    def __init__(self, records: list[Record]) -> None:
        self.answers = deque(record for record in records if record.status == "answered")
        self.active = bool(records)
        self.expected = {record.seq: record for record in records if record.status != "answered"}
        """Records whose answers are still to come."""
        self._next_seq = max((record.seq for record in records), default=CANCEL_SEQ) + 1
        self._latest = CANCEL_SEQ
        self._unclaimed: dict[str, Record] = {}
        self._spare: dict[str, Record] = {}
        self._by_name: dict[str, deque[Record]] = {}
        for record in sorted(records, key=lambda record: record.seq):
            if record.spare:
                self._spare[record.digest] = record
            elif record.seq != CANCEL_SEQ:
                self._unclaimed[record.digest] = record
                self._by_name.setdefault(record.name, deque()).append(record)
        self._effects = sum(record.is_effect for record in self._unclaimed.values())
        self._cut_short = _open_at_cancel(records)
        self._orphans: dict[str, deque[_Orphan]] = {}
        self._seen: dict[str, int] = {}

    def new_seq(self) -> int:
        self._next_seq += 1
        return self._next_seq - 1

    async def place(self, syscall: str, label: str, content: str) -> Record:
        """The record of this call: a stored one, or a new one to send."""
        data = f"{syscall}\n{content}".encode(errors="surrogatepass")
        digest = hashlib.blake2b(data, digest_size=10).hexdigest()
        # Equal calls are numbered, so that one that left no record cannot take its twin's.
        self._seen[digest] = count = self._seen.get(digest, 0) + 1
        digest = f"{digest}.{count}"
        if stored := self._unclaimed.get(digest) or self._spare.get(digest):
            return self._claim(stored)
        record = Record(self.new_seq(), syscall, str(label)[:_LABEL_LENGTH], digest)
        if not self.active:
            return record
        orphan = _Orphan(record, KernelFuture())
        self._orphans.setdefault(record.name, deque()).append(orphan)
        placed: Record = await orphan.placed
        return placed

    def _claim(self, record: Record) -> Record:
        if record.spare:
            del self._spare[record.digest]
        else:
            del self._unclaimed[record.digest]
            self._effects -= record.is_effect
            self._latest = max(self._latest, record.seq)
        record.future = KernelFuture()
        if record.passed_over:
            self.answers.appendleft(record)
        self._end_if_caught_up()
        return record

    def _end_if_caught_up(self) -> None:
        if self.active and not self._effects and not self.answers:
            self.end()

    def end(self) -> None:
        """Let every call from here on go to the kernel."""
        self.active = False
        self._unclaimed.clear()
        self._by_name.clear()
        for orphan in self._take_orphans():
            orphan.placed.set_result(orphan.record)

    def _take_orphans(self) -> list[_Orphan]:
        orphans, self._orphans = self._orphans, {}
        waiting = [it for named in orphans.values() for it in named if not it.placed.done()]
        return sorted(waiting, key=lambda orphan: orphan.record.seq)

    def next_answer(self, pending: Pending) -> Record | None:
        """The answer that is due, now that the job is blocked."""
        while self.answers:
            head = self.answers[0]
            if head.seq == CANCEL_SEQ and self._is_short_of_cancel() and pending.is_outside():
                return None
            if head.future is not None or head.seq == CANCEL_SEQ:
                self.answers.popleft()
                self._end_if_caught_up()
                return head
            if self.active and not head.spare and self._may_be_claimed(head, pending):
                return None
            self.answers.popleft().passed_over = True
        self._end_if_caught_up()
        return None

    def _is_short_of_cancel(self) -> bool:
        """Whether the job has yet to reach a call, and so a `try`, that the cancel found it in."""
        return self.active and any(record.future is None for record in self._cut_short)

    def _may_be_claimed(self, head: Record, pending: Pending) -> bool:
        if pending.is_outside() or (self._effects and self._adopt(head)):
            return True
        # A timeout around a wait may be what led to this call.
        ahead = head.is_effect or head.seq > self._latest
        return ahead and not self._first_orphan(head.name) and pending.has_timers()

    def _first_orphan(self, name: str) -> _Orphan | None:
        named = self._orphans.get(name)
        while named and named[0].placed.done():
            named.popleft()
        return named[0] if named else None

    def _is_unclaimed(self, record: Record) -> bool:
        return self._unclaimed.get(record.digest) is record

    def _adopt(self, record: Record) -> bool:
        """Pair the first waiting call of this record's name with the first record of that name.

        Both are in the order of asking. Answers come in another, which would swap them.
        """
        if not self._is_unclaimed(record) or not (orphan := self._first_orphan(record.name)):
            return False
        named = self._by_name[record.name]
        while named and (named[0].passed_over or not self._is_unclaimed(named[0])):
            named.popleft()
        first = named[0] if named and named[0].seq < record.seq else record
        orphan.placed.set_result(self._claim(first))
        return True

    def is_stuck(self) -> bool:
        return bool(self._orphans) and any(map(self._first_orphan, self._orphans))

    def unstick(self, failure: Callable[[str], BaseException]) -> None:
        """No branch can go on: pair one call by name, or fail those that wait."""
        # A pairing changes the mapping, and also ends the search.
        if any(map(self._adopt, self._unclaimed.values())):
            return
        orphans = self._take_orphans()
        missed = next(record for record in self._unclaimed.values() if record.is_effect)
        error = failure(
            f"The job now calls {orphans[0].record.name}, but its record holds {missed.name}, "
            "which it no longer calls. Its code changed, or depends on something not recorded."
        )
        for orphan in orphans:
            orphan.placed.set_exception(error)


def renumbered(keys: list[RecordKey]) -> dict[int, str]:
    """By `seq`, the digests that these calls would have if the job had made no others."""
    seen: Counter[str] = Counter()
    digests = {}
    for seq, digest in sorted(keys):
        content = digest.partition(".")[0]
        seen[content] += 1
        digests[seq] = f"{content}.{seen[content]}"
    return digests


def _open_at_cancel(records: list[Record]) -> list[Record]:
    """The calls that were open when the job was cancelled, or else those that are open now."""
    found, cancelled = [], False
    for record in records:
        if record.seq == CANCEL_SEQ:
            cancelled = True
        elif cancelled and record.status != "abandoned":
            break
        elif record.status != "answered" and not record.spare:
            found.append(record)
    return found

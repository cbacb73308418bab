"""Pairs a job's calls with its records, and orders their answers."""

import hashlib
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from ..abi import CANCEL_SEQ
from ..values import Json
from .tracking import KernelFuture


@dataclass(slots=True, eq=False)
class Record:
    seq: int
    syscall: str
    label: str
    digest: str
    is_effect: bool = True
    status: str = "new"
    """From the kernel: answered, busy, idle or abandoned. `new` is a call that it has not seen."""
    answer: Json = None
    future: KernelFuture | None = None
    passed_over: bool = False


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
        in_order = sorted(records, key=lambda record: record.seq)
        self._unclaimed = {it.digest: it for it in in_order if it.seq != CANCEL_SEQ}
        self._effects = sum(record.is_effect for record in self._unclaimed.values())
        self._orphans: list[_Orphan] = []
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
        if self.active and (stored := self._unclaimed.get(digest)):
            return self._claim(stored)
        record = Record(self.new_seq(), syscall, label, digest)
        if not self.active:
            return record
        orphan = _Orphan(record, KernelFuture())
        self._orphans.append(orphan)
        placed: Record = await orphan.placed
        return placed

    def _claim(self, record: Record) -> Record:
        del self._unclaimed[record.digest]
        self._effects -= record.is_effect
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
        for orphan in self._take_orphans():
            orphan.placed.set_result(orphan.record)

    def _take_orphans(self) -> list[_Orphan]:
        orphans, self._orphans = self._orphans, []
        return [orphan for orphan in orphans if not orphan.placed.done()]

    def next_answer(self, may_still_claim: Callable[[], bool]) -> Record | None:
        """The answer that is due, now that the job is at rest."""
        while self.answers:
            head = self.answers[0]
            if head.future is not None or head.seq == CANCEL_SEQ:
                self.answers.popleft()
                self._end_if_caught_up()
                return head
            if self.active and (may_still_claim() or (self._effects and self._adopt(head))):
                return None
            self.answers.popleft().passed_over = True
        self._end_if_caught_up()
        return None

    def _adopt(self, record: Record) -> bool:
        """Give a record to the first waiting call of the same name."""
        if self._unclaimed.get(record.digest) is not record:
            return False
        for orphan in self._orphans:
            wanted = orphan.record.syscall, orphan.record.label
            if wanted == (record.syscall, record.label) and not orphan.placed.done():
                self._orphans.remove(orphan)
                orphan.placed.set_result(self._claim(record))
                return True
        return False

    def is_stuck(self) -> bool:
        return any(not orphan.placed.done() for orphan in self._orphans)

    def unstick(self, failure: Callable[[str], BaseException]) -> None:
        """No branch can go on: pair one call by name, or fail those that wait."""
        if any(self._adopt(record) for record in list(self._unclaimed.values())):
            return
        orphans = self._take_orphans()
        missed = next(record for record in self._unclaimed.values() if record.is_effect)
        error = failure(
            f"The job now calls {_name(orphans[0].record)}, but its record holds {_name(missed)}, "
            "which it no longer calls. Its code changed, or depends on something not recorded."
        )
        for orphan in orphans:
            orphan.placed.set_exception(error)


def _name(record: Record) -> str:
    return f"{record.syscall}({record.label})"

"""Pairs a job's calls with its records, and orders their answers."""

import hashlib
from collections import Counter, deque
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

from ..abi import APPROVAL, CANCEL_SEQ
from ..runtime import RecordKey
from ..values import Json
from .failures import ReplayDiverged
from .tracking import KernelFuture

_LABEL_LENGTH = 200
_FETCHED_AT_ONCE = 1000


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
    exact: bool = False
    """Made by another version of the code, so a call finds it by its content only."""
    answer: Json = None
    """Of a long record, the kernel sends only the first answers. The others are fetched."""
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

    def fetch(self, seqs: list[int]) -> None: ...


@dataclass(slots=True, eq=False)
class _Orphan:
    """A call that found no record by its content."""

    record: Record
    placed: KernelFuture


class Replay:
    def __init__(self, records: list[Record], is_trial: bool, reads: Collection[str]) -> None:
        """`reads` names the syscalls that may be added above the record's end."""
        self._is_trial = is_trial
        self._reads = reads
        self._added: list[Record] = []
        self.answers: deque[Record] = deque()
        self.active = bool(records)
        self.expected: dict[int, Record] = {}
        """Records whose answers are still to come."""
        self._next_seq = CANCEL_SEQ + 1
        self._latest = CANCEL_SEQ
        self._unclaimed: dict[str, Record] = {}
        self._spare: dict[str, Record] = {}
        self._by_name: dict[str, deque[Record]] = {}
        self._paired: set[str] = set()
        """The digests of records that were paired by name."""
        self._effects = 0
        self._cut_short: list[Record] = []
        self._orphans: dict[str, deque[_Orphan]] = {}
        self._seen: dict[str, int] = {}
        if records:
            self._take(records)

    def _take(self, records: list[Record]) -> None:
        self.answers += [record for record in records if record.status == "answered"]
        self.expected |= {record.seq: record for record in records if record.status != "answered"}
        self._next_seq = max(record.seq for record in records) + 1
        for record in sorted(records, key=lambda record: record.seq):
            # Earlier releases could store two effects under one digest.
            while (twin := self._unclaimed.get(record.digest)) and twin.is_effect:
                content, _, count = record.digest.partition(".")
                record.digest = f"{content}.{int(count) + 1}"
            if record.spare:
                self._spare[record.digest] = record
            elif record.seq != CANCEL_SEQ:
                self._unclaimed[record.digest] = record
                self._by_name.setdefault(record.name, deque()).append(record)
        self._effects = sum(record.is_effect for record in self._unclaimed.values())
        self._cut_short = _open_at_cancel(records)

    def new_seq(self) -> int:
        self._next_seq += 1
        return self._next_seq - 1

    async def place(self, syscall: str, label: str, content: str) -> Record:
        """The record of this call: a stored one, or a new one to send."""
        hashed = _hash(syscall, content)
        # Equal calls are numbered, so that one that left no record cannot take its twin's.
        while True:
            self._seen[hashed] = count = self._seen.get(hashed, 0) + 1
            digest = f"{hashed}.{count}"
            if stored := self._unclaimed.get(digest) or self._spare.get(digest):
                return self._claim(stored)
            if digest not in self._paired:
                break
        record = Record(self.new_seq(), syscall, str(label)[:_LABEL_LENGTH], digest)
        if not self.active:
            return record
        orphan = _Orphan(record, KernelFuture())
        self._orphans.setdefault(record.name, deque()).append(orphan)
        placed: Record = await orphan.placed
        return placed

    def fits(self, syscall: str, content: str) -> bool:
        """Whether this call would find its record, or come after the last."""
        hashed = _hash(syscall, content)
        digest = f"{hashed}.{self._seen.get(hashed, 0) + 1}"
        return not self.active or digest in self._unclaimed or digest in self._spare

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
        if self.active and not (self._effects or self.answers or self._is_trial):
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
            if head.future is not None and head.answer is None:
                ahead = islice(self.answers, _FETCHED_AT_ONCE)
                pending.fetch([it.seq for it in ahead if it.answer is None and it.seq])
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

    def fill(self, answers: dict[str, Json]) -> None:
        """Take fetched answers."""
        for record in islice(self.answers, 2 * _FETCHED_AT_ONCE):
            record.answer = answers.get(str(record.seq), record.answer)

    def _is_short_of_cancel(self) -> bool:
        """Whether the job has yet to reach a call, and so a `try`, that the cancel found it in."""
        return self.active and any(record.future is None for record in self._cut_short)

    def _may_be_claimed(self, head: Record, pending: Pending) -> bool:
        if self._is_trial:
            return self._is_unclaimed(head)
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

        This is for what changes from run to run of the same code, such as a timestamp in a message.
        Both are in the order of asking. Answers come in another, which would swap them.
        """
        if record.exact or record.syscall == APPROVAL:
            return False
        if not self._is_unclaimed(record) or not (orphan := self._first_orphan(record.name)):
            return False
        named = self._by_name[record.name]
        while named and (
            named[0].passed_over or named[0].exact or not self._is_unclaimed(named[0])
        ):
            named.popleft()
        first = named[0] if named and named[0].seq < record.seq else record
        self._paired.add(first.digest)
        # Before the claim, which may end the replay and send every waiting call anew.
        orphan.placed.set_result(first)
        self._claim(first)
        return True

    @property
    def stray(self) -> Record | None:
        """A call that waits, as it has found no record."""
        return next((it.record for it in map(self._first_orphan, self._orphans) if it), None)

    @property
    def missed(self) -> Record | None:
        """The first record that no call has found."""
        return next(iter(self._unclaimed.values()), None)

    def is_stuck(self) -> bool:
        return bool(self._orphans) and self.stray is not None

    def unstick(self) -> ReplayDiverged | None:
        """No branch can go on: pair one call by name, let new reads through, or give up."""
        # A pairing changes the mapping, and also ends the search.
        if any(map(self._adopt, self._unclaimed.values())):
            return None
        for named in self._orphans.values():
            for orphan in named:
                if orphan.record.syscall in self._reads and not orphan.placed.done():
                    orphan.placed.set_result(orphan.record)
                    self._added.append(orphan.record)
        self._added = [it for it in self._added if not (it.future and it.future.done())]
        if self._added or not (stray := self.stray):
            return None
        missed = next(record for record in self._unclaimed.values() if record.is_effect)
        return _diverged(f"now calls {stray.name}", missed)

    def fail_orphans(self, error: BaseException) -> None:
        for orphan in self._take_orphans():
            orphan.placed.set_exception(error)
        self.end()

    def check_complete(self) -> None:
        """At the function's end: new code must account for all that the old code did."""
        for record in self._unclaimed.values():
            if record.exact and record.is_effect:
                raise _diverged("now ends", record)


def _hash(syscall: str, content: str) -> str:
    data = f"{syscall}\n{content}".encode(errors="surrogatepass")
    return hashlib.blake2b(data, digest_size=10).hexdigest()


def _diverged(instead: str, missed: Record) -> ReplayDiverged:
    cause = "Its code depends on something that is not recorded, such as the time."
    if missed.exact:
        cause = "A part of its code that had run has changed. Undo that, or start a new job."
    return ReplayDiverged(
        f"The job {instead}, but its record holds another call, {missed.name}. {cause}"
    )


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

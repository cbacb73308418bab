"""Works out what a rerun must forget: the failure, and the clean-up that followed it."""

import asyncio
from typing import Any, NamedTuple

from ..errors import Error
from .failures import chain_of


class _Moment(NamedTuple):
    """When an exception was first seen."""

    calls: int
    """How many calls the job had made."""
    unshared: list[int]
    length: int
    """How much of `unshared` there was. The list grows on, as a copy for each would be costly."""
    error: BaseException


class History:
    """Which calls failed, and which were made while an exception was being handled."""

    def __init__(self) -> None:
        self.unwinding = False
        """Set once the job is told to stop: every call from then on is clean-up."""
        self._handled: list[tuple[int, BaseException | None]] = []
        self._after_cancel: list[int] = []
        self._failures: dict[int, tuple[BaseException, list[int]]] = {}
        self._given_up: set[int] = set()
        self._calls: list[int] = []
        self._unshared: dict[asyncio.Task[Any] | None, list[int]] = {}
        """By task: its calls and answers since any other task made a call."""
        self._raised: dict[int, _Moment] = {}

    def note_call(self, seq: int, handling: BaseException | None) -> None:
        task = asyncio.current_task()
        self._calls.append(seq)
        self._unshared = {task: self._unshared.get(task, [])}
        self._unshared[task].append(seq)
        if self.unwinding or handling is not None:
            self._handled.append((seq, None if self.unwinding else handling))
        if isinstance(handling, asyncio.CancelledError):
            self._after_cancel.append(seq)
        elif handling is None and not self.unwinding:
            self._after_cancel.clear()

    def note_answer(self, seq: int) -> None:
        self._unshared.setdefault(asyncio.current_task(), []).append(seq)

    def note_raised(self, error: BaseException, task: asyncio.Task[Any] | None) -> None:
        if id(error) not in self._raised and not isinstance(error, asyncio.CancelledError):
            unshared = self._unshared.get(task, [])
            self._raised[id(error)] = _Moment(len(self._calls), unshared, len(unshared), error)

    def note_failure(self, error: BaseException, seqs: list[int]) -> None:
        self.note_raised(error, asyncio.current_task())
        self._failures[id(error)] = error, seqs

    def note_given_up(self, error: BaseException) -> None:
        self._given_up.add(id(error))

    def seqs_of(self, error: BaseException) -> list[int]:
        return self._failures.get(id(error), (error, []))[1]

    def rewind(self, error: BaseException) -> dict[str, list[int]]:
        """What the kernel must know to make the record ready for a rerun."""
        chain = chain_of(error)
        moments = [self._raised[id(link)] for link in chain if id(link) in self._raised]
        first = min((it.calls for it in moments), default=len(self._calls))
        return {
            "forget": self._to_forget(chain),
            "spare": self._calls[first:],
            "last": sorted({seq for it in moments for seq in it.unshared[: it.length]}),
        }

    def _to_forget(self, chain: list[BaseException]) -> list[int]:
        ids = {id(link) for link in chain}
        forget = {seq for link in chain for seq in self.seqs_of(link)}
        forget |= {seq for seq, cause in self._handled if cause is None or id(cause) in ids}
        # A task group cancels the other branches when one fails.
        if any(isinstance(link, BaseExceptionGroup) for link in chain):
            forget.update(self._after_cancel)
        return sorted(forget)

    def may_rerun(self, error: BaseException) -> bool:
        """Not when it is final by its kind, or a step or action has already had its retries."""
        return not any(
            id(link) in self._given_up or (isinstance(link, Error) and not link.retryable)
            for link in chain_of(error)
        )

"""Works out what a rerun must forget: the failure, and the clean-up that followed it."""

import asyncio

from ..errors import Error
from .failures import chain_of


class History:
    """Which calls failed, and which were made while an exception was being handled."""

    def __init__(self) -> None:
        self.unwinding = False
        """Set once the job is told to stop: every call from then on is clean-up."""
        self._handled: list[tuple[int, BaseException | None]] = []
        self._after_cancel: list[int] = []
        self._failures: dict[int, tuple[BaseException, list[int]]] = {}
        self._given_up: set[int] = set()

    def note_call(self, seq: int, handling: BaseException | None) -> None:
        if self.unwinding or handling is not None:
            self._handled.append((seq, None if self.unwinding else handling))
        if isinstance(handling, asyncio.CancelledError):
            self._after_cancel.append(seq)
        elif handling is None and not self.unwinding:
            self._after_cancel.clear()

    def note_failure(self, error: BaseException, seqs: list[int]) -> None:
        self._failures[id(error)] = error, seqs

    def note_given_up(self, error: BaseException) -> None:
        self._given_up.add(id(error))

    def seqs_of(self, error: BaseException) -> list[int]:
        return self._failures.get(id(error), (error, []))[1]

    def to_forget(self, error: BaseException) -> list[int]:
        chain = chain_of(error)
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

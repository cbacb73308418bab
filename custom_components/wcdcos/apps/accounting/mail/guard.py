"""Whatever a stranger's mail makes the parsers do, it costs only that mail."""

import signal
import threading
from collections.abc import Callable

from ..receipts.model import Reading, Unreadable

# Of processor time, so that a busy machine loses no mail. The kernel waits 30 s for a worker.
MOST_SECONDS = 15.0


class Overdue(BaseException):
    """No `Exception`, as pypdf catches those and goes on."""


TOO_SLOW = Unreadable("too_slow", f"takes more than {MOST_SECONDS:g} s to read and was passed over")


def guarded(read: Callable[[], Reading], name: Callable[[], str]) -> Reading:
    """The reading, or the problem with it. The time limit holds on the main thread only."""
    try:
        if threading.current_thread() is threading.main_thread():
            return _in_time(read)
        return read()
    except Overdue:
        failure = TOO_SLOW
    except Exception as error:
        failure = Unreadable("damaged", f"is damaged ({type(error).__name__})")
    return Reading(problems=[failure.problem(name())])


def _in_time(read: Callable[[], Reading]) -> Reading:
    """Only a signal stops a regular expression, and a worker may start no process."""
    reading = True

    def interrupt(*_: object) -> None:
        if reading:
            raise Overdue

    previous = signal.signal(signal.SIGVTALRM, interrupt)
    # It repeats, because the rest of a mail is still read after an overdue attachment.
    signal.setitimer(signal.ITIMER_VIRTUAL, MOST_SECONDS, MOST_SECONDS / 5)
    try:
        return read()
    finally:
        reading = False
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)

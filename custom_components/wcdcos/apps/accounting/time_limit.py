"""A limit on the processor time that reading one file or mail may take."""

import signal
import threading
from collections.abc import Callable


class Overdue(BaseException):
    """No `Exception`, as parsers catch those and go on."""


def in_time[T](read: Callable[[], T], seconds: float) -> T:
    """Only a signal stops a regular expression, so the limit holds on the main thread only."""
    if threading.current_thread() is not threading.main_thread():
        return read()
    reading = True

    def interrupt(*_: object) -> None:
        if reading:
            raise Overdue

    previous = signal.signal(signal.SIGVTALRM, interrupt)
    # It repeats, because the rest of a mail is still read after an overdue attachment.
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds / 5)
    try:
        return read()
    finally:
        reading = False
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)

"""Whatever a stranger's mail makes the parsers do, it costs only that mail."""

from collections.abc import Callable

from ..receipts.model import Reading, Unreadable
from ..time_limit import Overdue as Overdue
from ..time_limit import in_time

# Of processor time, so that a busy machine loses no mail. The kernel waits 30 s for a worker.
MOST_SECONDS = 15.0


TOO_SLOW = Unreadable("too_slow", f"takes more than {MOST_SECONDS:g} s to read and was passed over")


def guarded(read: Callable[[], Reading], name: Callable[[], str]) -> Reading:
    """The reading, or the problem with it. The time limit holds on the main thread only."""
    try:
        return in_time(read, MOST_SECONDS)
    except Overdue:
        failure = TOO_SLOW
    except Exception as error:
        failure = Unreadable("damaged", f"is damaged ({type(error).__name__})")
    return Reading(problems=[failure.problem(name())])

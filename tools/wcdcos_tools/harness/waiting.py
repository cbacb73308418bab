"""Waiting for something that another process does."""

import time
from collections.abc import Callable

TIMEOUT = 120.0


def wait_until[T](
    condition: Callable[[], T | None], what: str = "the condition", timeout: float = TIMEOUT
) -> T:
    """Return the first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {timeout:g} s for {what}")
        time.sleep(0.05)
    return value

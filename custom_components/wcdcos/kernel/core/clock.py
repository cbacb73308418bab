"""Time. It is injected, so that tests can move it by hand."""

import asyncio
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol

type Cancel = Callable[[], None]

# A Python that was built against old C headers lacks this in `os`.
_TFD_TIMER_CANCEL_ON_SET = 2


class Clock(Protocol):
    def time(self) -> float:
        """Seconds since the epoch."""

    def elapsed(self) -> float:
        """Seconds on a stopwatch, which setting the clock does not move."""

    def boot_id(self) -> str | None:
        """The same for as long as that stopwatch runs on, if that can be told."""

    def call_at(self, when: float, callback: Callable[[], None]) -> Cancel: ...

    def watch(self, on_step: Callable[[float], None]) -> Cancel:
        """Report by how many seconds the clock is moved whenever it is set."""


class SystemClock:
    def time(self) -> float:
        return time.time()

    def elapsed(self) -> float:
        return time.monotonic()

    def boot_id(self) -> str | None:
        with suppress(OSError):
            return Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return None

    def call_at(self, when: float, callback: Callable[[], None]) -> Cancel:
        delay = max(when - time.time(), 0)
        # Only Linux tells us when the clock is set or the machine wakes.
        delay = min(delay, 86_400 if sys.platform == "linux" else 60)
        return asyncio.get_running_loop().call_later(delay, callback).cancel

    def watch(self, on_step: Callable[[float], None]) -> Cancel:
        if sys.platform != "linux":
            return lambda: None
        loop = asyncio.get_running_loop()
        timer = os.timerfd_create(time.CLOCK_REALTIME, flags=os.TFD_NONBLOCK | os.TFD_CLOEXEC)

        def arm() -> float:
            # It never expires; setting the clock cancels it, which makes it readable.
            flags = os.TFD_TIMER_ABSTIME | _TFD_TIMER_CANCEL_ON_SET
            with suppress(OSError):
                os.timerfd_settime(timer, flags=flags, initial=2**33)
            return time.clock_gettime(time.CLOCK_REALTIME) - time.clock_gettime(time.CLOCK_BOOTTIME)

        offset = arm()

        def stepped() -> None:
            nonlocal offset
            before, offset = offset, arm()
            on_step(offset - before)

        def stop() -> None:
            loop.remove_reader(timer)
            os.close(timer)

        loop.add_reader(timer, stepped)
        return stop

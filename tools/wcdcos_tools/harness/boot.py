"""Run Home Assistant with fewer default integrations. Takes the arguments of `hass`."""

import os
import signal
import sys
import threading
import time

ESSENTIALS = {"automation", "frontend", "logger", "network", "person", "script"}


def stop_when_orphaned() -> None:
    """Our parent holds the other end of stdin, so its end closes it."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


def skip(seconds: float) -> None:
    """Move the stopwatch too, or wcdcOS would see a clock that was set, and no time that passed."""
    import time_machine  # Only the tests' environment has it.

    time_machine.travel(time.time() + seconds).start()
    monotonic = time.monotonic
    time.monotonic = lambda: monotonic() + seconds


if __name__ == "__main__":
    if skipped := float(os.environ.pop("WCDCOS_SKIPPED_SECONDS", 0)):
        skip(skipped)
    # Not before, as it keeps the clocks that it finds.
    from homeassistant import __main__, bootstrap

    # The Marketplace goes online as soon as it is set up.
    bootstrap.DEFAULT_INTEGRATIONS.discard("marketplace")
    if os.environ.pop("WCDCOS_ESSENTIALS_ONLY", None):
        bootstrap.DEFAULT_INTEGRATIONS.intersection_update(ESSENTIALS)
    threading.Thread(target=stop_when_orphaned, daemon=True).start()
    sys.exit(__main__.main())

"""Run Home Assistant with fewer default integrations. Takes the arguments of `hass`."""

import os
import signal
import sys
import threading

from homeassistant import __main__, bootstrap

ESSENTIALS = {"automation", "frontend", "logger", "network", "person", "script"}


def stop_when_orphaned() -> None:
    """Our parent holds the other end of stdin, so its end closes it."""
    os.read(sys.stdin.fileno(), 1)
    os.kill(os.getpid(), signal.SIGTERM)


if __name__ == "__main__":
    # The Marketplace goes online as soon as it is set up.
    bootstrap.DEFAULT_INTEGRATIONS.discard("marketplace")
    if os.environ.pop("WCDCOS_ESSENTIALS_ONLY", None):
        bootstrap.DEFAULT_INTEGRATIONS.intersection_update(ESSENTIALS)
    threading.Thread(target=stop_when_orphaned, daemon=True).start()
    sys.exit(__main__.main())

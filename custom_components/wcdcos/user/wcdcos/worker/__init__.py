"""The worker: runs an app's jobs and replays their records."""

from .standalone import main

__all__ = ["main"]

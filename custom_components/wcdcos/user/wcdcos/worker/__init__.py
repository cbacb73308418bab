"""The worker: runs an app's jobs and replays their records."""

from .standalone import main, preload

__all__ = ["main", "preload"]

"""Replays a job on new code, only to learn whether that code makes exactly the recorded calls."""

from ..values import Json, dumps
from .process import Process

_MOST_SECONDS = 120


class Trial(Process):
    """It ends with the record, so no step runs and no new call reaches the kernel."""

    # The job itself is due meanwhile.
    grace_seconds = 10

    def begin(self) -> None:
        super().begin()
        reason = "The new code takes too long to reach the place where the job waits."
        self._deadline = self.link.loop.call_later(
            _MOST_SECONDS, self._conclude, reason, context=self.link.outside_jobs
        )

    async def request(self, syscall: str, arguments: dict[str, Json]) -> Json:
        # A file's pieces are sent ahead of the recorded call, which knows it by its hash.
        return None if syscall == "files.stage" else await super().request(syscall, arguments)

    def notify(self, syscall: str, arguments: dict[str, Json]) -> None:
        pass

    def _advance(self) -> None:
        activity, replay = self._activity, self._replay
        if activity.frozen or self._requests:
            return
        if stray := replay.stray:
            self._conclude(f"The new code makes a call that the job has not made: {stray.name}.")
        elif not (missed := replay.missed):
            self._conclude(None)
        else:
            self._deliver()
            if not (activity.ready or self._fetching or self.is_outside() or self.has_timers()):
                self._conclude(f"The new code does not come to the job's call {missed.name}.")

    def _end(self, message: str) -> None:
        self._conclude("The new code ends before the place where the job waits.")

    def _conclude(self, reason: str | None) -> None:
        """It stays among the link's processes, as collecting it would run its `finally` blocks."""
        self.link.send(dumps(["tried", self.job, reason and reason[:255]]))
        self.freeze()

    def freeze(self) -> None:
        self._deadline.cancel()
        super().freeze()

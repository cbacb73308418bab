"""What the host must remember to tell that a job's command has been overtaken by a newer one."""

import asyncio
import json
from collections.abc import Mapping

from ....user.wcdcos.values import Json, dumps
from ...core.state import Run
from .state import JournalState

_ENDED = "NOT EXISTS (SELECT 1 FROM jobs WHERE id = job AND finished_at IS NULL)"


class Commands:
    """A subject is stored only while an unfinished job watches it."""

    def __init__(self, run: Run[JournalState]) -> None:
        self._run = run

    async def load(self) -> tuple[int, dict[str, Json]]:
        """A number above any from before this start, and the latest command on each subject."""

        def load(system: JournalState) -> tuple[int, dict[str, Json]]:
            system.db.run(f"DELETE FROM commands WHERE {_ENDED}")
            found = system.db.rows("SELECT subject, latest FROM commands")
            return system.turn(), {subject: json.loads(latest) for subject, latest in found}

        return await self._run(load)

    def watch(self, job: int, latest: Mapping[str, Json]) -> asyncio.Future[None]:
        rows = [(subject, job, dumps(it)) for subject, it in latest.items()]
        sql = "INSERT OR IGNORE INTO commands VALUES (?, ?, ?)"
        return self._run(lambda system: system.db.run_each(sql, rows))

    def note(self, subject: str, latest: Json) -> asyncio.Future[bool]:
        """Gives whether any job still watches the subject."""

        def note(system: JournalState) -> bool:
            system.db.run(f"DELETE FROM commands WHERE subject = ? AND {_ENDED}", (subject,))
            sql = "UPDATE commands SET latest = ? WHERE subject = ?"
            return bool(system.db.run(sql, (dumps(latest), subject)).rowcount)

        return self._run(note)

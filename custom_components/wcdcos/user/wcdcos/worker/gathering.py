"""Lets `asyncio.gather(*jobs)` wait for a thousand jobs with one recorded call.

A gather shows no result until it has them all, so nobody can tell. That call gives only results:
after a failure, the remaining jobs are awaited one by one, which is what a retry goes by.
"""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

from ..errors import Deadlock, NotFound, PermissionDenied
from ..values import Json
from . import internals
from .tracking import KernelFuture

if TYPE_CHECKING:
    from .process import Process

FEWEST = 8
_MOST = 1000

type _Member = tuple[str, KernelFuture]


class Gatherings:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._forming: dict[object, list[_Member]] = {}

    async def result_of(self, job_id: str) -> list[Json]:
        """The job's result as the only item, or no item if it must be awaited by itself."""
        if (gather := internals.gather_of(asyncio.current_task())) is None:
            return []
        members = self._forming.setdefault(gather, [])
        members.append((job_id, told := KernelFuture()))
        place = len(members) - 1
        if place % _MOST == 0:
            try:
                # The gather's other tasks are all due before this one's next turn.
                await asyncio.sleep(0)
                self._forming.pop(gather, None)
                if len(members) >= FEWEST:
                    await self._wait(members[place : place + _MOST])
            finally:
                _tell(members[place : place + _MOST], [])
        found: list[Json] = await told
        return found

    async def _wait(self, members: list[_Member]) -> None:
        request = {"job_ids": [job_id for job_id, _ in members], "until": "failure"}
        # A record may hold a wait for each job instead, as those of 0.2.0 do.
        if self._process.fits_record("jobs.wait", request):
            # The wait for the one job at fault raises such an error again.
            with suppress(Deadlock, NotFound, PermissionDenied):
                _tell(members, await self._process.call("jobs.wait", request, "all", idle=True))


def _tell(members: list[_Member], results: list[Json]) -> None:
    for index, (_, told) in enumerate(members):
        if not told.done():
            told.set_result(results[index : index + 1])

"""The tool `schedule`: later runs that an agent sets for itself."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from ...errors import Invalid, LimitExceeded, NotFound
from ...functions import Call
from ...values import Json
from ..definitions.vocabulary import TEXT, described, record
from .tools import Listing, Tool

if TYPE_CHECKING:
    from ...context import Context

OTHER_NAMES = ("list_follow_ups", "cancel_follow_up")

_COUNTS = "follow_ups"
_MOST_WAITING = 50
_FURTHEST = timedelta(days=366)
_SET = record(
    {
        "task": described(TEXT | {"maxLength": 2000}, "What you are to do then, in full."),
        "in_minutes": {"type": "number", "minimum": 0, "maximum": _FURTHEST.days * 1440},
        "at": described(TEXT | {"format": "date-time"}, "Or a time, such as 2026-12-31 07:30."),
    },
    ["task"],
)


class FollowUps:
    def __init__(
        self, ctx: Context, agent: str, owner: str, most: int, passed_on: dict[str, Json]
    ) -> None:
        """`passed_on` are a follow-up's arguments. Its `root` is the run that began it all."""
        self._ctx = ctx
        self._function = f"{ctx.app.id}.{agent}"
        self._label = f"Follow-up for {owner}"
        self._most = most
        self._passed_on = passed_on

    def tools(self, listing: Listing) -> list[Tool]:
        one = record({"id": TEXT}, ["id"])
        what = "Have yourself run again later, once, to remind somebody or to check on something."
        return [
            listing.tool(what, _SET, perform=self._set),
            Tool(
                OTHER_NAMES[0], "List the later runs that are set.", record({}), perform=self._list
            ),
            Tool(OTHER_NAMES[1], "Cancel a later run.", one, perform=self._cancel),
        ]

    async def _set(self, given: dict[str, Json]) -> Json:
        now = await self._ctx.now()
        at = _moment(given, now)
        if len(await self._waiting()) >= _MOST_WAITING:
            raise LimitExceeded(f"{_MOST_WAITING} follow-ups are waiting. Cancel one first.")
        await self._charge(now)
        call = Call(self._function, prompt=given["task"], follow_up=True, **self._passed_on)
        job = await self._ctx.submit(call, at=at, detach=True, label=self._label)
        return {"id": job.id, "at": at.isoformat(timespec="minutes")}

    async def _charge(self, now: datetime) -> None:
        """A run and all that follows from it share one count, so that it comes to an end."""
        counts, stamp = self._ctx.personal.collection(_COUNTS), now.timestamp()
        root = self._passed_on["root"]
        if (await counts.update(root, {"at": stamp}, increment={"set": 1}))["set"] > self._most:
            raise LimitExceeded(
                f"This task has had its {self._most} follow-ups. Tell the person that it ends here."
            )
        over = {"at": {"lt": stamp - 2 * _FURTHEST.total_seconds()}}
        for count in await counts.find(over, limit=5):
            await counts.delete(count["id"])

    async def _waiting(self) -> list[str]:
        query: dict[str, Json] = {"function": self._function, "state": "scheduled", "limit": 1000}
        return [
            job["job_id"]
            for job in (await self._ctx.syscall("jobs.list", **query))["jobs"]
            if (job["label"], job["caller"]) == (self._label, self._ctx.app.name)
        ]

    async def _list(self, _: Json) -> Json:
        zone = (await self._ctx.now()).tzinfo
        jobs = [await self._ctx.syscall("jobs.inspect", job_id=it) for it in await self._waiting()]
        return [
            {
                "id": job["job_id"],
                "at": datetime.fromisoformat(job["due_at"]).astimezone(zone).isoformat()[:16],
                "task": job["arguments"]["prompt"],
            }
            for job in sorted(jobs, key=lambda job: job["due_at"])
        ]

    async def _cancel(self, given: dict[str, Json]) -> Json:
        if given["id"] not in await self._waiting():
            raise NotFound(f'No follow-up "{given["id"]}" is waiting. List them to see their ids.')
        await self._ctx.job(given["id"]).cancel()
        return "Cancelled."


def _moment(given: dict[str, Json], now: datetime) -> datetime:
    if ("at" in given) == ("in_minutes" in given):
        raise Invalid('Give either "in_minutes" or "at".')
    if "in_minutes" in given:
        return datetime.fromtimestamp(now.timestamp() + 60 * given["in_minutes"], now.tzinfo)
    at = datetime.fromisoformat(given["at"])
    at = at.replace(tzinfo=at.tzinfo or now.tzinfo)
    if not now <= at <= now + _FURTHEST:
        raise Invalid(f'"at" must be within a year from now, which is {now:%Y-%m-%d %H:%M}.')
    return at

"""What a speaker can ask for. Each is a syscall with the speaker's own rights."""

import asyncio
from dataclasses import dataclass, field

from ....kernel import UNFINISHED, Identity, Kernel
from ....user.wcdcos.values import Json
from ...entities.job_counts import PENDING
from .language import Language, spoken

_MOST_NAMES = 3

type Job = dict[str, Json]


def exports_of(kernel: Kernel) -> list[str]:
    return [f"{app.name}.{export}" for app in kernel.apps.values() for export in app.exports]


def title_of(job: Job) -> str:
    return spoken(job["label"] or job["key"] or job["function"])


@dataclass
class Command:
    kernel: Kernel
    who: Identity
    context: str
    language: Language
    name: str
    """The words of the sentence that name a job."""
    named: list[str] = field(default_factory=list)
    """The jobs that the reply names."""
    choices: dict[str, list[Job]] = field(default_factory=dict)
    """If the reply asks which to cancel: the jobs that each answer stands for."""

    async def run(self) -> str:
        say = self.language.say
        exports = [it for it in exports_of(self.kernel) if self._names_function(it)]
        if not exports:
            return say("unknown_export", name=self.name)
        if len(exports) > 1:
            return self._ask_which([*map(spoken, exports)])
        await self._call("jobs.submit", calls=[[exports[0], {}]])
        return say("started", name=spoken(exports[0]))

    async def pending(self) -> str:
        return await self._tell("pending", list(PENDING))

    async def running(self) -> str:
        return await self._tell("running", ["running"])

    async def failed(self) -> str:
        return await self._tell("failed", ["failed"])

    async def cancel(self) -> str:
        jobs = await self._called()
        titles = sorted(set(map(title_of, jobs)))
        if len(titles) > 1:
            self.named = titles
            self.choices = {it: [job for job in jobs if title_of(job) == it] for it in titles}
            return self._ask_which(titles)
        return await self.cancel_one_of(jobs)

    async def cancel_one_of(self, jobs: list[Job]) -> str:
        """They share a title, and the newest comes first."""
        if len(jobs) <= 1:
            return await self.cancel_all(jobs)
        meant = {"first": jobs[-1:], "last": jobs[:1], "all": jobs}
        answers = self.language.answers
        self.choices = {words: meant[which] for which in meant for words in answers[which]}
        return self.language.say("several", count=len(jobs), name=title_of(jobs[0]))

    async def cancel_all(self, jobs: list[Job]) -> str:
        calls = (self._call("jobs.cancel", job_id=job["job_id"]) for job in jobs)
        count = sum(bool(answer["cancelled"]) for answer in await asyncio.gather(*calls))
        return self.language.say_count(
            "cancelled", count, name=title_of(jobs[0]) if jobs else self.name
        )

    async def _called(self) -> list[Job]:
        """The unfinished jobs with that very name, or else those whose title has all its words."""
        exact: list[Job] = []
        partly: list[Job] = []
        gist = self.language.gist
        page: Json = {"cursor": None}
        while True:
            query = {"state": list(UNFINISHED), "limit": 1000, "cursor": page["cursor"]}
            page = await self._call("jobs.list", **query)
            exact += filter(self._names_job, page["jobs"])
            partly += (job for job in page["jobs"] if gist(self.name) < gist(title_of(job)))
            if page["cursor"] is None:
                break
        jobs = exact or (partly if gist(self.name) else [])
        ids = {job["job_id"] for job in jobs}
        return [job for job in jobs if job["parent_id"] not in ids]

    async def _tell(self, reply: str, states: list[str]) -> str:
        page = await self._call("jobs.browse", states=states)
        titles = list(dict.fromkeys(map(title_of, page["jobs"])))
        self.named = titles[:_MOST_NAMES]
        names = ", ".join(self.named)
        if len(titles) > _MOST_NAMES:
            names = self.language.say("and_others", names=names)
        count = sum(page["counts"].get(state, 0) for state in states)
        return self.language.say_count(reply, count, names=names)

    def _ask_which(self, names: list[str]) -> str:
        listed = self.language.say("or").join(names[: 2 * _MOST_NAMES])
        return self.language.say("ambiguous", names=listed)

    def _names(self, *names: str | None) -> bool:
        gist = self.language.gist
        return gist(self.name) in [gist(name) for name in names if name]

    def _names_function(self, function: str) -> bool:
        return self._names(function, function.partition(".")[2])

    def _names_job(self, job: Job) -> bool:
        return self._names_function(job["function"]) or self._names(job["label"], job["key"])

    async def _call(self, syscall: str, **arguments: Json) -> Json:
        return await self.kernel.call(self.who, syscall, context=self.context, **arguments)

"""What a speaker can ask for. Each is a syscall with the speaker's own rights."""

import asyncio
from dataclasses import dataclass

from ....kernel import UNFINISHED, Identity, Kernel
from ....user.wcdcos.abi import Json
from .language import Language, spoken

_MOST_NAMES = 3


def exports_of(kernel: Kernel) -> list[str]:
    return [f"{app.name}.{export}" for app in kernel.apps.values() for export in app.exports]


@dataclass(frozen=True)
class Command:
    kernel: Kernel
    who: Identity
    context: str
    language: Language
    name: str
    """The words of the sentence that name a job."""

    async def run(self) -> str:
        say = self.language.say
        exports = [it for it in exports_of(self.kernel) if self._names_function(it)]
        if not exports:
            return say("unknown_export", name=self.name)
        if len(exports) > 1:
            return self._ask_which(exports)
        await self._call("jobs.submit", calls=[[exports[0], {}]])
        return say("started", name=spoken(exports[0]))

    async def pending(self) -> str:
        return await self._tell("pending", list(UNFINISHED))

    async def failed(self) -> str:
        return await self._tell("failed", ["failed"])

    async def cancel(self) -> str:
        jobs: list[dict[str, Json]] = []
        page: Json = {"cursor": None}
        while True:
            query = {"state": list(UNFINISHED), "limit": 1000, "cursor": page["cursor"]}
            page = await self._call("jobs.list", **query)
            jobs += filter(self._names_job, page["jobs"])
            if page["cursor"] is None:
                break
        if len(functions := {job["function"] for job in jobs}) > 1:
            return self._ask_which(sorted(functions))
        await asyncio.gather(*(self._call("jobs.cancel", job_id=job["job_id"]) for job in jobs))
        name = _title(jobs[0]) if jobs else self.name
        return self.language.say_count("cancelled", len(jobs), name=name)

    async def _tell(self, reply: str, states: list[str]) -> str:
        page = await self._call("jobs.list", state=states)
        titles = list(dict.fromkeys(map(_title, page["jobs"])))
        names = ", ".join(titles[:_MOST_NAMES])
        if len(titles) > _MOST_NAMES:
            names = self.language.say("and_others", names=names)
        return self.language.say_count(reply, page["total"], names=names)

    def _ask_which(self, functions: list[str]) -> str:
        names = self.language.say("or").join(map(spoken, functions))
        return self.language.say("ambiguous", names=names)

    def _names(self, *names: str | None) -> bool:
        gist = self.language.gist
        return gist(self.name) in [gist(name) for name in names if name]

    def _names_function(self, function: str) -> bool:
        return self._names(function, function.partition(".")[2])

    def _names_job(self, job: dict[str, Json]) -> bool:
        return self._names_function(job["function"]) or self._names(job["label"], job["key"])

    async def _call(self, syscall: str, **arguments: Json) -> Json:
        return await self.kernel.call(self.who, syscall, context=self.context, **arguments)


def _title(job: dict[str, Json]) -> str:
    return spoken(job["label"] or job["key"] or job["function"])

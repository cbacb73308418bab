"""Remembers where each thing was asked, on disk, until all its answers have been given there.

A run hands its context on to its follow-ups, so that is what an errand is known by.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field

from homeassistant.core import Context, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.start import async_at_started
from homeassistant.util.hass_dict import HassKey

from ....kernel import SYSTEM, Event
from ....user.wcdcos.errors import NotFound, Unavailable
from ....user.wcdcos.values import Json
from ...actions.words import Words
from ...host.pictures import submit_with_attachments
from ...setup.runtime import WcdcosEntry
from .conversations import Conversation, Job, unfinished_runs

_LOGGER = logging.getLogger(__name__)

ERRANDS: HassKey[Errands] = HassKey("wcdcos_errands")

_NOTES = "chat/errands"
# About a day in all.
_PAUSES = (2, 5, 15, 30, 60, 120, 300, 900, *[1800] * 46)


@dataclass
class Errand:
    context: str
    owner: str
    agent: str
    conversation_id: str
    place: dict[str, Json]
    jobs: list[str] = field(default_factory=list)
    """The run and its follow-ups, each until its end has been reported."""
    posed: dict[str, float] = field(default_factory=dict)
    """When each question was put to the person in the conversation itself, by token."""


def get_errands(hass: HomeAssistant) -> Errands:
    if ERRANDS not in hass.data:
        raise Unavailable(Words("not_running"))
    return hass.data[ERRANDS]


async def persist(attempt: Callable[[], Awaitable[None]], what: str) -> None:
    """Try for a day, as Telegram or a satellite may be out of reach."""
    for pause in _PAUSES:
        try:
            await attempt()
            return
        except (HomeAssistantError, TimeoutError, Unavailable) as error:
            level = logging.WARNING if pause == _PAUSES[2] else logging.DEBUG
            _LOGGER.log(level, "Could not deliver %s, and will try again: %r", what, error)
        await asyncio.sleep(pause)
    _LOGGER.error("Gave up delivering %s", what)


class Errands:
    def __init__(
        self,
        hass: HomeAssistant,
        entry: WcdcosEntry,
        report: Callable[[Errand, Job], Awaitable[None]],
    ) -> None:
        self._hass, self._entry, self._report = hass, entry, report
        self.kernel = entry.runtime_data.kernel
        self._open: dict[str, Errand] = {}
        self._attended: list[str] = []
        self._settling: dict[str, bool] = {}
        """The errands that are being settled, and whether each needs another look."""

    async def take_up(self, notes: dict[str, dict[str, Json]]) -> None:
        """Before any job runs, so that none ends unseen."""
        self._open = {name: Errand(**it) for name, it in notes.get(_NOTES, {}).items()}
        for errand in list(self._open.values()):
            await self._find_jobs(errand)

        @callback
        def settle_all(_: HomeAssistant) -> None:
            for errand in list(self._open.values()):
                self._settle_soon(errand)

        self._entry.async_on_unload(self.kernel.listen(self._hear))
        self._entry.async_on_unload(async_at_started(self._hass, settle_all))

    def of(self, conversation: Conversation) -> list[Errand]:
        key = conversation.who.name, conversation.agent, conversation.id
        return [it for it in self._open.values() if (it.owner, it.agent, it.conversation_id) == key]

    def of_run(self, conversation: Conversation, job_id: str) -> Errand | None:
        return next((it for it in self.of(conversation) if job_id in it.jobs), None)

    async def begin(
        self,
        conversation: Conversation,
        text: str,
        place: dict[str, Json],
        context: Context,
        attachments: Sequence[tuple[str, bytes]] = (),
    ) -> tuple[Errand, str]:
        """Start a run, and give its errand and its id."""
        who, agent = conversation.who, conversation.agent
        # An automation may say several things in one context.
        key = Context().id if context.id in self._open else context.id
        errand = self._open[key] = Errand(key, who.name, agent, conversation.id, place)
        arguments: dict[str, Json] = {"prompt": text, "conversation_id": conversation.id}
        with self.attending(errand):
            # It goes into the job's own commit, or an earlier one.
            self.store(errand)
            if attachments:
                arguments["attachments"] = list(attachments)
                asker = self._hass, self.kernel, who
                job_id = await submit_with_attachments(*asker, agent, arguments, key)
            else:
                calls = [[agent, arguments]]
                [job_id] = await self.kernel.call(who, "jobs.submit", context=key, calls=calls)
            self._add(errand, [job_id])
        return errand, job_id

    @contextmanager
    def attending(self, errand: Errand) -> Iterator[None]:
        """Report nothing meanwhile: the person is waiting, and may get the answer directly."""
        self._attended.append(errand.context)
        try:
            yield
        finally:
            self._attended.remove(errand.context)
            self._settle_soon(errand)

    def told(self, errand: Errand, job_id: str) -> None:
        if job_id in errand.jobs:
            errand.jobs.remove(job_id)
            self.store(errand)

    def store(self, errand: Errand) -> None:
        written = self.kernel.notes.put(_NOTES, errand.context, asdict(errand))
        # Without storage the submit fails too, and says why.
        written.add_done_callback(lambda it: it.cancelled() or it.exception())

    def _add(self, errand: Errand, job_ids: list[str]) -> None:
        if new := [it for it in job_ids if it not in errand.jobs]:
            errand.jobs += new
            self.store(errand)

    def _hear(self, event: Event) -> None:
        if event.kind != "finished" or not self._open:
            return
        for job in event.data:
            errand = self._open.get(job.context)
            if errand and job.function == errand.agent and job.parent_id is None:
                if job.caller.startswith("app:"):
                    self._add(errand, [job.job_id])
                self._settle_soon(errand)

    def _settle_soon(self, errand: Errand) -> None:
        is_under_way = errand.context in self._settling
        self._settling[errand.context] = True
        if not is_under_way:
            work = self._keep_settling(errand)
            self._entry.async_create_background_task(self._hass, work, "wcdcos errand", False)

    async def _keep_settling(self, errand: Errand) -> None:
        try:
            while self._settling[errand.context]:
                self._settling[errand.context] = False
                await persist(lambda: self._settle(errand), f"an answer of {errand.agent}")
        finally:
            del self._settling[errand.context]

    async def _settle(self, errand: Errand) -> None:
        unfinished = await self._find_jobs(errand)
        for job_id in [it for it in errand.jobs if it not in unfinished]:
            # A job that has been pruned takes with it the answers that could never be delivered.
            with suppress(NotFound):
                job = await self.kernel.call(SYSTEM, "jobs.get", job_id=job_id)
                if errand.context in self._attended or not job["finished_at"]:
                    return
                if job_id in errand.jobs:
                    await self._report(errand, job)
            self.told(errand, job_id)
        is_busy = errand.context in self._attended or self._settling[errand.context]
        if not errand.jobs and not is_busy and errand.context in self._open:
            del self._open[errand.context]
            await self.kernel.notes.delete(_NOTES, errand.context)

    async def _find_jobs(self, errand: Errand) -> list[str]:
        found = await unfinished_runs(self.kernel, errand.agent, errand.conversation_id)
        own = [job_id for job_id, context in found.items() if context == errand.context]
        self._add(errand, own)
        return own

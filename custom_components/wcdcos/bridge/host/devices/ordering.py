"""Keeps an older command from landing after a newer one.

Each call gets a number when it is first made, which its retries keep. Calls that wait for an entity
go out by that number, and one is dropped once a later number has set the same thing.
"""

import asyncio
import bisect
import json
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from homeassistant.core import Context, Event, HomeAssistant, callback
from homeassistant.util.hass_dict import HassKey

from ....kernel import Kernel
from ....user.wcdcos.errors import Error
from ....user.wcdcos.flows.commands import RELATIVE, aspect_of, subject_of
from . import targets

ORDERING: HassKey[Ordering] = HassKey("wcdcos_ordering")


def digest_of(action: str, data: Mapping[str, Any]) -> int:
    """The same for two calls that ask for the same."""
    asked = {key: it for key, it in data.items() if key not in (*targets.SELECTORS, "code")}
    text = json.dumps([action.partition(".")[2], asked], default=str, skipkeys=True)
    return zlib.crc32(text.encode())


class Command(NamedTuple):
    action: str
    order: int
    digest: int


class _Latest(NamedTuple):
    order: int
    missed: int | None
    """Its digest, if the entity was away. An older call for the same is then still needed."""


@dataclass(eq=False)
class Place:
    """A call's place in the lines of the entities that it has yet to reach."""

    order: int
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    entities: set[str] = field(default_factory=set)


class Ordering:
    """It outlives the config entry, since people go on switching things during a reload."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._kernel: Kernel | None = None
        self._order = 0
        self._latest: dict[str, _Latest] = {}
        self._watched: dict[str, object] = {}
        """The subjects that are also on disk, each with a token of its last `watch`."""
        self._own: dict[str, tuple[str, int]] = {}
        """By subject, the context and the number of the last call that a job sent."""
        self._lines: dict[str, list[Place]] = {}

    async def open(self, kernel: Kernel) -> None:
        first, stored = await kernel.commands.load()
        self._order = max(self._order, first)
        if self._kernel is None:
            # What was heard so far in this run is newer than all that is stored.
            order = self.next_order()
            self._latest = {name: it._replace(order=order) for name, it in self._latest.items()}
        self._kernel, self._watched = kernel, dict.fromkeys(stored)
        for subject, latest in stored.items():
            known = self._latest.get(subject)
            if latest and (known is None or known.order <= latest[0]):
                self._latest[subject] = _Latest(*latest)
            elif known:
                self._store(subject)

    def next_order(self) -> int:
        self._order += 1
        return self._order

    def superseded(self, command: Command, entities: Iterable[str]) -> set[str]:
        if RELATIVE.search(command.action):
            return set()
        return {
            entity_id
            for entity_id, subject in _subjects(command.action, entities).items()
            if (latest := self._latest.get(subject))
            and latest.order > command.order
            and latest.missed != command.digest
        }

    def watch(self, job: int, command: Command, entities: Iterable[str]) -> None:
        """Have newer calls stored from now on. It is committed before whatever is asked next."""
        subjects = _subjects(command.action, entities).values()
        if subjects and self._kernel:
            self._watched |= dict.fromkeys(subjects, object())
            stored = self._kernel.commands.watch(job, {it: self._latest.get(it) for it in subjects})
            stored.add_done_callback(lambda it: it.cancelled() or it.exception())

    def sending(self, command: Command, entities: Iterable[str], context: Context) -> None:
        """So that the call keeps its number when it is heard, and so do those that it leads to."""
        for subject in _subjects(command.action, entities).values():
            self._own[subject] = context.id, command.order

    def gave_up(self, command: Command, entities: Iterable[str]) -> None:
        """A call that never reached these still tells what is wanted of them now."""
        for subject in _subjects(command.action, entities).values():
            self._note(subject, _Latest(command.order, command.digest))

    @callback
    def hear(self, event: Event[Any]) -> None:
        domain, verb, data = (event.data[key] for key in ("domain", "service", "service_data"))
        if not aspect_of(domain, verb):
            return
        action, now = f"{domain}.{verb}", self.next_order()
        with suppress(Error):
            entities = targets.resolve(self._hass, action, data).entities
            for entity_id, subject in _subjects(action, entities).items():
                context, order = self._own.get(subject, (None, now))
                missed = not targets.is_available(self._hass, entity_id)
                order = order if context == event.context.id else now
                self._note(subject, _Latest(order, digest_of(action, data) if missed else None))

    def _note(self, subject: str, latest: _Latest) -> None:
        if subject not in self._latest or self._latest[subject].order < latest.order:
            self._latest[subject] = latest
            if subject in self._watched:
                self._store(subject)
            if latest.missed is not None:
                for place in self._lines.get(subject.partition(" ")[0], ()):
                    place.woken.set()

    def _store(self, subject: str) -> None:
        def stored(token: object, watched: asyncio.Future[bool]) -> None:
            # If it failed, the next `open` stores it.
            over = not (watched.cancelled() or watched.exception() or watched.result())
            if over and self._watched.get(subject) is token:
                self._watched.pop(subject, None)

        if self._kernel:
            noting = self._kernel.commands.note(subject, self._latest[subject])
            noting.add_done_callback(partial(stored, self._watched[subject]))

    def line_up(self, place: Place, entities: set[str]) -> None:
        """Stand in the lines of just these entities."""
        for entity_id in entities - place.entities:
            bisect.insort(self._lines.setdefault(entity_id, []), place, key=lambda it: it.order)
        for entity_id in place.entities - entities:
            line = self._lines[entity_id]
            line.remove(place)
            if line:
                line[0].woken.set()
            else:
                del self._lines[entity_id]
        place.entities = entities

    def is_behind(self, place: Place, entities: Iterable[str]) -> bool:
        """A dead bulb that an older call waits for does not hold up its room."""
        return any(
            (line := self._lines.get(entity_id))
            and line[0] is not place
            and line[0].order <= place.order
            and targets.is_available(self._hass, entity_id)
            for entity_id in entities
        )


def _subjects(action: str, entities: Iterable[str]) -> dict[str, str]:
    return {it: subject for it in entities if (subject := subject_of(action, it))}

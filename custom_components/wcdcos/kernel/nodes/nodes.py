"""The paired clusters and the steps that wait for them. Their clients run only while in use."""

import asyncio
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from ...user.wcdcos.values import Json
from ..core.state import Run
from ..process.journal.host import HostCall
from ..process.workers.launch import Launcher
from . import requests
from .cluster import Cluster, Ticket
from .pairing import Pairing
from .step import Step

_IDLE_SECONDS = 60


class Nodes:
    def __init__(self, run: Run[Any]) -> None:
        self.run = run
        self._clusters: dict[str, Cluster] = {}
        self._steps: set[Step] = set()
        self._queues: dict[str, OrderedDict[Ticket, None]] = {}
        self._lacks: dict[str, str | None] = {}
        self._idle: asyncio.TimerHandle | None = None

    async def pair(self, launcher: Launcher, paired: Mapping[str, tuple[str, Pairing]]) -> None:
        """Use these clusters, given by id with their titles, and no others."""
        before, self._clusters = self._clusters, {}
        for id, (title, pairing) in paired.items():
            is_same = id in before and before[id].pairing == pairing
            cluster = (
                before.pop(id) if is_same else Cluster(title, pairing, launcher, self._changed)
            )
            self._clusters[id], cluster.title = cluster, title
        for cluster in before.values():
            cluster.stop()
        if self._steps:
            self._use()
        self._changed()
        await asyncio.gather(*(it.close() for it in before.values()))

    async def close(self) -> None:
        if self._idle:
            self._idle.cancel()
        clusters, self._clusters = self._clusters, {}
        await asyncio.gather(*(it.close() for it in clusters.values()))

    async def serve(self, call: HostCall) -> Json:
        self._steps.add(step := Step(self, call))
        self._use()
        try:
            return await step.outcome()
        finally:
            self._steps.discard(step)
            self._use()

    async def describe(self) -> dict[str, Json]:
        """Each cluster with its nodes, the steps that are under way, and the latest that ended."""
        self._use()
        await asyncio.gather(*(it.refresh() for it in self._clusters.values()))
        clusters = [
            {"title": it.title, "address": it.pairing.address, "connecting": not it.is_known}
            | {"problem": it.problem, "nodes": it.nodes}
            for it in self._clusters.values()
        ]
        waiting: dict[str, int] = {}
        running = []
        for step in self._steps:
            if step.node:
                call = step.call
                running.append(
                    {"job_id": call.job_id, "function": call.function, "node": step.node}
                    | {"name": call.arguments["function"][-1], "tag": step.tag}
                )
            else:
                waiting[step.tag] = waiting.get(step.tag, 0) + 1
        ended = await self.run(requests.latest_runs)
        return {"clusters": clusters, "waiting": waiting, "running": running, "ended": ended}

    def lack_of(self, tag: str) -> str | None:
        """Why no node can run such a step, once that is known."""
        clusters = self._clusters.values()
        if any(it.slots(tag) or not it.is_known for it in clusters):
            return None
        causes = [it.problem for it in clusters if it.problem]
        if not clusters:
            causes = ['No cluster is paired: see "wcdcos node --help".']
        return " ".join([f'The step waits for a node with the tag "{tag}".', *causes])

    @contextmanager
    def queued(self, ticket: Ticket, first: bool) -> Iterator[None]:
        """It gets a cluster in its turn. Leaving the block takes it back, wherever it is."""
        queue = self._queues.setdefault(ticket.tag, OrderedDict())
        queue[ticket] = None
        queue.move_to_end(ticket, last=not first)
        self._admit()
        try:
            yield
        finally:
            queue.pop(ticket, None)
            if ticket.cluster:
                ticket.cluster.release(ticket)
            self._admit()

    def _admit(self) -> None:
        for tag, queue in list(self._queues.items()):
            while ticket := next(iter(queue), None):
                free = [it for it in self._clusters.values() if it.has_room(ticket)]
                if not free:
                    break
                del queue[ticket]
                min(free, key=partial(Cluster.load, tag=tag)).admit(ticket)
            else:
                del self._queues[tag]

    def _changed(self) -> None:
        self._admit()
        before, self._lacks = self._lacks, {tag: self.lack_of(tag) for tag in self._queues}
        for tag, _ in self._lacks.items() - before.items():
            for ticket in self._queues[tag]:
                ticket.changed.set()

    def _use(self) -> None:
        if self._idle:
            self._idle.cancel()
        for cluster in self._clusters.values():
            cluster.start()
        if self._clusters and not self._steps:
            self._idle = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._stop_clients)

    def _stop_clients(self) -> None:
        self._lacks = {}
        for cluster in self._clusters.values():
            cluster.stop()

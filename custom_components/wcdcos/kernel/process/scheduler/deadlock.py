"""Finds waits that could never end: cycles through jobs, dependencies, queues and slots."""

from collections import defaultdict
from collections.abc import Hashable

from ....user.wcdcos.errors import Deadlock
from ....user.wcdcos.values import dumps
from ...core import rows
from ...core.database import IN_LIST
from ..journal import records
from . import queues
from .state import SchedulerState

_FOR_ALL = ("all", "failure")


def check_new_waits(system: SchedulerState) -> None:
    """Of the waits in a cycle, the one that closed it fails."""
    new_waits, system.new_waits = system.new_waits, {}
    new_waits = {job: seqs for job, seqs in new_waits.items() if _holds_anyone_up(system, job)}
    # One graph for all first: a thousand jobs that wait for the same thing have it walked once.
    suspects = _Graph(system, new_waits).stuck() if new_waits else ()
    for job, seqs in reversed(new_waits.items()):
        if not any(("wait", job, seq) in suspects for seq in seqs):
            continue
        graph = _Graph(system, {job: seqs})
        stuck = graph.stuck()
        # A job that only waits for a cycle is freed when that is broken.
        for seq in seqs if job in graph.jobs else ():
            if ("wait", job, seq) in stuck:
                target = next(it for it in graph.any_of["wait", job, seq] if isinstance(it, int))
                records.answer(system, job, seq, _error(system, target))


def _holds_anyone_up(system: SchedulerState, job: int) -> bool:
    return bool(
        system.db.value(
            "SELECT holding OR queue IS NOT NULL"
            " OR EXISTS (SELECT 1 FROM awaits WHERE target = jobs.id)"
            " OR EXISTS (SELECT 1 FROM links WHERE target = jobs.id AND +met = 0)"
            " FROM jobs WHERE id = ?",
            (job,),
        )
    )


class _Graph:
    """What some waits need. A job needs all of its parts; a slot, enough of its holders."""

    def __init__(self, system: SchedulerState, waits: dict[int, list[int]]) -> None:
        self._system = system
        self.all_of: dict[Hashable, list[Hashable]] = defaultdict(list)
        self.any_of: dict[Hashable, list[Hashable]] = defaultdict(list)
        self.jobs: set[int] = set()
        self._needed: dict[Hashable, int] = {}
        """How many of a slot's holders must end: more than one after its limit was lowered."""
        self._frontier: list[int] = []
        self._added: set[tuple[int, int, int]] = set()
        for job, seqs in waits.items():
            self._add_waits(f"job = ? AND seq {IN_LIST}", job, dumps(seqs))
        while self._frontier:
            listed, self._frontier = dumps(self._frontier), []
            self._add_waits(f"job {IN_LIST}", listed)
            self._add_needs(listed)

    def _reach(self, job: int) -> int:
        if job not in self.jobs:
            self.jobs.add(job)
            self._frontier.append(job)
        return job

    def _add_waits(self, condition: str, *parameters: object) -> None:
        sql = f"SELECT job, seq, target, until FROM awaits WHERE {condition}"
        for job, seq, target, until in self._system.db.rows(sql, parameters):
            if (job, seq, target) in self._added:
                continue
            self._added.add((job, seq, target))
            # A wait for all of several jobs is stuck as soon as one of them is.
            wait = "wait", job, seq
            if wait not in self.any_of:
                self.all_of[job].append(wait)
                self.any_of[wait].append(self._reach(target))
            elif until not in _FOR_ALL:
                self.any_of[wait].append(self._reach(target))
            if until in _FOR_ALL:
                self.all_of[wait].append(self._reach(target))

    def _add_needs(self, listed: str) -> None:
        db = self._system.db
        for job, target in db.rows(
            f"SELECT job, target FROM links WHERE job {IN_LIST} AND met = 0", (listed,)
        ):
            self.all_of[job].append(self._reach(target))
        for job, app, function, queue, held, holding, midway in db.rows(
            f"SELECT id, app, function, queue, held, holding, midway FROM jobs WHERE id {IN_LIST}"
            " AND finished_at IS NULL",
            (listed,),
        ):
            if held:
                limit = queues.limits_of(self._system, queue).concurrency
                self._add_slots(job, (queue,), limit, queues.LET_THROUGH)
            if not holding and not midway and app in self._system.apps:
                limit = self._system.apps[app].functions.get(function, {}).get("concurrency") or 0
                if limit:
                    self._add_slots(
                        job, (app, function), limit, "holding = 1 AND app = ? AND function = ?"
                    )

    def _add_slots(self, job: int, name: tuple[str, ...], limit: int, condition: str) -> None:
        if name not in self.any_of:
            holders = self._system.db.column(f"SELECT id FROM jobs WHERE {condition}", name)
            self.any_of[name] = [*map(self._reach, holders)] if len(holders) >= limit else []
            self._needed[name] = len(holders) - limit + 1
        self.all_of[job].append(name)

    def stuck(self) -> set[Hashable]:
        """Cross off all that can end. What is left waits in a circle."""
        nodes = {*self.jobs, *self.all_of, *self.any_of}
        needed_by = defaultdict(list)
        missing = {}
        for node in nodes:
            needs = self.all_of.get(node) or self.any_of.get(node, [])
            enough = len(needs) if self.all_of.get(node) else self._needed.get(node, 1)
            missing[node] = enough if needs else 0
            for need in needs:
                needed_by[need].append(node)
        free = [node for node in nodes if not missing[node]]
        for node in free:
            for other in needed_by[node]:
                missing[other] -= 1
                if missing[other] == 0:
                    free.append(other)
        return nodes.difference(free)


def _error(system: SchedulerState, target: int) -> Deadlock:
    [job] = rows.load_heads(system, [rows.job_id(target)])
    return Deadlock(
        f"Waiting for {rows.name_of(job)} ({rows.job_id(target)}) could never end: it needs this "
        "job to finish first, or a place in a queue or a concurrency slot that this job holds."
    )

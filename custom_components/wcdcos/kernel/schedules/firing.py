"""Submits the jobs of schedules that are due.

A job is stored in the transaction that moves its schedule on, so none is lost or doubled.
"""

import json
import logging

from ...user.wcdcos.errors import Error
from ...user.wcdcos.values import Json, dumps
from ..audit import log as audit
from ..core import rows
from ..core.app import resolve
from ..core.database import Row
from ..core.identity import AUTOMATIONS, SYSTEM, Identity
from ..core.times import iso
from ..process.scheduler import submit
from ..security import groups
from . import rules, table
from .rules import Place
from .state import Request, SchedulesState

_LOGGER = logging.getLogger(__name__)

MOST_CAUGHT_UP = 1000
_ON_TIME_SECONDS = 60
_DAY = 86_400


def fire(system: SchedulesState) -> float | None:
    table.follow_apps(system)
    just_started = not system.schedules_have_fired
    system.schedules_have_fired = True
    place = table.place_of(system)
    for row in system.db.rows(
        "SELECT * FROM schedules WHERE next_at <= ?1 OR place != ?2 OR leap_to > ?1"
        " ORDER BY next_at",
        (system.now, dumps(place)),
    ):
        _Firing(system, row).run(place, just_started)
    earliest: float | None = system.db.value("SELECT min(next_at) FROM schedules")
    return earliest


def clock_stepped(system: SchedulesState, seconds: float) -> None:
    """An interval that was measured from the wrong clock keeps its real length."""
    system.db.run(
        "UPDATE schedules SET done = done + ?1, next_at = next_at + ?1, leap_to = NULL"
        " WHERE anchor = ?2",
        (seconds, system.boot),
    )
    system.emit("schedules")


class _Firing:
    def __init__(self, system: SchedulesState, row: Row) -> None:
        self._system = system
        self._row = row
        self._schedule: dict[str, Json] = json.loads(row["definition"])
        self._name: str = self._schedule.get("name", row["id"])
        self._queue: str = self._schedule.get("queue", f"schedule {row['id']}")

    def run(self, place: Place, just_started: bool) -> None:
        row, now, boot = self._row, self._system.now, self._system.boot
        rule, done = rules.rule_of(self._schedule), row["done"]
        earlier_place = Place(*json.loads(row["place"]))
        if self._clock_came_back():
            self._update("leap_to = NULL")
            done = now
        elif row["next_at"] is not None and row["next_at"] <= now:
            due = rules.latest(rule, earlier_place, done, now, MOST_CAUGHT_UP) or [row["next_at"]]
            if now - row["next_at"] > _DAY:
                self._update("leap_from = ?, leap_to = ?, leap_boot = ?", done, now, boot)
            if due[0] - row["next_at"] > 0.5:
                self._skip(row["next_at"], "too_many", before=iso(due[0]))
            self._settle(due, on_time=not just_started and now - due[-1] <= _ON_TIME_SECONDS)
            done = due[-1]
        elif place == earlier_place:
            return
        if place != earlier_place:
            done = rules.done_after_move(rule, earlier_place, place, done, now)
        table.move(self._system, row["app"], row["id"], rule, place, done)

    def _clock_came_back(self) -> bool:
        """Whether the last leap ahead was the clock's mistake, so that its times are still to come.

        A clock that is a few days behind at a later boot is more likely the mistaken one.
        """
        row, system = self._row, self._system
        margin = _DAY if row["leap_boot"] == system.boot else 30 * _DAY
        return bool(row["leap_to"] and row["leap_from"] <= system.now < row["leap_to"] - margin)

    def _settle(self, due: list[float], on_time: bool) -> None:
        system, missed = self._system, self._schedule.get("missed", "once")
        busy = system.db.value(
            "SELECT 1 FROM jobs WHERE id = ? AND finished_at IS NULL", (self._row["blocker"],)
        )
        room = MOST_CAUGHT_UP - self._backlog() if missed == "all" else 0
        for index, time in enumerate(due):
            is_last = index == len(due) - 1
            if system.now - time > self._schedule.get("within", float("inf")):
                self._skip(time, "too_late")
            elif missed == "all" and not (is_last and on_time):
                if len(due) - index <= room:
                    self._submit(time, blocks=False)
                else:
                    self._skip(time, "too_many")
            elif not is_last or (missed == "skip" and not on_time):
                self._skip(time, "missed")
            elif busy:
                self._skip(time, "still_running")
            else:
                self._submit(time, blocks=True)

    def _backlog(self) -> int:
        count: int = self._system.db.value(
            "SELECT count(*) FROM jobs WHERE state = 'queued' AND held = 1 AND queue = ?",
            (f"{self._row['app']}/{self._queue}",),
        )
        return count

    def _who(self) -> Identity:
        apps = self._system.apps
        if not apps[self._row["app"]].hosted:
            return apps[self._row["app"]].identity
        # A job that acts as its caller has no more rights here than it would have in an automation.
        app = apps.get(self._schedule["run"].partition(".")[0])
        return groups.with_grants(self._system, AUTOMATIONS if app and app.run_grant else SYSTEM)

    def _submit(self, time: float, blocks: bool) -> None:
        system, schedule = self._system, self._schedule
        request = Request(system, self._who())
        arguments = schedule.get("arguments", {})
        within = schedule.get("within")
        try:
            with system.atomic():
                app, function = resolve(system, schedule["run"], request.who.app)
                if "trigger" in app.functions[function]["parameters"].get("properties", {}):
                    arguments = arguments | {"trigger": {"schedule": self._name, "time": iso(time)}}
                title = app.functions[function].get("title")
                [job_id] = submit.submit(
                    request,
                    [[schedule["run"], arguments]],
                    queue=self._queue,
                    label=schedule.get("name") or title or self._name,
                    expires_after=within and time + within - system.now,
                )
                request.detail |= {"schedule": self._name, "time": iso(time)}
                audit.record(request, "jobs.submit")
        except Error as error:
            if self._row["problem"] != error.message:
                _LOGGER.warning('The schedule "%s" could not start its job: %s', self._name, error)
            self._update("problem = ?", error.message)
            self._skip(time, "refused", message=error.message)
            return
        job = rows.number_of(job_id)
        self._update("job = ?, blocker = iif(?, ?, blocker), problem = NULL", job, blocks, job)

    def _skip(self, time: float, reason: str, **more: Json) -> None:
        detail = {"schedule": self._name, "time": iso(time), "reason": reason} | more
        request = Request(self._system, self._who(), scope=f"app:{self._row['app']}", detail=detail)
        audit.record(request, "schedules.skip")
        self._update("skips = skips + 1, last_skip = ?", dumps(detail))

    def _update(self, assignments: str, *values: object) -> None:
        self._system.db.run(
            f"UPDATE schedules SET {assignments} WHERE app = ? AND id = ?",
            (*values, self._row["app"], self._row["id"]),
        )

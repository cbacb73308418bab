"""Picks up where the database says that things stand, after a start or a failed commit."""

from ..apps import catalog
from ..process.jobs import states
from ..process.journal import host
from .state import RecoveryState


def recover(system: RecoveryState) -> None:
    db = system.db
    db.run(
        "UPDATE processes SET finished_at = ?, outcome = (SELECT"
        " iif(state = 'waiting', 'parked', 'stopped') FROM jobs WHERE id = job)"
        " WHERE job IN (SELECT id FROM jobs WHERE state IN ('running', 'waiting'))"
        " AND finished_at IS NULL",
        (system.now,),
    )
    states.requeue(system, db.column("SELECT id FROM jobs WHERE state = 'running'"))
    catalog.recover(system)
    # A write even when there is nothing to recover, as only that shows that the disk works.
    db.run("INSERT OR REPLACE INTO meta VALUES ('recovered_at', ?)", (system.now,))
    if system.active:
        activate(system)


def activate(system: RecoveryState) -> None:
    system.active = True
    system.next_due = 0
    for app in system.apps:
        states.stir(system, app)
    queue = ""
    while queue := system.db.value(
        "SELECT queue FROM jobs INDEXED BY jobs_in_line WHERE state = 'queued' AND held = 1"
        " AND queue > ? ORDER BY queue LIMIT 1",
        (queue,),
    ):
        system.queues.add(queue)
    host.relaunch(system)


def forget_memory(system: RecoveryState) -> None:
    for worker in system.workers:
        worker.gone = True
    for each in (system.workers, system.executions, system.memo, system.new_waits, system.parking):
        each.clear()
    system.trials.clear()
    for later in system.follow_ups():
        later.clear()

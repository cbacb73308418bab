"""Changes to a job's row that leave its state as it is."""

from ....user.wcdcos.values import Json, dumps
from ...core.database import IN_LIST
from .state import JobsState
from .states import ENDED_BADLY, ON_NEWEST, UNFINISHED


def count_attempt(system: JobsState, job: int) -> None:
    system.db.run("UPDATE jobs SET attempts = attempts + 1 WHERE id = ?", (job,))


def set_progress(system: JobsState, job: int, progress: Json) -> None:
    system.db.run("UPDATE jobs SET progress = ? WHERE id = ?", (dumps(progress), job))
    system.jobs_changed = True


def attach(system: JobsState, job: int, root: int) -> None:
    """Make a root that has no children the child of another."""
    sql = "UPDATE jobs SET parent = ?1, pipeline = ?1, depth = 1, prune_at = NULL WHERE id = ?2"
    system.db.run(f"{sql} AND parent IS NULL", (root, job))
    system.jobs_changed = True


def suspect(system: JobsState, jobs: list[int]) -> None:
    """They were in a worker that died, so each runs alone next."""
    system.db.run(f"UPDATE jobs SET strikes = 1 WHERE id {IN_LIST}", (dumps(jobs),))


def begin_cancelling(system: JobsState, jobs: list[int], apps: list[str], error: Json) -> list[int]:
    """Mark and give those of `jobs` that have begun and belong to `apps`."""
    return system.db.column(
        f"UPDATE jobs SET cancelling = 1, error = ? WHERE id {IN_LIST} AND midway"
        f" AND +app {IN_LIST} RETURNING id",
        (dumps(error), dumps(jobs), dumps(apps)),
    )


def let_through(system: JobsState, queue: str, count: int) -> list[tuple[str, str]]:
    """Take jobs from the front of a queue's line, and give their apps and functions."""
    let = system.db.rows(
        "UPDATE jobs SET held = 0 WHERE id IN (SELECT id FROM jobs WHERE queue = ?"
        " AND state = 'queued' AND held = 1 ORDER BY priority DESC, place LIMIT ?)"
        " RETURNING app, function",
        (queue, count),
    )
    return list(dict.fromkeys(map(tuple, let)))


def give_slots_to_begun(system: JobsState, app: str, function: str) -> None:
    sql = "UPDATE jobs SET holding = 1 WHERE app = ? AND function = ? AND midway AND NOT holding"
    system.db.run(sql, (app, function))


def rename_function(system: JobsState, app: str, old: str, new: str) -> None:
    sql = "UPDATE jobs SET function = ? WHERE app = ? AND function = ? AND finished_at IS NULL"
    system.db.run(f"{sql} AND version IS NULL", (new, app, old))
    system.jobs_changed = True


def keep_on_version(system: JobsState, app: str, digest: str) -> None:
    """The newest version is being replaced. Begun jobs and their children go on belonging to it."""
    system.db.run(
        f"UPDATE jobs SET version = ?2 WHERE state IN {UNFINISHED + ENDED_BADLY} AND +app = ?1"
        " AND version IS NULL AND (started_at IS NOT NULL"
        " OR ?1 = (SELECT app FROM jobs AS parents WHERE parents.id = jobs.parent))",
        (app, digest),
    )
    system.jobs_changed = True


def share_version(system: JobsState, parent: int, children: range) -> None:
    """Those in its app belong to the same old version, and stay on it for the same reason."""
    system.db.run(
        "UPDATE jobs SET (version, tried, stays) = (SELECT version, tried, stays FROM jobs"
        " WHERE id = ?1) WHERE id BETWEEN ?2 AND ?3"
        " AND +app = (SELECT app FROM jobs WHERE id = ?1)",
        (parent, children[0], children[-1]),
    )


def move_to_newest(system: JobsState, jobs: list[int]) -> None:
    system.db.run(f"UPDATE jobs SET {ON_NEWEST} WHERE id {IN_LIST}", (dumps(jobs),))
    system.jobs_changed = system.versions_changed = True


def stay(system: JobsState, jobs: list[int], newest: str, reason: str) -> None:
    """They cannot move to the version with this digest."""
    sql = f"UPDATE jobs SET tried = ?, stays = ? WHERE id {IN_LIST} AND version IS NOT NULL"
    system.db.run(sql, (newest, reason, dumps(jobs)))
    system.jobs_changed = True


def leave_batch(system: JobsState, jobs: list[int]) -> None:
    system.db.run(f"UPDATE jobs SET batch = NULL WHERE id {IN_LIST}", (dumps(jobs),))


def keep_batch_result(system: JobsState, job: int, result: str) -> None:
    system.db.run("UPDATE jobs SET batch_result = ? WHERE id = ?", (result, job))


def tag(system: JobsState, jobs: range, tags: list[str]) -> None:
    system.db.run_each("UPDATE jobs SET tag = ? WHERE id = ?", zip(tags, jobs, strict=True))


def shift_due_times(system: JobsState, seconds: float) -> None:
    system.db.run(
        "UPDATE jobs SET due_at = due_at + ?1, expires_at = expires_at + ?1"
        " WHERE anchor = ?2 AND state IN ('blocked', 'scheduled', 'queued')",
        (seconds, system.boot),
    )


def prune_later(system: JobsState, job: int, prune_at: float) -> None:
    system.db.run("UPDATE jobs SET prune_at = ? WHERE id = ?", (prune_at, job))


def prune_children_at(system: JobsState, parent: int, prune_at: float) -> None:
    """Those that have no such time yet."""
    system.db.run(
        "UPDATE jobs SET prune_at = ?1 WHERE parent = ?2 AND id > coalesce((SELECT id FROM jobs"
        " WHERE parent = ?2 AND +prune_at NOT NULL ORDER BY id DESC LIMIT 1), 0)",
        (prune_at, parent),
    )


def mark_from_script(system: JobsState, jobs: range) -> None:
    system.db.run("UPDATE jobs SET from_script = 1 WHERE id BETWEEN ? AND ?", (jobs[0], jobs[-1]))

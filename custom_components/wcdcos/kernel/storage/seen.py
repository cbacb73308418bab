"""Remembers which keys an app has dealt with, so that each is dealt with once."""

from typing import Annotated

from ...user.wcdcos.errors import LimitExceeded
from ...user.wcdcos.values import dumps
from ..core.database import IN_LIST
from ..core.request import Name
from .state import Request

MOST_KEYS = 50_000
MOST_NAMES = 200

type Key = Annotated[str, {"maxLength": 32}]


def take(request: Request, name: Name, keys: list[Key], peek: bool = False) -> list[int]:
    """The places of the new keys. They are the parent's, unless it fails or is cancelled.

    With `peek`, they stay new.
    """
    db, job, app = request.system.db, request.job.job, request.job.app
    if len(keys) > MOST_KEYS:
        raise LimitExceeded(f"{len(keys):,} items are past the limit of {MOST_KEYS:,}.")
    name, listed = f"{app}/{name}", dumps(keys)
    taken = set(
        db.column(
            "SELECT seen.key FROM seen LEFT JOIN jobs ON jobs.id = job"
            f" WHERE name = ? AND seen.key {IN_LIST}"
            " AND coalesce(state, '') NOT IN ('failed', 'cancelled')",
            (name, listed),
        )
    )
    new: dict[str, int] = {}
    for place, key in enumerate(keys):
        if key not in taken:
            new.setdefault(key, place)
    if peek or not new:
        return list(new.values())
    if not (stored := db.value("SELECT count(*) FROM seen WHERE name = ?", (name,))):
        _make_room_for_a_name(request, app)
    owner = db.value("SELECT coalesce(parent, id) FROM jobs WHERE id = ?", (job,))
    db.run_each("INSERT OR REPLACE INTO seen VALUES (?, ?, ?)", ((name, it, owner) for it in new))
    if (excess := stored + len(new) - MOST_KEYS) > 0:
        db.run(
            "DELETE FROM seen WHERE name = ? AND key IN"
            f" (SELECT key FROM seen WHERE name = ? AND key NOT {IN_LIST} ORDER BY job LIMIT ?)",
            (name, name, listed, excess),
        )
    return list(new.values())


def _make_room_for_a_name(request: Request, app: str) -> None:
    """Forget the name that has been unused the longest, as that of a step that is gone."""
    db = request.system.db
    names = db.column(
        "SELECT name FROM seen WHERE name > ? AND name < ? GROUP BY name ORDER BY max(job) DESC",
        (f"{app}/", f"{app}0"),
    )
    db.run(f"DELETE FROM seen WHERE name {IN_LIST}", (dumps(names[MOST_NAMES - 1 :]),))

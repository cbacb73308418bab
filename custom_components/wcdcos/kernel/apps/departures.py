"""Clears away what the kernel holds for a user who is no longer there."""

from ...user.wcdcos.values import Json
from ..core import rows
from ..core.request import Name, Request
from ..process.scheduler import cancel
from ..storage import upkeep
from .state import AppsState


def forget_user(request: Request[AppsState], user: Name, stop: list[Name]) -> Json:
    """Delete their personal scopes and memberships, and cancel their runs of the functions `stop`.

    Gives the jobs that are still `stopping`, and whether `others` of theirs are unfinished. Either
    may write to a personal scope again.
    """
    system, who = request.system, f"user:{user}"
    db, stopped = system.db, set(stop)
    unfinished = (
        "SELECT id, app, function FROM jobs"
        " WHERE origin = ? AND parent IS NULL AND finished_at IS NULL"
    )
    cancelled = sum(
        cancel.cancel_tree(system, job["id"], "cancelled", "Its user was deleted.")
        for job in db.rows(unfinished, (who,))
        if rows.name_of(job) in stopped
    )
    personal = db.column("SELECT DISTINCT scope FROM collections WHERE scope GLOB 'personal:*'")
    scopes = [it for it in personal if it.split(":", 2)[2] == who]
    if scopes:
        upkeep.drop_scopes(system, scopes)
    if memberships := db.run("DELETE FROM members WHERE user = ?", (who,)).rowcount:
        system.memo.pop("identities", None)
        system.emit("grants")
    request.changed, request.detail = bool(cancelled or scopes or memberships), {"user": user}
    left = db.rows(unfinished, (who,))
    stopping = [rows.job_id(job["id"]) for job in left if rows.name_of(job) in stopped]
    return {"stopping": stopping, "others": len(left) > len(stopping)}

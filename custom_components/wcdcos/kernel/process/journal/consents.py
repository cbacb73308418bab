"""Ties a person's yes to the one call that it was asked for."""

import hashlib
from typing import Any

from ....user.wcdcos.errors import PermissionDenied
from ...core.database import canonical
from .state import Request


def _digest(call: list[Any]) -> str:
    return hashlib.sha256(canonical(call).encode(errors="surrogatepass")).hexdigest()


def ask_for(request: Request, call: list[Any] | None) -> None:
    """A rerun may use a number again, so a request with no call clears its place."""
    db, key = request.system.db, (request.job.job, request.seq)
    if call is None:
        db.run("DELETE FROM consents WHERE job = ? AND seq = ?", key)
    else:
        db.run("INSERT OR REPLACE INTO consents VALUES (?, ?, ?)", (*key, _digest(call)))


def use(request: Request, calls: list[list[Any]]) -> None:
    db, job = request.system.db, request.process and request.process.job
    for call in calls:
        seq = db.value(
            "SELECT seq FROM consents JOIN records USING (job, seq) WHERE job = ?"
            " AND consents.digest = ? AND syscall = 'ha.confirm' AND answer ->> '$.value.approved'",
            (job, _digest(call)),
        )
        if seq is None:
            raise PermissionDenied(
                "Nobody has approved this very call, or their yes has been used. "
                "Ask with ctx.confirm(message, call=call)."
            )
        db.run("DELETE FROM consents WHERE job = ? AND seq = ?", (job, seq))

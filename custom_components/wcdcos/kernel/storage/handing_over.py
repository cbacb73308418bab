"""Submits a job together with files that are for it alone."""

from typing import Any

from ...user.wcdcos.errors import PermissionDenied
from ..core import request as core
from ..core.identity import SYSTEM
from ..core.request import Name
from ..process.scheduler.submit import submit
from . import files as stored
from .state import Request


def submit_with_files(
    request: Request,
    function: Name,
    arguments: dict[str, Any],
    files: dict[str, str],
    key: Name | None = None,
) -> list[str]:
    """`files` are in Base64, by path. They go into the job's own scope, and are pruned with it."""
    if request.process:
        raise PermissionDenied("A job hands files on through its pipeline's scope.")
    # Keeping the key's holder would put the files into a job that has begun.
    [job_id] = submit(request, [[function, arguments]], key=key, if_exists="replace")
    scope = f"process:{job_id}"
    for path, data in files.items():
        stored.write(core.Request(request.system, SYSTEM, scope=scope), scope, path, data=data)
    return [job_id]

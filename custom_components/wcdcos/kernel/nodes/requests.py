"""What a step on a node needs of the writer thread."""

from dataclasses import dataclass
from io import BufferedReader
from pathlib import Path
from typing import Annotated, Any

from ...user.wcdcos.errors import Error, LimitExceeded
from ...user.wcdcos.schema import Schema, conform
from ...user.wcdcos.values import MAX_FILE, MIB, Json, dumps
from ..apps.state import AppsState
from ..core import rows
from ..core.request import Name, Request, Wait
from ..core.times import iso
from ..process.journal import host_requests, notes
from ..process.journal.host import HostCall
from ..security import narrowing
from ..security.checks import require_in_scope
from ..storage import copies, paths

HANDLER = "nodes.step"
MOST_BYTES = 2 * MAX_FILE
"""Of one step's files, and of those of all the steps that a cluster has at once."""
_STEPS_KEPT = 200

_TEXT: Schema = {"type": "string"}


def _file(**fields: Schema) -> Schema:
    fields["place"] = {"type": "array"}
    closed = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields} | closed


_INLINE = _file(data=_TEXT)
_STORED = _file(scope=_TEXT, path=_TEXT, sha256=_TEXT, size={"type": "integer", "minimum": 0})


def step(
    request: Request[AppsState],
    tag: Name,
    function: Annotated[list[Name], {"minItems": 2, "maxItems": 2}],
    arguments: dict[str, Any],
    files: list[dict[str, Any]],
) -> Wait:
    for index, file in enumerate(files):
        conform(_INLINE if "data" in file else _STORED, file, ("files", index))
        if "scope" in file:
            require_in_scope(request, "files.read", file["scope"])
    if size_of(files) > MOST_BYTES:
        raise LimitExceeded(f"A step's files may take {MOST_BYTES // MIB} MiB together.")
    request.detail, request.scope = {"tag": tag, "step": function[-1]}, None
    given = {"tag": tag, "function": function, "arguments": arguments, "files": files}
    return host_requests.any_handler(request, HANDLER, given)


def size_of(files: list[dict[str, Json]]) -> int:
    return sum(it.get("size", 0) for it in files)


@dataclass(frozen=True)
class Version:
    code: Path
    spec: dict[str, Json]
    """What the node's sandbox is made from."""


def version_for(system: AppsState, call: HostCall) -> Version | None:
    """The job's own code with today's rights, or None while its app is not there."""
    name = call.who.namespace
    job = system.db.row("SELECT version, grants FROM jobs WHERE id = ?", (call.job,))
    if job is None or (newest := system.apps.get(name)) is None:
        return None
    narrowing.identity_of_job(name, newest, job["grants"]).require("nodes", call.arguments["tag"])
    app = system.old_versions.get(name, {}).get(job["version"], newest)
    if app.code is None:
        return None
    spec = {
        "app": name,
        "digest": app.digest,
        "requirements": app.manifest["requirements"] + app.manifest["node_requirements"],
        "network": newest.manifest["network"],
        "memory_mb": newest.manifest["memory"] or 512,
        "time_zone": system.time_zone,
    }
    return Version(app.code, spec)


def open_file(system: AppsState, job: int, file: dict[str, Json]) -> BufferedReader:
    """The content that the job opened, if it was replaced since. The reader checks its hash."""
    scope, path = file["scope"], paths.normal(file["path"])
    with paths.explained(path):
        return copies.open_kept(system, scope, path, job, file["sha256"]) or paths.open_for_reading(
            paths.folder_of(system.root, scope), paths.parts_of(path)
        )


def changed(file: dict[str, Json]) -> Error:
    return Error(f'"{file["path"]}" has changed since this job opened it.', code="file_changed")


def add_lines(system: AppsState, call: HostCall, lines: list[list[str]]) -> None:
    if number := system.db.value("SELECT executions FROM jobs WHERE id = ?", (call.job,)):
        for level, text in lines:
            notes.add_line(system, call.who.namespace, call.job, number, text, level[:20])


def refund(system: AppsState, call: HostCall, seconds: float) -> None:
    """Time in which no node worked on the step, or worked in vain, is not the job's."""
    if process := system.executions.get(call.job):
        system.outgoing.append((process, dumps(["refund", call.job, call.seq, seconds])))


def note_run(
    system: AppsState, call: HostCall, node: str, seconds: float | None, outcome: str
) -> None:
    given = call.arguments
    id = system.db.value(
        "INSERT INTO node_steps VALUES (NULL,?,?,?,?,?,?,?) RETURNING id",
        (call.job, given["function"][-1], given["tag"], node, system.now, seconds, outcome),
    )
    system.db.run("DELETE FROM node_steps WHERE id <= ?", (id - _STEPS_KEPT,))


def latest_runs(system: AppsState) -> list[dict[str, Json]]:
    return [
        {
            "job_id": rows.job_id(row["job"]),
            "function": rows.name_of(row),
            "ended_at": iso(row["ended_at"]),
        }
        | {key: row[key] for key in ("name", "tag", "node", "seconds", "outcome")}
        for row in system.db.rows(
            "SELECT node_steps.*, app, function FROM node_steps JOIN jobs ON jobs.id = job"
            " ORDER BY node_steps.id DESC"
        )
    ]

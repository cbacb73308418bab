"""A pipeline as a graph that stays small, however many jobs it has."""

from collections import Counter
from sqlite3 import Connection

from ....user.wcdcos.values import Json, dumps
from ...core import rows, scans
from ...core.database import IN_LIST, Row
from ...core.times import iso
from ...security.checks import may_touch
from .browsing import group_of, selection
from .queries import Condition
from .state import Request

MOST_DRAWN_SINGLY = 4
MOST_NODES = 100
_MOST_OUTSIDE = 20
_MOST_SPANS = 50

type Nodes = dict[str, dict[str, Json]]


def graph(request: Request, job_id: str) -> Json:
    """The jobs of a job's pipeline that the caller may see, and those that they depend on.

    A node is one job, or a fan-out whose id is a `group` for `jobs.browse`. Edges lead from a
    parent to its children, and from a dependency to what comes after it.
    """
    [job] = rows.load_heads(request.system, [job_id])
    pipeline_id = f"p{job['pipeline']}"
    inside, visible = selection(request, pipeline_id=pipeline_id), selection(request)
    drawn = scans.run(request, lambda db: _draw(db, job, inside, visible))
    may_change = may_touch(request.who, "jobs.cancel", job)
    return drawn | {"pipeline_id": pipeline_id, "may_change": may_change}


def _draw(db: Connection, job: Row, inside: Condition, visible: Condition) -> dict[str, Json]:
    for by_label in (True, False):
        nodes = _nodes(db, group_of("jobs", by_label), inside)
        if len(nodes) <= MOST_NODES:
            break
    singles = _split_small_groups(db, nodes, by_label, inside)

    def node_of(table: str) -> str:
        alone = f"{table}.pipeline != {job['pipeline']} OR {table}.id IN ({singles})"
        return f"iif({alone}, 'j' || {table}.id, {group_of(table, by_label)})"

    edges = _edges(db, node_of("jobs"), inside)
    outside = list(dict.fromkeys(it["from"] for it in edges if it["from"] not in nodes))
    where, values = visible
    wanted = [int(it[1:]) for it in outside if it.startswith("j")][:_MOST_OUTSIDE]
    nodes |= _single_nodes(db, (f"{where} AND id {IN_LIST}", [*values, dumps(wanted)]))
    own = db.execute(
        f"SELECT {node_of('jobs')} AS node FROM jobs WHERE id = ?", (job["id"],)
    ).fetchone()
    return {
        "nodes": sorted(nodes.values(), key=lambda node: rows.number_of(node["job_id"])),
        "edges": [it for it in edges if it["from"] in nodes and it["from"] != it["to"]],
        "node_of_job": own["node"] if own else None,
    }


def _nodes(db: Connection, name: str, condition: Condition) -> Nodes:
    where, values = condition
    found = db.execute(
        f"SELECT {name} AS name, state, count(*) AS jobs, min(id) AS first, app, function, depth,"
        " min(label) AS label, min(started_at) AS started_at, max(finished_at) AS finished_at,"
        f" max(progress) AS progress FROM jobs WHERE {where} GROUP BY name, state ORDER BY first",
        values,
    )
    by_name: dict[str, list[Row]] = {}
    for row in found:
        by_name.setdefault(row["name"], []).append(row)
    return {name: _node(name, parts) for name, parts in by_name.items()}


def _node(name: str, parts: list[Row]) -> dict[str, Json]:
    first = parts[0]
    counts = {part["state"]: part["jobs"] for part in parts}
    began = min((part["started_at"] for part in parts if part["started_at"]), default=None)
    ends = [part["finished_at"] for part in parts]
    span = {"started_at": iso(began), "finished_at": iso(max(ends)) if all(ends) else None}
    return {
        "id": name,
        "job_id": rows.job_id(first["first"]),
        "function": rows.name_of(first),
        "label": None if name.endswith("/*") else first["label"],
        "depth": first["depth"],
        "counts": counts,
        "progress": rows.parsed(first["progress"]) if Counter(counts).total() == 1 else None,
        "spans": [span] if began else [],
    }


def _single_nodes(db: Connection, condition: Condition) -> Nodes:
    """One node for each job, with a span for each of its latest processes."""
    nodes = _nodes(db, "'j' || id", condition)
    for name, node in nodes.items():
        processes = db.execute(
            "SELECT started_at, finished_at, outcome FROM processes WHERE job = ?"
            " ORDER BY number DESC LIMIT ?",
            (rows.number_of(name), _MOST_SPANS),
        )
        node["spans"] = [
            {"started_at": iso(began), "finished_at": iso(ended), "outcome": outcome}
            for began, ended, outcome in reversed(processes.fetchall())
        ]
    return nodes


def _split_small_groups(db: Connection, nodes: Nodes, by_label: bool, inside: Condition) -> str:
    """Replace small groups by their jobs while there is room, and list those jobs for SQL."""
    room, small, firsts = MOST_NODES - len(nodes), [], []
    for name, node in nodes.items():
        size = Counter(node["counts"]).total()
        if size == 1:
            firsts.append((name, rows.number_of(node["job_id"])))
        elif size <= min(MOST_DRAWN_SINGLY, room + 1):
            room -= size - 1
            small.append(name)
    numbers = [number for _, number in firsts]
    if small:
        where, values = inside
        sql = f"SELECT id FROM jobs WHERE {where} AND {group_of('jobs', by_label)} {IN_LIST}"
        numbers += [row["id"] for row in db.execute(sql, [*values, dumps(small)])]
    for name in small + [name for name, _ in firsts]:
        del nodes[name]
    nodes |= _single_nodes(db, (f"id {IN_LIST}", [dumps(numbers)]))
    return ",".join(map(str, numbers))


def _edges(db: Connection, node: str, inside: Condition) -> list[dict[str, str]]:
    where, values = inside
    sources = {
        "child": f"parent AS source FROM jobs WHERE {where}",
        "after": "target AS source FROM jobs CROSS JOIN links ON job = id"
        f" WHERE {where} AND kind = 'after'",
    }
    return [
        {"from": source, "to": target, "kind": kind}
        for kind, sql in sources.items()
        for source, target in db.execute(
            f"SELECT DISTINCT {node}, node FROM (SELECT DISTINCT {node} AS node, {sql})"
            " CROSS JOIN jobs ON id = source",
            values,
        )
    ]

"""Sends a job's record to a worker: its calls at once, and their answers as they are needed."""

import json

from ....user.wcdcos.abi import CANCEL_SEQ
from ....user.wcdcos.values import MIB, Json, dumps
from ..jobs.executions import Execution
from . import answers
from .state import JournalState

# Hundreds of jobs may wake in one commit.
_SENT_AHEAD = 16 * 1024
_PAGE = MIB

_CALLS = f"""
SELECT seq, syscall, label, digest, effect, spare, exact, idle, wait IS NOT NULL AS is_open,
    length(answer) AS size, iif(seq <= 0 OR (length(answer) < {_SENT_AHEAD}
        AND NOT {answers.IS_NAME}), answer, NULL) AS answer
FROM records WHERE job = ? ORDER BY turn
"""


def send_record(system: JournalState, process: Execution) -> tuple[dict[str, Json], bool]:
    """Give the job's notes by name, and whether another version made some of its calls."""
    job, notes, has_exact = process.job, {}, False
    for row in system.db.run(_CALLS, (job,)):
        process.size += row["size"] or 0
        if row["seq"] < 0:
            notes[row["syscall"]] = json.loads(answers.load(system, process, row["answer"]))
            continue
        answer = "null"
        if row["answer"] and (process.size <= _SENT_AHEAD or row["seq"] == CANCEL_SEQ):
            answer = answers.load(system, process, row["answer"])
        if row["is_open"]:
            status = "idle" if row["idle"] else "busy"
        else:
            status = "answered" if row["size"] else "abandoned"
        head = ["record", job, row["seq"], row["syscall"], row["label"], row["digest"]]
        head += [bool(row["effect"]), status, bool(row["spare"]), bool(row["exact"])]
        system.outgoing.append((process, f"{dumps(head)[:-1]},{answer}]"))
        has_exact |= bool(row["exact"])
        process.count_calls(1)
    process.size += int(system.db.value("SELECT total(size) FROM answers WHERE job = ?", (job,)))
    return notes, has_exact


def send_answers(system: JournalState, process: Execution, seqs: list[Json]) -> None:
    """As many of these as fit in a page, and always the first."""
    found: list[str] = []
    size = 0
    for seq in (it for it in seqs[:1000] if type(it) is int and 0 < it < 2**62):
        sql = "SELECT answer FROM records WHERE job = ? AND seq = ?"
        text = answers.load(system, process, system.db.value(sql, (process.job, seq)))
        if (size := size + len(text)) > _PAGE and found:
            break
        found.append(f'"{seq}":{text}')
    system.expected.add(process)
    system.outgoing.append((process, f'["answers",{process.job},0,{{{",".join(found)}}}]'))

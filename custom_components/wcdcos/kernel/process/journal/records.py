"""A job's record: its calls and their answers, which a replay hands back."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from ....user.wcdcos.abi import CANCEL_SEQ, MAX_FRAME, SETTINGS_SEQ, WITHDRAWN
from ....user.wcdcos.errors import Error, Invalid, LimitExceeded
from ....user.wcdcos.values import MIB, Json, dumps
from ...core.database import IN_LIST, among
from ...core.request import Wait
from ..jobs.states import wake
from .state import JournalState

if TYPE_CHECKING:
    from ..jobs.executions import Execution

HOST_TOPIC = "host"
JOBS_TOPIC = "jobs"
_MASKED = "\\u0000secret:"
_MOST_ANSWER = MAX_FRAME - MIB
_ABANDONED = "(wait IS NULL AND answer IS NULL)"


@dataclass(frozen=True, slots=True)
class Recorded:
    """An answer that is already in its wire form: {"value": ...} or {"error": ...}."""

    answer: dict[str, Json]


def _encoded(outcome: Json) -> tuple[dict[str, Json], str]:
    """An answer and its text. One that cannot be sent becomes an error, and fails no batch."""
    if isinstance(outcome, Error):
        answer = {"error": outcome.to_wire()}
    else:
        answer = outcome.answer if isinstance(outcome, Recorded) else {"value": outcome}
    try:
        text = dumps(answer)
        size = len(text.encode())
    except (ValueError, TypeError, RecursionError) as error:
        return _encoded(Invalid(f"The answer is not JSON: {error!s:.200}", code="not_json"))
    if size > _MOST_ANSWER:
        limit = f"the limit is {_MOST_ANSWER // MIB} MiB"
        return _encoded(LimitExceeded(f"The answer takes {size:,} bytes; {limit}."))
    return answer, text


def _texts(system: JournalState, app: str, outcome: Json) -> tuple[str, str]:
    """An answer as it is sent, and as it is stored."""
    answer, text = _encoded(outcome)
    masked = system.vault.mask(app, answer)
    return text, text if masked is answer else dumps(masked)


def send_unrecorded(system: JournalState, process: Execution, seq: int, outcome: Json) -> None:
    send(system, process, seq, _encoded(outcome)[1])


def send(system: JournalState, process: Execution, seq: int, answer: str) -> None:
    system.outgoing.append((process, f'["answer",{process.job},{seq},{answer}]'))


def add(
    system: JournalState,
    process: Execution,
    call: tuple[int, str, str, str],
    effect: bool,
    outcome: Json,
) -> None:
    """Record a call, `(seq, syscall, label, digest)`, with its answer or as open."""
    seq, syscall, label, digest = call
    head = process.job, seq, syscall, system.vault.redact(process.app, label), digest, effect
    if not isinstance(outcome, Wait):
        text, stored = _texts(system, process.app, outcome)
        system.db.run(
            "INSERT OR REPLACE INTO records"
            " (job, seq, syscall, label, digest, effect, turn, answer) VALUES (?,?,?,?,?,?,?,?)",
            (*head, system.turn(), stored),
        )
        send(system, process, seq, text)
        return
    due_at = None if outcome.timeout is None else system.now + outcome.timeout
    state = dumps(system.vault.mask(process.app, outcome.state))
    system.db.run(
        "INSERT OR REPLACE INTO records VALUES (?,?,?,?,?,?,0,?,?,?,?,?,?,NULL)",
        (*head, system.turn(), outcome.idle, due_at, system.boot, outcome.topic, state),
    )
    system.wake_at(due_at)


def answer(system: JournalState, job: int, seq: int, outcome: Json) -> bool:
    """Answer an open call, and tell whether it still was one."""
    process = system.executions.get(job)
    app = process.app if process else system.db.value("SELECT app FROM jobs WHERE id = ?", (job,))
    text, stored = _texts(system, app, outcome)
    if not _close(system, job, seq, stored):
        return False
    if process:
        send(system, process, seq, text)
    else:
        wake(system, job)
    return True


def _close(system: JournalState, job: int, seq: int, stored: str | None) -> bool:
    call = "WHERE job = ? AND seq = ? AND wait IS NOT NULL"
    if (row := system.db.row(f"SELECT topic FROM records {call}", (job, seq))) is None:
        return False
    system.db.run(
        f"UPDATE records SET answer = ?, turn = ?, wait = NULL, due_at = NULL, topic = NULL {call}",
        (stored, system.turn(), job, seq),
    )
    _stop_waiting(system, job, seq, row["topic"])
    return True


def _stop_waiting(system: JournalState, job: int, seq: int, topic: str | None) -> None:
    if topic == HOST_TOPIC:
        system.on_loop.append(partial(system.host.stop, job, seq))
    elif topic == JOBS_TOPIC:
        system.db.run("DELETE FROM awaits WHERE job = ? AND seq = ?", (job, seq))


def abandon(
    system: JournalState, process: Execution, call: tuple[int, str, str, str], runs_on: bool
) -> None:
    """The job no longer waits for this call. A timer runs on, and so does an action once begun."""
    seq, syscall, label, digest = call
    row = system.db.row(
        "SELECT wait ->> 'begun' AS begun FROM records WHERE job = ? AND seq = ?",
        (process.job, seq),
    )
    if row is None:
        system.db.run(
            "INSERT INTO records (job, seq, syscall, label, digest, effect, turn)"
            " VALUES (?,?,?,?,?,0,?)",
            (process.job, seq, syscall, label, digest, system.turn()),
        )
    elif row["begun"]:
        system.on_loop.append(partial(system.host.leave_running, process.job, seq))
    elif not runs_on:
        _close(system, process.job, seq, None)


def add_cancel(system: JournalState, job: int) -> None:
    system.db.run(
        "INSERT OR IGNORE INTO records (job, seq, syscall, label, digest, effect, turn, answer)"
        " VALUES (?, ?, 'cancel', '', '', 0, ?, 'null')",
        (job, CANCEL_SEQ, system.turn()),
    )
    if process := system.executions.get(job):
        send(system, process, CANCEL_SEQ, "null")
    else:
        wake(system, job)
    # An action that has not begun must not slip through while the cancel is on its way.
    for seq in system.db.column(
        "UPDATE records SET effect = 0 WHERE job = ? AND +topic = ? AND wait ->> 'begun' IS NULL"
        " RETURNING seq",
        (job, HOST_TOPIC),
    ):
        answer(system, job, seq, withdrawn())


def withdrawn() -> Error:
    return Error("The job was cancelled before this call began.", code=WITHDRAWN)


def replay_messages(system: JournalState, app: str, job: int) -> tuple[list[str], Json]:
    """The job's record as messages for a worker, and the settings that it has kept, if any."""
    messages, settings = [], None
    for row in system.db.run("SELECT * FROM records WHERE job = ? ORDER BY turn", (job,)):
        stored = row["answer"] or "null"
        if _MASKED in stored:
            stored = dumps(system.vault.unmask(app, json.loads(stored)))
        if row["seq"] == SETTINGS_SEQ:
            settings = json.loads(stored)
            continue
        if row["wait"] is not None:
            status = "idle" if row["idle"] else "busy"
        else:
            status = "abandoned" if row["answer"] is None else "answered"
        head = ["record", job, row["seq"], row["syscall"], row["label"], row["digest"]]
        head += [bool(row["effect"]), status, bool(row["spare"])]
        messages.append(f"{dumps(head)[:-1]},{stored}]")
    return messages, settings


def rewind(
    system: JournalState,
    job: int,
    forget: Sequence[int] = (),
    spare: Sequence[int] = (),
    last: Sequence[int] = (),
) -> None:
    """Make ready for a rerun: drop the failure, the clean-up, and the reads that led to them.

    Args:
        forget: The calls that failed, and those of the clean-up.
        spare: The calls made after the failure, which a rerun may never come to.
        last: The failed branches' latest calls, on which no other branch can have built.
    """
    _drop(system, f"job = ? AND seq {IN_LIST}", job, dumps([*forget, CANCEL_SEQ, SETTINGS_SEQ]))
    _drop_reads_after_effects(system, "job = ?1", job)
    if last:
        chosen = "job = ?1 AND seq IN (SELECT value FROM json_each(?2))"
        _drop_reads_after_effects(system, chosen, job, dumps(last))
    if spare:
        chosen = f"job = ? AND seq {IN_LIST}"
        _drop(system, f"{chosen} AND {_ABANDONED}", job, dumps(spare))
        system.db.run(f"UPDATE records SET spare = 1 WHERE {chosen}", (job, dumps(spare)))


def _drop_reads_after_effects(system: JournalState, chosen: str, *parameters: object) -> None:
    done = f"(effect AND NOT {_ABANDONED})"
    latest = f"SELECT coalesce(max(turn), 0) FROM records WHERE {chosen} AND {done}"
    _drop(system, f"{chosen} AND NOT {done} AND turn > ({latest})", *parameters)


def drop_all(system: JournalState, jobs: list[int]) -> None:
    is_listed, listed = among(jobs)
    if _drop(system, f"job {is_listed}", listed):
        system.db.run(f"DELETE FROM file_reads WHERE job {is_listed}", (listed,))
        system.db.run(f"DELETE FROM watches WHERE job {is_listed}", (listed,))


def keep_only(system: JournalState, job: int, digests: dict[int, str]) -> None:
    """For a job that starts over. The calls that it keeps, open or answered, get these digests."""
    if not digests:
        drop_all(system, [job])
        return
    _drop(system, f"job = ? AND seq NOT {IN_LIST}", job, dumps(list(digests)))
    system.db.run_each(
        "UPDATE records SET digest = ? WHERE job = ? AND seq = ?",
        [(digest, job, seq) for seq, digest in digests.items()],
    )


def drop_open(system: JournalState, jobs: list[int]) -> None:
    """For jobs that ended badly. Timers stay, so that a retry keeps their deadlines."""
    listed = dumps(jobs)
    _drop(system, f"job {IN_LIST} AND wait IS NOT NULL AND topic IS NOT NULL", listed)
    _drop(system, f"job {IN_LIST} AND seq = {CANCEL_SEQ}", listed)


def _drop(system: JournalState, condition: str, *parameters: object) -> bool:
    dropped = system.db.rows(
        f"DELETE FROM records WHERE {condition} RETURNING job, seq, topic", parameters
    )
    for call in dropped:
        _stop_waiting(system, *call)
    return bool(dropped)

"""A job's record: its calls and their answers, which a replay hands back."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ....user.wcdcos.abi import APPROVAL, CANCEL_SEQ, SETTINGS_SEQ, WITHDRAWN
from ....user.wcdcos.errors import Error
from ....user.wcdcos.values import Json, dumps
from ...core.database import IN_LIST, among
from ...core.request import Wait
from ..jobs.states import wake
from . import answers
from .state import JournalState

if TYPE_CHECKING:
    from ..jobs.executions import Execution

HOST_TOPIC = "host"
JOBS_TOPIC = "jobs"
_ABANDONED = "(wait IS NULL AND answer IS NULL)"


def send_unrecorded(system: JournalState, process: Execution, seq: int, outcome: Json) -> None:
    """Steps make such calls, and a step may act on what it is told."""
    system.commit_first = True
    send(system, process, seq, answers.encode(outcome))


def send(system: JournalState, process: Execution, seq: int, answer: str) -> None:
    system.expected.add(process)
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
        text = answers.encode(outcome)
        system.db.run(
            "INSERT OR REPLACE INTO records"
            " (job, seq, syscall, label, digest, effect, turn, answer) VALUES (?,?,?,?,?,?,?,?)",
            (*head, system.turn(), answers.store(system, process.job, text)),
        )
        send(system, process, seq, text)
        return
    due_at = None if outcome.timeout is None else system.now + outcome.timeout
    state = dumps(outcome.state)
    system.db.run(
        "INSERT OR REPLACE INTO records (job, seq, syscall, label, digest, effect,"
        " turn, idle, due_at, anchor, topic, wait) VALUES (?,?,?,?,?,?,?,?,?,?,?,?)",
        (*head, system.turn(), outcome.idle, due_at, system.boot, outcome.topic, state),
    )
    system.wake_at(due_at)


def answer(system: JournalState, job: int, seq: int, outcome: Json) -> bool:
    """Answer an open call, and tell whether it still was one."""
    return answer_all(system, [(job, seq, outcome)])


def answer_all(system: JournalState, calls: Iterable[tuple[int, int, Json]]) -> bool:
    """Give each `(job, seq, outcome)` its answer, and tell whether any still was open."""
    answered = []
    for job, seq, outcome in calls:
        text = answers.encode(outcome)
        if _close(system, job, seq, text):
            answered.append(job)
            _tell(system, job, seq, text)
    _wake(system, answered)
    return bool(answered)


def _tell(system: JournalState, job: int, seq: int, text: str) -> None:
    if process := system.executions.get(job):
        send(system, process, seq, text)


def _wake(system: JournalState, jobs: list[int]) -> None:
    """A job that is in no worker finds its answers in its record."""
    wake(system, [job for job in jobs if job not in system.executions])


def _close(system: JournalState, job: int, seq: int, text: str | None) -> bool:
    call = "WHERE job = ? AND seq = ? AND wait IS NOT NULL"
    if (row := system.db.row(f"SELECT topic, syscall FROM records {call}", (job, seq))) is None:
        return False
    system.db.run(
        f"UPDATE records SET answer = ?, turn = ?, wait = NULL, due_at = NULL, topic = NULL {call}",
        (text and answers.store(system, job, text), system.turn(), job, seq),
    )
    _stop_waiting(system, job, seq, row["topic"], row["syscall"])
    return True


def _stop_waiting(
    system: JournalState, job: int, seq: int, topic: str | None, syscall: str
) -> None:
    if topic == HOST_TOPIC:
        system.on_loop.append(partial(system.host.stop, job, seq))
        if syscall == APPROVAL:
            # Its prompt is out even while no handler runs, as during a start or for a held job.
            system.emit("approval_over")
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
        system.ahead.append(partial(system.host.leave_running, process.job, seq))
    elif not runs_on:
        _close(system, process.job, seq, None)


def _add_own(system: JournalState, job: int, seq: int, name: str, turn: int, answer: str) -> bool:
    return bool(
        system.db.run(
            "INSERT OR IGNORE INTO records (job, seq, syscall, label, digest, effect, turn, answer)"
            " VALUES (?, ?, ?, '', '', 0, ?, ?)",
            (job, seq, name, turn, answer),
        ).rowcount
    )


def add_stop(system: JournalState, jobs: list[int], error: Error | None = None) -> bool:
    """Have jobs unwind and end with `error`, or as cancelled. False if all were told before."""
    answer = dumps(error and error.to_wire())
    told = [it for it in jobs if _add_own(system, it, CANCEL_SEQ, "cancel", system.turn(), answer)]
    for job in told:
        _tell(system, job, CANCEL_SEQ, answer)
    _wake(system, told)
    return bool(told)


def stop_short(system: JournalState, job: int, error: Error) -> bool:
    """For a job that took its worker down: have it unwind from its last call, and go no further."""
    sql = "SELECT seq FROM records WHERE job = ? AND seq > 0 ORDER BY turn DESC LIMIT 1"
    if (last := system.db.value(sql, (job,))) is None or not add_stop(system, [job], error):
        return False
    system.db.run(
        "UPDATE records SET turn = ? WHERE job = ? AND seq = ? AND answer IS NOT NULL",
        (system.turn(), job, last),
    )
    return True


def add_cancel(system: JournalState, jobs: list[int]) -> None:
    add_stop(system, jobs)
    # An action that has not begun must not slip through while the cancel is on its way.
    not_begun = system.db.rows(
        f"UPDATE records SET effect = 0 WHERE job {IN_LIST} AND +topic = ?"
        " AND wait ->> 'begun' IS NULL RETURNING job, seq",
        (dumps(jobs), HOST_TOPIC),
    )
    answer_all(system, [(job, seq, withdrawn()) for job, seq in not_begun])


def withdrawn() -> Error:
    return Error("The job was cancelled before this call began.", code=WITHDRAWN)


def set_note(system: JournalState, job: int, seq: int, name: str, value: Json) -> None:
    """Keep something that every later replay is told at its start."""
    _drop(system, "job = ? AND seq = ?", job, seq)
    _add_own(system, job, seq, name, 0, answers.store(system, job, dumps(value)))


def pair_by_content(system: JournalState, jobs: list[int]) -> None:
    """For jobs that go on in code that may not fit their records. It need not finish a wait."""
    system.db.run(
        f"UPDATE records SET exact = 1, spare = spare OR answer IS NULL WHERE job {IN_LIST}",
        (dumps(jobs),),
    )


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
    # A retry makes those calls again, so the host must first have let go of them.
    system.commit_first = True
    listed = dumps(jobs)
    _drop(system, f"job {IN_LIST} AND wait IS NOT NULL AND topic IS NOT NULL", listed)
    _drop(system, f"job {IN_LIST} AND seq = {CANCEL_SEQ}", listed)


def _drop(system: JournalState, condition: str, *parameters: object) -> bool:
    dropped = system.db.rows(
        f"DELETE FROM records WHERE {condition}"
        f" RETURNING job, seq, topic, syscall, {answers.IS_NAME}",
        parameters,
    )
    for job, seq, topic, syscall, _ in dropped:
        _stop_waiting(system, job, seq, topic, syscall)
    if with_long_answers := {job for job, *_, is_long in dropped if is_long}:
        answers.drop_unused(system, with_long_answers)
    return bool(dropped)

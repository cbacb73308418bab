"""The log of messages behind every channel, and its bounds."""

import json
from collections.abc import Callable, Iterator

from ...user.wcdcos.errors import Error
from ...user.wcdcos.values import MIB, Json, dumps
from ..core.ageing import prune_log
from ..core.database import IN_LIST, Row
from ..core.identity import matches
from ..core.request import Wait
from ..core.times import next_day
from ..process.jobs.states import UNFINISHED
from ..process.journal import records
from ..security.checks import KERNEL_CHANNELS
from .state import MessagingState

KEEP_SECONDS = 7 * 86_400
MOST_MESSAGES = 10_000
MOST_CHANGES = 100_000
MOST_BYTES = 64 * MIB

type Poll = Callable[[MessagingState, dict[str, Json]], Json]
"""Gives a reader's next answer, or None after moving `after` in its state past what it skipped."""


def append(system: MessagingState, channel: str, sender: str, body: str) -> int:
    """Store a message. Readers hear of it through `wake_readers`."""
    db, id = system.db, system.turn()
    plain = not channel.startswith(KERNEL_CHANNELS)
    row = id, channel, plain, sender, system.now, body, system.steady_time.skew
    db.run("INSERT INTO messages VALUES (?,?,?,?,?,?,?)", row)
    [(count, size)] = db.rows(
        "INSERT INTO channels VALUES (?1, ?2, 1, ?3, 0, ?4) ON CONFLICT DO UPDATE SET"
        " messages = messages + 1, size = size + ?3, last_at = ?4 RETURNING messages, size",
        (channel, plain, len(body.encode()), system.now),
    )
    most = MOST_CHANGES if channel.startswith(("documents:", "files:")) else MOST_MESSAGES
    while count > most or size > MOST_BYTES:
        _trim(system, "channel = ? ORDER BY id LIMIT ?", channel, max(count // 100, 1))
        [(count, size)] = db.rows("SELECT messages, size FROM channels WHERE name = ?", (channel,))
    system.wake_at(system.on_the_clock(next_day(system.steady + KEEP_SECONDS)))
    return id


def _trim(system: MessagingState, selection: str, *parameters: object) -> None:
    dropped = system.db.rows(
        f"DELETE FROM messages WHERE id IN (SELECT id FROM messages WHERE {selection})"
        " RETURNING length(CAST(body AS BLOB)), id, channel",
        parameters,
    )
    system.db.run_each(
        "UPDATE channels SET messages = messages - 1, size = size - ?,"
        " trimmed_to = max(trimmed_to, ?) WHERE name = ?",
        map(tuple, dropped),
    )


def matching(column: str, pattern: str) -> tuple[str, str]:
    if "*" not in pattern:
        return f"{column} = ?", pattern
    return f"plain AND +{column} GLOB ?", _as_glob(pattern)


def _as_glob(pattern: str) -> str:
    return pattern.replace("[", "[[]").replace("?", "[?]")


def read(system: MessagingState, pattern: str, after: int, limit: int) -> list[Row] | Error:
    """The messages after a position, or the error that says that some are gone."""
    condition, value = matching("name", pattern)
    gap_end = system.db.value(
        f"SELECT min(trimmed_to) FROM channels WHERE {condition} AND trimmed_to > ?", (value, after)
    )
    condition, value = matching("channel", pattern)
    found, size = [], 0
    # What a pattern's other channels still hold from before the gap comes first.
    cursor = system.db.run(
        f"SELECT * FROM messages WHERE {condition} AND id > ? AND id < ? ORDER BY id LIMIT ?",
        (value, after, gap_end or 2**62, limit),
    )
    for row in cursor:
        found.append(row)
        if (size := size + len(row["body"])) > MIB:
            break
    cursor.close()
    if gap_end and not found:
        return missed(
            f'This reader fell behind what "{pattern}" keeps, so it has missed some messages.',
            gap_end,
        )
    return found


def missed(message: str, position: int) -> Error:
    return Error(message, code="messages_missed", position=position)


def poll_or_wait(
    system: MessagingState, poll: Poll, state: dict[str, Json], timeout: float | None = None
) -> Json:
    if (answer := poll(system, state)) is not None:
        return answer
    pattern = state["channel"]
    return Wait(state, timeout, f"*{_as_glob(pattern)}" if "*" in pattern else f"={pattern}")


def wake_readers(system: MessagingState, channel: str, poll: Poll) -> None:
    db = system.db
    columns = "SELECT job, seq, app, wait, turn FROM records JOIN jobs ON jobs.id = job"
    readers = db.rows(f"{columns} WHERE topic = ?", (f"={channel}",))
    if not channel.startswith(KERNEL_CHANNELS):
        readers += db.rows(
            f"{columns} WHERE topic > '*' AND topic < '+' AND ? GLOB substr(topic, 2)", (channel,)
        )
    readers.sort(key=lambda reader: reader["turn"])
    records.answer_all(system, _poll_each(system, readers, poll))


def _poll_each(
    system: MessagingState, readers: list[Row], poll: Poll
) -> Iterator[tuple[int, int, Json]]:
    for job, seq, app, stored, _ in readers:
        state = json.loads(system.vault.unseal(app, stored)[0])
        position = state["after"]
        if (answer := poll(system, state)) is not None:
            yield job, seq, answer
        elif state["after"] != position:
            system.db.run(
                "UPDATE records SET wait = json_set(wait, '$.after', ?) WHERE job = ? AND seq = ?",
                (state["after"], job, seq),
            )


def drop(system: MessagingState, names: list[str]) -> None:
    listed = dumps(names)
    if system.db.run(f"DELETE FROM channels WHERE name {IN_LIST}", (listed,)).rowcount:
        system.db.run(f"DELETE FROM messages WHERE channel {IN_LIST}", (listed,))


def prune(system: MessagingState) -> float | None:
    """Drop old messages, and say when to look again. Those to a job stay as long as it does."""

    def delete(ids: list[int]) -> None:
        _trim(system, f"id {IN_LIST}", dumps(ids))
        _forget_empty(system)

    return prune_log(system, "messages", KEEP_SECONDS, delete, "channel NOT GLOB 'process:*'")


def _forget_empty(system: MessagingState) -> None:
    """An empty channel is remembered while a reader may yet have to learn what it has missed."""
    db = system.db
    readers = db.rows("SELECT channel, min(position) FROM subscriptions GROUP BY channel")
    oldest_jobs = db.rows(
        f"SELECT app, min(since) FROM jobs WHERE state IN {UNFINISHED} GROUP BY +app"
    )
    positions = [
        *map(tuple, readers),
        *map(tuple, db.rows("SELECT DISTINCT channel, 0 FROM watches")),
    ]
    for name, since in oldest_jobs:
        grants = system.apps[name].identity.grants["receive"] if name in system.apps else ("*",)
        positions += [(pattern, since) for pattern in grants]
    forgotten = [
        name
        for name, trimmed_to in db.rows(
            "SELECT name, trimmed_to FROM channels WHERE messages = 0 AND last_at < ?",
            (system.now - 12 * KEEP_SECONDS,),
        )
        if not any(at < trimmed_to and matches(pattern, name) for pattern, at in positions)
    ]
    drop(system, forgotten)

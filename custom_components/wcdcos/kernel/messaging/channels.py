"""The log of messages behind every channel, and its bounds."""

import json
from collections.abc import Callable

from ...user.wcdcos.errors import Error
from ...user.wcdcos.values import MIB, Json, dumps
from ..core.database import IN_LIST, Row
from ..core.request import Wait
from ..core.times import next_day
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
    db.run(
        "INSERT INTO messages VALUES (?,?,?,?,?,?)", (id, channel, plain, sender, system.now, body)
    )
    [(count, size)] = db.rows(
        "INSERT INTO channels VALUES (?1, ?2, 1, ?3, 0, ?4) ON CONFLICT DO UPDATE SET"
        " messages = messages + 1, size = size + ?3, last_at = ?4 RETURNING messages, size",
        (channel, plain, len(body.encode()), system.now),
    )
    most = MOST_CHANGES if channel.startswith(("documents:", "files:")) else MOST_MESSAGES
    while count > most or size > MOST_BYTES:
        _trim(system, "channel = ? ORDER BY id LIMIT ?", channel, max(count // 100, 1))
        [(count, size)] = db.rows("SELECT messages, size FROM channels WHERE name = ?", (channel,))
    system.wake_at(next_day(system.now + KEEP_SECONDS))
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


def _matching(column: str, pattern: str) -> tuple[str, str]:
    if "*" not in pattern:
        return f"{column} = ?", pattern
    return f"plain AND +{column} GLOB ?", _as_glob(pattern)


def _as_glob(pattern: str) -> str:
    return pattern.replace("[", "[[]").replace("?", "[?]")


def read(system: MessagingState, pattern: str, after: int, limit: int) -> list[Row] | Error:
    """The messages after a position, or the error that says that some are gone."""
    condition, value = _matching("name", pattern)
    gap_end = system.db.value(
        f"SELECT min(trimmed_to) FROM channels WHERE {condition} AND trimmed_to > ?", (value, after)
    )
    condition, value = _matching("channel", pattern)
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
        return Error(
            f'This reader fell behind what "{pattern}" keeps, so it has missed some messages.',
            code="messages_missed",
            position=gap_end,
        )
    return found


def poll_or_wait(
    system: MessagingState, poll: Poll, state: dict[str, Json], timeout: float | None = None
) -> Json:
    if (answer := poll(system, state)) is not None:
        return answer
    pattern = state["channel"]
    return Wait(state, timeout, f"*{_as_glob(pattern)}" if "*" in pattern else f"={pattern}")


def wake_readers(system: MessagingState, channel: str, poll: Poll) -> None:
    db, vault = system.db, system.vault
    columns = "SELECT job, seq, app, wait, turn FROM records JOIN jobs ON jobs.id = job"
    readers = db.rows(f"{columns} WHERE topic = ?", (f"={channel}",))
    if not channel.startswith(KERNEL_CHANNELS):
        readers += db.rows(
            f"{columns} WHERE topic > '*' AND topic < '+' AND ? GLOB substr(topic, 2)", (channel,)
        )
    for job, seq, app, stored, _ in sorted(readers, key=lambda reader: reader["turn"]):
        state = vault.unmask(app, json.loads(stored))
        position = state["after"]
        if (answer := poll(system, state)) is not None:
            records.answer(system, job, seq, answer)
        elif state["after"] != position:
            db.run(
                "UPDATE records SET wait = json_set(wait, '$.after', ?) WHERE job = ? AND seq = ?",
                (state["after"], job, seq),
            )


def drop(system: MessagingState, names: list[str]) -> None:
    listed = dumps(names)
    if system.db.run(f"DELETE FROM channels WHERE name {IN_LIST}", (listed,)).rowcount:
        system.db.run(f"DELETE FROM messages WHERE channel {IN_LIST}", (listed,))


def prune(system: MessagingState) -> float | None:
    """Drop old messages, and say when to look again. Those to a job stay as long as it does."""
    # One that a wrong clock dated far ahead must not keep all later ones from going.
    ageing = "channel NOT GLOB 'process:*' AND at <= ?1 ORDER BY id LIMIT"
    oldest = system.db.value(f"SELECT at FROM messages WHERE {ageing} 1", (system.now,))
    if oldest is None:
        return None
    if oldest >= system.now - KEEP_SECONDS:
        return next_day(oldest + KEEP_SECONDS)
    old = f"id IN (SELECT id FROM messages WHERE {ageing} 2000) AND at < ?2"
    _trim(system, old, system.now, system.now - KEEP_SECONDS)
    # An empty channel is remembered for a while, so that a late reader learns of the gap.
    long_ago = system.now - 12 * KEEP_SECONDS
    system.db.run("DELETE FROM channels WHERE messages = 0 AND last_at < ?", (long_ago,))
    return system.now

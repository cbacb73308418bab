"""Named places in a channel, which an app keeps from job to job."""

import hashlib
import json

from ...user.wcdcos.errors import Error
from ...user.wcdcos.values import dumps
from ..core.times import next_day
from . import channels
from .state import MessagingState

KEEP_SECONDS = 90 * 86_400
LAPSED_KEPT = 10_000

_ONE = "app = ? AND name = ? AND channel = ?"

type Key = list[str]
"""The app, the subscription's name, and its channel or pattern."""


def use(system: MessagingState, key: Key, start: int) -> Error | None:
    """Begin it at `start` if it is new. If it had been pruned, give the error that says so."""
    db, today = system.db, next_day(system.steady)
    row = db.row(f"SELECT used_at FROM subscriptions WHERE {_ONE}", key)
    if row is not None:
        if row["used_at"] != today:
            db.run(f"UPDATE subscriptions SET used_at = ? WHERE {_ONE}", (today, *key))
        return None
    sql = "DELETE FROM lapsed_subscriptions WHERE app = ? AND digest = ?"
    if lapsed := db.run(sql, _digest(key)).rowcount:
        condition, value = channels.matching("name", key[2])
        start = db.value(f"SELECT max(trimmed_to) FROM channels WHERE {condition}", (value,)) or 0
    db.run("INSERT INTO subscriptions VALUES (?,?,?,?,?)", (*key, start, today))
    system.wake_at(system.on_the_clock(today + KEEP_SECONDS))
    if not lapsed:
        return None
    unused = f"was not used for {KEEP_SECONDS // 86_400} days"
    message = f'The subscription "{key[1]}" {unused}, so it may have missed messages.'
    return channels.missed(message, start)


def position(system: MessagingState, key: Key) -> int:
    return int(system.db.value(f"SELECT position FROM subscriptions WHERE {_ONE}", key) or 0)


def move(system: MessagingState, key: Key, position: int) -> None:
    sql = f"UPDATE subscriptions SET position = ?, used_at = ? WHERE {_ONE}"
    system.db.run(sql, (position, next_day(system.steady), *key))


def prune(system: MessagingState) -> float | None:
    db, today = system.db, next_day(system.steady)
    db.run("UPDATE subscriptions SET used_at = ? WHERE used_at IS NULL", (today,))
    sql = "SELECT app, name, channel FROM subscriptions WHERE used_at <= ? LIMIT 1000"
    if unused := db.rows(sql, (system.steady - KEEP_SECONDS,)):
        _drop_unless_awaited(system, [list(key) for key in unused])
    earliest = db.value("SELECT min(used_at) FROM subscriptions")
    return None if earliest is None else system.on_the_clock(earliest + KEEP_SECONDS)


def _drop_unless_awaited(system: MessagingState, keys: list[Key]) -> None:
    db = system.db
    waits = db.column(
        "SELECT DISTINCT wait -> 'subscription' AS key FROM records"
        " WHERE topic NOT NULL AND key NOT NULL"
    )
    awaited = [json.loads(key) for key in waits]
    for key in keys:
        if key in awaited:
            use(system, key, 0)
        else:
            db.run(f"DELETE FROM subscriptions WHERE {_ONE}", key)
            db.run("INSERT OR REPLACE INTO lapsed_subscriptions VALUES (?, ?)", _digest(key))
    db.run_each(
        "DELETE FROM lapsed_subscriptions WHERE rowid IN (SELECT rowid FROM lapsed_subscriptions"
        " WHERE app = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
        [(app, LAPSED_KEPT) for app in {key[0] for key in keys}],
    )


def _digest(key: Key) -> tuple[str, bytes]:
    return key[0], hashlib.sha256(dumps(key).encode()).digest()[:8]

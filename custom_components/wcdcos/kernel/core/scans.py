"""Runs queries whose cost grows with the data, without letting a slow one hold up the writer."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING

from ...user.wcdcos.errors import Unavailable
from . import offload
from .database import add_functions, read_only
from .state import CoreState

if TYPE_CHECKING:
    from .request import Request

type Query[T] = Callable[[sqlite3.Connection], T]

BUDGET_SECONDS = 0.02
_INSTRUCTIONS_A_LOOK = 1000


def run[T](request: Request, query: Query[T]) -> T:
    """Try a read here. If it is slow, it starts again on a connection of its own."""
    system, connection = request.system, request.system.db.connection
    if not system.threaded:
        return query(connection)
    if request.offloaded is None:
        deadline = time.perf_counter() + BUDGET_SECONDS
        connection.set_progress_handler(
            lambda: time.perf_counter() > deadline, _INSTRUCTIONS_A_LOOK
        )
        try:
            return query(connection)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT or not connection.in_transaction:
                raise
        finally:
            connection.set_progress_handler(None, 0)
    return offload.result_of(request, partial(on_snapshot, system, query))


def on_snapshot[T](system: CoreState, query: Query[T]) -> T:
    """Read what is committed, from any thread."""
    with closing(read_only(system.db.path, autocommit=False)) as connection:
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA temp_store = MEMORY")
        connection.set_progress_handler(lambda: system.offloader.closed, 100 * _INSTRUCTIONS_A_LOOK)
        add_functions(connection)
        try:
            return query(connection)
        except sqlite3.OperationalError as error:
            # As any other error, it would fail the writer's whole transaction.
            raise Unavailable(f"The query did not finish: {error}.") from error

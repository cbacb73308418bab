"""DBOS on SQLite in WAL mode with fsync, and a queue that it polls every 10 ms."""

import sqlite3
import time
from contextlib import closing, contextmanager

from dbos import DBOS

QUEUE = "bench"


@DBOS.workflow()
def noop():
    pass


@DBOS.workflow()
def clock():
    return time.time()


@DBOS.workflow()
def link(left):
    if left:
        DBOS.start_workflow(link, left - 1)


class Dbos:
    def _finish(self):
        while DBOS.list_workflows(status=["ENQUEUED", "PENDING"], limit=1, load_input=False):
            time.sleep(0.005)

    def one_by_one(self, jobs):
        for _ in range(jobs):
            DBOS.enqueue_workflow(QUEUE, noop)
        self._finish()

    bulk = one_by_one

    def chain(self, jobs):
        # Each link starts the next directly, which is quicker than going through the queue.
        DBOS.enqueue_workflow(QUEUE, link, jobs - 1)
        self._finish()

    def start_delay(self):
        submitted = time.time()
        return DBOS.enqueue_workflow(QUEUE, clock).get_result(polling_interval_sec=0.01) - submitted


@contextmanager
def open_in(folder):
    file = folder / "dbos.db"
    with closing(sqlite3.connect(file)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
    DBOS(config={"name": "bench", "system_database_url": f"sqlite:///{file}", "log_level": "ERROR"})
    DBOS.launch()
    DBOS.register_queue(QUEUE, polling_interval_sec=0.01)
    try:
        yield Dbos()
    finally:
        DBOS.destroy()

"""The bare SQLite commits that the work needs: one to store a job, one to store its end."""

import sqlite3
import time
from contextlib import closing, contextmanager


class Floor:
    def __init__(self, db):
        self.db = db

    def _store(self, jobs):
        with self.db:
            self.db.executemany("INSERT INTO jobs (done) VALUES (0)", [()] * jobs)

    def _end(self, jobs):
        with self.db:
            self.db.execute(
                "UPDATE jobs SET done = 1 WHERE id > (SELECT max(id) FROM jobs) - ?", (jobs,)
            )

    def bulk(self, jobs):
        for _ in range(0, jobs, 1000):
            self._store(1000)
            self._end(1000)

    def one_by_one(self, jobs):
        # Each end can share the commit of the next submit.
        for _ in range(jobs):
            self._store(1)
        self._end(jobs)

    chain = one_by_one

    def start_delay(self):
        began = time.perf_counter()
        self._store(1)
        return time.perf_counter() - began


@contextmanager
def open_in(folder):
    with closing(sqlite3.connect(folder / "floor.db")) as db:
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = FULL")
        db.execute("CREATE TABLE jobs (id INTEGER PRIMARY KEY, done INTEGER)")
        yield Floor(db)

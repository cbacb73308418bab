"""The same work on an empty store and on a full one, and the bytes written for each job.

The full store's jobs are copies of 10,000 that really ran. The two stores take turns, and figures
are medians.
"""

import argparse
import importlib
import sqlite3
import statistics
import sys
import tempfile
import time
import uuid
from contextlib import closing
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent / "custom_components/wcdcos/user"))
ours = importlib.import_module("contenders.ours")

THINGS = {"scope": "app:bench", "collection": "things"}
BULK = 10_000


def call(store, syscall, **arguments):
    return store.run(store.kernel.call(ours.ADMIN, syscall, **arguments))


def new_id():
    # Scattered, as ids from a bank or a mailbox are. Ids in order would favour a large index.
    return uuid.uuid4().hex


def fill(folder, size):
    with ours.open_in(folder) as store:
        store.bulk(BULK)
    with closing(sqlite3.connect(folder / "wcdcos/wcdcos.db")) as database, database:
        for table, ids in (("jobs", ("id", "pipeline")), ("processes", ("job",))):
            names = [row[1] for row in database.execute(f"PRAGMA table_info({table})")]
            moved = ", ".join(f"{name} + ?1" if name in ids else name for name in names)
            database.executemany(
                f"INSERT INTO {table} SELECT {moved} FROM {table} WHERE {ids[0]} <= {BULK}",
                [(offset,) for offset in range(BULK, size, BULK)],
            )
    with ours.open_in(folder) as store:
        for _ in range(size // BULK):
            documents = [{"id": new_id(), "n": n} for n in range(BULK)]
            call(store, "documents.insert_new", **THINGS, documents=documents)
        assert call(store, "jobs.counts")["succeeded"] == size


def write_documents(store, jobs):
    ids = store.run(store.submit([["bench.store", {"id": new_id()}] for _ in range(jobs)]))
    store.run(store.finish(ids[-1]))


def repeat(syscall, **arguments):
    return lambda store, times: [call(store, syscall, **arguments) for _ in range(times)]


WORK = {
    "No-op jobs in bulk": (ours.Ours.bulk, BULK),
    "Each submit awaited": (ours.Ours.one_by_one, 300),
    "A chain": (ours.Ours.chain, 300),
    "Jobs that store a document": (write_documents, 1000),
    "Reading a document": (repeat("documents.get", **THINGS, id="known"), 300),
    "The first page of documents": (repeat("documents.find", **THINGS), 100),
    "The newest page of jobs": (repeat("jobs.list"), 50),
}


def measure(folder):
    """Microseconds for one of each kind of work."""
    figures = {}
    with ours.open_in(folder) as store:
        store.one_by_one(20)
        call(store, "documents.put", **THINGS, id="known", data={"n": 1})
        for title, (work, times) in WORK.items():
            began = time.perf_counter()
            work(store, times)
            figures[title] = (time.perf_counter() - began) / times * 1e6
    return figures


def bytes_a_job(folder):
    """As given to the system, and as the disk got them. The close makes the last checkpoint."""
    with ours.open_in(folder) as store:
        store.one_by_one(20)
        before = psutil.Process().io_counters()
        store.bulk(2 * BULK)
    after = psutil.Process().io_counters()
    return {
        "Written by SQLite": (after.write_chars - before.write_chars) / (2 * BULK),
        "Sent to the disk": (after.write_bytes - before.write_bytes) / (2 * BULK),
    }


def compare(title, size, empty, full):
    print(f"| {title} | Empty | {size:,} jobs and documents | Ratio |\n| --- | --- | --- | --- |")
    for work in empty[0]:
        small, large = (statistics.median(it[work] for it in rounds) for rounds in (empty, full))
        print(f"| {work} | {small:,.0f} | {large:,.0f} | {large / small if small else 0:.2f}× |")
    print()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stored", type=int, default=1_000_000, help=f"a multiple of {BULK}")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--folder", help="where the databases go; it must be on a real disk")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        full = Path(folder, "full")
        fill(full, options.stored)
        rounds = [(measure(Path(folder, str(n))), measure(full)) for n in range(options.rounds)]
        compare("Microseconds each", options.stored, *zip(*rounds, strict=True))
        written = [bytes_a_job(Path(folder, "bytes"))], [bytes_a_job(full)]
        compare("Bytes for each job in bulk", options.stored, *written)


if __name__ == "__main__":
    main()

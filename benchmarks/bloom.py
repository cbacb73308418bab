"""Whether a bloom filter beats the plain index at finding which ids are missing.

Both sides run the kernel's own lookup on one database, in turns. "Cold" drops SQLite's cache and
the system's pages of the file before each lookup; the filter stays in memory, as it would.
"""

import asyncio
import hashlib
import os
import statistics
import sys
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from custom_components.wcdcos.kernel import Kernel
from custom_components.wcdcos.kernel.process.workers.sandbox import ProcessLauncher
from custom_components.wcdcos.kernel.storage import bloom, collections, finding
from custom_components.wcdcos.kernel.storage.collections import Collection
from custom_components.wcdcos.kernel.system import System

SIZES = (10_000, 100_000, 1_000_000)
IDS_A_LOOKUP = 200
ROUNDS = 7


def id_of(name: object) -> str:
    return hashlib.blake2b(str(name).encode(), digest_size=12).hexdigest()


def store(system: System, size: int) -> Collection:
    collection = collections.ensure(system, "app:home", "ids")
    system.db.run_each(
        "INSERT INTO documents (collection, id, version, data) VALUES (?, ?, 1, '{}')",
        ((collection.id, id) for id in sorted(map(id_of, range(size)))),
    )
    return collection


def make_cold(system: System) -> None:
    system.db.run("PRAGMA shrink_memory")
    with system.db.path.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def microseconds(system: System, collection: Collection, ids: list[str], cold: bool) -> float:
    if cold:
        make_cold(system)
    else:
        finding.absent(system, collection, ids)
    started = time.perf_counter()
    finding.absent(system, collection, ids)
    return (time.perf_counter() - started) / len(ids) * 1e6


def compare(system: System, plain: Collection, size: int) -> None:
    filtered = replace(plain, settings={"bloom": True})
    started = time.process_time()
    finding.absent(system, filtered, [])
    while bloom.fill(system) is not None:
        pass
    print(f"\n{size:,} ids; filling the filter took {time.process_time() - started:.1f} s of CPU")
    for kind, name_of in ("new", "new {}".format), ("stored", lambda n: n % size):
        for cold in (False, True):
            times: dict[bool, list[float]] = {False: [], True: []}
            for turn in range(ROUNDS):
                ids = [id_of(name_of(turn * IDS_A_LOOKUP + n)) for n in range(IDS_A_LOOKUP)]
                for with_filter, collection in (False, plain), (True, filtered):
                    times[with_filter].append(microseconds(system, collection, ids, cold))
            index, both = map(statistics.median, times.values())
            print(
                f"  {kind:6} ids, {'cold' if cold else 'warm'}: index {index:7.1f} µs an id,"
                f" filter {both:7.1f} µs, index/filter {index / both:.2f}"
            )


async def measure(size: int) -> None:
    # Not the system's temporary folder, which may lie in memory and never be cold.
    with tempfile.TemporaryDirectory(dir=Path(__file__).parent) as name:
        root = Path(name)
        kernel = Kernel(root, root / ".cache", ProcessLauncher(root, root / ".cache"))
        await kernel.open()
        plain = await kernel.run(partial(store, size=size))
        db = await kernel.run(lambda system: system.db)
        await kernel.writer.run(lambda: db.rows("PRAGMA wal_checkpoint(TRUNCATE)"), alone=True)
        await kernel.run(partial(compare, plain=plain, size=size))
        await kernel.close()


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or SIZES):
        asyncio.run(measure(size))

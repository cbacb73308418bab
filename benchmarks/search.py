"""Search 100 documents alone and beside many, and write during the many's first search."""

import asyncio
import random
import statistics
import sys
import time
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parent.parent))

from custom_components.wcdcos.kernel import SYSTEM, Kernel, ProcessLauncher

MANY = int(sys.argv[1]) if sys.argv[1:] else 100_000
WORDS = [f"{stem}{number}" for stem in ("coffee", "rent", "train") for number in range(300)]


async def main(folder):
    (folder / "apps/app").mkdir(parents=True)
    (folder / "apps/app/app.yaml").write_text("{api: 1, name: app}")
    kernel = Kernel(folder, folder / "cache", ProcessLauncher(folder, folder / "cache"))
    await kernel.open()
    await kernel.reload()
    await kernel.activate()
    chance = random.Random(1)

    async def timed(verb, collection, **arguments):
        began, place = time.perf_counter(), {"scope": "app:app", "collection": collection}
        await kernel.call(SYSTEM, f"documents.{verb}", **place, **arguments)
        return (time.perf_counter() - began) * 1000

    async def fill(collection, count):
        for ids in batched(range(count), 5000, strict=False):
            documents = [{"id": str(id), "text": " ".join(chance.sample(WORDS, 6))} for id in ids]
            await timed("insert_new", collection, documents=documents)

    async def search():
        return statistics.median([await timed("find", "few", search="coffee") for _ in range(50)])

    await fill("few", 100)
    print(f"100 documents alone: {await search():.1f} ms")
    await fill("many", MANY)
    first, writes = asyncio.create_task(timed("find", "many", search="coffee17")), []
    while not first.done():
        writes.append(await timed("put", "other", id="a", data={"n": len(writes)}))
    print(
        f"First search of {MANY:,}: {first.result() / 1000:.1f} s. A write meanwhile: "
        f"median {statistics.median(writes):.0f} ms, slowest {max(writes):.0f} ms"
    )
    print(f"100 documents beside them: {await search():.1f} ms")
    await kernel.close()


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        asyncio.run(main(Path(name)))

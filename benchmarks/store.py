"""The same work in an empty Home Assistant and in a full one, and the bytes written for each job.

Usage: PYTHONPATH=tools python benchmarks/store.py
The two take turns, and figures are medians.
"""

import statistics

import psutil
from rig import home, parser_for, run, scratch, seconds_of, table

APP = {
    "app.yaml": """
        api: 1
        name: bench
        permissions: {app: [documents.*]}
        exports: {bulk: {}, one_by_one: {}, storing: {}, reading: {}, paging: {}, documents: {}}
    """,
    "main.py": """
        import asyncio
        import hashlib
        from wcdcos import function

        def scattered(*parts):
            # As ids from a bank or a mailbox are. Ids in order would favour a large index.
            return hashlib.md5(repr(parts).encode()).hexdigest()

        @function
        async def noop(ctx):
            pass

        @function
        async def store(ctx):
            await ctx.app.collection("things").put(scattered(ctx.job_id), {"n": 1})

        @function
        async def bulk(ctx, times: int):
            await asyncio.gather(*await ctx.submit_all([noop()] * times))

        @function
        async def one_by_one(ctx, times: int):
            await asyncio.gather(*[await ctx.submit(noop()) for _ in range(times)])

        @function
        async def storing(ctx, times: int):
            await asyncio.gather(*await ctx.submit_all([store()] * times))

        @function
        async def reading(ctx, times: int):
            await ctx.app.collection("things").put("known", {"n": 1})
            for _ in range(times):
                assert await ctx.app.collection("things").get("known")

        @function
        async def paging(ctx, times: int):
            for _ in range(times):
                assert len(await ctx.app.collection("things").find(limit=100)) == 100

        @function
        async def documents(ctx, times: int):
            new = [{"id": scattered(ctx.job_id, n), "n": n} for n in range(times)]
            await ctx.app.collection("things").insert_new(new)
    """,
}
BULK = 10_000


def in_app(function):
    return lambda ha, times: run(ha, function, times=times)


def list_jobs(ha, times):
    for _ in range(times):
        ha.call("wcdcos.get_jobs", response=True)


WORK = {
    "No-op jobs in bulk": (in_app("bulk"), 1000),
    "Each submit awaited": (in_app("one_by_one"), 200),
    "Jobs that store a document": (in_app("storing"), 500),
    "Reading a document": (in_app("reading"), 200),
    "The first page of documents": (in_app("paging"), 50),
    "The newest page of jobs": (list_jobs, 20),
}


def bytes_a_job(ha):
    io = psutil.Process(ha.process.pid).io_counters
    before = io().write_bytes
    # Enough for several checkpoints.
    for _ in range(3):
        run(ha, "bulk", times=BULK)
    return (io().write_bytes - before) / (3 * BULK)


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--stored", type=int, default=100_000, help=f"a multiple of {BULK}")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with (
        scratch(options) as folder,
        home(folder / "0", APP) as empty,
        home(folder / "1", APP) as full,
    ):
        for _ in range(options.stored // BULK):
            run(full, "bulk", times=BULK)
            run(full, "documents", times=BULK)
        run(empty, "bulk", times=1)
        figures = {}
        for title, (work, times) in WORK.items():
            rounds = [
                [seconds_of(work, ha, times) / times * 1e6 for ha in (empty, full)]
                for _ in range(options.rounds)
            ]
            figures[title] = map(statistics.median, zip(*rounds, strict=True))
        figures["Bytes sent to the disk for each job in bulk"] = map(bytes_a_job, (empty, full))
        rows = [
            [title, f"{small:,.0f}", f"{large:,.0f}", f"{large / small:.2f}×" if small else ""]
            for title, (small, large) in figures.items()
        ]
    table(["Microseconds each", "Empty", f"{options.stored:,} jobs and documents", "Ratio"], rows)


if __name__ == "__main__":
    main()

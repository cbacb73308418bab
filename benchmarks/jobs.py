"""No-op jobs from an app in a real Home Assistant, beside huey at the same durability.

Usage: PYTHONPATH=tools python benchmarks/jobs.py
Each figure is from the request until every result has been read. Figures are medians of rounds in
which the two take turns.
"""

import multiprocessing
import statistics
from contextlib import contextmanager

from huey import SqliteHuey
from rig import home, parser_for, run, scratch, seconds_of, table

APP = {
    "app.yaml": "{api: 1, name: bench, exports: {bulk: {}, one_by_one: {}, in_turn: {}}}",
    "main.py": """
        import asyncio
        from wcdcos import function

        @function
        async def echo(ctx, n: int) -> int:
            return n

        @function
        async def bulk(ctx, jobs: int) -> int:
            return sum(await asyncio.gather(*await ctx.submit_all(echo(n) for n in range(jobs))))

        @function
        async def one_by_one(ctx, jobs: int) -> int:
            return sum(await asyncio.gather(*[await ctx.submit(echo(n)) for n in range(jobs)]))

        @function
        async def in_turn(ctx, jobs: int) -> int:
            return sum([await (await ctx.submit(echo(n))) for n in range(jobs)])
    """,
}
WORK = {
    "bulk": ("`submit_all` and `gather`", 1000),
    "one_by_one": ("Each submit awaited, then `gather`", 1000),
    "in_turn": ("Each result awaited before the next submit", 100),
}


def echo(n):
    return n


# huey names a task by its module, which in the consumer's process would be `__mp_main__`.
echo.__module__ = "bench"


class Huey:
    """On SQLite with fsync. Its consumer is a process of its own, and polls every 10 ms."""

    def __init__(self, folder):
        self.huey = SqliteHuey(filename=str(folder / "huey.db"), fsync=True, timeout=60)
        self.echo = self.huey.task()(echo)

    def _get(self, result):
        # Without `preserve`, each read would be a commit.
        return result.get(blocking=True, timeout=30, backoff=1, max_delay=0.001, preserve=True)

    def one_by_one(self, jobs):
        return sum(map(self._get, [self.echo(n) for n in range(jobs)]))

    # Its `map` also commits each job by itself.
    bulk = one_by_one

    def in_turn(self, jobs):
        return sum(self._get(self.echo(n)) for n in range(jobs))


def consume(folder):
    options = {"initial_delay": 0.01, "backoff": 1, "max_delay": 0.01, "periodic": False}
    Huey(folder).huey.create_consumer(workers=1, **options).run()


@contextmanager
def huey_in(folder):
    huey = Huey(folder)
    consumer = multiprocessing.get_context("spawn").Process(target=consume, args=(folder,))
    consumer.start()
    try:
        yield huey
    finally:
        consumer.kill()
        consumer.join()


def rate(work, jobs):
    def checked():
        assert work(jobs) == sum(range(jobs))

    return jobs / seconds_of(checked)


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    rows = []
    with scratch(options) as folder, huey_in(folder) as huey, home(folder / "home", APP) as ha:
        for name, (title, jobs) in WORK.items():
            pair = (lambda jobs, name=name: run(ha, name, jobs=jobs)), getattr(huey, name)
            for work in pair:
                work(20)
            rounds = [[rate(work, jobs) for work in pair] for _ in range(options.rounds)]
            ours, theirs = map(statistics.median, zip(*rounds, strict=True))
            rows.append(
                [title, f"{jobs:,}", f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.1f}×"]
            )
    table(["", "Jobs", "wcdcOS (jobs/s)", "huey", "Ratio"], rows)


if __name__ == "__main__":
    main()

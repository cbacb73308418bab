"""A pipeline's `for_each` beside `ctx.submit_all` of the same jobs, in a real Home Assistant.

Usage: PYTHONPATH=tools python benchmarks/for_each.py
The two take turns, and figures are medians.
"""

import statistics

from rig import home, parser_for, run, scratch, seconds_of, table

ITEMS = 10_000
STEP = "{for_each: '{{ range(inputs.count) }}', run: double, with: {n: '{{ item }}'}}"
PIPELINE = f"inputs: {{count: }}\nsteps: {{each: {STEP}}}\n"
APP = {
    "app.yaml": "{api: 1, name: bench, exports: {submit_all: {}, submit_all_sum: {}}}",
    "pipelines/for_each.yaml": PIPELINE,
    "pipelines/for_each_sum.yaml": PIPELINE + "result: '{{ steps.each | sum }}'",
    "main.py": """
from wcdcos import function

@function
async def double(ctx, n: int) -> int:
    return n * 2

@function
async def submit_all(ctx, count: int):
    await ctx.settle(await ctx.submit_all(double(n) for n in range(count)))

@function
async def submit_all_sum(ctx, count: int):
    jobs = await ctx.submit_all(double(n) for n in range(count))
    await ctx.settle(jobs)
    return sum(await ctx.results(jobs))
""",
}


def check(ha, function, count):
    assert run(ha, function, count=count) == (count * (count - 1) if "sum" in function else None)


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    rows = []
    with scratch(options) as folder, home(folder, APP) as ha:
        check(ha, "for_each", 1)
        for ending, title in (("", "Ignored"), ("_sum", "Added up")):
            rounds = [
                [seconds_of(check, ha, it + ending, ITEMS) for it in ("submit_all", "for_each")]
                for _ in range(options.rounds)
            ]
            plain, each = map(statistics.median, zip(*rounds, strict=True))
            rows.append([title, f"{plain:.2f}", f"{each:.2f}", f"{each / plain:.2f}×"])
    table([f"{ITEMS:,} results", "`submit_all` (s)", "`for_each`", "Ratio"], rows)


if __name__ == "__main__":
    main()

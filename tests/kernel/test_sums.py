import pytest

from wcdcos import JobFailed

APP = """
@function
async def add_up(ctx, by: list[str]) -> list:
    bills = ctx.app.collection("bills")
    await bills.insert_new(
        {"id": str(n), "day": day, "cost": cost, "kind": kind}
        for n, (day, cost, kind) in enumerate([
            ("2026-01-05", "0.10", "gas"), ("2026-01-20", 0.2, "gas"), ("2026-01-21", -1, "gas"),
            ("2026-02-01", "unknown", "gas"), ("2026-02-02", None, "gas"),
            ("2026-02-03", "1e999999", "gas"), ("2026-02-04", "7", "water"),
        ])
    )
    sums = await bills.sum("cost", {"kind": "gas"}, by=by)
    return [[it.key, it.count, str(it.positive), str(it.total)] for it in sums]
"""


async def test_sums_are_exact_and_pass_over_what_is_no_number(system, install):
    await install(APP)
    assert await system.run("app.add_up", by=[]) == [[{}, 6, "0.30", "-0.70"]]
    assert await system.run("app.add_up", by=["day[:7]", "kind"]) == [
        [{"day[:7]": "2026-01", "kind": "gas"}, 3, "0.30", "-0.70"],
        [{"day[:7]": "2026-02", "kind": "gas"}, 3, "0", "0"],
    ]


async def test_a_sum_needs_the_right_to_read(system, install):
    await install(APP, "permissions: {app: [documents.insert]}")
    with pytest.raises(JobFailed, match=r"documents\.read"):
        await system.run("app.add_up", by=[])

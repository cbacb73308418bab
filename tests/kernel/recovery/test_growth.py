from collections import Counter

APP = """
@function
async def chore(ctx, number: int) -> str:
    ctx.log("Working on", number)
    await ctx.process.collection("scratch").put("note", {"text": "x" * 200})
    await ctx.pipeline.collection("shared").put(str(number), {"text": "x" * 200})
    await ctx.app.collection("totals").increment("all", "chores")
    await ctx.publish("done", number)
    await ctx.action("light.toggle")
    if number == 0 and (await ctx.now()).weekday() == 0:
        raise Fatal("Mondays fail.")
    return "x" * 200

@function
async def day(ctx) -> None:
    await ctx.settle(await ctx.submit_all(chore(number) for number in range(5)))
"""


async def test_the_file_levels_off_under_a_steady_load(system, install):
    await install(APP, 'schedules: [{run: day, cron: "0 6 * * *"}]')

    async def size_after(weeks):
        await system.clock.advance(weeks=weeks)
        await system.restart()
        return (system.folder / "wcdcos.db").stat().st_size

    # The audit log is kept the longest, for 90 days.
    empty, full, later = [await size_after(weeks) for weeks in (0, 14, 14)]

    assert len(system.home.calls) == 28 * 7 * 5
    assert later - full < (full - empty) * 0.03


LOOP = """
@function
async def child(ctx, days: int, fails: bool = False, nested: bool = False):
    await ctx.process.collection("scratch").put("note", {})
    if nested:
        await ctx.submit(child(days), label="grandchild")
        return
    await ctx.sleep(days * 86_400)
    if fails:
        raise Fatal("As told.")

@function
async def loop(ctx, day: int = 0):
    await ctx.pipeline.collection("shared").increment("days", "n")
    if day == 0:
        await ctx.submit(child(0, fails=True), label="failed")
        await ctx.submit(child(20, nested=True), label="slow")
    await (await ctx.submit(child(0), label="daily"))
    await ctx.sleep(86_400)
    ctx.start_over(loop(day + 1))

@function
async def long_run(ctx) -> str:
    job = await ctx.submit(child(0))
    await ctx.sleep(55 * 86_400)
    return (await job.status())["state"]
"""


async def test_the_children_of_a_loops_earlier_runs_are_pruned(system, install):
    await install(LOOP)
    await system.submit("app.loop")
    long_run = await system.submit("app.long_run")

    async def stored_after(days):
        await system.clock.advance(days=days)
        await system.restart()
        jobs = (await system.call("jobs.list", pipeline_id="p1"))["jobs"]
        return Counter(it["label"] for it in jobs if it["parent_id"])

    assert await stored_after(26.5) == {"daily": 8, "failed": 1, "slow": 1, "grandchild": 1}
    assert await stored_after(2) == {"daily": 8, "failed": 1}
    assert await stored_after(30) == {"daily": 8}
    found = await system.call("documents.get", scope="pipeline:p1", collection="shared", id="days")
    assert found["document"]["n"] == 59
    assert await system.result(long_run) == "succeeded"

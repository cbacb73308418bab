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


async def test_what_a_wrong_clock_dated_ahead_does_not_stop_the_pruning(system):
    await system.clock.step(weeks=500)
    await system.call("messages.publish", channel="door", message="ahead")
    await system.clock.step(weeks=-500)
    await system.call("messages.publish", channel="door", message="old")

    await system.clock.advance(weeks=14)

    [message] = (await system.call("messages.channels", channel="door"))["messages"]
    assert message["message"] == "ahead"
    assert len((await system.call("audit.list"))["entries"]) == 1

APP = """
@function
async def ping(ctx, trigger: dict):
    for _ in range(trigger["message"]):
        await ctx.publish("pong", trigger["message"])

@function
async def pong(ctx, trigger: dict):
    await ctx.sleep(ctx.settings["pause"])
    await ctx.submit(answer(0 if trigger["message"] > 100 else trigger["message"]), detach=True)

@function
async def answer(ctx, count: int):
    await ctx.publish("ping", count)
"""
MANIFEST = """
settings: {pause: {default: 0}}
triggers: [{run: ping, channel: ping}, {run: pong, channel: pong}]
"""


async def pings(system):
    return len(await system.jobs(function="app.ping"))


async def test_a_loop_is_stopped_and_the_trigger_still_serves_others(system, install):
    await install(APP, MANIFEST)
    await system.call("messages.publish", channel="ping", message=2)
    assert await pings(system) == 1 + 2 + 4 + 100
    assert system.kernel.problems["app"].code == "trigger_loop"
    assert "kept starting itself" in system.kernel.problems["app"].cause

    await system.call("messages.publish", channel="ping", message=0)
    assert await pings(system) == 108


async def test_many_starts_that_die_down_are_no_loop(system, install):
    await install(APP, MANIFEST)
    await system.call("messages.publish", channel="ping", message=110)
    assert (await pings(system), system.kernel.problems) == (111, {})


async def test_a_slow_cycle_is_no_loop(system, install):
    await install(APP, MANIFEST)
    await system.configure("app", settings={"pause": 60})
    await system.call("messages.publish", channel="ping", message=1)
    await system.clock.advance(minutes=110.5)
    assert (await pings(system), system.kernel.problems) == (111, {})

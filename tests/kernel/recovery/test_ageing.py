"""Pruning goes by time that has really passed, and a reader learns what it has missed."""

import pytest

from wcdcos import JobFailed

APP = """
@function
async def take(ctx, channel: str = "door", timeout: float | None = 1):
    try:
        return await ctx.receive(channel, timeout, subscription="mine")
    except TimeoutError:
        return "nothing"

@function
async def late(ctx):
    await ctx.sleep(200 * 86_400)
    return await ctx.receive("door", 1)
"""


async def take(system, **arguments):
    job = await system.submit("app.take", arguments)
    await system.clock.advance(2)
    return await system.result(job)


async def stored(system):
    messages = (await system.call("messages.channels", channel="door"))["messages"]
    entries = (await system.call("audit.list"))["entries"]
    return len(await system.jobs()), len(messages), len(entries)


async def set_clock(system, weeks, while_down):
    if while_down:
        await system.crash()
    if while_down == "reboot":
        system.clock.boot_id = lambda: None
    await system.clock.step(weeks=weeks)
    if while_down:
        await system.start()


@pytest.mark.parametrize("weeks", [52, -52])
@pytest.mark.parametrize(
    ("wrong_while_down", "right_while_down"),
    [
        (None, None),
        ("restart", "restart"),
        ("reboot", None),
        (None, "reboot"),
        ("reboot", "reboot"),
    ],
)
async def test_a_wrong_clock_neither_erases_nor_keeps(
    system, install, weeks, wrong_while_down, right_while_down
):
    await install(APP)
    await take(system)
    await system.call("messages.publish", channel="door", message="before")
    await set_clock(system, weeks, wrong_while_down)
    await system.call("messages.publish", channel="door", message="during")
    assert await take(system) == "before"
    await system.clock.advance(minutes=1)
    await set_clock(system, -weeks, right_while_down)

    await system.clock.advance(days=5)
    assert await stored(system) == (2, 2, 4)
    await system.clock.advance(days=4)
    assert await stored(system) == (0, 0, 4)
    await system.clock.advance(days=83)
    assert await stored(system) == (0, 0, 0)


async def lose_a_message_long_ago(system):
    await system.call("messages.publish", channel="door", message="lost")
    for _ in range(20):
        await system.clock.advance(days=10)
        await system.call("messages.publish", channel="other")


@pytest.mark.parametrize("channel", ["door", "do*"])
async def test_an_unused_subscription_is_pruned_and_told_when_it_comes_back(
    system, install, channel
):
    await install(APP)
    await take(system, channel=channel)
    await lose_a_message_long_ago(system)
    count = "SELECT count(*) FROM subscriptions"
    assert await system.kernel.run(lambda it: it.db.value(count)) == 0
    await system.call("messages.publish", channel="door", message="kept")

    with pytest.raises(JobFailed, match="not used for 90 days") as failure:
        await take(system, channel=channel)
    assert failure.value.code == "messages_missed"
    assert await take(system, channel=channel) == "kept"


async def test_a_subscription_that_a_job_waits_on_is_in_use(system, install):
    await install(APP)
    job = await system.submit("app.take", {"timeout": None})
    await system.clock.advance(days=300)
    await system.call("messages.publish", channel="door", message="at last")
    assert await system.result(job) == "at last"
    assert await take(system) == "nothing"


async def test_a_job_is_told_however_late_it_reads(system, install):
    await install(APP)
    job = await system.submit("app.late")
    await lose_a_message_long_ago(system)
    await system.clock.advance(2)
    assert (await system.job(job))["error"]["code"] == "messages_missed"

    await system.clock.advance(days=10)
    listed = (await system.call("messages.channels"))["channels"]
    assert [it["channel"] for it in listed] == ["other"]

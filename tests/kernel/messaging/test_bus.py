"""Channels, patterns, subscriptions and their bounds."""

import pytest

from wcdcos import Invalid, JobFailed, LimitExceeded, PermissionDenied
from wcdcos.testing.integration import kernel_module

READER = """
@function
async def read(ctx, channel: str, subscription: str | None = None, first: int = 0, most: int = 99):
    await ctx.sleep(first)
    got = []
    while len(got) < most:
        try:
            got.append(await ctx.receive(channel, 100, subscription=subscription))
        except TimeoutError:
            break
        except Error as error:
            if error.code != "messages_missed":
                raise
            got.append("gap")
    return got
"""


@pytest.fixture
async def bus(system, install):
    class Bus:
        async def publish(self, channel, *messages):
            for message in messages:
                await system.call("messages.publish", channel=channel, message=message)

        async def reader(self, channel, **arguments):
            return await system.submit("app.read", {"channel": channel} | arguments)

        async def got(self, job):
            await system.clock.advance(hours=1)
            return await system.result(job)

    await install(READER)
    return Bus()


async def test_every_reader_gets_any_json_in_order_however_slow_it_is(system, bus):
    messages = [None, False, 0, "", [], {"a": [1.5]}]
    await bus.publish("c", "before they were submitted")
    quick, slow = await bus.reader("c", most=6), await bus.reader("c", first=600)
    await bus.publish("c", *messages[:3])
    await system.restart()
    await bus.publish("c", *messages[3:])

    assert await system.result(quick) == messages
    assert await bus.got(slow) == messages


@pytest.mark.parametrize("first", [0, 60], ids=["waiting", "catching up"])
async def test_only_a_star_is_special_in_a_pattern(bus, first):
    names = ["a.b", "a.b.c", "A.b", "a?b", "a[.]b", "x.b"]
    fitting = {"*": names, "a.*": names[:2], "a?*": ["a?b"], "a[.]*": ["a[.]b"], "*.c": ["a.b.c"]}
    jobs = {pattern: await bus.reader(pattern, first=first) for pattern in fitting}
    for name in names:
        await bus.publish(name, name)
    await bus.publish(f"process:{jobs['a.*']}", "private")
    assert {pattern: await bus.got(job) for pattern, job in jobs.items()} == fitting


async def test_a_subscription_gives_each_message_once_from_job_to_job(system, bus):
    first = await bus.reader("c", subscription="s", most=1)
    await bus.publish("c", 1, 2, 3)
    await system.restart(days=3)
    assert await system.result(first) == [1]
    assert await bus.got(await bus.reader("c", subscription="s")) == [2, 3]

    pair = [await bus.reader("c", subscription="s") for _ in range(2)]
    await bus.publish("c", 4, 5, 6, 7)
    assert [await bus.got(job) for job in pair] == [[4, 6], [5, 7]]


@pytest.mark.parametrize("bound", [("MOST_MESSAGES", 3), ("MOST_BYTES", 7)])
async def test_a_reader_that_falls_behind_the_bounds_is_told(bus, monkeypatch, bound):
    monkeypatch.setattr(kernel_module("messaging.channels"), *bound)
    job = await bus.reader("*", first=60)
    await bus.publish("quiet", "kept")
    await bus.publish("loud", *range(10, 20))
    assert await bus.got(job) == ["kept", "gap", 17, 18, 19]


async def test_messages_go_after_a_week(system, bus):
    await bus.got(await bus.reader("c", subscription="s"))
    await bus.publish("c", "old")
    await system.clock.advance(days=8)
    await bus.publish("c", "new")
    assert await bus.got(await bus.reader("c", subscription="s")) == ["gap", "new"]


async def test_a_replay_publishes_nothing_twice(system, bus, install):
    code = "@function\nasync def say(ctx):\n await ctx.publish('c', 1)\n await ctx.sleep(9)"
    await install(code, name="other")
    job = await bus.reader("c")
    await system.submit("other.say")
    await system.restart(seconds=9)
    assert await bus.got(job) == [1]


async def test_a_pattern_reaches_no_further_than_its_grant(bus, install):
    await install(READER, "permissions: {receive: [garden.*]}")
    assert await bus.got(await bus.reader("garden.bed.*")) == []
    for channel in ("*", "garden*", "*.rain", "process:j1", "documents:app:app/c"):
        with pytest.raises(JobFailed) as failure:
            await bus.got(await bus.reader(channel))
        assert failure.value.code == "permission_denied"


async def test_a_bad_message_or_channel_is_refused(bus):
    with pytest.raises(LimitExceeded, match="1 MiB"):
        await bus.publish("c", "x" * 1024**2)
    with pytest.raises(Invalid, match=r"without \*"):
        await bus.publish("c.*", 1)
    with pytest.raises(PermissionDenied, match="Only the kernel"):
        await bus.publish("documents:app:app/c", 1)

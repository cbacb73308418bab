"""Messages to one process."""

import pytest

from wcdcos import Conflict, JobFailed
from wcdcos.testing.integration import kernel_module

PUMP = """
from dataclasses import dataclass

@dataclass
class Pause:
    minutes: int

@function(accepts={"pause": Pause, "stop": bool})
async def pump(ctx):
    "Pumps until told otherwise."
    while (got := await ctx.accept()).name == "pause":
        await ctx.sleep(got.message.minutes * 60)
        await ctx.reply(got, f"paused for {got.sender}")

@function
async def ask(ctx, job: str, message):
    return await ctx.request(job, message, timeout=600)

@function
async def discover(ctx):
    return [it["job_id"] for it in await ctx.interfaces()]
"""


@pytest.fixture
async def pump(system, install):
    await install(PUMP)
    return await system.submit("app.pump")


async def test_a_reply_finds_its_asker_across_a_restart(system, pump):
    job = await system.submit("app.ask", {"job": pump, "message": {"pause": {"minutes": 1}}})
    await system.restart(minutes=1)
    assert await system.result(job) == "paused for app:app"


@pytest.mark.parametrize(
    ("message", "code", "cause"),
    [
        ({"paus": {}}, "message_refused", 'Did you mean "pause"'),
        ({"pause": {"minutes": "soon"}}, "message_refused", "whole number"),
        ("pause", "message_refused", "one key"),
        ({"stop": True}, "no_reply", "ended without replying"),
    ],
)
async def test_a_request_that_will_get_no_answer_fails_at_once(system, pump, message, code, cause):
    with pytest.raises(JobFailed, match=cause) as failure:
        await system.run("app.ask", job=pump, message=message)
    assert failure.value.code == code
    assert (await system.job(pump))["state"] == ("succeeded" if code == "no_reply" else "waiting")


async def test_a_request_ends_with_its_timeout_or_its_targets_cancellation(system, pump):
    slow = {"job": pump, "message": {"pause": {"minutes": 60}}}
    early = await system.submit("app.ask", slow)
    await system.clock.advance(minutes=10)
    late = await system.submit("app.ask", slow)
    await system.call("jobs.cancel", job_id=pump)

    assert [(await system.job(it))["error"]["code"] for it in (early, late)] == [
        "timeout",
        "no_reply",
    ]
    with pytest.raises(Conflict, match="has ended"):
        await system.call("messages.publish", channel=f"process:{pump}", message=1)


async def test_those_who_may_send_discover_what_a_job_accepts(system, install, pump):
    [found] = (await system.call("messages.interfaces"))["interfaces"]
    assert (found["channel"], found["function"]) == (f"process:{pump}", "app.pump")
    assert found["accepts"]["pause"]["properties"] == {"minutes": {"type": "integer"}}
    user = kernel_module().Identity.user("u", is_admin=False)
    assert await system.call("messages.interfaces", who=user) == {"interfaces": []}

    pause = {"job": pump, "message": {"pause": {"minutes": 0}}}
    await install(PUMP, 'permissions: {publish: ["*"]}', name="other")
    assert await system.run("other.discover") == []
    with pytest.raises(JobFailed, match=r"add process:\* under permissions\.publish"):
        await system.run("other.ask", **pause)

    await install(PUMP, 'permissions: {publish: ["process:*"]}', name="other")
    assert await system.run("other.discover") == [pump]
    assert await system.run("other.ask", **pause) == "paused for app:other"

"""Whatever one job does, it ends visibly, and its worker and the other apps go on."""

import pytest

from wcdcos.testing.integration import kernel_module

MUTE = "type('Mute', (Exception,), {'__str__': lambda _: 1 / 0})()"
LONG_NAME = "async def LONG(it): await asyncio.sleep(it)\nLONG.__qualname__ *= 100"


async def outcomes(system, job):
    return [it["outcome"] for it in (await system.job(job))["processes"]]


async def fails_alone(system, app, statement):
    await app("", name="other")
    await app(f"{LONG_NAME}\n@function\nasync def main(ctx):\n    {statement}")
    bystander = await system.submit("other.work", {"what": "x", "seconds": 10})
    job = await system.submit("app.main")
    assert [await outcomes(system, it) for it in (job, bystander)] == [["failed"], [None]]
    return (await system.job(job))["error"]["code"]


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        (f"raise {MUTE}", "exception"),
        ("raise Fatal('no', code=object)", "<class 'object'>"),
        ("raise JobFailed('no', job_id=object)", "job_failed"),
        ("raise ValueError('x' * 2**25)", "exception"),
        ("await ctx.state(['a.b'])", "invalid"),
        ("await asyncio.wait_for(ctx.step(LONG, 9), 0.01)", "exception"),
    ],
)
async def test_an_odd_failure_ends_its_own_job_only(system, app, statement, code):
    assert await fails_alone(system, app, statement) == code


@pytest.mark.parametrize(
    "answer", [float("inf"), "\udc80", b"", "x" * 2**25], ids=["inf", "surrogate", "bytes", "big"]
)
async def test_an_answer_that_cannot_be_sent_fails_its_own_call(system, app, monkeypatch, answer):
    monkeypatch.setattr(kernel_module("syscalls").SYSCALLS["time.now"], "handler", lambda _: answer)
    assert await fails_alone(system, app, "await ctx.now()") in ("not_json", "limit_exceeded")

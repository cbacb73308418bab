"""Runs whose file is removed, renamed or replaced while they wait."""

import pytest

from tests.flows.model import Model, call, finish
from wcdcos import JobFailed

WATER = """
    concurrency: 1
    steps:
      open: {action: test.open}
      wait: {after: open, sleep: 60}
      close: {after: wait, action: test.close}
    result: watered
"""
IN_PYTHON = "@function\nasync def p(ctx): return 'from Python'"


def called(system):
    return [name for name, _ in system.home.calls]


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize(
    "afterwards",
    [{}, {"pipelines_q": WATER}, {"code": IN_PYTHON}, {"agents_p": "instructions: Help."}],
    ids=["removed", "renamed", "now a function", "now an agent"],
)
async def test_a_run_that_has_begun_outlives_its_file(system, install, afterwards, restarts):
    await install(pipelines_p=WATER)
    job = await system.submit("app.p")
    await install(**afterwards)
    await (system.restart if restarts else system.clock.advance)(minutes=1)
    assert await system.result(job) == "watered"
    assert called(system) == ["test.open", "test.close"]


async def test_runs_that_have_not_begun_follow_a_renamed_file(system, install):
    await install(pipelines_p=WATER)
    jobs = [await system.submit("app.p", **it) for it in ({}, {}, {"delay": 30})]
    await install(pipelines_q=WATER)
    await system.restart()
    await system.clock.advance(minutes=3)
    assert [await system.result(job) for job in jobs] == ["watered"] * 3
    assert called(system) == ["test.open", "test.close"] * 3
    assert (await system.job(jobs[2]))["function"] == "app.q"


async def test_a_paused_schedule_stays_paused_when_its_file_is_renamed(system, install):
    await install(pipelines_p=WATER, manifest="schedules: [{run: p, interval: 60}]")
    await system.call("schedules.pause", app="app", id="p", paused=True)
    await install(pipelines_q=WATER, manifest="schedules: [{run: q, interval: 60}]")
    await system.clock.advance(minutes=3)
    assert called(system) == []


async def test_nothing_begins_once_its_file_is_removed(system, install):
    await install(pipelines_p=WATER, pipelines_twin=WATER)
    job = await system.submit("app.p", delay=30)
    await install(pipelines_twin=WATER, pipelines_other="steps: {a: {action: test.other}}")
    await system.clock.advance(30)
    assert (await system.job(job))["error"]["code"] == "unknown_function"
    assert called(system) == []


async def test_a_failed_run_can_be_retried_without_its_file(system, install):
    await install(manifest="permissions: {actions: [test.open]}", pipelines_p=WATER)
    job = await system.submit("app.p")
    await system.clock.advance(60)
    with pytest.raises(JobFailed, match="close"):
        await system.result(job)
    await install()
    await system.call("jobs.retry", job_id=job)
    assert await system.result(job) == "watered"
    assert called(system) == ["test.open", "test.close"]


async def test_an_agent_that_waits_for_approval_outlives_its_file(system, install):
    Model(system, call("lock.unlock", entity_id="lock.front"), finish())
    await install(agents_a="{instructions: Help., tools: [action: lock.unlock]}")
    job = await system.submit("app.a", {"prompt": "Go."})
    await install()
    await system.restart(hours=1)
    assert called(system) == []
    system.home.approvals[0].answer(True)
    assert await system.result(job) == {"answer": "Done."}
    assert called(system) == ["lock.unlock"]


@pytest.mark.parametrize("step", ["app.p:step", "app.gone:step"])
async def test_no_other_app_can_submit_an_apps_steps(system, install, step):
    await install(pipelines_p=WATER)
    code = f"""
        @function
        async def borrow(ctx): await ctx.submit(Call("{step}", action="test.open"))
    """
    await install(code, "permissions: {run: ['*']}", name="other")
    with pytest.raises(JobFailed) as caught:
        await system.run("other.borrow")
    assert caught.value.code in ("permission_denied", "unknown_function")
    assert called(system) == []

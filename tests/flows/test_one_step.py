"""Running one step with the data of earlier runs."""

import pytest

from wcdcos import Invalid, JobFailed, PermissionDenied
from wcdcos.testing.integration import kernel_module

PIPELINE = """
title: Вечер
inputs: {n: {default: 1}}
steps:
  fetch: {action: test.fetch}
  odd: {value: "{{ item * inputs.n }}", for_each: [1, 2, 3], if: "{{ item != 2 }}"}
  broken: {python: "1 / 0", on_error: continue}
  ask: {confirm: Sure, if: false}
  tell:
    after: [fetch, ask]
    action: test.tell
    with: {all: "{{ [steps.odd, errors.broken.code, inputs.n] }}"}
  answer: {value: "{{ steps.ask }}"}
"""


async def only(system, step, runs, is_admin=True, **inputs):
    who = kernel_module().Identity.user("ann", is_admin=is_admin)
    attached = {"_only": {"step": step, "runs": runs}}
    return await system.kernel.submit_attached(who, ("app.p", inputs), attached, step)


async def ran(system, **inputs):
    job = await system.submit("app.p", inputs)
    await system.result(job)
    system.home.calls.clear()
    return job


async def test_only_that_step_runs_and_it_sees_what_the_run_saw(system, install):
    await install(pipelines_p=PIPELINE)
    run = await ran(system, n=10)
    await install(pipelines_p=PIPELINE.replace("test.tell", "test.changed"))
    await system.result(await only(system, "tell", [run], n=10))
    assert system.home.calls == [("test.changed", {"all": [[10, None, 30], "python_error", 10]})]


async def test_a_step_that_was_tried_since_gives_its_new_result(system, install):
    await install(pipelines_p=PIPELINE)
    run = await ran(system)
    tried = await only(system, "odd", [run], n=2)
    assert await system.result(tried) == [2, None, 6]
    await system.result(await only(system, "tell", [run, tried]))
    assert system.home.calls[0][1]["all"][0] == [2, None, 6]


async def test_a_result_that_is_missing_is_not_made_up(system, install):
    await install(pipelines_p=PIPELINE)
    run = await ran(system)
    with pytest.raises(JobFailed, match='needs the result of "ask"'):
        await system.result(await only(system, "answer", [run]))


async def test_trying_only_new_uses_no_items_up(system, install):
    await install(pipelines_p="{steps: {new: {only_new: [a, b]}}, result: '{{ steps.new }}'}")
    assert await system.result(await only(system, "new", [])) == ["a", "b"]
    assert await system.run("app.p") == ["a", "b"]
    assert await system.run("app.p") == []


async def test_no_caller_but_an_administrator_can_pass_over_a_question(system, install):
    await install(pipelines_p=PIPELINE, manifest="exports: {p: {allow: [users]}}")
    with pytest.raises(Invalid, match="_only"):
        await system.submit("app.p", {"_only": {"step": "tell", "runs": []}})
    with pytest.raises(Exception, match="Only an administrator") as caught:
        await only(system, "tell", [], is_admin=False)
    assert caught.value.code == PermissionDenied.code
    assert await system.jobs() == []


async def test_a_run_goes_by_its_title(system, install):
    await install(pipelines_p=PIPELINE, manifest="schedules: [{run: p, interval: 60}]")
    await system.run("app.p")
    await system.clock.advance(seconds=61)
    await system.settle()
    assert [job["label"] for job in await system.jobs(function="app.p")] == ["Вечер"] * 2

"""Steps that only calculate, which their run does itself."""

import asyncio
import shutil
from pathlib import Path

import pytest

from wcdcos import JobFailed
from wcdcos.testing import System

CHAIN = """
    steps:
      all: {value: [{n: 3}, {n: 1}, {n: 2}]}
      some: {filter: "{{ steps.all }}", with: {field: n, is: above, value: 1}}
      sorted: {sort: "{{ steps.some }}", with: {by: n}}
      any: {condition: "{{ steps.sorted | length > 0 }}"}
      text: {after: any, join: "{{ steps.sorted }}", with: {fields: n, separator: "+"}}
    result: "{{ steps.text }}"
"""


async def test_they_share_one_call_and_each_is_a_job_with_its_result(system, install, children):
    await install(pipelines_p=CHAIN)
    events = []
    system.kernel.listen(events.append)
    job = await system.submit("app.p")

    assert await system.result(job) == "2+3"
    steps = await children(job)
    assert [(it["label"], it["state"], it["result"]) for it in steps] == [
        ("all", "succeeded", [{"n": 3}, {"n": 1}, {"n": 2}]),
        ("some", "succeeded", [{"n": 3}, {"n": 2}]),
        ("sorted", "succeeded", [{"n": 2}, {"n": 3}]),
        ("any", "succeeded", True),
        ("text", "succeeded", "2+3"),
    ]
    assert [it["outcome"] for it in steps[0]["processes"]] == ["succeeded"]
    heard = [it.label for event in events if event.kind == "finished" for it in event.data]
    assert heard == [*(it["label"] for it in steps), None]
    entries = (await system.call("audit.list", app="app"))["entries"]
    assert [it["syscall"] for it in entries if it["who"] == "app:app"] == ["jobs.add_succeeded"]
    assert (await system.call("jobs.counts"))["succeeded"] == 6


async def test_a_restart_keeps_their_results_and_stores_none_twice(system, install, children):
    await install(
        pipelines_p="""
            steps:
              began: {value: "{{ now().isoformat() }}"}
              dice: {value: "{{ [steps.began, range(10000) | random] }}"}
              nap: {after: dice, sleep: 60}
              beside: {value: 1}
              end: {after: [nap, beside], value: "{{ steps.dice }}"}
            result: "{{ steps.end }}"
        """
    )
    job = await system.submit("app.p")
    shown = {it["label"]: it["result"] for it in await children(job)}
    assert shown.keys() == {"began", "dice", "nap", "beside"}

    await system.restart(minutes=5)

    assert await system.result(job) == shown["dice"]
    assert len(await children(job)) == 5


async def test_a_retry_reads_anew_for_the_step_that_failed_only(system, install, children):
    await install(
        pipelines_p="""
            steps:
              first: {value: "{{ states('sensor.a') }}"}
              second: {value: "{{ [steps.first, states('sensor.b') | float] }}"}
            result: "{{ steps.second }}"
        """
    )
    system.home.set_state("sensor.a", "early")
    system.home.set_state("sensor.b", "unavailable")
    job = await system.submit("app.p")
    assert [it["label"] for it in await children(job)] == ["first"]

    system.home.set_state("sensor.a", "late")
    system.home.set_state("sensor.b", "2")
    await system.call("jobs.retry", job_id=job)

    assert await system.result(job) == ["early", 2.0]
    assert [it["label"] for it in await children(job)] == ["first", "second"]


async def test_one_that_fails_is_a_failed_job_after_those_before_it(system, install, children):
    await install(
        pipelines_p="""
            steps:
              all: {value: [{n: 1}]}
              wrong: {sort: "{{ steps.all }}", with: {by: missing}}
              never: {value: "{{ steps.wrong }}"}
        """
    )
    job = await system.submit("app.p")
    with pytest.raises(JobFailed, match=r'The step "wrong" failed.*missing'):
        await system.result(job)
    found = [(it["label"], it["state"]) for it in await children(job)]
    assert found == [("all", "succeeded"), ("wrong", "failed")]


async def test_many_large_values_fit_and_one_past_the_limit_fails_its_step(system, install):
    steps = [f"s{n}: {{after: s{n - 1}, value: \"{{{{ 'x' * 400000 }}}}\"}}" for n in range(1, 40)]
    big = "big: {after: s39, on_error: continue, value: \"{{ 'x' * 2000000 }}\"}"
    result = 'result: "{{ [steps.s39 | length, errors.big.code] }}"'
    await install(pipelines_p=f"steps: {{s0: {{value: 0}}, {', '.join(steps)}, {big}}}\n{result}")
    assert await system.run("app.p") == [400_000, "limit_exceeded"]


@pytest.mark.parametrize("function", ["app.real", "other.real"])
async def test_no_job_can_pass_off_a_result_as_a_function_s(system, install, function):
    code = f"""
        @function
        async def real(ctx): ...

        @function
        async def forge(ctx):
            named = dict(results=[1], labels=["a"], tags=["a"])
            await ctx.syscall("jobs.add_succeeded", calls=[["{function}", {{}}]], **named)
    """
    await install(code, "exports: {real: {}}", name="other")
    await install(code)
    with pytest.raises(JobFailed, match="helper of the job's own app"):
        await system.run("app.forge")
    assert await system.jobs(function=function) == []


async def test_a_run_that_0_2_0_began_goes_on_with_the_values_that_it_had(tmp_path):
    fixture = Path(__file__).parents[1] / "fixtures/values_of_0.2.0"
    async with System(shutil.copytree(fixture, tmp_path / "old")) as system:
        await system.clock.advance(minutes=5)
        labels = [it["label"] for it in await system.jobs(parent_id="j1", state="succeeded")]
    assert system.home.calls == [("test.close", {"text": "since 00:00!"})]
    assert labels == ["close", "again", "nap", "open", "text", "began"]


async def test_a_step_does_not_wait_for_the_calculations_beside_it(system, install):
    await install(
        pipelines_p="""
            steps:
              all: {value: 1}
              slow: {after: all, condition: {condition: state, entity_id: sensor.a, state: "on"}}
              open: {after: all, action: test.open}
        """
    )
    system.kernel.host["ha.condition"] = lambda _: asyncio.Event().wait()
    await system.submit("app.p")
    assert system.home.calls == [("test.open", {})]


async def test_a_read_that_fails_does_not_cost_the_reads_of_those_before_it(system, install):
    await install(
        pipelines_p="""
            steps:
              first: {value: "{{ states('sensor.a') }}"}
              second: {value: "{{ [steps.first, states.sensor | list | length] }}"}
            result: "{{ steps.second }}"
        """
    )
    system.home.set_state("sensor.a", "early")
    serve = system.kernel.host.pop("ha.states")
    job = await system.submit("app.p")
    assert (await system.job(job))["state"] == "failed"

    system.kernel.host["ha.states"] = serve
    system.home.set_state("sensor.a", "late")
    await system.call("jobs.retry", job_id=job)

    assert await system.result(job) == ["early", 1]


@pytest.mark.parametrize("beside", ["action: test.did", "value: \"{{ states('sensor.b') }}\""])
async def test_a_retry_reads_anew_though_another_branch_went_on(system, install, beside):
    await install(
        pipelines_p=f"""
            steps:
              number: {{value: "{{{{ states('sensor.a') | float }}}}"}}
              beside: {{{beside}}}
            result: "{{{{ steps.number }}}}"
        """
    )
    system.home.set_state("sensor.a", "unavailable")
    job = await system.submit("app.p")
    assert (await system.job(job))["state"] == "failed"

    system.home.set_state("sensor.a", "2")
    await system.call("jobs.retry", job_id=job)

    assert await system.result(job) == 2.0
    assert len(system.home.calls) == ("action" in beside)

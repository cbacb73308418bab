"""Retries by hand, after a fix to the pipeline."""

import pytest

from wcdcos import Conflict, JobFailed


@pytest.fixture
def calls(system):
    def fail(_):
        raise RuntimeError("broken")

    system.home.actions["test.broken"] = fail
    return lambda: [data.get("n", name) for name, data in system.home.calls]


async def failed_run(system, install, text, code=""):
    await install(code, pipelines_p=text)
    job = await system.submit("app.p")
    assert (await system.job(job))["state"] == "failed"
    return job


BROKEN = """
    steps:
      a: {action: test.ok, with: {n: a}}
      v: {value: first}
      b: {after: [a, v], action: test.broken, with: {n: b}}
"""
FIXED = """
    steps:
      new: {action: test.ok, with: {n: new}}
      a: {after: new, if: "{{ false }}", action: test.ok, with: {n: changed}}
      v: {value: second}
      b: {after: a, action: test.ok, with: {n: fixed}}
      nap: {after: b, sleep: 60}
    result: "{{ steps.v }}"
"""


@pytest.mark.parametrize("clicked", ["run", "step"])
async def test_the_fixed_step_runs_and_those_that_succeeded_do_not(
    system, install, children, calls, clicked
):
    job = await failed_run(system, install, BROKEN)
    await install(pipelines_p=FIXED)
    step = (await children(job))[-1]["job_id"]
    await system.call("jobs.retry", job_id=job if clicked == "run" else step)
    await system.restart(minutes=1)
    assert (await system.result(job), calls()) == ("first", ["a", "b", "new", "fixed"])
    with pytest.raises(Conflict, match="taken its place"):
        await system.call("jobs.retry", job_id=step)
    assert (await system.call("jobs.browse", states=["failed"]))["jobs"] == []


async def test_items_are_matched_by_content_through_several_fixes(system, install, calls):
    def each(items, broken):
        return f"""
            steps:
              all:
                for_each: {items}
                run: one
                with: {{n: "{{{{ item }}}}", fail: "{{{{ item in {broken} }}}}"}}
            result: "{{{{ steps.all }}}}"
        """

    code = """
        @function
        async def one(ctx, n: int, fail: bool) -> int:
            await ctx.action("test.broken" if fail else "test.ok", {"n": -n if fail else n})
            return n
    """
    job = await failed_run(system, install, each([1, 2, 3, 1], [2, 3]), code)
    for text in (each([4, 1, 2, 3, 1], [1, 3]), each([4, 1, 2, 3, 1], [])):
        await install(code, pipelines_p=text)
        await system.call("jobs.retry", job_id=job)
    assert await system.result(job) == [4, 1, 2, 3, 1]
    assert sorted(it for it in calls() if it > 0) == [1, 1, 2, 3, 4]


async def test_a_fixed_function_goes_on_where_its_step_failed(system, install, calls):
    def code(action):
        return f"""
            @function
            async def work(ctx):
                await ctx.action("test.ok", {{"n": "once"}})
                await ctx.action("{action}")
        """

    job = await failed_run(system, install, "steps: {a: {run: work}}", code("test.broken"))
    await install(code("test.fixed"), pipelines_p="steps: {a: {run: work}}")
    await system.call("jobs.retry", job_id=job)
    assert (await system.job(job))["state"] == "succeeded"
    assert calls() == ["once", "test.broken", "test.fixed"]


@pytest.mark.parametrize(("question", "asked_again"), [("Water?", False), ("Unlock?", True)])
async def test_an_approval_is_kept_only_for_the_same_question(
    system, install, calls, question, asked_again
):
    text = "steps: {{ask: {{confirm: '{}'}}, act: {{after: ask, action: {}}}}}"
    await install(pipelines_p=text.format("Water?", "test.broken"))
    job = await system.submit("app.p")
    system.home.approvals[0].answer(True)
    await system.settle()
    await install(pipelines_p=text.format(question, "test.ok"))
    await system.call("jobs.retry", job_id=job)
    assert ("test.ok" not in calls(), len(system.home.approvals)) == (asked_again, asked_again)


async def test_a_step_that_has_run_cannot_become_a_loop(system, install, calls):
    job = await failed_run(system, install, BROKEN)
    await install(pipelines_p="steps: {a: {for_each: [1, 2], action: test.ok}}")
    await system.call("jobs.retry", job_id=job)
    with pytest.raises(JobFailed, match="partly run"):
        await system.result(job)
    assert calls() == ["a", "b"]


async def test_an_edit_to_a_function_reaches_a_waiting_run_and_one_to_its_file_does_not(
    system, install
):
    code = "@function\nasync def work(ctx): return {}"
    text = "{steps: {nap: {sleep: 60}, w: {after: nap, run: work}}, result: '{{ steps.w }}'}"
    for edited, expected in ((text, 2), (text.replace("60", "61"), 1)):
        await install(code.format(1), pipelines_p=text)
        job = await system.submit("app.p")
        await install(code.format(2), pipelines_p=edited)
        await system.clock.advance(60)
        assert await system.result(job) == expected

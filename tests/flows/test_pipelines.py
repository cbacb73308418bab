"""Pipelines on the real kernel."""

import pytest

from wcdcos import Invalid, JobFailed

DOUBLE = """
    @function
    async def double(ctx, n: int) -> int:
        if await ctx.state(f"broken.n{n}") == "on":
            raise Fatal(f"cannot double {n}", code="odd")
        await ctx.action("test.double", {"n": n})
        return n * 2
"""


def called(system):
    return [name for name, _ in system.home.calls]


async def test_a_step_uses_another_apps_result_and_is_a_labelled_job(system, install, children):
    await install(DOUBLE, "exports: {double: {}}", name="maths")
    await install(
        pipelines_p="""
        inputs: {n: {selector: {number: }}}
        steps:
          tell: {action: notify.notify, with: {message: "It is {{ steps.twice }}"}}
          twice: {run: maths.double, with: {n: "{{ inputs.n }}"}}
        result: {twice: "{{ steps.twice }}"}
        """
    )
    job = await system.submit("app.p", {"n": 4})
    assert await system.result(job) == {"twice": 8}
    assert system.home.calls[-1] == ("notify.notify", {"message": "It is 8"})
    steps = [(it["label"], it["function"]) for it in await children(job)]
    assert steps == [("twice", "maths.double"), ("tell", "app.p:step")]


async def test_a_missing_export_of_another_app_is_refused_at_its_line(install):
    await install(DOUBLE, "exports: {double: {}}", name="maths")
    with pytest.raises(Invalid, match=r"pipelines/p.yaml, line 2: .*maths.triple"):
        await install(pipelines_p="steps:\n  a: {run: maths.triple}")


async def test_independent_steps_run_side_by_side_and_survive_a_restart(system, install):
    await install(
        pipelines_p="""
        steps:
          a: {sleep: {minutes: "{{ 5 * 2 }}"}}
          b: {sleep: "00:10:00"}
          c: {after: [a, b], action: test.done}
        """
    )
    job = await system.submit("app.p")
    await system.restart(minutes=9)
    assert called(system) == []
    await system.clock.advance(minutes=1)
    assert called(system) == ["test.done"]
    assert await system.result(job) is None


async def test_a_skipped_step_has_no_job_and_holds_up_nothing(system, install, children):
    await install(
        pipelines_p="""
        steps:
          a: {if: "{{ states('sun.sun') == 'up' }}", action: test.a}
          b: {if: "{% if steps.a %}yes{% else %}no{% endif %}", action: test.b}
          c: {after: b, action: test.c}
        result: "{{ steps.a }}"
        """
    )
    job = await system.submit("app.p")
    assert await system.result(job) is None
    assert [it["label"] for it in await children(job)] == ["c"]


async def test_a_run_keeps_its_definition_through_an_edit_and_a_restart(system, install):
    await install(pipelines_p="steps: {wait: {sleep: 60}, old: {after: wait, action: test.old}}")
    job = await system.submit("app.p")
    await install(pipelines_p="steps: {new: {action: test.new}}")
    await system.restart(minutes=1)
    await system.result(job)
    await system.run("app.p")
    assert called(system) == ["test.old", "test.new"]


async def test_a_failed_run_is_retried_from_the_failed_step(system, install):
    await install(
        DOUBLE,
        pipelines_p="""
        steps:
          a: {run: double, with: {n: 1}}
          b: {run: double, with: {n: "{{ steps.a }}"}}
          c: {run: double, with: {n: "{{ steps.b }}"}}
          wait: {sleep: 5}
          aside: {after: wait, action: test.aside, with: {at: "{{ now() }}"}}
        result: "{{ steps.c }}"
        """,
    )
    system.home.set_state("broken.n2", "on")
    job = await system.submit("app.p")
    await system.clock.advance(5)
    with pytest.raises(JobFailed, match=r'step "b" failed: .*cannot double 2') as caught:
        await system.result(job)
    assert caught.value.code == "odd"
    assert called(system) == ["test.double", "test.aside"]

    system.home.set_state("broken.n2", "off")
    await system.restart(hours=1)
    await system.call("jobs.retry", job_id=job)
    assert await system.result(job) == 8
    assert [data.get("n") for _, data in system.home.calls] == [1, None, 2, 4]


async def test_a_step_is_tried_again_and_may_be_allowed_to_fail(system, install):
    await install(
        pipelines_p="""
        steps:
          lock: {action: lock.lock, expect: {lock.a: locked}, retries: 2, on_error: continue}
          tell: {if: "{{ errors.lock }}", action: test.tell, with: {why: "{{ errors.lock.code }}"}}
        """
    )
    job = await system.submit("app.p")
    await system.clock.advance(minutes=2)
    await system.result(job)
    assert called(system) == ["lock.lock"] * 3 + ["test.tell"]
    assert system.home.calls[-1][1] == {"why": "expect_unmet"}


async def test_a_step_is_bound_by_its_apps_permissions(system, install):
    await install(manifest="permissions: {}", pipelines_p="steps: {a: {action: lock.unlock}}")
    with pytest.raises(JobFailed) as caught:
        await system.run("app.p")
    assert (caught.value.code, called(system)) == ("permission_denied", [])


async def test_timeout_limits_a_steps_running_time(system, install):
    code = "@function\nasync def slow(ctx): await asyncio.sleep(30)"
    await install(code, pipelines_p="steps: {a: {run: slow, timeout: 0.05}}")
    job = await system.submit("app.p")
    ended = await system.kernel.wait(system.kernel.apps["app"].identity, job, 20)
    assert ended["error"]["code"] == "timeout"


async def test_cancelling_a_run_cancels_its_steps(system, install, children):
    await install(pipelines_p="steps: {a: {sleep: 60}, b: {after: a, action: test.b}}")
    job = await system.submit("app.p")
    await system.call("jobs.cancel", job_id=job)
    await system.clock.advance(60)
    assert [it["state"] for it in (await system.job(job), *await children(job))] == [
        "cancelled"
    ] * 2


EACH = """
    inputs: {numbers: }
    steps:
      each:
        for_each: "{{ inputs.numbers }}"
        if: "{{ item > 0 }}"
        run: double
        with: {n: "{{ item }}"}
        %s
    result: {each: "{{ steps.each }}", failed: "{{ errors.each.items | default([]) }}"}
"""


async def test_for_each_gives_results_in_order(system, install):
    await install(DOUBLE, pipelines_p=EACH % "")
    assert (await system.run("app.p", numbers=[3, 0, 1]))["each"] == [6, None, 2]
    assert (await system.run("app.p", numbers=[]))["each"] == []
    with pytest.raises(JobFailed, match=r"line 4: .for_each. must give a list"):
        await system.run("app.p", numbers="123")


async def test_for_each_spans_many_batches(system, install):
    await install(
        pipelines_p="""
        steps: {each: {for_each: "{{ range(1200) }}", value: "{{ 'x' * 2000 ~ index }}"}}
        result: "{{ steps.each | map('replace', 'x', '') | map('int') }}"
        """
    )
    assert await system.run("app.p") == list(range(1200))


async def test_a_retry_runs_only_the_failed_items(system, install):
    await install(DOUBLE, pipelines_p=EACH % "concurrency: 2")
    for n in (2, 4):
        system.home.set_state(f"broken.n{n}", "on")
    job = await system.submit("app.p", {"numbers": [1, 2, 3, 4]})
    with pytest.raises(JobFailed, match=r"2 of 4 items failed\. The first, at index 1"):
        await system.result(job)
    for n in (2, 4):
        system.home.set_state(f"broken.n{n}", "off")
    await system.call("jobs.retry", job_id=job)
    assert (await system.result(job))["each"] == [2, 4, 6, 8]
    assert [data["n"] for _, data in system.home.calls] == [1, 3, 2, 4]


async def test_failed_items_may_be_left_behind(system, install):
    await install(DOUBLE, pipelines_p=EACH % "on_error: continue")
    system.home.set_state("broken.n2", "on")
    result = await system.run("app.p", numbers=[1, 2])
    assert result["each"] == [2, None]
    assert [(it["index"], it["code"]) for it in result["failed"]] == [(1, "odd")]


async def test_a_slow_item_holds_only_its_own_place(system, install, children):
    text = "steps: {a: {for_each: [100, 1, 1, 1], sleep: '{{ item }}', concurrency: 2}}"
    await install(pipelines_p=text)
    job = await system.submit("app.p")
    assert [it["state"] for it in await children(job)] == ["waiting"] * 2 + ["queued"] * 2
    await system.clock.advance(3)
    assert [it["state"] for it in await children(job)] == ["waiting"] + ["succeeded"] * 3


ASK = """
    steps:
      ask: {confirm: "Close it?", timeout: {minutes: 10}, on_error: continue}
      close: {after: ask, action: test.close}
      checked: {if: "{{ steps.ask and steps.ask.approved }}", after: close, action: test.checked}
      later: {after: checked, action: test.later}
      remind: {if: "{{ not steps.ask.approved }}", action: test.remind}
"""


@pytest.mark.parametrize("answer", [True, False, None])
async def test_only_a_yes_lets_the_steps_after_a_question_run(system, install, answer):
    await install(pipelines_p=ASK)
    job = await system.submit("app.p")
    await system.restart()
    if answer is not None:
        system.home.approvals[0].answer(answer)
    await system.clock.advance(minutes=10)
    await system.result(job)
    yes = ["test.close", "test.checked", "test.later"]
    assert called(system) == (yes if answer else ["test.remind"])


@pytest.mark.parametrize("answer", [True, False])
async def test_a_no_reaches_past_a_step_that_took_none_of_its_items(system, install, answer):
    await install(
        pipelines_p="""
        steps:
          ask: {confirm: "Open them?"}
          open: {for_each: [1], if: "{{ steps.ask.approved and item }}", action: test.open}
          later: {after: open, action: test.later}
        """
    )
    job = await system.submit("app.p")
    system.home.approvals[0].answer(answer)
    await system.result(job)
    assert called(system) == (["test.open", "test.later"] if answer else [])


async def test_a_question_that_could_not_be_asked_is_a_no(system, install):
    await install(manifest="permissions: {actions: ['*']}", pipelines_p=ASK)
    await system.run("app.p")
    assert called(system) == ["test.remind"]


async def test_waits_for_an_event_and_times_out(system, install):
    await install(
        pipelines_p="""
        steps: {rain: {wait_for_event: rain, with: {data: {bed: north}}, timeout: 60}}
        result: "{{ steps.rain.mm }}"
        """
    )
    job = await system.submit("app.p")
    system.home.fire("rain", bed="south", mm=1)
    system.home.fire("rain", bed="north", mm=2)
    assert await system.result(job) == 2
    job = await system.submit("app.p")
    await system.clock.advance(60)
    assert (await system.job(job))["error"]["code"] == "timeout"


async def test_receives_each_message_since_the_run_began_once(system, install):
    await install(
        pipelines_p="""
        steps:
          send: {for_each: [a, b], publish: talk, with: {message: "{{ item }}"}, concurrency: 1}
          first: {after: send, receive: talk}
          second: {after: first, receive: talk}
        result: "{{ steps.first }}{{ steps.second }}"
        """
    )
    await system.call("messages.publish", channel="talk", message="old")
    assert await system.run("app.p") == "ab"


async def test_reads_and_writes_documents(system, install):
    await install(
        pipelines_p="""
        steps:
          put: {for_each: [1, 2], put_document: notes, with: {id: "{{ item }}", data: {n: 5}}}
          add: {after: put, update_document: notes, with: {id: 1, increment: {n: 2}}}
          find: {after: add, get_documents: notes, with: {where: {n: {gt: 5}}}}
          drop: {after: find, delete_document: notes, with: {id: 2}}
          get: {after: drop, get_document: notes, with: {id: 2}}
          aside: {put_document: notes, with: {id: x, data: {}, scope: pipeline}}
        result: ["{{ steps.find }}", "{{ steps.drop }}", "{{ steps.get }}"]
        """
    )
    assert await system.run("app.p") == [[{"id": "1", "n": 7}], True, None]
    assert await system.documents("app", "notes") == [{"id": "1", "n": 7}]


async def test_a_trigger_starts_a_run_with_its_data(system, install):
    await install(
        manifest="triggers: [{run: p, channel: rain}]",
        pipelines_p="steps: {a: {action: test.a, with: '{{ trigger.message }}'}}",
    )
    await system.call("messages.publish", channel="rain", message={"mm": 3})
    assert system.home.calls == [("test.a", {"mm": 3})]

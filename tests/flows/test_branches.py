"""Conditions, their two exits, waits and repeats."""

import pytest

from wcdcos import JobFailed
from wcdcos.definitions import check


def names(system):
    return [name.removeprefix("test.") for name, _ in system.home.calls]


FORK = """
inputs: {n: }
steps:
  big: {condition: "{{ inputs.n > 5 }}"}
  a: {after: big, action: test.a}
  a2: {after: a, action: test.a2}
  b: {else: big, action: test.b}
  reads_a: {after: join, action: test.reads, with: {a: "{{ steps.a }}"}}
  join: {after: [a2, b], action: test.join}
"""


@pytest.mark.parametrize(("n", "taken"), [(9, ["a", "a2"]), (1, ["b"])])
async def test_one_branch_runs_and_they_join_again(system, install, n, taken):
    await install(pipelines_p=FORK)
    await system.run("app.p", n=n)
    assert names(system) == [*taken, "join", "reads"]


async def test_naming_a_step_is_no_way_to_it_and_if_skips_only_its_own_step(system, install):
    await install(
        pipelines_p="""
        steps:
          never: {condition: false}
          skipped: {after: never, value: 1}
          reader: {action: test.reader, with: {n: "{{ steps.skipped }}"}}
          off: {after: reader, if: false, action: test.off}
          next: {after: off, action: test.next}
          inner: {after: skipped, condition: false}
          inner_no: {else: inner, action: test.inner_no}
        """
    )
    await system.run("app.p")
    assert names(system) == ["reader", "next"]


async def test_a_condition_that_fails_takes_neither_exit(system, install):
    await install(
        pipelines_p="""
        steps:
          c: {condition: "{{ 1 / 0 }}", on_error: continue}
          a: {after: c, action: test.a}
          b: {else: c, action: test.b}
        """
    )
    await system.run("app.p")
    assert names(system) == []


@pytest.mark.parametrize(("approved", "taken"), [(True, "open"), (False, "tell")])
async def test_a_question_has_two_exits_too(system, install, approved, taken):
    await install(
        pipelines_p="""
        steps:
          ask: {confirm: Open?}
          open: {after: ask, action: test.open}
          tell: {else: ask, action: test.tell}
          done: {after: [open, tell], action: test.done}
        """
    )
    job = await system.submit("app.p")
    system.home.approvals[0].answer(approved)
    await system.result(job)
    assert names(system) == [taken, "done"]


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("{condition: state, entity_id: sensor.a, state: '7'}", True),
        ("{condition: numeric_state, entity_id: sensor.a, above: '{{ inputs.n }}'}", False),
        ("[{condition: state, entity_id: sensor.a, state: '7'}, '{{ inputs.n == 9 }}']", True),
        ("{or: ['{{ false }}', {condition: numeric_state, entity_id: sensor.a, below: 8}]}", True),
        (
            "{condition: not, conditions: [{condition: state, entity_id: sensor.a, state: '7'}]}",
            False,
        ),
        ("['{{ false }}', '{{ 1 / 0 }}']", False),
        ("[{condition: template, value_template: '{{ false }}', enabled: false}, true]", True),
        ("{condition: template, value_template: '{{ inputs.n }}'}", False),
        (
            "{condition: numeric_state, entity_id: sensor.a, above: 13,"
            " value_template: '{{ state.state | int * 2 }}'}",
            True,
        ),
    ],
)
async def test_home_assistants_conditions_mix_with_templates(system, install, condition, holds):
    await install(
        pipelines_p=f"inputs: {{n: }}\nsteps:\n  c:\n    condition: {condition}\n"
        "result: '{{ steps.c }}'"
    )
    system.home.set_state("sensor.a", 7)
    assert await system.run("app.p", n=9) is holds


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("{if: '{{ steps.a.status }} == 404', value: 1}", '"{{ steps.a.status == 404 }}"'),
        ("{condition: '{{ steps.a }} and {{ steps.a }}'}", '"{{ steps.a and steps.a }}"'),
        ("{value: 1, repeat: {until: 'not {{ steps.a }}'}}", "always be true"),
        ("{else: a, value: 1}", "neither a condition nor a question"),
        ("{condition: state, entity_id: light.a, state: 'on'}", "the whole condition"),
        ("{condition: true, for_each: [1]}", "one answer"),
        ("{wait_for_state: light.a}", '"above" or "below"'),
        ("{python: 'return ('}", "mistake in its line 1"),
    ],
)
def test_mistakes_are_refused_with_the_right_form(step, cause):
    [error] = check("pipelines/p.yaml", f"steps:\n  a: {{value: 1}}\n  b: {step}")["errors"]
    assert error["step"] == "b"
    assert cause in error["cause"]


async def test_a_condition_that_is_always_text_keeps_its_app_from_loading(install):
    with pytest.raises(Exception, match="always be true"):
        await install(pipelines_p="steps: {a: {if: '{{ 1 }} == 2', value: 1}}")
    await install(pipelines_p="steps: {a: {if: '{% if 1 %}yes{% else %}no{% endif %}', value: 1}}")


WASHER = """
steps:
  done:
    wait_for_state: sensor.power
    with: {below: 5, for: {minutes: 3}}
    timeout: {hours: 2}
  remind:
    after: done
    action: test.remind
    with: {round: "{{ index }}"}
    repeat:
      every: {minutes: 10}
      at_most: 4
      until: {condition: state, entity_id: binary_sensor.door, state: "on"}
"""


@pytest.fixture
async def washer(system, install):
    await install(pipelines_p=WASHER)
    system.home.set_state("sensor.power", 400)
    system.home.set_state("binary_sensor.door", "off")
    return await system.submit("app.p")


async def test_a_state_must_last_and_a_restart_keeps_the_count(system, washer):
    for power, minutes in ((2, 2), (300, 1), (3, 1), (1, 1)):
        system.home.set_state("sensor.power", power)
        await system.clock.advance(minutes=minutes)
    await system.restart(seconds=30)
    assert names(system) == []
    await system.clock.advance(seconds=30)
    assert names(system) == ["remind"]


async def test_a_door_that_opens_during_the_pause_ends_the_reminders(system, washer):
    system.home.set_state("sensor.power", 0)
    await system.clock.advance(minutes=15)
    system.home.set_state("binary_sensor.door", "on")
    await system.clock.advance(seconds=20)
    system.home.set_state("binary_sensor.door", "off")
    await system.result(washer)
    assert [data["round"] for _, data in system.home.calls] == [0, 1]


async def test_a_repeat_has_a_bound(system, washer):
    system.home.set_state("sensor.power", 0)
    await system.clock.advance(hours=3)
    assert (await system.job(washer))["error"]["code"] == "repeat_limit"
    assert len(system.home.calls) == 4


async def test_a_wait_for_a_state_times_out(system, washer):
    await system.clock.advance(minutes=119)
    system.home.set_state("sensor.power", 0)
    await system.clock.advance(minutes=1)
    assert (await system.job(washer))["error"]["code"] == "timeout"


async def test_a_pipeline_is_repeated_until_its_own_result_is_right(system, install):
    await install(
        pipelines_twice="inputs: {n: }\nsteps: {}\nresult: '{{ inputs.n * 2 }}'",
        pipelines_p="""
        steps:
          grow:
            run: twice
            with: {n: "{{ steps.grow or 1 }}"}
            repeat: {until: "{{ steps.grow > 20 }}", every: 5}
        result: "{{ steps.grow }}"
        """,
    )
    job = await system.submit("app.p")
    await system.clock.advance(seconds=20)
    assert await system.result(job) == 32


@pytest.mark.parametrize(
    ("written", "hours"), [("7:30", 7.5), ("2026-01-06 01:00", 25), ("2026-01-01T00:00Z", 0)]
)
async def test_waiting_until_a_time(system, install, written, hours):
    await install(
        pipelines_p=f"steps: {{w: {{wait_until: '{written}'}}, a: {{after: w, action: test.a}}}}"
    )
    began = system.clock.now
    await system.submit("app.p")
    await system.restart()
    await system.clock.advance(days=2)
    assert (system.home.timeline[0][0] - began).total_seconds() == hours * 3600


async def test_a_time_that_is_none_is_named(system, install):
    await install(pipelines_p="steps: {w: {wait_until: \"{{ 'unavailable' }}\"}}")
    with pytest.raises(JobFailed, match="must be a time such as 07:30"):
        await system.run("app.p")

"""What templates give, and what they cannot do."""

import json

import pytest

from tests.flows.model import Model
from wcdcos import JobFailed
from wcdcos.testing import System

EXPRESSIONS = {
    "{{ '007' }}": "007",
    "{{ 3 }} ": 3,
    "{{ 1 }}{{ 2 }}": "12",
    "{{ {'items': [1]}.items }}": [1],
    "{{ {'a': 1}.items() }}": [["a", 1]],
    "{{ {'a': 1}.b.c | default(2) }}": 2,
    "{% for n in [1, 2] %}{{ loop.index }}:{{ n }} {% endfor %}": "1:1 2:2",
    "{{ states('sensor.soil') | float * 2 }}": 43.0,
    "{{ states('sensor.none') }}": "unknown",
    "{{ states('sensor.none') | int(7) }}": 7,
    "{{ ['sensor.soil', 'sensor.none'] | select('has_value') | map('states') }}": ["21.5"],
    "{{ is_state('sensor.soil', ['21.5']) and is_state_attr('sensor.soil', 'bed', 'n') }}": True,
    "{{ now() }}": "2026-01-05T01:00:00+01:00",
    "{{ utcnow().hour }}": 0,
    "{{ (now().replace(day=1) - timedelta(days=1)).strftime('%Y-%m') }}": "2025-12",
    "{{ today_at('7:30') - now() }}": 6.5 * 3600,
    "{{ as_timestamp('2026-07-01 12:00') | timestamp_custom('%H:%M', false) }}": "10:00",
    "{{ strptime('5.1.26', '%d.%m.%y').date() }}": "2026-01-05",
    "{{ ['1.26' | round(1), 1.26 | round(1, 'floor'), '2.6' | round, '2.6' | int] }}": [
        1.3,
        1.2,
        3,
        2,
    ],
    "{{ [average([1, 2]), average(1, 2), average([], 0), max(1, 2)] }}": [1.5, 1.5, 0, 2],
    "{{ ['on' | bool, 'x' is is_number, iif(none, 1, 2, 3)] }}": [True, False, 3],
    "{{ ({'a': 'é'} | to_json | from_json).a }}": "é",
    "{{ 'Grüße, Café!' | slugify | regex_replace('_', '-') }}": "grusse-cafe",
    "{{ [as_datetime(0).year, as_timestamp(now()) == now().timestamp()] }}": [1970, True],
    "{{ [0 | bool, 'maybe' | bool(none), iif(1), iif('', 1, 2)] }}": [False, None, True, 2],
    "{{ 1.3 | round(1, 'half') }}": 1.5,
    "{{ ['a B' | regex_match('b', true), 'a B' | regex_search('b', true)] }}": [False, True],
    "{{ '1 and 22' | regex_findall('[0-9]+') | contains('22') }}": True,
}


async def test_home_assistants_everyday_functions_work(tmp_path):
    async with System(tmp_path, time_zone="Europe/Berlin") as system:
        text = json.dumps({"steps": {}, "result": list(EXPRESSIONS)}, ensure_ascii=False)
        manifest = "{api: 1, name: app, permissions: {states: [sensor.*]}}"
        await system.install("app", {"app.yaml": manifest, "pipelines/p.yaml": text})
        system.home.set_state("sensor.soil", 21.5, bed="n")
        assert dict(zip(EXPRESSIONS, await system.run("app.p"), strict=True)) == EXPRESSIONS


async def test_data_is_never_rendered(system, install):
    await install(
        pipelines_p="""
        inputs: {text: }
        steps:
          a: {value: "{{ inputs.text }}"}
          b: {for_each: "{{ [steps.a] }}", action: test.b, with: {text: "<{{ item }}>"}}
        result: "{{ steps.a }}"
        """
    )
    assert await system.run("app.p", text="{{ 6 * 7 }}") == "{{ 6 * 7 }}"
    assert system.home.calls == [("test.b", {"text": "<{{ 6 * 7 }}>"})]


@pytest.mark.parametrize("data", ["{{ 6 * 7 }}", "{% if %}", "007", "21,5", "[1]", " true ", 1.0])
async def test_documents_messages_states_and_answers_arrive_as_they_are(system, install, data):
    Model(system, {"tool": "finish", "answer": {"said": data}})
    system.home.set_state("sensor.mail", "new", subject=data)
    system.home.actions["test.read"] = lambda _: {"{{ 1 }}": data}
    await install(
        agents_a="{instructions: Help., output: {said: }}",
        pipelines_p="""
        inputs: {data: }
        steps:
          put: {put_document: mail, with: {id: a, data: {body: "{{ inputs.data }}"}}}
          get: {after: put, get_document: mail, with: {id: a}}
          send: {publish: post, with: {message: "{{ inputs.data }}"}}
          hear: {after: send, receive: post}
          ask: {agent: a, with: {prompt: Well}}
          read: {action: test.read}
          tell: {action: test.tell, with: "{{ steps.read }}"}
        result: ["{{ steps.get.body }}", "{{ steps.hear }}", "{{ steps.ask.said }}",
                 "{{ state_attr('sensor.mail', 'subject') }}"]
        """,
    )
    assert repr(await system.run("app.p", data=data)) == repr([data] * 4)
    assert system.home.calls[-1] == ("test.tell", {"{{ 1 }}": data})


async def test_an_input_that_was_left_out_is_left_out_of_calls(system, install):
    await install(
        pipelines_p="""
        inputs: {a: {required: false}, b: {default: 2}}
        steps: {}
        result: {a: "{{ inputs.a }}", b: "{{ inputs.b }}", c: "<{{ inputs.a }}>",
                 d: "{{ inputs.a or 1 }}", e: "{{ inputs }}"}
        """
    )
    assert await system.run("app.p") == {"b": 2, "c": "<>", "d": 1, "e": {"b": 2}}


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{{ steps.a.spnt }}", "no attribute 'spnt'"),
        ("Spent {{ steps.a.spnt }}", "no attribute 'spnt'"),
        ("Spent {{ [steps.a.spnt] }}", "no attribute 'spnt'"),
        ("{{ 'x' | float }}", "float cannot take 'x'"),
        ("{{ 1 / 0 }}", "division by zero"),
        ("{{ steps.a.__class__ }}", 'may not use "__class__"'),
        ("{{ steps.a.clear() }}", 'may not use "clear"'),
        ("{{ now }}", "not data"),
    ],
)
async def test_a_failing_template_names_its_line_and_starts_nothing(
    system, install, template, cause
):
    step = f'{{action: test.b, after: a, with: {{text: "{template}"}}}}'
    await install(pipelines_p=f"steps:\n  a: {{value: {{spent: 1}}}}\n  b: {step}")
    with pytest.raises(JobFailed, match=f"pipelines/p.yaml, line 3: .*{cause}") as caught:
        await system.run("app.p")
    assert (caught.value.code, system.home.calls) == ("template_error", [])


async def test_a_template_reads_only_the_states_that_its_app_may(system, install):
    text = "steps: {a: {value: \"{{ states('lock.front') }}\"}}"
    await install(manifest="permissions: {states: [sensor.*]}", pipelines_p=text)
    with pytest.raises(JobFailed) as caught:
        await system.run("app.p")
    assert caught.value.code == "permission_denied"


async def test_a_random_choice_holds_across_a_restart(system, install):
    await install(
        pipelines_p="""
        steps:
          wait: {for_each: "{{ range(40) }}", if: "{{ [index, 0] | random }}", sleep: 60}
          pick: {after: wait, value: "{{ range(10 ** 5) | random }}"}
        result: "{{ steps.pick }}"
        """
    )
    jobs = [await system.submit("app.p") for _ in range(2)]
    before = await system.call("jobs.list", function="app.p:step")
    await system.restart(minutes=1)
    assert await system.result(jobs[0]) != await system.result(jobs[1])
    assert (await system.call("jobs.list", function="app.p:step"))["total"] == before["total"] + 2

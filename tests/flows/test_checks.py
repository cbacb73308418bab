"""What is refused when a file is loaded, and what the builder is told."""

import subprocess
import sys
from textwrap import dedent

import pytest

from wcdcos.definitions import check
from wcdcos.worker.loader import load_app
from wcdcos.yamlfile import DefinitionError

MAIN = """
from wcdcos import function

@function
async def water(ctx, bed: str, minutes: int = 5): ...
"""


def load(folder, files):
    for name, text in {"main.py": MAIN, **files}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_app("garden", folder, True)


def refusal(folder, files):
    with pytest.raises(DefinitionError) as caught:
        load(folder, files)
    return caught.value.details


@pytest.mark.parametrize(
    ("step", "line", "cause"),
    [
        ("sleep: 1\nafter: frist", 5, 'unknown step "frist". Did you mean "first"?'),
        ("value: '{{ steps.nope }}'", 4, 'unknown step "nope"'),
        ("value: \"{{ errors['nope'] }}\"", 4, 'unknown step "nope"'),
        ("value: '{{ steps[inputs.bed] }}'", 4, "must name a step"),
        ("value: '{{ steps.second }}'", 3, "cycle of steps that wait for each other"),
        ("value: '{{ inputs.bde }}'", 4, 'unknown input "bde"'),
        ("value: '{{ 1 + }}'", 4, "bad template"),
        ("value: '{% if 1 %}'", 4, "bad template"),
        ("value: '{% break %}'", 4, "belong in a loop"),
        ("value: '{{ 1 | flaot }}'", 4, 'unknown filter "flaot". Did you mean "float"?'),
        ("value: '{{ 1 is big }}'", 4, 'unknown test "big"'),
        ("value: '{{ item }}'", 4, "for_each"),
        ("value: \"{{ secret('a') }}\"", 4, "{secret: name}"),
        ("value: \"{% include 'x' %}\"", 4, "loads another"),
        ("value: {{ inputs.bed }}", 4, "in quotes"),
        ("run: watre", 4, 'unknown function "watre". Did you mean "water"?'),
        ("run: garden.watre", 4, "unknown function"),
        ("run: water", 3, '"steps.second.with.bed" is required by "water"'),
        ("run: water\nwith: {bed: a, mins: 1}", 5, 'no argument of "water"'),
        ("run: daily\nwith: {bed: a}", 4, "run each other in a cycle: daily -> daily"),
        ("slep: 1", 3, 'Did you mean "sleep"?'),
        ("sleep: 1\naction: a.b", 5, "cannot go together"),
        ("sleep: soon", 4, "00:05:00"),
        ("sleep: 1\nif: steps.first", 5, "{{ template }}"),
        ("sleep: 1\nconcurrency: 2", 5, "for_each"),
        ("sleep: 1\non_error: ignore", 5, "one of fail, continue"),
        ("action: light.turn_on\ndata: {}", 5, 'under "with"'),
        ("action: '{{ inputs.bed }}'", 4, "an action such as"),
        ("put_document: notes\nwith: {id: a}", 5, 'with.data" is required'),
        ("http: http://a\nwith: {headers: {A: {secret: '{{ inputs.bed }}'}}}", 5, "secret's name"),
    ],
)
def test_a_bad_step_is_refused_with_file_line_and_cause(tmp_path, step, line, cause):
    body = "".join(f"    {it}\n" for it in step.splitlines())
    text = f"steps:\n  first: {{sleep: 1}}\n  second:\n{body}inputs: {{bed: }}\n"
    found = refusal(tmp_path, {"pipelines/daily.yaml": text})
    assert (found["file"], found["line"]) == ("pipelines/daily.yaml", line)
    assert cause in found["cause"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("tools:\n  - run: nope", 3, 'unknown function "nope"'),
        ("tools:\n  - run: water\n  - run: water", 4, "second tool"),
        ("tools:\n  - {run: water, name: finish}", 3, "second tool"),
        ("tools:\n  - {run: water, entities: [a.b]}", 3, "not known here"),
        ("tools:\n  - get_documents: memory", 3, "every user's notes"),
        ("tools:\n  - http: http://a", 3, "must be a host"),
        ("model: llama3", 2, "AI Task entity"),
        ("max_turns: 0", 2, "at least 1"),
        ("output:\n  n: {selector: {number: {min: low}}}", 3, "must be a number"),
    ],
)
def test_a_bad_agent_is_refused_with_file_line_and_cause(tmp_path, text, line, cause):
    found = refusal(tmp_path, {"agents/helper.yaml": f"instructions: Help.\n{text}\n"})
    assert (found["file"], found["line"]) == ("agents/helper.yaml", line)
    assert cause in found["cause"]


def test_a_pipeline_may_not_run_itself_through_an_agent(tmp_path):
    files = {
        "pipelines/daily.yaml": "steps: {a: {agent: helper, with: {prompt: Go}}}",
        "agents/helper.yaml": "{instructions: Help., tools: [run: daily, agent: helper]}",
    }
    assert "cycle" in refusal(tmp_path, files)["cause"]


@pytest.mark.parametrize(
    ("file", "cause"),
    [("pipelines/water.yaml", 'called "water" too'), ("pipelines/My Flow.yaml", "lower-case")],
)
def test_a_file_needs_a_usable_name(tmp_path, file, cause):
    assert cause in refusal(tmp_path, {file: "steps: {}"})["cause"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("file", ["pipelines/daily.yml", "Pipelines/daily.YAML"])
def test_a_file_loads_as_any_editor_saves_it(tmp_path, file, encoding):
    text = "description: Grüße\r\n\r\nsteps:\r\n  a:\r\n    sleep: 0:05\r\n    with:\r\n"
    files = {file: text.encode(encoding), file.replace("/", "/._"): b"\0\5"}
    assert load(tmp_path, files)["daily"].describe()["description"] == "Grüße"


def test_inputs_become_the_actions_fields_and_calls_are_reported(tmp_path):
    text = """\
        inputs:
          month: {selector: {text: }, description: Which month.}
          top: {selector: {number: {min: 1}}, default: 3}
          note: {required: false}
        steps:
          totals: {run: accounting.totals}
    """
    described = load(tmp_path, {"pipelines/daily.yaml": dedent(text)})["daily"].describe()
    assert described["parameters"]["required"] == ["month"]
    assert described["parameters"]["properties"].pop("trigger")["hidden"]
    assert described["parameters"]["properties"] == {
        "month": {"type": "string", "description": "Which month.", "selector": {"text": {}}},
        "top": {"type": "number", "minimum": 1, "default": 3, "selector": {"number": {"min": 1}}},
        "note": {},
    }
    assert described["calls"] == [
        {"function": "accounting.totals", "file": "pipelines/daily.yaml", "line": 6}
    ]


def test_check_gives_every_fault_with_its_step():
    text = "steps:\n  a: {sleep: x}\n  b: {sleep: 1}\n  c: {run: shop.nope}\nresult: '{{ y }}'\n"
    errors = check("pipelines/p.yaml", text, "garden", {})["errors"]
    assert [(it["line"], it["step"]) for it in errors] == [(2, "a"), (4, "c"), (5, None)]


def test_check_gives_the_permissions_that_a_pipeline_needs_and_its_edges():
    text = """\
        steps:
          a: {run: accounting.totals, if: "{{ is_state('sun.sun', 'up') }}"}
          own: {run: garden.water}
          b: {action: notify.notify, with: {message: "{{ steps.a }}"}, after: own}
          c: {confirm: "Sure?"}
          d: {put_document: notes, with: {id: a, data: {}, scope: pipeline}}
          e: {get_documents: notes}
          f: {publish: "garden.{{ steps.e }}", with: {message: 1}}
          g: {wait_for_event: rain}
          h: {http: "https://example.org", with: {headers: {Key: {secret: key}}}}
    """
    report = check("pipelines/p.yaml", dedent(text), "garden")
    assert report["errors"] == []
    assert report["after"]["b"] == ["a", "own"]
    assert report["needs"] == {
        "network": True,
        "secrets": ["key"],
        "permissions": {
            "run": ["accounting.totals"],
            "states": ["sun.sun"],
            "actions": ["notify.notify"],
            "approvals": True,
            "pipeline": ["documents.insert", "documents.update"],
            "app": ["documents.read"],
            "publish": ["garden.*"],
            "events": ["rain"],
        },
    }


@pytest.mark.parametrize(
    ("tool", "asks"),
    [
        *((f"action: {it}", True) for it in ("lock.unlock", "lock.open", "cover.toggle")),
        *((f"action: {it}", True) for it in ("valve.set_valve_position", "scene.turn_on")),
        *((f"action: {it}", True) for it in ("script.night", "automation.trigger")),
        ("action: homeassistant.turn_on", True),
        ("action: alarm_control_panel.alarm_disarm", True),
        ("action: lock.unlock, confirm: false", False),
        ("action: lock.lock", False),
        ("action: cover.close_cover", False),
        ("action: light.turn_on, confirm: true", True),
    ],
)
def test_actions_that_open_or_hand_on_control_need_approval(tool, asks):
    report = check("agents/a.yaml", f"{{instructions: Help., tools: [{{{tool}}}]}}")
    assert report["errors"] == []
    assert ("approvals" in report["needs"]["permissions"]) is asks


@pytest.mark.timeout(20)
def test_check_works_nothing_out():
    text = "steps: {a: {value: \"x {{ 9 ** (9 ** 99) }} {{ 'a' | center(10 ** 13) }}\"}}"
    assert check("pipelines/p.yaml", text)["errors"] == []


def test_an_app_of_plain_functions_loads_neither_jinja_nor_yaml(tmp_path):
    (tmp_path / "main.py").write_text(MAIN)
    code = (
        f"import sys, pathlib; sys.path[:0] = {sys.path!r}\n"
        "from wcdcos.worker.loader import load_app\n"
        f"assert load_app('garden', pathlib.Path({str(tmp_path)!r}), True)\n"
        "assert not {'jinja2', 'yaml'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_checked_version_reads_as_it_did_and_each_file_only_when_needed(tmp_path):
    text = "steps:\n  a: {run: water, with: {bed: on, minutes: 7:30}}\nresult: [Ready?, 012,\ta]"
    checked = load(tmp_path, {"pipelines/one.yaml": text})
    (tmp_path / "pipelines/unread.yaml").write_text("{")
    again = load_app("garden", tmp_path, False)
    assert again.keys() == {*checked, "unread", "unread:step"}
    assert again["one"].describe() == checked["one"].describe()
    assert again["one"].definition.source.data == checked["one"].definition.source.data

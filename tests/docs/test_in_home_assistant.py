"""The examples' apps load in a real Home Assistant, and it accepts their YAML."""

import pytest
import yaml

from wcdcos_tools.harness import CommandFailed

from . import apps
from .examples import of_kind

SCRIPTS = {
    name: it for example in of_kind("scripts") for name, it in example.data["script"].items()
}
HA_OPTIONS = {
    "configuration": yaml.safe_dump({"script": SCRIPTS}),
    "files": {f"wcdcos/apps/{path}": text for path, text in apps.files().items()},
}


@pytest.fixture(scope="module")
def loaded(ha):
    return ha.call("wcdcos.reload", response=True)


@pytest.mark.parametrize(
    "example",
    of_kind("file", "functions", "statements", "sections", "pipelines", "agents"),
    ids=str,
)
def test_an_app_loads(ha, loaded, example):
    app = apps.app_of(example)
    assert [it for it in loaded["problems"] if it["app"] == app] == []
    assert app in loaded["apps"]
    triggers = [it for it in ha.issues() if it["translation_key"] == "trigger_refused"]
    assert [it for it in triggers if it["translation_placeholders"]["app"] == app] == []


@pytest.mark.parametrize("example", of_kind("scripts"), ids=str)
def test_a_script_loads(ha, example):
    assert {ha.state(f"script.{name}") for name in example.data["script"]} == {"off"}


@pytest.mark.parametrize("example", of_kind("actions", "automation"), ids=str)
def test_actions_and_automations_are_accepted(ha, loaded, example):
    whole = example.data if example.kind == "automation" else {"actions": example.data}
    parts = {key: whole[key] for key in ("triggers", "conditions", "actions") if key in whole}
    verdicts = ha.command("validate_config", **parts)
    assert [it["error"] for it in verdicts.values() if not it["valid"]] == []

    ours = ha.command("get_services")["wcdcos"]
    for step in parts["actions"] if isinstance(parts["actions"], list) else [parts["actions"]]:
        domain, _, name = step.get("action", "").partition(".")
        if domain == "wcdcos":
            assert name in ours
            if "{{" not in str(step):
                call(ha, step, response="response_variable" in step)


def call(ha, step, response):
    try:
        ha.call(step["action"], step.get("data"), response)
    except CommandFailed as failure:
        # An example may name a job, a person or a file that only its reader has.
        if "Not found: " not in failure.message and "with not_found" not in failure.message:
            raise

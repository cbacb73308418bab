import textwrap

import pytest

from wcdcos_tools.harness import CommandFailed

HEADER = "from wcdcos import *\n"


@pytest.fixture
def ask(ha):
    """Call one of our actions for its response, as the owner or `by` another user."""

    def ask(action, by=ha, /, **data):
        return by.call(f"wcdcos.{action}", data, response=True)

    return ask


@pytest.fixture
def refused(ha):
    """The message of the error that one of our actions must give."""

    def refused(action, by=ha, /, *, response=True, **data):
        with pytest.raises(CommandFailed) as failure:
            by.call(f"wcdcos.{action}", data, response=response)
        assert failure.value.code != "unknown_error", failure.value
        return failure.value.message

    return refused


@pytest.fixture
def install(ha, ask):
    """Write an app, reload, and give its problem, if any."""

    def install(name, code, manifest=""):
        manifest = f"api: 1\nname: {name}\n{textwrap.dedent(manifest)}"
        ha.write_app(name, {"app.yaml": manifest, "main.py": HEADER + textwrap.dedent(code)})
        return next((it for it in ask("reload")["problems"] if it["app"] == name), None)

    return install


@pytest.fixture
def repair(ha):
    return lambda issue_id: next((it for it in ha.issues() if it["issue_id"] == issue_id), None)


@pytest.fixture
def cause_in_form(ha):
    def cause_in_form(issue_id):
        form = ha.rest(
            "POST", "/api/repairs/issues/fix", {"handler": "wcdcos", "issue_id": issue_id}
        )
        return form["description_placeholders"]["cause"]

    return cause_in_form


@pytest.fixture
def fix(ha):
    """Go through the form of a Repair, and give its last step."""

    def fix(issue_id, **answers):
        flows = "/api/repairs/issues/fix"
        form = ha.rest("POST", flows, {"handler": "wcdcos", "issue_id": issue_id})
        return ha.rest("POST", f"{flows}/{form['flow_id']}", answers)

    return fix


@pytest.fixture(scope="module", autouse=True)
def _no_warning_about_us(ha):
    yield
    expected = ("has not been tested by Home Assistant", "secrets.yaml cannot", "setting up entry")
    assert not [
        line
        for line in ha.log().splitlines()
        if (" WARNING " in line or " ERROR " in line)
        and "wcdcos" in line
        and "[homeassistant.components.websocket_api" not in line
        and "[homeassistant.components.http.ban" not in line
        and not any(text in line for text in expected)
    ]
    assert "Detected blocking call" not in ha.log()
    assert "was never" not in ha.log()

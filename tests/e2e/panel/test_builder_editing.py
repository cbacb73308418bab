"""Branches and secrets by mouse, and second thoughts: deleting, renaming, undoing, other tabs."""

import pytest
from playwright.sync_api import expect

from wcdcos_tools.harness import CommandFailed, wait_until

from .building import (
    add,
    allow_and_save,
    button,
    connect,
    create,
    drag_in,
    expect_toast,
    field,
    file_of,
    node,
    open_pipeline,
    pick,
    runs_of,
    save,
    saved,
)

pytestmark = pytest.mark.usefixtures("tidy_apps")

TWO = "steps:\n  a:\n    value: one\n  between:\n    value: 0\n  b:\n    value: two\n"


def test_a_branch_is_drawn_and_one_step_is_run_with_the_last_data(ha, visit):
    text = "steps:\n  request:\n    python: |\n      return {'status': 404}\n"
    page = open_pipeline(ha, visit, "branch", text)
    button(page, "Run").click()
    expect(node(page, "request")).to_contain_text("Out status: 404")

    node(page, "request").click()
    for word, offer in {"filter": "Filter", "loop": "For each item", "else": "If / else"}.items():
        page.get_by_label("Search steps").fill(word)
        expect(page.locator(".offer").first).to_contain_text(offer)
    add(page, "if", "If / else")
    expect(node(page, "check")).to_contain_text('Fill in "Condition"')
    button(page, "Template").click()
    field(page, "Template").fill("{{ steps.request.status }} == 404")
    expect(node(page, "check")).to_contain_text("would always be true")
    button(page, "Compare").click()
    page.get_by_label("Value to test").select_option("steps.request.status")
    page.get_by_label("Test", exact=True).select_option("equals")
    field(page, "Compared with").fill("404")
    expect(node(page, "check")).to_contain_text("request.status equals 404")

    add(page, "set a value", "Set a value")
    field(page, "Value").fill("missing")
    drag_in(page, "set a value", 420, 640)
    expect(page.get_by_label("Name of the step")).to_have_value("value_2")
    field(page, "Value").fill("found")
    connect(page, "check", "value_2", "no")
    button(page, "Run").click()
    expect(node(page, "value")).to_contain_text("Out missing")
    expect(node(page, "value_2")).to_contain_text("Did not run")
    steps = saved(ha, "branch/pipelines/flow.yaml")["steps"]
    assert (steps["value"]["after"], steps["value_2"]["else"]) == ("check", "check")

    button(page, "Pick a value for Value").click()
    button(page, "request: status").click()
    before = len(runs_of(ha, "branch.flow:step"))
    button(page, "Run only this step, with the last run's data").click()
    expect(node(page, "value_2")).to_contain_text("Out found404")
    expect(node(page, "request")).to_contain_text("Out status: 404")
    assert len(runs_of(ha, "branch.flow:step")) == before + 1


def add_state_condition(page, within, entity):
    within.get_by_role("button", name="Add condition").click()
    dialog = page.locator("add-automation-element-dialog")
    dialog.get_by_placeholder("Search").fill("state")
    dialog.get_by_text("State", exact=True).first.click()
    expect(dialog.get_by_placeholder("Search")).to_have_count(0)
    pick(page, within.locator("ha-entity-picker").first, entity)
    pick(page, within.locator("ha-selector-state").last, "On")


def test_repeats_and_triggers_take_home_assistants_conditions(ha, visit):
    manifest = "triggers: [{run: flow, trigger: webhook, webhook_id: knock}]"
    page = open_pipeline(ha, visit, "again", "steps: {knock: {value: 1}}", manifest)
    node(page, "knock").click()
    add(page, "loop", "Repeat until")
    button(page, "Home Assistant").click()
    add_state_condition(page, page.locator("wcdcos-builder-condition"), "input_boolean.lamp")
    node(page, "_start").click()
    add_state_condition(page, page.get_by_label("Trigger 1"), "input_boolean.lamp")
    allow_and_save(page)

    [until] = saved(ha, "again/pipelines/flow.yaml")["steps"]["knock"]["repeat"]["until"]
    manifest = saved(ha, "again/app.yaml")
    assert (until["condition"], until["entity_id"]) == ("state", "input_boolean.lamp")
    assert manifest["triggers"][0]["conditions"] == [until]
    assert manifest["permissions"] == {"states": ["input_boolean.lamp"], "events": ["webhook"]}


def test_a_secret_is_picked_and_set_and_never_written(ha, visit):
    text = "steps: {call: {http: 'http://127.0.0.1/', with: {headers: {Authorization: x}}}}"
    page = open_pipeline(ha, visit, "hush", text)
    node(page, "call").click()
    field(page, "Authorization").fill("{secret: token}")
    expect(node(page, "call")).to_contain_text("would be sent as this text")
    button(page, "Pick a value for Authorization").click()
    button(page, "Use a secret").click()
    page.get_by_label("Name of the secret").fill("API token")
    page.get_by_label("Its value").fill("correct horse")
    page.get_by_label("Text before it").fill("Bearer")
    button(page, "Use it").click()
    expect(button(page, "Authorization: Bearer ‹api_token›")).to_be_visible()
    allow_and_save(page)

    headers = saved(ha, "hush/pipelines/flow.yaml")["steps"]["call"]["with"]["headers"]
    assert headers == {"Authorization": {"secret": "api_token", "prefix": "Bearer "}}

    def secrets_set():
        apps = ha.command("wcdcos/call", syscall="apps.list")["apps"]
        return next(it["secrets_set"] for it in apps if it["name"] == "hush")

    wait_until(lambda: secrets_set() == ["api_token"])


def test_neither_undo_nor_a_second_tab_erases_an_edit(ha, visit):
    page = open_pipeline(ha, visit, "tabs", TWO)
    file = file_of(ha, "tabs/pipelines/flow.yaml")
    other = page.context.new_page()
    other.goto(page.url)
    expect(node(other, "a")).to_contain_text("one")

    node(page, "a").click()
    field(page, "Value").fill("mine")
    expect(node(other, "a")).to_contain_text("mine")
    file.write_text(TWO.replace("two", "theirs"))
    ha.call("wcdcos.reload")
    expect(button(other, "Keep both changes")).to_be_visible()
    other.close()
    page.reload()
    node(page, "between").click()
    field(page, "Value").fill("later")
    button(page, "Keep both changes").click()
    button(page, "Undo").click()
    save(page)
    assert file.read_text() == TWO.replace("one", "mine").replace("two", "theirs")

    field(page, "Value").fill("left")
    file.write_text(TWO.replace("one", "again").replace("0", "right"))
    ha.call("wcdcos.reload")
    expect(page.locator(".clash pre")).to_have_text(["value: left", "value: right"])
    button(page, "Keep my lines").click()
    save(page)
    assert file.read_text() == TWO.replace("one", "again").replace("0", "left")


def test_what_is_in_use_follows_a_renaming_and_cannot_be_deleted(ha, visit):
    manifest = "api: 1\nname: used\nexports: {inner: {assist: true}}\n"
    files = {
        "pipelines/inner.yaml": "steps: {nap: {sleep: 3600}}",
        "pipelines/outer.yaml": "steps: {go: {run: inner}}",
    }
    ha.write_app("used", {"app.yaml": manifest, **files})
    far = "api: 1\nname: far\npermissions: {run: [used.inner]}\n"
    ha.write_app("far", {"app.yaml": far, "pipelines/p.yaml": "steps: {go: {run: used.inner}}"})
    ha.call("wcdcos.reload")
    page = visit("/wcdcos/builder")
    button(page, "Delete inner in used").click()
    expect(page.get_by_role("dialog").get_by_role("link")).to_have_text(["p", "outer"])
    expect(button(page, "Delete")).to_have_count(0)
    button(page, "Close").click()

    page.locator("a[href$='/inner.yaml']").click()
    button(page, "Rename").click()
    page.get_by_label("Name", exact=True).fill("3D printer done")
    page.get_by_label("Also rename its file").check()
    button(page.get_by_role("dialog"), "Rename").click()
    name = "the_3d_printer_done"
    expect(page.get_by_text(f"apps/used/pipelines/{name}.yaml")).to_be_visible()
    assert saved(ha, "used/pipelines/outer.yaml")["steps"]["go"]["run"] == name
    assert saved(ha, "used/app.yaml")["exports"] == {name: {"assist": True}}
    assert saved(ha, "far/pipelines/p.yaml")["steps"]["go"]["run"] == f"used.{name}"
    assert saved(ha, "far/app.yaml")["permissions"] == {"run": [f"used.{name}"]}
    assert ha.command("get_services")["wcdcos"][f"run_used_{name}"]["name"] == "3D printer done"

    page.get_by_label("All pipelines and agents").click()
    create(page, "pipeline", "Вечер")
    expect(page.get_by_role("heading", name="Вечер")).to_be_visible()
    save(page)
    assert saved(ha, "vecher/pipelines/vecher.yaml") == {"title": "Вечер", "steps": {}}


def test_a_run_that_is_left_to_go_on_does_end(ha, visit):
    text = "steps: {wait: {wait_for_state: sensor.gate, with: {state: open}}}"
    ha.set_state("sensor.gate", "shut")
    page = open_pipeline(ha, visit, "last", text, "permissions: {states: [sensor.gate]}")
    button(page, "Run").click()
    expect(node(page, "wait").and_(page.locator(".waiting"))).to_be_visible()
    page.get_by_label("All pipelines and agents").click()
    button(page, "Delete flow in last").click()
    page.get_by_label("Cancel 1 unfinished run").uncheck()
    button(page, "Delete").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert not file_of(ha, "last/pipelines").exists()
    ha.set_state("sensor.gate", "open")
    wait_until(lambda: runs_of(ha, "last.flow")[0]["state"] == "succeeded")


def test_what_would_not_load_or_run_is_not_saved(ha, visit):
    text = "inputs: {old: }\nsteps: {a: {value: 1}}\n"
    manifest = "schedules: [{run: flow, cron: 0 7 * * *, arguments: {old: 1}}]"
    page = open_pipeline(ha, visit, "whole", text, manifest)
    node(page, "_start").click()
    button(page, "Remove the input old").click()
    button(page, "Add an input").click()
    button(page, "Save").click()
    expect_toast(page, 'For a schedule, the input "input" is required')
    field(page, "input*").fill("given")

    add(page, "persistent_notification.create", "persistent_notification.create")
    expect(node(page, "create")).to_contain_text('Fill in "Message"')
    add(page, "input_boolean.toggle", "input_boolean.toggle")
    expect(node(page, "toggle")).to_contain_text('Fill in "Entities"')
    button(page, "Undo").click()
    button(page, "Undo").click()
    save(page)
    assert saved(ha, "whole/app.yaml")["schedules"][0]["arguments"] == {"input": "given"}

    # Only loading finds this one, so it is taken back.
    file = "pipelines/other.yaml"
    with pytest.raises(CommandFailed, match=r"Nothing was changed.*required"):
        ha.command(
            "wcdcos/builder/write",
            app="whole",
            texts={file: "steps: {a: {run: flow}}"},
            versions={},
        )
    assert not file_of(ha, f"whole/{file}").exists()


def test_reading_states_starts_without_a_blank_row(visit):
    page = visit("/wcdcos/builder")
    create(page, "agent", "Reader")
    button(page, "Add a tool").click()
    page.locator(".offer", has_text="Read states").click()
    expect(page.locator("ha-entities-picker ha-picker-field")).to_have_count(1)
    pick(page, page.locator("ha-entities-picker"), "input_boolean.lamp")
    field(page, "Instructions").fill("Look.")
    allow_and_save(page)


@pytest.mark.parametrize(
    ("command", "fields"),
    [
        ("run_step", {"function": "a.b", "step": "c", "runs": [], "arguments": {}}),
        ("secret", {"app": "a", "name": "b", "value": "c"}),
        ("uses", {"function": "a.b"}),
        ("stop", {"function": "a.b", "begun": True}),
    ],
)
def test_only_administrators_have_the_builders_commands(plain_user, command, fields):
    with pytest.raises(CommandFailed, match="Unauthorized"):
        plain_user.command(f"wcdcos/builder/{command}", **fields)


@pytest.fixture(scope="module")
def plain_user(ha):
    return ha.add_user("lodger")


def test_a_run_can_be_scheduled_before_sunset(ha, visit):
    schedule = "schedules: [{run: flow, interval: {hours: 1}}]"
    page = open_pipeline(ha, visit, "dusk", "steps: {one: {value: 1}}", schedule)
    node(page, "_start").click()
    page.get_by_label("When", exact=True).select_option(label="By the sun")
    page.get_by_label("Minutes after it").fill("-30")
    page.get_by_label("Minutes after it").blur()
    expect(node(page, "_start")).to_contain_text("30 min before sunset")
    save(page)
    wanted = {"run": "flow", "sun": "sunset", "offset": {"minutes": -30}}
    assert saved(ha, "dusk/app.yaml")["schedules"] == [wanted]

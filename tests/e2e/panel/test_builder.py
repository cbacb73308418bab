"""The visual builder, used as a person uses it."""

import pytest
import yaml
from playwright.sync_api import expect

from wcdcos_tools.harness import CommandFailed, wait_until

from .building import (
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
    save,
)

BY_HAND = """\
# Greets everybody.
inputs:
  guests: {default: [Ann, Bob]}

steps:
  # One line for each guest.
  greet:
    value: "Hello {{ item }}"     # keep it short
    for_each: "{{ inputs.guests }}"
  count:
    value: "{{ steps.greet | length }}"
result: "{{ steps.count }}"
"""


def test_a_pipeline_is_drawn_with_the_mouse_saved_and_run(ha, visit):
    ha.call("input_boolean.turn_off", {"entity_id": "input_boolean.lamp"})
    page = visit("/wcdcos/builder")
    create(page, "pipeline", "Good evening")

    node(page, "_start").click()
    button(page, "Add an input").click()
    page.get_by_label("Name of the input").fill("Guest")
    page.keyboard.press("Enter")

    drag_in(page, "set a value", 260, 240)
    field(page, "Value").fill("Welcome, ")
    button(page, "Pick a value for Value").click()
    button(page, "Inputs: guest").click()

    drag_in(page, "input_boolean.turn_on", 260, 400)
    pick(page, page.locator("ha-entities-picker"), "input_boolean.lamp")

    drag_in(page, "persistent_notification.create", 260, 560)
    expect(field(page, "Message")).to_be_visible()
    button(page, "Pick a value for Message").click()
    button(page, "value: Whole result").click()
    connect(page, "turn_on", "create")

    button(page, "Save").click()
    dialog = page.get_by_role("dialog", name="Allow the app")
    expect(dialog).to_contain_text("input_boolean.turn_on, persistent_notification.create")
    assert not file_of(ha, "goodevening").exists()
    button(page, "Allow and save").click()
    expect(button(page, "Saved")).to_be_visible()

    button(page, "Run").click()
    field(page, "guest").fill("<img src=x>")
    button(page.get_by_role("dialog"), "Start").click()
    expect(page.locator(".node.succeeded")).to_have_count(4)
    expect(node(page, "value")).to_contain_text("Out Welcome, <img src=x>")
    expect(node(page, "create")).to_contain_text("In message: Welcome, <img src=x>")

    assert ha.state("input_boolean.lamp") == "on"
    saved = yaml.safe_load(file_of(ha, "goodevening/pipelines/good_evening.yaml").read_text())
    assert saved["steps"] == {
        "value": {"value": "Welcome, {{ inputs.guest }}"},
        "turn_on": {
            "action": "input_boolean.turn_on",
            "with": {"entity_id": ["input_boolean.lamp"]},
        },
        "create": {
            "action": "persistent_notification.create",
            "with": {"message": "{{ steps.value }}"},
            "after": "turn_on",
        },
    }
    assert yaml.safe_load(file_of(ha, "goodevening/app.yaml").read_text())["permissions"] == {
        "actions": ["input_boolean.turn_on", "persistent_notification.create"]
    }


def test_a_file_written_by_hand_keeps_its_comments_and_is_never_overwritten(ha, visit):
    manifest = "permissions:\n  # For later.\n  publish: [news]   # only this\n"
    page = open_pipeline(ha, visit, "byhand", BY_HAND, manifest)
    file = file_of(ha, "byhand/pipelines/flow.yaml")

    node(page, "_start").click()
    expect(page.locator("ha-selector-selector")).to_be_attached()
    node(page, "count").click()
    field(page, "Value").fill("{{ states('sun.sun') }}")
    button(page, "Save").click()
    button(page, "Allow and save").click()
    expect(button(page, "Saved")).to_be_visible()
    mine = BY_HAND.replace("steps.greet | length", "states('sun.sun')")
    assert file.read_text() == mine
    assert file_of(ha, "byhand/app.yaml").read_text().endswith(manifest + "  states: [sun.sun]\n")

    # An unsaved change outlives the page.
    field(page, "Value").fill("3")
    page.reload()
    expect(node(page, "count")).to_contain_text("3")
    expect(page.get_by_text("changed elsewhere")).to_have_count(0)

    theirs = mine.replace("Greets everybody", "Changed meanwhile")
    file.write_text(theirs)
    button(page, "Save").click()
    expect_toast(page, "flow.yaml has changed since it was opened")
    assert file.read_text() == theirs

    button(page, "Keep both changes").click()
    save(page)
    assert file.read_text() == theirs.replace("\"{{ states('sun.sun') }}\"", "3")


def test_the_keyboard_edits_and_errors_show_on_their_node(ha, visit):
    page = open_pipeline(ha, visit, "keys", BY_HAND)
    node(page, "greet").press("Delete")
    expect(node(page, "count")).to_contain_text('unknown step "greet"')
    page.keyboard.press("Control+s")
    expect_toast(page, "Not saved.")

    page.keyboard.press("Control+z")
    expect(page.locator(".node.faulty")).to_have_count(0)
    page.keyboard.press("Control+Shift+z")
    expect(node(page, "greet")).to_have_count(0)
    page.keyboard.press("Control+z")

    node(page, "count").press("Enter")
    page.get_by_label("Search steps").fill("set a value")
    page.keyboard.press("Enter")
    field(page, "Value").fill("{{ 1 / 0 }}")
    connect(page, "value", "greet")
    expect_toast(page, "would wait for each other")

    button(page, "Run").click()
    button(page.get_by_role("dialog"), "Start").click()
    expect(node(page, "greet")).to_contain_text("2 of 2 done")
    expect(node(page, "count")).to_contain_text("Out 2")
    expect(node(page, "value").and_(page.locator(".failed"))).to_contain_text("division by zero")


def test_an_agent_is_made_on_a_phone_asked_and_deleted(ha, visit):
    page = visit("/wcdcos/builder", width=390, height=800)
    create(page, "agent", "Butler")
    field(page, "Instructions").fill("Be brief.\nMind the lamp.")
    button(page, "Add a tool").click()
    page.get_by_label("Search tools").fill("input_boolean.toggle")
    page.keyboard.press("Enter")

    page.get_by_label("Prompt").fill("<b>Lights</b>")
    button(page, "Ask").click()
    expect(page.get_by_role("dialog", name="Allow the app")).to_contain_text("Ask AI models")
    button(page, "Allow and save").click()
    expect(page.get_by_label("Transcript")).to_contain_text("<b>Lights</b>")
    assert yaml.safe_load(file_of(ha, "butler/agents/butler.yaml").read_text()) == {
        "title": "Butler",
        "instructions": "Be brief.\nMind the lamp.",
        "tools": [{"action": "input_boolean.toggle", "entities": []}],
    }

    page.get_by_label("All pipelines and agents").click()
    button(page, "Delete Butler in butler").click()
    button(page, "Delete").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("link", name="Butler")).to_have_count(0)
    assert not file_of(ha, "butler").exists()


def test_removing_a_tools_last_entity_allows_none(ha, visit):
    agent = (
        "instructions: Go.\ntools: [{action: input_boolean.toggle, entities: [input_boolean.a]}]"
    )
    manifest = "api: 1\nname: narrow\npermissions: {models: true, actions: [input_boolean.*]}"
    ha.write_app("narrow", {"app.yaml": manifest, "agents/go.yaml": agent})
    ha.call("wcdcos.reload")
    page = visit("/wcdcos/builder")
    page.locator("a[href*='/narrow/']").click()
    page.locator("summary", has_text="input_boolean.toggle").click()

    page.locator("ha-entities-picker").get_by_role("button", name="Clear").click()
    expect(page.get_by_text("None, until you choose some.")).to_be_visible()
    button(page, "Save").click()

    def entities():
        saved = yaml.safe_load(file_of(ha, "narrow/agents/go.yaml").read_text())
        return saved["tools"][0].get("entities")

    wait_until(lambda: entities() == [], "the empty list to be saved")


def check(client, definition, manifest=""):
    return client.command(
        "wcdcos/builder/check",
        app="draft",
        file="pipelines/flow.yaml",
        definition=definition,
        manifest=f"api: 1\nname: draft\n{manifest}",
    )


def test_only_what_app_yaml_lacks_is_asked_for(ha):
    definition = """
        steps:
          a: {action: light.turn_on}
          b: {action: script.open_door}
          c: {put_document: notes, with: {id: x, data: {}}}
          d: {http: {secret: hook}}
          e: {confirm: Sure}
    """
    manifest = 'permissions: {actions: ["*"], app: [documents.insert], approvals: true}'
    assert check(ha, definition, manifest) == {
        "errors": [],
        "missing": {
            "permissions": {"actions": ["script.open_door"], "app": ["documents.update"]},
            "network": True,
            "secrets": ["hook"],
        },
    }


def test_triggers_are_checked_and_their_grants_asked_for(ha):
    manifest = """triggers:
      - {run: flow, trigger: state, entity_id: [light.a, light.b]}
      - {run: flow, trigger: event, event_type: doorbell}
      - {run: flow, trigger: time_pattern, seconds: /}
      - {run: other, trigger: state, entity_id: light.c}
    """
    verdict = check(ha, "steps: {}", manifest)
    wanted = {"states": ["light.a", "light.b"], "events": ["doorbell"]}
    assert verdict["missing"] == {"permissions": wanted}
    assert [(error["file"], error["line"]) for error in verdict["errors"]] == [("app.yaml", 6)]


def test_the_check_covers_calls_and_app_yaml(ha):
    verdict = check(ha, "steps: {a: {run: accounting.sink}}", "schedules: [{run: flow, cron: x}]")
    call, schedule = verdict["errors"]
    assert call["path"] == ["steps", "a", "run"]
    assert (schedule["file"], schedule["line"]) == ("app.yaml", 3)
    assert 'Did you mean "accounting.sync"?' in call["cause"]


def test_the_builder_is_for_administrators(ha):
    user = ha.add_user("visitor")
    with pytest.raises(CommandFailed, match="Unauthorized"):
        check(user, "steps: {}")
    with pytest.raises(CommandFailed, match="Only an administrator"):
        user.command("wcdcos/builder/write", app="mine", texts={"app.yaml": ""}, versions={})
    assert not file_of(ha, "mine").exists()


@pytest.mark.parametrize(
    ("file", "text", "name"),
    [("pipelines/go", "steps: {a: {value: 1}}", "Run"), ("agents/go", "instructions: Go.", "Ask")],
)
def test_a_double_tap_starts_one_run(ha, visit, file, text, name):
    app = f"twice{name.lower()}"
    manifest = f"api: 1\nname: {app}\npermissions: {{models: true}}"
    ha.write_app(app, {"app.yaml": manifest, f"{file}.yaml": text})
    ha.call("wcdcos.reload")
    page = visit("/wcdcos/builder")
    page.locator(f"a[href*='/{app}/']").click()
    if name == "Ask":
        page.get_by_label("Prompt").fill("Hello")

    button(page, name).dblclick()

    def runs():
        return ha.call("wcdcos.get_jobs", {"function": f"{app}.go"}, response=True)["jobs"]

    wait_until(runs)
    button(page, name).click(trial=True)
    assert len(runs()) == 1

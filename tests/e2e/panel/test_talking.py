"""Agents in the panel: the starters, the chat, notes, usage and the forms of tools."""

import re

import pytest
import yaml
from playwright.sync_api import expect

from tests.accounting.mail.dovecot import dovecot
from tests.e2e.bot_api import BotApi, Person, add_bot
from tests.e2e.ollama import ScriptedOllama, add_model, call
from wcdcos_tools.harness import HomeAssistant, wait_until
from wcdcos_tools.harness.browser import FOR_BROWSERS
from wcdcos_tools.paths import EXAMPLES

from .building import button, expect_toast, file_of, pick, runs_of

__all__ = ["dovecot"]

CONFIGURATION = """
  - weather:
      - name: Home
        condition: rainy
        temperature: 9
        humidity: 80
        forecast_daily: "{{ [{'datetime': now().isoformat(), 'temperature': 11.5}] }}"
automation:
  - triggers: {trigger: event, event_type: morning}
    actions: {action: wcdcos.run_morning_run}
"""
PHONE = {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def ha(tmp_path_factory):
    configuration = FOR_BROWSERS + (EXAMPLES / "devices.yaml").read_text() + CONFIGURATION
    with HomeAssistant(tmp_path_factory.mktemp("ha"), configuration=configuration) as ha:
        ha.start()
        ha.add_integration()
        yield ha


@pytest.fixture(scope="module")
def model(ha):
    server = ScriptedOllama()
    add_model(ha, ha.add_integration("ollama", {"url": server.url}), "ai_task_data", "local")
    yield server
    server.shutdown()


def write(page, text):
    page.get_by_label("Message", exact=True).fill(text)
    page.keyboard.press("Enter")


def send_to(page, text):
    page.locator("wcdcos-builder-field", has_text="Send to").locator("ha-select").click()
    page.get_by_role("dialog").get_by_text(text).first.click()


def notices(ha):
    return [it["message"] for it in ha.command("persistent_notification/get")]


def test_a_new_user_is_told_what_is_missing(visit):
    page = visit("/wcdcos/chat")
    expect(page.get_by_text("There is no agent to talk to yet")).to_be_visible()
    page.get_by_role("link", name="builder", exact=True).click()
    button(page, "House assistant").click()
    expect(page.get_by_role("dialog")).to_contain_text("It needs a model")


def test_the_house_assistant_works_after_one_form(ha, model, visit):
    page = visit("/wcdcos/builder")
    button(page, "House assistant").click()
    expect(button(page, "Create")).to_be_visible()
    button(page, "Create").click()
    log = page.get_by_role("log")
    expect(log).to_contain_text("A new conversation")

    model.script(call("remember", topic="Tea", note="Likes green tea"))
    write(page, "I like <b>green</b> tea. Light the hall")
    expect(log.locator(".call", has_text="remember")).to_contain_text("Done")
    wait_until(lambda: len(model.requests) == 2)
    [turn_on] = [
        it["function"]["name"]
        for it in model.requests[0]["tools"]
        if it["function"]["name"].endswith("HassTurnOn")
    ]
    model.replies.put(call(turn_on, name="Hall"))
    expect(button(page, "Approve")).to_be_visible()
    assert ha.state("light.hall") != "on"
    model.replies.put(call("schedule", task="Turn the hall off", in_minutes=60))
    model.replies.put('The **hall** is lit. <img src="https://elsewhere.example/a">')
    button(page, "Approve").click()
    expect(log).to_contain_text('The hall is lit. <img src="https://elsewhere.example/a">')
    assert ha.state("light.hall") == "on"

    page.reload()
    expect(log).to_contain_text("I like <b>green</b> tea")
    expect(log).to_contain_text(re.compile("Follow-up at .*Turn the hall off"))
    button(page, "Cancel").click()
    expect(log).not_to_contain_text("Follow-up at")

    page.get_by_role("link", name="Usage").click()
    expect(page.get_by_label("House assistant")).to_contain_text("4 of 500")


def test_another_user_has_their_own_chats_and_notes_on_a_phone(ha, model, visit):
    agent = file_of(ha, "house/agents/assistant.yaml")
    agent.write_text(agent.read_text() + "  - ask_user\n")
    ha.call("wcdcos.reload")
    page = visit("/wcdcos/chat", ha.add_user("sam"), **PHONE)
    page.get_by_label("New conversation with House assistant").wait_for()
    expect(page.get_by_text("green")).to_have_count(0)
    page.get_by_label("New conversation with House assistant").click()

    question = call("ask_user", question="Whose cat is it?")
    note = call("remember", topic="Cat", note="Is called Mo")
    model.script(question, call("ask_user", question="Its name?"), note, "Hello, Mo.")
    with page.expect_file_chooser() as chooser:
        button(page, "Attach a picture or PDF").click()
    chooser.value.set_files({"name": "cat.png", "mimeType": "image/png", "buffer": b"\x89PNG"})
    write(page, "Look at this")
    page.get_by_label("Your answer").fill("Mine")
    button(page, "Answer").click()
    expect(page.locator(".request")).to_contain_text("Its name?")
    write(page, "Mo, I think")
    expect(page.get_by_role("log")).to_contain_text("Hello, Mo.")
    assert model.requests[0]["messages"][-1]["images"]
    assert "Mine" in model.prompt(1)
    assert "Mo, I think" in model.prompt(2)
    assert "green" not in str(model.requests)

    write(page, "Think for ever")
    wait_until(lambda: len(model.requests) == 5)
    button(page, "Stop").click()
    expect(page.get_by_text("Stopped.")).to_be_visible()

    page.get_by_label("All conversations").click()
    button(page, "Delete the conversation Look at this").click()
    button(page, "Delete").click()
    expect(page.get_by_text("Look at this")).to_have_count(0)

    page.get_by_role("link", name="My notes").click()
    button(page, "Change the note Cat").click()
    page.get_by_label("Topic").fill("Pet")
    page.get_by_role("textbox", name="Note", exact=True).fill("Is called Moe")
    button(page, "Save").click()
    expect(page.locator(".item")).to_have_text(re.compile(r"Pet\s+Is called Moe"))
    button(page, "Delete the note Pet").click()
    button(page, "Delete").click()
    expect(page.get_by_text("No agent has noted anything")).to_be_visible()
    assert len(ha.call("wcdcos.get_notes", {}, response=True)["notes"]) == 1
    page.get_by_role("link", name="Usage").click()
    expect(page.get_by_text("There is no usage that you may see")).to_be_visible()


def test_the_briefing_follows_its_owners_notes(ha, model, visit):
    add_bot(ha, api := BotApi(), 11)
    ha.add_integration("local_calendar", {"calendar_name": "Family"})
    wait_until(lambda: ha.state("calendar.family"))
    event = {"entity_id": "calendar.family", "summary": "Dentist"}
    ha.call("calendar.create_event", event | {"in": {"days": 0}})
    page = visit("/wcdcos/builder", **PHONE)
    button(page, "Morning briefing").click()
    button(page, "Create").click()
    expect(page.get_by_role("dialog")).to_contain_text('Fill in "Send to"')
    send_to(page, "Chat 11")
    pick(page, page.locator("wcdcos-builder-field", has_text="Calendars"), "Family")
    pick(page, page.locator("wcdcos-builder-field", has_text="Other things"), "Front door")
    button(page, "Create").click()
    expect_toast(page, "Morning briefing is ready")

    ha.call("wcdcos.set_note", {"agent": "morning.briefing", "topic": "Bike", "note": "I cycle"})
    [schedule] = ha.command("wcdcos/call", syscall="schedules.list")["schedules"]
    assert "0 7 * * *" in str(schedule)
    model.script("Take a rain_coat.")
    ha.command("fire_event", event_type="morning")
    sent = Person(api, 11).read()
    assert sent["text"] == "Morning briefing\nGood morning. Take a rain_coat."
    assert "parse_mode" not in sent["request"]
    assert all(it in model.prompt() for it in ("11.5", "Dentist", "Front door"))
    assert "I cycle" in model.requests[0]["messages"][0]["content"]


def test_mail_triage_tells_of_each_mail_that_matters_once(ha, model, visit, dovecot):
    user = dovecot.new_user()
    login = {"username": user, "password": dovecot.password, "verify_ssl": False}
    mailbox = ha.add_integration("imap", login | {"server": dovecot.host, "port": dovecot.port})
    page = visit("/wcdcos/builder", expected="brands/integration/imap")
    button(page, "Mail triage").click()
    pick(page, page.locator("ha-config-entry-picker"), user)
    send_to(page, "which every user can read")
    button(page, "Create").click()
    expect_toast(page, "Mail triage is ready")

    def ended():
        return [it["state"] for it in runs_of(ha, "mail.run") if it["finished_at"]]

    model.script({"matters": False, "summary": "Shoes."}, {"matters": True, "summary": "Pay 80."})
    for count, subject in enumerate(("Sale", "Bill {{ 1 + 1 }} ![](x)"), 1):
        head = f"From: a@shop.example\r\nMessage-ID: <{count}@shop.example>\r\nSubject: {subject}"
        dovecot.deliver(user, [f"{head}\r\n\r\nText of mail {count}.\r\n".encode()])
        wait_until(lambda count=count: len(ended()) == count)
    ha.rest("POST", f"/api/config/config_entries/entry/{mailbox}/reload")
    wait_until(lambda: len(ended()) == 3)
    assert ended() == ["succeeded"] * 3
    assert len(model.requests) == 2
    assert "Text of mail 2." in model.prompt()
    told = [it for it in notices(ha) if "shop.example" in it]
    assert told == ["From a@shop.example: Bill {{ 1 + 1 }} !&#91;](x)\nPay 80."]


def test_the_editor_has_forms_for_the_keys_and_tools_of_agents(ha, model, visit):
    agent = "instructions: Go.\nmemory: {owner: person.gone}\ntools: [files, schedule]\n"
    ha.write_app("forms", {"app.yaml": "api: 1\nname: forms", "agents/go.yaml": agent})
    ha.call("wcdcos.reload")
    page = visit("/wcdcos/builder/forms/agents/go.yaml", height=1500)

    def switch(label):
        page.locator("wcdcos-builder-field", has_text=label).locator("ha-switch").click()

    def add(search):
        button(page, "Add a tool").click()
        page.get_by_label("Search tools").fill(search)
        page.keyboard.press("Enter")

    switch("People can talk to it")
    page.get_by_text("Other users").click()
    page.locator("summary", has_text="files").click()
    switch("It may write text files too")
    add("Ask a question")
    add("MCP server")
    switch("All of its tools")
    button(page, "Save").click()
    expect(page.get_by_role("dialog")).to_contain_text("Use the tools of the APIs assist")
    button(page, "Allow and save").click()
    expect(button(page, "Saved")).to_be_visible()
    assert yaml.safe_load(file_of(ha, "forms/agents/go.yaml").read_text()) == {
        "instructions": "Go.",
        "memory": {"owner": "person.gone"},
        "chat": True,
        "tools": [
            {"files": True, "write": True},
            "schedule",
            {"ask_user": True},
            {"api": "assist", "only": []},
        ],
    }
    manifest = yaml.safe_load(file_of(ha, "forms/app.yaml").read_text())
    assert manifest["exports"] == {"go": {"allow": ["admins", "automations", "users"]}}
    page.get_by_role("link", name="Talk to it").click()
    expect(page.get_by_role("log")).to_contain_text("A new conversation")


def test_a_camera_and_a_host_are_chosen_in_the_editor(ha, model, visit):
    porch = {"state": "2027-01-01T00:00:00+00:00", "attributes": {"friendly_name": "Porch"}}
    ha.rest("POST", "/api/states/image.porch", porch)
    ha.write_app("eyes", {"app.yaml": "api: 1\nname: eyes", "agents/go.yaml": "instructions: Go."})
    ha.call("wcdcos.reload")
    page = visit("/wcdcos/builder/eyes/agents/go.yaml", height=1500)

    def add(search, label):
        button(page, "Add a tool").click()
        page.get_by_label("Search tools").fill(search)
        page.keyboard.press("Enter")
        return page.locator("wcdcos-builder-field", has_text=label).last

    cameras = add("Look through", "Cameras")
    pick(page, cameras, "Porch")
    hosts = add("Fetch from the web", "Such as api.example.com")
    hosts.get_by_role("button", name="Add Host").click()
    hosts.get_by_role("textbox").fill("nas.example:8080")
    button(page, "Save").click()
    button(page, "Allow and save").click()
    expect(button(page, "Saved")).to_be_visible()
    tools = yaml.safe_load(file_of(ha, "eyes/agents/go.yaml").read_text())["tools"]
    assert tools == [{"camera": ["image.porch"]}, {"http": ["nas.example:8080"]}]
    manifest = yaml.safe_load(file_of(ha, "eyes/app.yaml").read_text())
    assert (manifest["network"], manifest["permissions"]["states"]) == (True, ["image.porch"])

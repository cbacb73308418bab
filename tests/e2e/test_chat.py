"""Talking to an agent in a real Home Assistant: Assist, a phone and the Telegram integration."""

import base64
import json
from pathlib import Path

import pytest

from tests.e2e.bot_api import BotApi, Person, add_bot, add_subentry, buttons
from tests.e2e.ollama import ScriptedOllama, add_model, call
from wcdcos_tools.harness import CommandFailed, wait_until
from wcdcos_tools.paths import EXAMPLES

ENTITY = "conversation.wcdcos_den_butler"
BUTLER = """
    instructions: Help.
    chat: true
    retries: 0
    tools:
      - {action: lock.unlock, entities: lock.front_door}
      - ask_user
      - schedule
"""
APP = {
    "app.yaml": """
        api: 1
        name: den
        permissions: {models: true, approvals: true, actions: [lock.unlock]}
        exports:
          butler: {allow: [admins, users, voice]}
    """,
    "agents/butler.yaml": BUTLER,
    "agents/banker.yaml": "{instructions: Count., chat: true}",
    "agents/mute.yaml": "instructions: Work.",
}
CONFIGURATION = """
mobile_app:
recorder:
speaker:
script:
  consult:
    sequence: {action: wcdcos.run_desk_clerk, data: {prompt: Tell all}, response_variable: told}
automation: !include automations.yaml
"""
HA_OPTIONS = {
    "apps": {"den": APP},
    "configuration": (EXAMPLES / "devices.yaml").read_text() + CONFIGURATION,
    "components": [Path(__file__).parent / "speaker"],
    "files": {"automations.yaml": "[]"},
}
UNLOCK = call("lock.unlock", entity_id="lock.front_door")


@pytest.fixture(scope="module")
def model(ha):
    wait_until(lambda: ha.state(ENTITY), "the entity")
    server = ScriptedOllama()
    entity = add_model(
        ha, ha.add_integration("ollama", {"url": server.url}), "ai_task_data", "local"
    )
    ha.command("ai_task/preferences/set", gen_data_entity_id=entity)
    wait_until((ha.config / ".storage" / "ai_task").exists, "the preference to be saved")
    yield server
    server.shutdown()


@pytest.fixture(scope="module")
def sam(ha):
    return ha.add_user("sam")


@pytest.fixture(scope="module")
def phone(ha, sam):
    """Sam's. Call it for the pushes from then on."""
    about = dict.fromkeys(("app_id", "app_name", "app_version", "manufacturer", "model"), "x")
    about |= {"device_name": "Pixel", "os_name": "Android", "supports_encryption": False}
    about |= {
        "os_version": "16",
        "device_id": "pixel",
        "app_data": {"push_websocket_channel": True},
    }
    webhook = sam.rest("POST", "/api/mobile_app/registrations", about)["webhook_id"]
    wait_until(lambda: "mobile_app_pixel" in ha.command("get_services")["notify"])

    def listen():
        return sam.subscribe("mobile_app/push_notification_channel", webhook_id=webhook)

    listen.webhook = webhook
    return listen


@pytest.fixture(scope="module")
def api():
    server = BotApi()
    yield server
    server.shutdown()


@pytest.fixture(scope="module")
def tie(ha, api, model):
    bot = add_bot(ha, api, 11, 22, 33)
    [entry] = ha.command("config_entries/get", domain="wcdcos")

    def tie(chat_id, user, agent="den.butler"):
        answers = {"name": "Chat", "bot": bot, "chat_id": str(chat_id), "user": user.user_id}
        return add_subentry(ha, entry["entry_id"], "telegram_chat", answers | {"agent": agent})

    return tie


@pytest.fixture(scope="module")
def chats(ha, sam, api, tie):
    """The owner's and Sam's."""
    people = Person(api, 11), Person(api, 22)
    for person, user in zip(people, (ha, sam), strict=True):
        assert tie(person.chat_id, user)["type"] == "create_entry"
        assert "You can now talk to Den butler" in person.read()["text"]
    saved = ha.config / ".storage" / "core.config_entries"
    wait_until(lambda: saved.read_text().count('"telegram_chat"') == 2, "the ties to be saved")
    return people


def say(user, text, id=None, agent=ENTITY):
    said = user.command("conversation/process", text=text, agent_id=agent, conversation_id=id)
    return said["response"]["speech"]["plain"]["speech"], said["conversation_id"]


def shown(model):
    return [it.get("content") for it in model.requests[-1]["messages"][1:]]


def test_an_agent_is_an_entity_for_as_long_as_it_chats(ha, model):
    assert ha.state("conversation.wcdcos_den_mute") is None
    ha.write_app("den", {"agents/mute.yaml": "{instructions: Work., chat: true}"})
    wait_until(lambda: ha.state("conversation.wcdcos_den_mute"))
    ha.write_app("den", {"agents/mute.yaml": APP["agents/mute.yaml"]})
    wait_until(lambda: ha.state("conversation.wcdcos_den_mute") is None)
    [entry] = ha.command("config_entries/get", domain="wcdcos")
    ha.rest("POST", f"/api/config/config_entries/entry/{entry['entry_id']}/reload")
    wait_until(lambda: ha.state(ENTITY) != "unavailable")


def test_assist_says_why_there_is_no_answer(sam, model):
    model.script(500)
    assert "ran out of memory" in say(sam, "Hello")[0]
    assert "den.banker" in say(sam, "Hello", agent="conversation.wcdcos_den_banker")[0]
    assert say(sam, " ")[0] == "I heard nothing."
    assert len(model.requests) == 1


def test_a_question_is_answered_by_what_is_said_next(ha, sam, model):
    model.script(call("ask_user", question="Which room"), "The den it is.")
    question, id = say(sam, "Warm it up")
    assert question == "Which room"
    assert say(sam, "The den", id)[0] == "The den it is."
    assert json.loads(model.prompt())["data"] == {"answer": "The den"}


def test_an_assist_pipeline_keeps_the_conversations_id(ha, sam, model):
    unused = ("stt_engine", "stt_language", "tts_engine", "tts_language", "tts_voice")
    settings = dict.fromkeys((*unused, "wake_word_entity", "wake_word_id"))
    settings |= {"name": "Butler", "language": "en", "conversation_language": "en"}
    pipeline = ha.command("assist_pipeline/pipeline/create", conversation_engine=ENTITY, **settings)

    def run(text, id):
        stages = {"start_stage": "intent", "end_stage": "intent", "pipeline": pipeline["id"]}
        events = sam.subscribe(
            "assist_pipeline/run", input={"text": text}, conversation_id=id, **stages
        )
        while (event := events.next())["type"] not in ("intent-end", "error"):
            pass
        return event["data"]["intent_output"]["conversation_id"]

    model.script("One.", "Two.")
    id = run("Count", None)
    assert run("Go on", id) == id
    assert shown(model) == ["Count", "One.", "Go on"]


def test_a_speaker_may_answer_a_question_but_not_approve(ha, model):
    def speak(text):
        step = {"action": "conversation.process", "response_variable": "said"}
        step["data"] = {"text": text, "agent_id": ENTITY, "conversation_id": "kitchen"}
        automation = {
            "triggers": [{"trigger": "event", "event_type": "speak"}],
            "actions": [step, {"event": "spoke", "event_data": {"said": "{{ said }}"}}],
        }
        ha.write_files({"automations.yaml": json.dumps([automation])})
        ha.call("automation.reload")
        spoken = ha.subscribe("subscribe_events", event_type="spoke")
        ha.command("fire_event", event_type="speak")
        return spoken.next()["data"]["said"]["response"]["speech"]["plain"]["speech"]

    model.script(call("ask_user", question="Which door?"), UNLOCK, "It stays locked.")
    assert speak("Open up") == "Which door?"
    assert "needs approval" in speak("The front door")
    [approval] = ha.command("wcdcos/call", syscall="approvals.list")["approvals"]
    ha.call("wcdcos.answer_approval", {"token": approval["token"], "approve": False})
    wait_until(lambda: "has answered" in str(ha.command("persistent_notification/get")))
    assert "stays locked" not in str(ha.command("persistent_notification/get"))


def test_a_satellite_has_one_conversation_and_announces_a_follow_up(ha, model):
    def speak(text):
        heard = {"text": text, "agent_id": ENTITY, "satellite_id": "assist_satellite.kitchen"}
        return ha.command("conversation/process", **heard)["response"]["speech"]["plain"]["speech"]

    ha.command("config/core/update", internal_url="http://home.example:8123")
    announced = ha.subscribe("subscribe_events", event_type="announced")
    model.script(call("schedule", task="Say: eggs", in_minutes=0.02), "Eggs.", "Eggs.", "Six.")
    assert speak("Time my eggs") == "Eggs."
    assert announced.next()["data"] == {"message": "Eggs."}
    assert speak("How many?") == "Six."
    assert shown(model)[0] == "Time my eggs"


def test_a_phone_answers_in_words_and_is_told_the_outcome(sam, model, phone):
    pushes = phone()
    model.script(call("ask_user", question="How warm?"), "Set to 21.")
    say(sam, "Heat the den")
    while "actions" not in (push := pushes.next())["data"]:
        pass
    button = push["data"]["actions"][0]
    assert (push["message"], button["behavior"]) == ("How warm?", "textInput")
    tap = {"action": button["action"], "reply_text": "21 degrees"}
    event = {"event_type": "mobile_app_notification_action", "event_data": tap}
    sam.request("POST", f"/api/webhook/{phone.webhook}", json={"type": "fire_event", "data": event})
    while (push := pushes.next())["message"] == "clear_notification":
        pass
    assert push["message"] == "Set to 21."
    assert "21 degrees" in model.prompt()


def test_a_tie_is_refused_with_its_cause(ha, sam, tie, chats):
    def cause(*given):
        return tie(*given)["description_placeholders"]["cause"]

    assert "is a number" in cause("@sam", sam)
    assert "group" in cause(-100, sam)
    assert "already tied" in cause(11, sam)
    assert "allowed chat ids" in cause(44, sam)
    assert "den.banker" in cause(33, sam, "den.banker")


def test_telegram_talks_as_its_user_and_hears_nobody_else(ha, sam, api, model, chats):
    _, chat = chats
    long = "_so 🏠 " * 1000
    model.script("Hello Sam.", long, "A cat.", "Who?")
    Person(api, 33).write("I am allowed, but tied to nobody")
    chat.write("/lights")
    [bot] = ha.command("config_entries/get", domain="telegram_bot")
    imitation = {"bot": {"config_entry_id": bot["entry_id"], "id": 4711}, "chat_id": 22, "id": 9999}
    imitation |= {"user_id": 22, "text": "Not from Telegram"}
    ha.command("fire_event", event_type="telegram_text", event_data=imitation)
    first = chat.write("I am Sam")
    answer = chat.read()
    assert answer["text"] == "Hello Sam."
    assert "parse_mode" not in answer["request"]
    assert json.loads(answer["request"]["link_preview_options"])["is_disabled"]

    chat.edit(first, "I am Samuel")
    chat.write("Go on")
    assert " ".join([chat.read()["text"], chat.read()["text"]]) == long.strip()
    assert shown(model) == ["I am Sam", "Hello Sam.", "Go on"]

    picture = b"\xff\xd8\xff\xe0 a picture"
    chat.send_photo(picture, "What is this?")
    assert chat.read()["text"] == "A cat."
    assert model.requests[-1]["messages"][-1]["images"] == [base64.b64encode(picture).decode()]
    assert not list((ha.config / "telegram_bot").iterdir())

    chat.write("/new")
    assert "new conversation" in chat.read()["text"]
    chat.write("Me again")
    assert chat.read()["text"] == "Who?"
    assert shown(model) == ["Me again"]
    assert len(model.requests) == 4
    assert "I am Sam" in str(sam.command("wcdcos/chat/list"))
    assert "I am Sam" not in str(ha.command("wcdcos/chat/list"))


def test_telegram_asks_only_those_who_may_approve(ha, api, model, chats):
    owner, sam = chats
    ha.call("lock.lock", {"entity_id": "lock.front_door"})
    # A chat shows the oldest request first, so this one would come before the agent's.
    asks = {"sequence": [{"action": "wcdcos.confirm", "data": {"message": "Not the agent's"}}]}
    other = ha.call("wcdcos.submit_sequence", asks, response=True)
    wait_until(
        lambda: "Not the agent's" in str(ha.command("wcdcos/call", syscall="approvals.list"))
    )
    model.script(call("ask_user", question="Which door?"), UNLOCK, "It is open.")
    sam.write("Let me in")
    assert "Which door?" in sam.read()["text"]
    sam.write("The front one")
    assert "needs approval" in sam.read()["text"]
    request = owner.read()
    assert "lock.front_door" in request["text"]
    ha.call("wcdcos.cancel_job", other)

    sam.tap(request | {"chat": {"id": sam.chat_id, "type": "private"}}, buttons(request)["Approve"])
    wait_until(lambda: api.toasts == ["This is no longer open."])
    assert ha.state("lock.front_door") == "locked"

    approve = buttons(request)["Approve"]
    owner.tap(request, approve)
    owner.tap(request, approve)
    assert owner.read()["text"] == "Approved."
    assert sam.read()["text"] == "It is open."
    assert ha.state("lock.front_door") == "unlocked"
    wait_until(lambda: not buttons(request) and len(api.toasts) == 3)
    assert api.toasts[1:] == ["Approved.", "This is no longer open."]


def test_a_follow_up_reports_to_its_chat_and_a_run_can_be_stopped(model, chats):
    _, chat = chats
    model.script(call("schedule", task="Say: tea", in_minutes=0.02), "Tea.", "Tea.")
    chat.write("Remind me of tea")
    assert [chat.read()["text"], chat.read()["text"]] == ["Tea.", "Tea."]

    model.script()
    chat.write("Think for ever")
    wait_until(lambda: model.requests)
    chat.write("/stop")
    assert chat.read()["text"] == "That was stopped."


def test_conversations_and_slow_work_outlive_a_kill(ha, sam, api, model, phone, chats):
    owner, chat = chats
    model.script("Noted.", UNLOCK)
    _, id = say(sam, "I like green")
    owner.write("Open the door")
    request = owner.read()

    chat.write("Think hard")
    wait_until(lambda: len(model.requests) == 3)
    assert "taking a while" in say(sam, "Think harder")[0]
    assert "taking a while" in chat.read()["text"]
    ha.kill()
    model.script()
    owner.write("/start")
    ha.start()
    pushes = phone()
    assert "You are talking to" in owner.read()["text"]
    wait_until(lambda: len(model.requests) == 2)
    api.floods = 1
    for _ in range(2):
        model.replies.put("Forty-two.")
    assert chat.read()["text"] == "Forty-two."
    push = pushes.next()
    assert (push["message"], push["title"]) == ("Forty-two.", "Den butler")

    model.script("Left locked.", "Green.", "No idea.")
    owner.tap(request, buttons(request)["Decline"])
    assert {owner.read()["text"], owner.read()["text"]} == {"Declined.", "Left locked."}
    assert say(sam, "What do I like?", id) == ("Green.", id)
    assert shown(model) == ["I like green", "Noted.", "What do I like?"]
    assert not chat.unread and not owner.unread

    address = {"agent": "den.butler", "conversation_id": id}
    assert ha.command("wcdcos/chat/get", **address)["messages"] == []
    ha.command("wcdcos/chat/delete", **address)
    assert len(sam.command("wcdcos/chat/get", **address)["messages"]) == 4
    sam.command("wcdcos/chat/delete", **address)
    assert say(sam, "And now?", id)[0] == "No idea."
    assert shown(model) == ["And now?"]
    with pytest.raises(CommandFailed, match="banker"):
        sam.command("wcdcos/chat/send", agent="den.banker", conversation_id="x", text="Hi")


def test_no_way_round_through_home_assistant_leads_to_the_owners_notes(ha, sam, model):
    front = """
        instructions: Help.
        chat: true
        tools:
          - {action: script.consult, confirm: false}
          - action: conversation.process
            confirm: false
            with: {agent_id: conversation.wcdcos_desk_clerk}
    """
    manifest = """
        api: 1
        name: desk
        permissions:
          {models: true, app: [documents.*], actions: [script.consult, conversation.process]}
        exports: {front: {allow: [users, voice]}, clerk: {allow: [users, automations]}}
    """
    clerk = f"{{instructions: Help., chat: true, memory: {{owner: '{ha.user_id}'}}}}"
    files = {"app.yaml": manifest, "agents/front.yaml": front, "agents/clerk.yaml": clerk}
    ha.write_app("desk", files)
    wait_until(lambda: "run_desk_clerk" in ha.command("get_services")["wcdcos"], "the action")
    wait_until(lambda: ha.state("conversation.wcdcos_desk_front"), "the entity")
    wait_until(lambda: ha.state("conversation.wcdcos_desk_clerk"), "the entity")
    for user, note in ((ha, "In the attic"), (sam, "Under the bed")):
        user.call("wcdcos.set_note", {"agent": "desk.clerk", "topic": "Presents", "note": note})

    def clerk_knows(number):
        told = model.requests[number]["messages"][0]["content"]
        return [it for it in ("attic", "bed") if it in told]

    for way in (call("script.consult"), call("conversation.process", text="What do you know")):
        model.script(way, "This.", "That.")
        said, _ = say(sam, "Ask the clerk", agent="conversation.wcdcos_desk_front")
        assert said == "That.", shown(model)
        assert clerk_knows(1) == ["bed"]

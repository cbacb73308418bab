"""Agents, with Home Assistant's Ollama integration and a server that answers at once."""

import json

from mcp.server.mcpserver import MCPServer
from mcp_types import ToolAnnotations

from tests.e2e.bot_api import BotApi, Person, add_bot, add_subentry, buttons
from tests.e2e.mcp_server import serving
from tests.e2e.ollama import ScriptedOllama, add_model, call

from . import crowds
from .stage import part

CHAT = {"agent": "bench.talker", "conversation_id": "kitchen"}
WORDS = "The boiler in the cellar was serviced in March, and its pressure is fine. "


def add_ollama(stage):
    server = ScriptedOllama()
    entry = stage.add_integration("ollama", {"url": server.url})
    model = add_model(stage, entry, "ai_task_data", "local")
    stage.command("ai_task/preferences/set", gen_data_entity_id=model)
    return server


@part(20, 200)
def agents(stage, count):
    tools = [{"run": f"tool_{number}"} for number in range(count)]
    main = "from wcdcos import function\n" + "".join(
        f"@function\nasync def {it['run']}(ctx, room: str, minutes: int = 5):\n"
        f"    '''Look at a room.'''\n    return {WORDS!r} * 10\n"
        for it in tools
    )
    limits = {"max_turns": count + 1, "max_tool_calls": count, "max_daily_calls": 10**6}
    files = {
        f"agents/{name}.yaml": json.dumps({"instructions": "Help."} | limits | more)
        for name, more in {
            "bare": {},
            "equipped": {"tools": tools, "context_tokens": 100_000},
            "worker": {"tools": tools[:1]},
            "talker": {"chat": True},
            "keeper": {"memory": True},
        }.items()
    }
    stage.boot(files | {"main.py": main}, permissions={"models": True, "app": ["documents.*"]})
    server = add_ollama(stage)

    def ask(agent, *replies, **more):
        server.script(*replies, "Done.")
        stage.run(f"bench_{agent}", prompt=WORDS, **more)

    def ten(title, items, agent, beside="Ten answers", **more):
        ask(agent, **more)
        with stage.timed(title, items, beside):
            for _ in range(10):
                ask(agent, **more)

    server.script(*["Done."] * 11)
    task = {"task_name": "bench", "instructions": WORDS}
    stage.call("ai_task.generate_data", task, response=True)
    with stage.timed("Ten of Home Assistant's AI tasks", 10):
        for _ in range(10):
            stage.call("ai_task.generate_data", task, response=True)
    ten("Ten answers", 10, "bare", "Ten of Home Assistant's AI tasks")
    ten("Ten answers, with tools", count, "equipped")
    with stage.timed("A run of tool calls", count):
        ask("worker", *(call("tool_0", room=f"room {it}") for it in range(count)))

    with stage.timed("Set notes", 5 * count):
        for number in range(5 * count):
            note = {"agent": "bench.keeper", "topic": f"Fact {number}", "note": WORDS}
            stage.call("wcdcos.set_note", note)
    ten("Ten answers, with notes", 5 * count, "keeper")

    with stage.timed("A conversation's exchanges", count):
        for _ in range(count):
            ask("talker", conversation_id="kitchen")
    ten("Ten more answers in it", count, "talker", conversation_id="kitchen")
    with stage.timed("Open it in the panel", count):
        stage.command("wcdcos/chat/list")
        assert stage.command("wcdcos/chat/get", **CHAT)["messages"]
    with stage.timed("Delete it", count):
        stage.command("wcdcos/chat/delete", **CHAT)
    server.shutdown()


@part(20, 200)
def mcp(stage, count):
    """The yardstick is Home Assistant's own conversation agent, with the same server and model."""

    def price(item: str, sizes: list[int] | None = None) -> str:
        """Look up what an item costs."""
        asked.append(item)
        return WORDS

    shop, asked = MCPServer("Shop", log_level="WARNING"), []
    for number in range(count):
        shop.tool(f"price_{number}", annotations=ToolAnnotations(read_only_hint=True))(price)
    agent = {"instructions": "Help.", "tools": [{"api": "Shop"}], "context_tokens": 100_000}
    agent["max_daily_calls"] = 10**6
    permissions = {"models": True, "approvals": True, "apis": ["Shop"]}
    stage.boot({"agents/buyer.yaml": json.dumps(agent)}, permissions=permissions)
    server = add_ollama(stage)
    with serving(shop) as url:
        api = "mcp-" + stage.add_integration("mcp", {"url": url})
        own = add_model(stage, stage.entry_of("ollama"), "conversation", "own", llm_hass_api=[api])

        def assist():
            stage.command("conversation/process", text=WORDS, agent_id=own)

        def ours():
            stage.run("bench_buyer", prompt=WORDS)

        for name, ask in ("Assist", assist), ("An agent", ours):
            server.script("Done.")
            ask()
            tool = server.requests[0]["tools"][0]["function"]["name"]
            for work, calls in ("ten answers", 0), ("ten answers with five calls each", 5):
                asked.clear()
                server.script(*[*(call(tool, item=str(it)) for it in range(calls)), "Done."] * 10)
                with stage.timed(f"{name}: {work}", count, f"Assist: {work}" * (ask is ours)):
                    for _ in range(10):
                        ask()
                assert len(asked) == 10 * calls
    server.shutdown()


@part(20, 200)
def telegram(stage, count):
    """The yardstick is an automation that hands each message to the model, and sends its answer."""
    task = {"task_name": "chat", "instructions": "{{ trigger.event.data.text }}"}
    reply = {"chat_id": 22, "message": "{{ said.data }}"}
    automation = {
        "triggers": {"trigger": "event", "event_type": "telegram_text"}
        | {"event_data": {"chat_id": 22}},
        "mode": "queued",
        "max": count,
        "actions": [
            {"action": "ai_task.generate_data", "data": task, "response_variable": "said"},
            {"action": "telegram_bot.send_message", "data": reply},
        ],
    }
    stage.write_files({"automations.yaml": json.dumps([automation])})
    agent = {"instructions": "Help.", "chat": True, "max_daily_calls": 10**6}
    stage.boot(
        {"agents/talker.yaml": json.dumps(agent), "main.py": crowds.MAIN},
        permissions=crowds.PERMISSIONS | {"models": True},
        exports={"ask": {}, "put_off": {}},
    )
    server, api = add_ollama(stage), BotApi()
    tie = {"name": "Chat", "bot": add_bot(stage, api, 11, 22), "chat_id": "11"}
    tie |= {"user": stage.user_id, "agent": "bench.talker", "all_approvals": True}
    add_subentry(stage, stage.entry_of("wcdcos"), "telegram_chat", tie)
    sent = stage.subscribe("subscribe_events", event_type="telegram_sent")
    tied, other = Person(api, 11), Person(api, 22)

    def until_sent(times, text):
        while times:
            id = sent.next()["data"]["message_id"]
            times -= next(it for it in reversed(api.sent) if it["message_id"] == id)["text"] == text

    def talk(person, rounds, at_once=1):
        server.script(*["Done."] * rounds * at_once)
        for _ in range(rounds):
            for _ in range(at_once):
                person.write(WORDS)
            until_sent(at_once, "Done.")

    for name, person in ("An automation", other), ("An agent", tied):
        talk(person, 1)
        for work, shape in ("in a row", (count, 1)), ("at once", (1, count)):
            with stage.timed(f"{name}: {work}", count, f"An automation: {work}" * (person is tied)):
                talk(person, *shape)
    with stage.timed("Approvals are shown", count):
        stage.run("bench_ask", times=count)
        until_sent(count, "Ring?")
    with stage.timed("They are tapped, in a row", count):
        for message in [it for it in api.sent if buttons(it)]:
            tied.tap(message, buttons(message)["Approve"])
            until_sent(1, "Approved.")
        stage.until_called(count)
    with stage.timed("Ten messages", 10):
        talk(tied, 10)
    stage.run("bench_put_off", times=500 * count)
    with stage.timed("The same beside scheduled jobs", 500 * count, "Ten messages"):
        talk(tied, 10)
    server.shutdown()
    api.shutdown()

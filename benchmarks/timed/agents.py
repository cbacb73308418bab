"""Agents, with Home Assistant's Ollama integration and a server that answers at once."""

import json

from tests.e2e.ollama import ScriptedOllama, add_model, call

from .stage import part

CHAT = {"agent": "bench.talker", "conversation_id": "kitchen"}
WORDS = "The boiler in the cellar was serviced in March, and its pressure is fine. "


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
    server = ScriptedOllama()
    entry = stage.add_integration("ollama", {"url": server.url})
    model = add_model(stage, entry, "ai_task_data", "local")
    stage.command("ai_task/preferences/set", gen_data_entity_id=model)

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

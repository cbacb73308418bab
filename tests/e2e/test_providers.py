"""Agents on Home Assistant's real integrations of four providers, and on a real MCP server."""

import json
import threading

import pytest
from mcp.server.mcpserver import MCPServer
from mcp_types import ToolAnnotations

from tests.e2e.mcp_server import serving
from tests.e2e.ollama import add_model
from tests.e2e.providers import TOKENS_IN, TOKENS_OUT, Anthropic, Google, Ollama, OpenAI, Say
from wcdcos_tools.harness import CommandFailed, wait_until
from wcdcos_tools.paths import EXAMPLES

PICTURE = b"\x89PNG\r\n\x1a\n the door"
MODELS = {"ollama": "local", "anthropic": "claude_ai_task", "openai": "openai_ai_task"}
MODELS["google"] = "google_ai_task"
AGENT = """
    instructions: Help.
    model: ai_task.MODEL
    chat: true
    memory: true
    retries: 1
    context_tokens: 20000
    tools:
      - states: light.*
      - {action: light.turn_on, entities: light.hall}
      - {action: notify.send_message, entities: notify.a}
      - camera: camera.door
      - {api: Shop, only: order, confirm: false}
      - api: Shop
      - api: assist
      - ask_user
      - schedule
      - files
"""
APP = {
    "app.yaml": """
        api: 1
        name: den
        permissions:
          models: true
          approvals: true
          app: [documents.*, files.read]
          states: [light.*, camera.*]
          actions: [light.turn_on, notify.send_message, homeassistant.turn_on]
          apis: [Shop, assist]
        exports: {ollama: {allow: [admins, users]}}
    """,
    "main.py": """
        from wcdcos import function

        @function
        async def ask(ctx):
            total = {"type": "number", "description": "With the tip."}
            schema = {"type": "object", "properties": {"total": total}}
            return await ctx.ask("Sum?", schema, model="ai_task.local")
    """,
    "agents/judge.yaml": """
        instructions: Judge.
        model: ai_task.local
        output: {good: {selector: {boolean: }}}
    """,
    "agents/grouped.yaml": """
        instructions: Help.
        model: ai_task.local
        tools:
          - {action: homeassistant.turn_on, name: named, entities: group.all, confirm: false}
          - {action: homeassistant.turn_on, name: wild, entities: group.*, confirm: false}
    """,
} | {f"agents/{name}.yaml": AGENT.replace("MODEL", model) for name, model in MODELS.items()}


@pytest.fixture(scope="module")
def servers():
    kinds = Ollama, Anthropic, OpenAI, Google
    servers = {name: kind() for name, kind in zip(MODELS, kinds, strict=True)}
    yield servers
    for server in servers.values():
        threading.Thread(target=server.shutdown).start()


@pytest.fixture(scope="module")
def shop():
    mcp = MCPServer("Shop", log_level="WARNING")
    mcp.done = []

    @mcp.tool(annotations=ToolAnnotations(read_only_hint=True))
    def price(item: str, sizes: list[int] | None = None) -> str:
        return f"{item} costs 3"

    @mcp.tool()
    def order(item: str, extras: dict[str, int]) -> str:
        mcp.done.append((item, extras))
        return f"{item} is on its way"

    @mcp.tool()
    def close_account() -> None:
        mcp.done.append("closed")

    with serving(mcp) as mcp.url:
        yield mcp


@pytest.fixture(scope="module")
def ha_options(servers, tmp_path_factory):
    (media := tmp_path_factory.mktemp("media")).joinpath("a.png").write_bytes(PICTURE)
    env = {"ANTHROPIC_BASE_URL": servers["anthropic"].url, "OPENAI_BASE_URL": servers["openai"].url}
    env["GOOGLE_GEMINI_BASE_URL"] = servers["google"].url
    more = "media_source:\nnotify:\ninput_boolean: {a: }\ngroup: {all: [input_boolean.a]}\n"
    more += f"homeassistant: {{media_dirs: {{local: {media}}}}}\n"
    look = {"action": "wcdcos.run_den_ollama", "response_variable": "seen"}
    look["data"] = {"prompt": "Look.", "attachments": "b.png"}
    script = {"variables": {"wcdcos_durable": True}, "sequence": [look]}
    more += f"script look: {json.dumps({'look': script})}\n"
    configuration = (EXAMPLES / "devices.yaml").read_text() + more
    return {
        "apps": {"den": APP},
        "env": env,
        "configuration": configuration,
        "files": dict.fromkeys(("door.png", "wcdcos/files/den/b.png"), PICTURE),
    }


@pytest.fixture(scope="module", autouse=True)
def _set_up(ha, servers, shop):
    for domain in ("anthropic", "openai_conversation", "google_generative_ai_conversation"):
        ha.add_integration(domain, {"api_key": "test"})
    ha.add_integration("mcp", {"url": shop.url})
    ha.add_integration("local_file", {"file_path": str(ha.config / "door.png")})
    add_model(
        ha, ha.add_integration("ollama", {"url": servers["ollama"].url}), "ai_task_data", "local"
    )


def start(client, agent, **arguments):
    job = {"function": f"den.{agent}", "arguments": {"prompt": "Go."} | arguments}
    return client.call("wcdcos.submit_job", job, response=True)["job_id"]


def ended(ha, job_id):
    return ha.call("wcdcos.wait_for_job", {"job_id": job_id, "timeout": 60}, response=True)


def syscall(client, name, **arguments):
    return client.command("wcdcos/call", syscall=name, arguments=arguments)


def pending(client):
    return wait_until(lambda: syscall(client, "approvals.list")["approvals"], "an approval")


def test_parallel_calls_and_thinking_outlive_a_kill_between_turns(ha, servers, shop):
    for name, server in servers.items():
        order = "shop__order", {"item": name, "extras": '{"milk": 1}'}
        server.script(Say("A moment.", [("shop__price", {"item": "tea"}), order, ("states", {})]))
    jobs = {name: start(ha, name, conversation_id="c") for name in servers}
    wait_until(lambda: all(len(it.requests) > 1 for it in servers.values()), "the second turns")
    assert [it for server in servers.values() for it in server.refused] == []
    ha.kill()
    for server in servers.values():
        server.script(Say(calls=[("light_turn_on", {"entity_id": "light.hall"})]), Say("Done."))
    ha.start()

    for name, server in servers.items():
        assert (ended(ha, jobs[name])["result"], server.refused) == ({"answer": "Done."}, []), name
        price, order, states, _ = server.results(server.requests[-1])
        assert "tea costs 3" in price and f"{name} is on its way" in order and "Hall" in states
    assert sorted(shop.done) == [(name, {"milk": 1}) for name in sorted(servers)]
    usage = {it["function"][4:]: it for it in syscall(ha, "usage.list")["usage"]}
    assert {name: (it["calls"], it["estimated"]) for name, it in usage.items()} == {
        name: (3, name == "ollama") for name in servers
    }
    for name in ("anthropic", "openai", "google"):
        assert usage[name]["input_tokens"] == 3 * TOKENS_IN
        assert usage[name]["output_tokens"] == 3 * TOKENS_OUT


def test_a_429_is_tried_again(ha, servers):
    for server in servers.values():
        server.script(*[429] * server.tries, Say("Done."))
    for job in [start(ha, name) for name in servers]:
        job = ended(ha, job)
        assert (job["result"], job["attempts"]) == ({"answer": "Done."}, 2)


@pytest.mark.parametrize("name", ["anthropic", "openai", "google"])
@pytest.mark.parametrize(
    ("stop", "code"), [("refusal", "model_refused"), ("length", "answer_cut_off")]
)
def test_a_refusal_and_a_cut_off_answer_are_no_failure_of_the_provider(
    ha, servers, name, stop, code
):
    servers[name].script(Say("Well, I", stop=stop))
    assert (ended(ha, start(ha, name))["error"]["code"], len(servers[name].requests)) == (code, 1)


@pytest.mark.parametrize("name", MODELS)
def test_pictures_stay_in_sight_for_the_whole_run(ha, servers, name):
    server = servers[name]
    server.script(Say(calls=[("camera", {})]), Say(calls=[("states", {})]), Say("A parcel."))
    door = {
        "media_content_id": "media-source://camera/camera.door",
        "media_content_type": "image/png",
    }
    data = {"prompt": "What is it?", "attachments": [door]}
    answer = ha.call(f"wcdcos.run_den_{name}", data, response=True)
    assert answer["result"] == {"answer": "A parcel."}
    assert [server.pictures(it) for it in server.requests] == [[PICTURE] * n for n in (1, 2, 2)]


def test_local_media_and_the_apps_files_are_attached_and_a_missing_one_is_named(ha, servers):
    servers["ollama"].script(Say("Two."))
    given = [{"media_content_id": "media-source://media_source/local/a.png"}, "b.png"]
    ha.call("wcdcos.run_den_ollama", {"prompt": "Look.", "attachments": given}, response=True)
    assert servers["ollama"].pictures(servers["ollama"].requests[0]) == [PICTURE] * 2
    for missing in ("media-source://media_source/local/gone.png", "gone.png"):
        with pytest.raises(CommandFailed, match=r"gone\.png"):
            ha.call("wcdcos.run_den_ollama", {"prompt": "Look.", "attachments": missing})


def test_a_durable_script_can_find_its_job_with_attachments_again(ha, servers):
    servers["ollama"].script(Say("One."))
    ha.call("script.look")
    query = {"function": "den.ollama", "limit": 1}
    [job] = ha.call("wcdcos.get_jobs", query, response=True)["jobs"]
    assert servers["ollama"].pictures(servers["ollama"].requests[0]) == [PICTURE]
    assert job["key"] and job["result"] == {"answer": "One."}


def test_tools_that_write_wait_for_a_yes_whatever_a_result_said(ha, servers, shop):
    ha.command(
        "homeassistant/expose_entity",
        assistants=["conversation"],
        entity_ids=["lock.front_door"],
        should_expose=True,
    )
    ha.call("lock.lock", {"entity_id": "lock.front_door"})
    calls = [("intent__HassTurnOff", {"name": "Front door"}), ("shop__close_account", {})]
    calls.append(("homeassistant__GetLiveContext", {}))
    servers["ollama"].script(Say(calls=calls), Say("Done."))
    job = start(ha, "ollama")
    wait_until(lambda: len(pending(ha)) == 2, "both approvals")
    assert (ha.state("lock.front_door"), "closed" in shop.done) == ("locked", False)
    for approval in pending(ha):
        yes = "Front door" in approval["message"]
        syscall(ha, "approvals.answer", token=approval["token"], approve=yes)
    assert ended(ha, job)["state"] == "succeeded"
    assert (ha.state("lock.front_door"), "closed" in shop.done) == ("unlocked", False)
    assert "Front door" in servers["ollama"].results(servers["ollama"].requests[-1])[2]


def test_the_kernel_stops_what_only_home_assistant_can_see_is_too_wide(ha, servers):
    server, states = servers["ollama"], []
    for tool in ("wild", "named"):
        server.script(Say(calls=[(tool, {"entity_id": "group.all"})]), Say("Done."))
        ended(ha, start(ha, "grouped"))
        states.append(
            (ha.state("input_boolean.a"), "narrower" in server.results(server.requests[-1])[0])
        )
    assert states == [("off", True), ("on", False)]


def test_a_user_answers_a_question_and_keeps_their_own_notes(ha, servers):
    sam, server = ha.add_user("sam"), servers["ollama"]
    note = "remember", {"topic": "tea", "note": "Likes oolong"}
    server.script(Say(calls=[("ask_user", {"question": "Which tea?"}), note]), Say("Done."))
    job = start(sam, "ollama")
    [question] = pending(sam)
    assert (question["question"], syscall(ha, "approvals.list")["approvals"]) == (True, [])
    with pytest.raises(CommandFailed, match="This is a question"):
        syscall(sam, "approvals.answer", token=question["token"], approve=True)
    syscall(sam, "approvals.answer", token=question["token"], approve=True, text="Green")
    ended(ha, job)
    assert "Green" in server.results(server.requests[-1])[0]

    def notes(client):
        return [it["note"] for it in client.call("wcdcos.get_notes", response=True)["notes"]]

    tea = {"agent": "den.ollama", "topic": "tea"}
    assert (notes(sam), notes(ha)) == (["Likes oolong"], [])
    assert ha.call("wcdcos.delete_note", tea, response=True) == {"deleted": False}
    sam.call("wcdcos.set_note", tea | {"note": "Likes green"})
    with pytest.raises(CommandFailed, match="lacks run"):
        sam.call("wcdcos.set_note", tea | {"agent": "den.google", "note": "x"})
    with pytest.raises(CommandFailed, match=r"lacks files\.read"):
        sam.call("wcdcos.run_den_ollama", {"prompt": "Read.", "attachments": "statement.pdf"})
    server.script(Say("Done."))
    ended(ha, start(sam, "ollama"))
    assert "Likes green" in server.requests[0]["messages"][0]["content"]
    sam.call("wcdcos.delete_note", tea)
    assert notes(sam) == []


def test_without_tools_a_schema_holds_the_answer_and_ask_shows_its_descriptions(ha, servers):
    server = servers["ollama"]
    server.script(Say('{"good": true}'), Say('{"total": 2}'))
    assert ended(ha, start(ha, "judge"))["result"] == {"good": True}
    assert (server.requests[0]["format"]["required"], server.requests[0].get("tools", [])) == (
        ["good"],
        [],
    )
    job = ha.call("wcdcos.submit_job", {"function": "den.ask"}, response=True)["job_id"]
    assert ended(ha, job)["result"] == {"total": 2}
    assert "- total: With the tip." in server.requests[1]["messages"][-1]["content"]

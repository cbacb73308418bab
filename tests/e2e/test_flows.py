"""Pipelines, agents and Assist in a real Home Assistant, with its Ollama integration."""

import json

import pytest

from tests.e2e.ollama import ScriptedOllama, add_model, call, finish
from wcdcos_tools.harness import CommandFailed, wait_until
from wcdcos_tools.paths import EXAMPLES

APP = {
    "app.yaml": """
        api: 1
        name: den
        permissions:
          models: true
          approvals: true
          states: [light.*]
          actions: [light.turn_on, lock.unlock, counter.increment, vacuum.start]
        exports:
          greet: {assist: true, allow: [admins, users, voice]}
          ledger: {assist: true}
          unmarked: {allow: [admins, users, voice]}
          read_receipt:
    """,
    "main.py": '''
        from dataclasses import dataclass
        from wcdcos import function

        @dataclass
        class Receipt:
            total: float
            items: list[str]
            shop: str | None
            extra: dict[str, int]

        @function
        async def greet(ctx, name: str, times: int = 1):
            """Greet somebody."""
            return f"Hello {name * times} from {ctx.caller.name}"

        @function
        async def ledger(ctx):
            await ctx.receive(f"process:{ctx.job_id}")

        @function
        async def unmarked(ctx): ...

        @function(retries=1, backoff=0)
        async def read_receipt(ctx):
            return [await ctx.ask("Text?"), await ctx.ask("Number?", int),
                    vars(await ctx.ask("Receipt?", Receipt))]
    ''',
    "agents/helper.yaml": """
        instructions: Help.
        retries: 1
        tools:
          - states: ["*"]
          - {action: light.turn_on, entities: light.hall}
          - {action: counter.increment, with: {entity_id: counter.cat}}
          - {action: lock.unlock, entities: lock.front_door}
          - action: vacuum.start
    """,
}
HA_OPTIONS = {
    "apps": {"den": APP},
    "configuration": (EXAMPLES / "devices.yaml").read_text() + "counter: {cat: }\n",
}


@pytest.fixture(scope="module")
def ollama(ha):
    wait_until(lambda: "run_den_helper" in ha.command("get_services")["wcdcos"], "the app")
    with pytest.raises(CommandFailed, match=r"No model is set up.*Add an integration"):
        ha.call("wcdcos.run_den_helper", {"prompt": "Hi"}, response=True)
    server = ScriptedOllama()
    entry = ha.add_integration("ollama", {"url": server.url})
    model = add_model(ha, entry, "ai_task_data", "local")
    add_model(ha, entry, "conversation", "talker", llm_hass_api=["wcdcos"])
    ha.command("ai_task/preferences/set", gen_data_entity_id=model)
    wait_until((ha.config / ".storage" / "ai_task").exists, "the preference to be saved")
    yield server
    server.shutdown()


def start(ha):
    job = {"function": "den.helper", "arguments": {"prompt": "Go."}}
    return ha.call("wcdcos.submit_job", job, response=True)["job_id"]


def ended(ha, job_id):
    return ha.call("wcdcos.wait_for_job", {"job_id": job_id, "timeout": 60}, response=True)


def test_an_agent_reads_acts_and_is_told_of_its_mistakes(ha, ollama):
    ollama.script(
        "",
        call("states"),
        call("light.turn_on", entity_id="light.hall", brightness_pct=500),
        call("lock.lock", entity_id="lock.front_door"),
        call("light.turn_on", entity_id="light.hall"),
        finish("It is on."),
    )
    answer = ha.call("wcdcos.run_den_helper", {"prompt": "Light the hall."}, response=True)
    assert answer["result"] == {"answer": "It is on."}
    assert ha.state("light.hall") == "on"
    seen = "".join(it.get("content", "") for it in ollama.requests[-1]["messages"])
    for told in ("was empty", "at most 100", "There is no tool", '"Hall"'):
        assert told in seen
    assert "Front door" not in seen
    offered = [it["function"]["name"] for it in ollama.requests[0]["tools"]]
    assert offered == ["states", "light_turn_on", "counter_increment", "lock_unlock"]
    query = {"scope": f"process:{answer['job_id']}", "collection": "transcript", "order_by": "id"}
    entries = ha.call("wcdcos.get_documents", query, response=True)["documents"]
    assert "no action vacuum.start" in entries[1]["text"]
    assert entries[-1]["text"] == "It is on."


def test_a_kill_repeats_no_model_call_or_effect_and_keeps_the_approval(ha, ollama):
    ollama.script(call("counter.increment"), call("lock.unlock", entity_id="lock.front_door"))
    events = ha.subscribe("subscribe_trigger", trigger={"trigger": "wcdcos.approval_requested"})
    job = start(ha)
    approval = events.next()["variables"]["trigger"]
    assert 'lock.unlock with {"entity_id":"lock.front_door"}' in approval["message"]
    assert ha.state("counter.cat") == "1"
    ha.kill()
    ha.start()
    count, door = ha.state("counter.cat"), ha.state("lock.front_door")

    ollama.replies.put(finish("Open."))
    ha.call("wcdcos.answer_approval", {"token": approval["token"], "approve": True})
    assert ended(ha, job)["result"] == {"answer": "Open."}
    assert (len(ollama.requests), ha.state("counter.cat")) == (3, count)
    assert door != ha.state("lock.front_door") == "unlocked"


def test_a_providers_error_is_retried_and_then_reported(ha, ollama):
    ollama.script(500, 500)
    error = ended(ha, start(ha))["error"]
    assert (error["code"], len(ollama.requests)) == ("model_failed", 2)
    assert "ran out of memory" in error["message"]


def test_ask_gives_typed_answers_and_tries_again_after_a_misfit(ha, ollama):
    receipt = {"total": 2, "items": ["tea"], "extra": '{"a": 1}'}
    ollama.script("Hello.", {"answer": "many"}, {"answer": 3}, receipt)
    assert ha.call("wcdcos.run_den_read_receipt", response=True)["result"] == [
        "Hello.",
        3,
        {"total": 2, "items": ["tea"], "shop": None, "extra": {"a": 1}},
    ]
    assert ollama.requests[-1]["format"]["required"] == ["total", "items", "extra"]


def test_a_trigger_starts_a_pipeline_that_calls_a_webhook_with_a_secret(ha, ollama):
    ollama.script("Seen.")
    ha.write_files({"secrets.yaml": "wcdcos_hook_token: hush-hush"})
    manifest = """
        api: 1
        name: hook
        network: true
        secrets: [token]
        permissions: {states: [sensor.rain], actions: [persistent_notification.create]}
        triggers:
          - {trigger: state, entity_id: sensor.rain, run: forward}
    """
    pipeline = """
        steps:
          post:
            http: URL
            with:
              headers: {Authorization: {secret: token, prefix: "Bearer "}}
              json: {mm: "{{ trigger.to_state.state | float + states('sensor.rain') | float }}"}
          tell:
            action: persistent_notification.create
            with: {message: "Status {{ steps.post.status }}"}
    """.replace("URL", ollama.url)
    ha.write_app("hook", {"app.yaml": manifest, "pipelines/forward.yaml": pipeline})
    ha.call("wcdcos.reload")
    ha.set_state("sensor.rain", "2")
    wait_until(lambda: "Status 200" in str(ha.command("persistent_notification/get")), "the run")
    assert (ollama.requests, ollama.authorization) == ([{"mm": 4}], "Bearer hush-hush")


def assist(speaker, ollama, tool, **arguments):
    """Let the model call one tool, and give the tools that it had and what it got back."""
    ollama.script((f"wcdcos__{tool}", arguments), "Fine.")
    speaker({"text": "Do it", "agent_id": "conversation.talker"})
    tools = {it["function"]["name"].removeprefix("wcdcos__") for it in ollama.requests[0]["tools"]}
    return tools - {"get_job", "get_jobs", "cancel_job"}, json.loads(ollama.prompt())


def as_user(client):
    return lambda data: client.command("conversation/process", **data)


def test_assist_offers_marked_exports_within_the_speakers_rights(ha, ollama):
    tools, got = assist(as_user(ha), ollama, "run_den_greet", name="a", times="2")
    assert tools == {
        "run_den_greet",
        "run_den_ledger",
        "run_accounting_find_transactions",
        "run_accounting_recurring_charges",
        "run_accounting_totals",
    }
    assert f"Hello aa from user:{ha.user_id}" in str(got)
    ann = as_user(ha.add_user("ann"))
    tools, got = assist(ann, ollama, "run_den_greet", times=1)
    assert tools == {"run_den_greet"}
    assert "is required" in str(got)
    assert "Hello" not in str(assist(ann, ollama, "get_jobs")[1])


def test_assist_without_a_known_speaker_runs_as_voice(ha, ollama):
    automation = {
        "triggers": {"trigger": "event", "event_type": "speak"},
        "actions": {
            "action": "conversation.process",
            "data": {"text": "Do it", "agent_id": "conversation.talker"},
        },
    }
    ha.write_files(
        {"configuration.yaml": f"{HA_OPTIONS['configuration']}automation: {json.dumps(automation)}"}
    )
    ha.call("automation.reload")

    def speak(_):
        ha.command("fire_event", event_type="speak")
        wait_until(lambda: len(ollama.requests) == 2, "the tool's result")

    tools, got = assist(speak, ollama, "run_den_greet", name="you")
    assert tools == {"run_den_greet"}
    assert "Hello you from voice" in str(got)


def test_assist_checks_on_and_cancels_only_marked_work(ha, ollama):
    marked, other = (
        ha.call("wcdcos.submit_job", {"function": f"den.{it}"}, response=True)["job_id"]
        for it in ("ledger", "unmarked")
    )
    listed = str(assist(as_user(ha), ollama, "get_jobs")[1])
    assert marked in listed
    assert other not in listed
    assert "permission_denied" in str(assist(as_user(ha), ollama, "get_job", job_id=other)[1])
    assist(as_user(ha), ollama, "cancel_job", job_id=marked)
    assert ended(ha, marked)["state"] == "cancelled"

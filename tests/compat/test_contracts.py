from pathlib import Path
from time import time

import pytest
from homeassistant.core import Context, SupportsResponse, callback
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers import llm, template
from homeassistant.helpers.recorder import DATA_RECORDER, async_initialize_recorder
from homeassistant.setup import async_setup_component

from custom_components.wcdcos.bridge import compat
from custom_components.wcdcos.bridge.compat import (
    blueprints,
    calling_run,
    mobile_app,
    model_turns,
    preferred_model,
    recorded_events,
    script_stack,
    scripts,
    sentences,
    service_calls,
    task_files,
    templates,
)
from custom_components.wcdcos.user.wcdcos.errors import Invalid


@pytest.fixture(autouse=True)
def _forget_verdicts(monkeypatch):
    for reliance in compat.Reliance.ALL:
        monkeypatch.setattr(reliance, "holds", True)


async def verified(hass, reliance, config=None):
    for domain in filter(None, ("homeassistant", reliance.integration)):
        assert await async_setup_component(hass, domain, config or {})
    await reliance.verify(hass)
    assert reliance.holds


async def test_an_action_of_any_kind_gets_the_secret_and_the_bus_does_not(hass):
    await verified(hass, service_calls.UNANNOUNCED)
    announced, context = [], Context()
    hass.bus.async_listen("call_service", callback(lambda it: announced.append(it.data)))

    def plain(call):
        return {**call.data, "context": call.context.id, "responds": call.return_response}

    async def coroutine(call):
        return plain(call)

    for handler in (plain, coroutine, callback(lambda call: plain(call))):
        checked = lambda data: data | {"checked": True}  # noqa: E731
        hass.services.async_register("test", "open", handler, checked, SupportsResponse.OPTIONAL)
        answer = await service_calls.call_action(
            hass, "test.open", {"code": "1234"}, {"code": "hidden"}, context, True
        )
        assert answer == {"code": "1234", "checked": True, "context": context.id, "responds": True}
    assert [it["service_data"] for it in announced] == [{"code": "hidden"}] * 3


async def test_an_action_knows_whether_a_script_calls_it(hass):
    seen = []

    async def look(call):
        seen.append(script_stack.is_in_script())

    hass.services.async_register("test", "look", look)
    config = {"script": {"looks": {"sequence": [{"parallel": [{"action": "test.look"}]}]}}}
    assert await async_setup_component(hass, "script", config)
    await verified(hass, script_stack.SCRIPT_STACK)
    for action in (("test", "look"), ("script", "looks"), ("test", "look")):
        await hass.services.async_call(*action, blocking=True)
    assert seen == [False, True, False]


async def test_an_action_finds_the_innermost_script_that_calls_it(hass):
    seen = []

    async def look(call):
        found = calling_run.find(hass, call.context)
        seen.append(found and (found.entity_id, found.step["alias"]))

    def looks(alias):
        return {"action": "test.look", "alias": alias}

    hass.services.async_register("test", "look", look)
    inner = {"alias": "Zone-1", "sequence": [{"parallel": [looks("within")]}]}
    outer = {"sequence": [{"action": "script.inner"}, looks("after")]}
    assert await async_setup_component(hass, "script", {"script": {"inner": inner, "outer": outer}})
    await verified(hass, calling_run.CALLING_RUN)
    for action in (("script", "outer"), ("test", "look")):
        await hass.services.async_call(*action, blocking=True)
    assert seen == [("script.inner", "within"), ("script.outer", "after"), None]


async def test_a_script_has_its_configuration_as_written(hass):
    written = {"sequence": [{"delay": "{{ 1 + 1 }}"}]}
    await verified(hass, scripts.SCRIPTS, {"script": {"nap": written, "bad": {"sequence": 5}}})
    assert scripts.find(hass, "nap") == ("script.nap", written)
    assert scripts.find(hass, "bad") == ("script.bad", None)
    assert scripts.find(hass, "other") is None


@pytest.mark.parametrize("text", ["21,5", "[1,2]", "{1,2}", '{"a":1}'])
async def test_a_parsed_result_keeps_its_text(hass, text):
    await verified(hass, templates.TEMPLATES)
    result = template.Template("{{ text }}", hass).async_render({"text": text})
    again = templates.as_parsed(*templates.parsed_from(result))
    assert (again, str(again)) == (result, text)


async def test_the_preferred_model_is_the_one_that_the_user_chose(hass):
    await verified(hass, preferred_model.PREFERENCES)
    assert preferred_model.preferred_model(hass) is None
    hass.data["ai_task_preferences"].async_set_preferences(gen_data_entity_id="ai_task.local")
    assert preferred_model.preferred_model(hass) == "ai_task.local"


async def test_assist_hears_a_sentence_and_tells_who_else_knows_it(hass):
    await verified(hass, sentences.SENTENCES)

    async def hear(heard, result):
        if await sentences.has_other_trigger(hass, heard):
            return "shared"
        return "ours" if await sentences.own_answer(hass, heard) is None else "Assist's"

    async def say(text):
        answer = await hass.services.async_call(
            "conversation", "process", {"text": text}, blocking=True, return_response=True
        )
        return answer["response"]["speech"]["plain"]["speech"]

    sentences.register(hass, ["feed the cat", "what time is it"], hear)
    assert [await say("feed the cat"), await say("what time is it")] == ["ours", "Assist's"]
    remove = sentences.register(hass, ["feed the cat"], hear)
    assert await say("feed the cat") == "shared"
    remove()
    assert await say("feed the cat") == "ours"


async def test_blueprints_lie_in_a_folder_that_home_assistant_fills_first(hass):
    await verified(hass, blueprints.BLUEPRINTS)
    await blueprints.wait_for_examples(hass)
    assert blueprints.folder(hass) == Path(hass.config.path("blueprints", "automation"))
    assert (blueprints.folder(hass) / "homeassistant").is_dir()
    await blueprints.read_again(hass)


async def test_a_registered_phone_has_its_user_and_its_action(hass):
    await verified(hass, mobile_app.PHONES)
    user = await hass.auth.async_create_user("Ann")
    registration = {
        **dict.fromkeys(("app_name", "app_version", "model", "os_version", "device_id"), "1"),
        "app_id": "io.robbie.HomeAssistant",
        "app_data": {"push_websocket_channel": True},
        "device_name": "Ann's Phone",
        "manufacturer": "Apple",
        "os_name": "iOS",
        "supports_encryption": False,
        "user_id": user.id,
        "webhook_id": "hook",
    }
    await hass.config_entries.flow.async_init(
        "mobile_app", data=registration, context={"source": "registration"}
    )
    await hass.async_block_till_done()
    [(action, phone)] = mobile_app.phones(hass).items()
    assert hass.services.has_service(*action.split("."))
    assert (phone.user_id, phone.is_apple) == (user.id, True)


async def test_a_providers_loop_ends_after_one_request_and_runs_no_tool(hass):
    await verified(hass, model_turns.TURNS)
    from homeassistant.components import ai_task, conversation

    class Looping(ai_task.AITaskEntity):
        _attr_name, requests = "Looping", 0

        async def _async_generate_data(self, task, chat_log):
            async def stream():
                yield {"role": "assistant", "thinking_content": "Hm."}
                yield {"tool_calls": [llm.ToolInput(it.name, {}) for it in chat_log.llm_api.tools]}

            while not self.requests or chat_log.unresponded_tool_results:
                self.requests += 1
                [_ async for _ in chat_log.async_add_delta_content_stream("looping", stream())]
            chat_log.async_trace({"stats": {"input_tokens": 5}})
            return ai_task.GenDataTaskResult(chat_log.conversation_id, "")

    await hass.data[ai_task.const.DATA_COMPONENT].async_add_entities([model := Looping()])
    tools = [model_turns.OfferedTool(name, "", llm.Tool.parameters) for name in "ab"]
    said = [conversation.SystemContent("Help."), conversation.UserContent("Go.")]
    outcome = await model_turns.ask_once(hass, model.entity_id, "t", said, tools, None, Context())

    assert (model.requests, outcome.stats) == (1, {"input_tokens": 5})
    [reply] = [model_turns.restored(model_turns.stored(it), "looping") for it in outcome.added]
    assert (reply.thinking_content, [it.tool_name for it in reply.tool_calls]) == (
        "Hm.",
        ["a", "b"],
    )


async def test_a_task_gets_its_files_with_no_media_source(hass, tmp_path):
    await verified(hass, task_files.FILES)
    from homeassistant.components import ai_task

    class Seeing(ai_task.AITaskEntity):
        _attr_name = "Seeing"

        async def _async_generate_data(self, task, chat_log):
            said = chat_log.content[-1]
            seen = [said.content, *((it.path, it.mime_type) for it in said.attachments)]
            return ai_task.GenDataTaskResult(chat_log.conversation_id, seen)

    await hass.data[ai_task.const.DATA_COMPONENT].async_add_entities([model := Seeing()])
    file = tmp_path / "a.png", "image/png"
    asked = model.entity_id, "t", "Look.", None, [file], Context()
    assert await task_files.generate_data(hass, *asked) == ["Look.", file]


async def test_a_changed_internal_costs_its_own_feature_and_raises_a_repair(hass, monkeypatch):
    await verified(hass, scripts.SCRIPTS)
    monkeypatch.delattr(template, "RESULT_WRAPPERS")
    monkeypatch.setitem(hass.data, "script", object())

    await compat.async_setup(hass)
    await hass.async_block_till_done()

    raised = {id for domain, id in ir.async_get(hass).issues if domain == "wcdcos"}
    assert raised == {f"incompatible:{it}" for it in ("scripts", "script_entities", "templates")}
    assert templates.as_parsed((21, 5), "21,5") == (21, 5)
    with pytest.raises(Invalid, match="needs an update"):
        scripts.find(hass, "nap")
    service_calls.UNANNOUNCED.require()


async def test_the_recorder_gives_the_events_that_an_integration_fired(hass):
    if DATA_RECORDER not in hass.data:
        async_initialize_recorder(hass)
    assert await async_setup_component(hass, "recorder", {"recorder": {"commit_interval": 0}})
    await hass.async_start()
    await verified(hass, recorded_events.RECORDED_EVENTS)
    hass.bus.async_fire("ring", {"by": "integration"})
    hass.bus.async_fire("ring", {"by": "user"}, context=Context(user_id="0" * 32))
    hass.bus.async_fire("knock", {"by": "integration"})
    await hass.async_block_till_done()
    found = await recorded_events.uncaused_events(hass, ["ring"], time())
    assert [(it.event_type, it.data) for it in found] == [("ring", {"by": "integration"})]

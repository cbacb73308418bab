"""An agent's conversation entity on the oldest Home Assistant."""

from pathlib import Path

from homeassistant.components import ai_task, conversation
from homeassistant.core import Context
from homeassistant.setup import async_setup_component

ENTITY = "conversation.wcdcos_probe_counter"


class Counter(ai_task.AITaskEntity):
    _attr_name = "Counter"
    _attr_supported_features = ai_task.AITaskEntityFeature.GENERATE_DATA

    async def _async_generate_data(self, task, chat_log):
        text = f"Message {sum(it.role == 'user' for it in chat_log.content)}."
        async for _ in chat_log.async_add_assistant_content(
            conversation.AssistantContent(self.entity_id, text)
        ):
            pass
        return ai_task.GenDataTaskResult("1", text)


async def test_a_conversation_goes_on_after_a_reload(house, hass):
    for domain in ("homeassistant", "ai_task"):
        assert await async_setup_component(hass, domain, {})
    await hass.data[ai_task.const.DATA_COMPONENT].async_add_entities([Counter()])
    agents = Path(hass.config.path("wcdcos/apps/probe/agents"))
    agents.mkdir(parents=True)
    (agents / "counter.yaml").write_text("{instructions: Go., chat: true, model: ai_task.counter}")
    await house.install("permissions: {models: true}")

    async def say(id):
        await house.until(lambda: conversation.async_get_agent(hass, ENTITY))
        context = Context(user_id=house.admin.id)
        said = await conversation.async_converse(hass, "Hi", id, context, agent_id=ENTITY)
        return said.response.speech["plain"]["speech"], said.conversation_id

    first, id = await say(None)
    await house.restart()
    assert [first, await say(id)] == ["Message 1.", ("Message 2.", id)]

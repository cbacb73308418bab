"""What goes when a user is deleted, and what stays."""

import asyncio
from pathlib import Path

import pytest
from homeassistant.components import ai_task, conversation
from homeassistant.config_entries import ConfigSubentry
from homeassistant.helpers import llm
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import async_mock_service

from custom_components.wcdcos.kernel import SYSTEM, Identity

AGENT = """
{instructions: Go., chat: true, memory: true, model: ai_task.model, tools: [schedule, ask_user]}
"""
MANIFEST = """
permissions: {models: true, approvals: true, app: [documents.*]}
exports: {butler: {allow: [users]}, do: {allow: [users]}}
"""
ALL = {"conversations": 1, "notes": 1, "runs": 2, "groups": 1, "ties": 1, "other jobs": 1}
NONE = dict.fromkeys(ALL, 0) | {"other jobs": 1}


class Model(ai_task.AITaskEntity):
    """Takes a note, sets a follow-up, and waits for an answer."""

    _attr_name = "Model"
    _attr_supported_features = ai_task.AITaskEntityFeature.GENERATE_DATA

    async def _async_generate_data(self, task, chat_log):
        calls = [
            llm.ToolInput("remember", {"topic": "tea", "note": "Green."}),
            llm.ToolInput("schedule", {"task": "Ask again.", "in_minutes": 60}),
            llm.ToolInput("ask_user", {"question": "Milk?"}),
        ]
        said = conversation.AssistantContent(self.entity_id, tool_calls=calls)
        [_ async for _ in chat_log.async_add_assistant_content(said)]
        return ai_task.GenDataTaskResult("1", "")


async def held(house, user):
    who = f"user:{user.id}"

    def count(system):
        documents = "documents JOIN collections ON collection = collections.id WHERE"
        jobs = f"jobs WHERE origin = '{who}' AND finished_at IS NULL AND function"
        tables = {
            "conversations": f"{documents} scope LIKE '%{who}' AND name = 'conversations'",
            "notes": f"{documents} name = 'memory' AND data ->> 'owner' = '{who}'",
            "runs": f"{jobs} = 'butler'",
            "other jobs": f"{jobs} = 'do'",
            "groups": f"members WHERE user = '{who}'",
        }
        return {name: system.db.value(f"SELECT count(*) FROM {it}") for name, it in tables.items()}

    ties = sum(it.data["user"] == user.id for it in house.entry.subentries.values())
    return await house.kernel.run(count) | {"ties": ties}


async def comes_to(house, user, expected):
    async def is_so():
        return await held(house, user) == expected

    await house.until(is_so)


@pytest.fixture
async def users(house, hass):
    for domain in ("homeassistant", "ai_task"):
        assert await async_setup_component(hass, domain, {})
    await hass.data[ai_task.const.DATA_COMPONENT].async_add_entities([Model()])
    agents = Path(hass.config.path("wcdcos/apps/probe/agents"))
    agents.mkdir(parents=True)
    (agents / "butler.yaml").write_text(AGENT)
    await house.install(MANIFEST)
    sent = {"chats": [{"chat_id": 1, "message_id": 1}]}
    async_mock_service(hass, "telegram_bot", "send_message", response=sent)
    async_mock_service(hass, "telegram_bot", "edit_replymarkup")
    await house.act("create_group", house.admin, group="family")
    users = [await house.add_user(name) for name in ("ann", "bob")]
    for number, user in enumerate(users):
        calls = [
            ["probe.butler", {"prompt": "Tea.", "conversation_id": "c"}],
            ["probe.do", {"method": "sleep", "arguments": {"seconds": 3600}}],
        ]
        await house.kernel.call(Identity.user(user.id, False), "jobs.submit", calls=calls)
        await house.kernel.call(SYSTEM, "groups.add_member", group="family", user=user.id)
        tie = {"bot": "b", "chat_id": str(number), "user": user.id, "agent": "probe.butler"}
        hass.config_entries.async_add_subentry(
            house.entry,
            ConfigSubentry(data=tie, subentry_type="telegram_chat", title="", unique_id=None),
        )
        await comes_to(house, user, ALL)
    return users


async def departed(hass):
    await hass.async_block_till_done()
    await asyncio.gather(*(it for it in asyncio.all_tasks() if "departure" in it.get_name()))


@pytest.mark.parametrize("is_running", [True, False])
async def test_what_was_theirs_goes_and_nobody_elses(house, hass, users, is_running):
    ann, bob = users
    if not is_running:
        await house.stop()
    await hass.auth.async_remove_user(ann)
    if not is_running:
        await house.resume()
    await departed(hass)

    assert [await held(house, it) for it in users] == [NONE, ALL]
    scopes = await house.kernel.run(lambda it: it.db.column("SELECT scope FROM collections"))
    assert {it for it in scopes if "personal" in it} == {f"personal:probe:user:{bob.id}"}


async def test_nothing_goes_unless_somebody_was_deleted(house, hass, users):
    ann, bob = users
    hass.bus.async_fire("user_removed", {"user_id": ann.id})
    await hass.auth.async_deactivate_user(bob)
    await departed(hass)
    # As if the folder were moved to another Home Assistant.
    await house.stop()
    house.admin.is_owner = False
    for user in (house.admin, *users):
        await hass.auth.async_remove_user(user)
    await house.add_user("new owner", admin=True)
    await house.resume()
    await house.restart()
    await departed(hass)

    assert [await held(house, it) for it in users] == [ALL, ALL]

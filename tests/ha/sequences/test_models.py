"""`ctx.ask`, when the model is missing or answers badly."""

import json
from pathlib import Path

import pytest
from homeassistant.components import ai_task, media_source
from homeassistant.exceptions import HomeAssistantError
from homeassistant.setup import async_setup_component


class Chatterbox(ai_task.AITaskEntity):
    """Answers in prose, which providers report as an error of decoding."""

    _attr_name = "Chatterbox"
    _attr_supported_features = ai_task.AITaskEntityFeature.GENERATE_DATA

    async def _async_generate_data(self, task, chat_log):
        raise HomeAssistantError("Bad answer") from json.JSONDecodeError("No value", "Well…", 0)


@pytest.fixture
async def model(house, hass):
    assert await async_setup_component(hass, "homeassistant", {})
    assert await async_setup_component(hass, "ai_task", {})
    await hass.data[ai_task.const.DATA_COMPONENT].async_add_entities([model := Chatterbox()])
    await house.install("permissions: {models: true}")
    return model


async def failure(house, **arguments):
    return (await house.do("ask", prompt="How warm is it?", **arguments))["error"]


async def test_the_only_model_is_not_asked_unless_somebody_chose_it(house, model):
    assert "No model is set up." in (await failure(house))["message"]
    assert "ai_task.chatterbox" in (await failure(house, model="ai_task.other"))["message"]


async def test_an_unavailable_model_is_named(house, hass, model):
    hass.states.async_set(model.entity_id, "unavailable")
    assert await failure(house, model=model.entity_id) == {
        "code": "unavailable",
        "message": "The model ai_task.chatterbox is unavailable.",
    }


async def test_an_answer_that_is_no_json_is_not_taken(house, model):
    assert "It is not JSON." in (await failure(house, model=model.entity_id))["message"]


class Reader(ai_task.AITaskEntity):
    _attr_name = "Reader"
    _attr_supported_features = (
        ai_task.AITaskEntityFeature.GENERATE_DATA | ai_task.AITaskEntityFeature.SUPPORT_ATTACHMENTS
    )

    async def _async_generate_data(self, task, chat_log):
        [self.attachment] = task.attachments
        content = await self.hass.async_add_executor_job(self.attachment.path.read_text)
        return ai_task.GenDataTaskResult("1", f"{self.attachment.mime_type} {content}")


async def test_a_file_of_the_app_is_lent_to_the_model(house, hass, model):
    await hass.data[ai_task.const.DATA_COMPONENT].async_add_entities([reader := Reader()])
    asked = {"model": reader.entity_id, "attachments": ["a.png"]}
    assert (await failure(house, **asked))["code"] == "permission_denied"

    await house.install("permissions: {models: true, app: [files.read]}")
    folder = Path(hass.config.path("wcdcos/files/probe"))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "a.png").write_text("a till slip")
    (folder / "link.png").symlink_to(folder / "a.png")
    assert (await house.do("ask", prompt="Read it.", **asked))["result"] == "image/png a till slip"
    assert not reader.attachment.path.exists()
    assert "wcdcos" not in str((await media_source.async_browse_media(hass, None)).as_dict())

    codes = [
        (await failure(house, **asked | change))["code"]
        for change in (
            {"attachments": ["b.png"]},
            {"attachments": ["link.png"]},
            {"attachments": ["../../secrets.json"]},
            {"model": model.entity_id},
        )
    ]
    assert codes == ["not_found", "permission_denied", "permission_denied", "no_attachments"]

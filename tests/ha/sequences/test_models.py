"""`ctx.ask`, when the model is missing or answers badly."""

import json

import pytest
from homeassistant.components import ai_task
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

from datetime import timedelta

import pytest
from homeassistant.helpers import condition, trigger
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.sun import get_astral_event_next
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util

from custom_components.wcdcos.bridge.compat import conditions, script_entities, triggers

DOORS = ["binary_sensor.front", "binary_sensor.back"]


async def validated(hass, config):
    return (await trigger.async_validate_trigger_config(hass, cv.TRIGGER_SCHEMA(config)))[0]


async def test_an_automations_triggers_can_be_read_and_filtered(hass):
    rung = {"trigger": "event", "event_type": "rung"}
    config = {"alias": "A", "trigger_variables": {"n": 1}, "triggers": rung, "actions": []}
    assert await async_setup_component(hass, "automation", {"automation": config})
    await hass.async_start()
    assert triggers.TRIGGERS.check(hass)
    source = script_entities.get(hass, "automation.a")
    assert [it["platform"] for it in triggers.triggers_of(source.entity)] == ["event"]
    assert triggers.trigger_variables(hass, source.entity)["n"] == 1
    assert triggers.conditions_of(source.entity) == []

    undo = triggers.filter_triggers(source.entity, lambda variables: False)
    hass.bus.async_fire("rung")
    await hass.async_block_till_done()
    assert source.script.last_triggered is None
    undo()
    hass.bus.async_fire("rung")
    await hass.async_block_till_done()
    assert source.script.last_triggered


@pytest.mark.parametrize(("behavior", "holds"), [("each", True), ("first", True), ("all", False)])
async def test_an_entity_trigger_says_whether_its_state_holds(hass, behavior, holds):
    for entity_id, state in zip(DOORS, ("on", "off"), strict=True):
        hass.states.async_set(entity_id, state, {"device_class": "door"})
    config = {
        "trigger": "door.opened",
        "target": {"entity_id": DOORS},
        "options": {"behavior": behavior},
    }
    rule = await triggers.entity_trigger(hass, await validated(hass, config))
    assert rule.holds(DOORS[0]) == holds


@pytest.mark.parametrize(
    "config", [{"trigger": "sun", "event": "sunset"}, {"trigger": "sun.sunset"}]
)
async def test_a_sun_trigger_tells_its_next_time(hass, config):
    after, cause = await triggers.sun_trigger(hass, await validated(hass, config))
    assert after(dt_util.utcnow()) == get_astral_event_next(hass, "sunset")
    assert cause["description"] == "sun event sunset"


@pytest.mark.parametrize(
    "written",
    [
        {"condition": "state", "entity_id": DOORS[0], "state": "on", "for": 60},
        {"condition": "door.is_open", "target": {"entity_id": DOORS[0]}, "options": {"for": 60}},
    ],
)
async def test_a_condition_is_backdated_only_for_a_run_with_a_memory(hass, written):
    assert conditions.CONDITIONS.check(hass)
    await condition.async_setup(hass)
    hass.states.async_set(DOORS[0], "on", {"device_class": "door"})
    config = await condition.async_validate_condition_config(hass, cv.CONDITION_SCHEMA(written))
    checker = await condition.async_from_config(hass, config)
    memories = {"automation.a": lambda kind, state: dt_util.utcnow() - timedelta(minutes=2)}

    def holds(entity_id):
        return checker.async_check(variables={"this": {"entity_id": entity_id}})

    undo = conditions.backdate(memories.get)
    try:
        assert (holds("automation.a"), holds("automation.b")) == (True, False)
    finally:
        undo()
    assert not holds("automation.a")
    checker.async_unload()

"""Conditions on the kernel's triggers, and what triggers and conditions may read."""

import json

from homeassistant.const import EVENT_HOMEASSISTANT_STARTED
from homeassistant.core import CoreState
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er

from custom_components.wcdcos.bridge.repairs.issues import form_placeholders
from custom_components.wcdcos.bridge.web.websocket.builder_triggers import lacking
from custom_components.wcdcos.kernel import SYSTEM, Identity

LOCKED = {"condition": "state", "entity_id": "lock.front", "state": "locked"}


async def install(house, *conditions):
    trigger = {"channel": "c", "run": "heard", "conditions": conditions}
    await house.install(
        f"permissions: {{states: [lock.front], receive: [c]}}\ntriggers: [{json.dumps(trigger)}]"
    )


async def publish(house, *messages):
    for message in messages:
        await house.kernel.call(SYSTEM, "messages.publish", channel="c", message=message)
    await house.settle()


async def heard(house):
    await house.settle()
    jobs = (await house.kernel.call(SYSTEM, "jobs.list"))["jobs"]
    return [(await house.ended(it["job_id"]))["result"]["message"] for it in reversed(jobs)]


def refusals(hass, registry):
    found = [it for it in registry.issues.values() if it.translation_key == "trigger_refused"]
    return " ".join(form_placeholders(hass, it)["cause"] for it in found)


async def test_conditions_see_the_message_and_the_states(house):
    await install(house, LOCKED, "{{ trigger.message is odd }}")
    await publish(house, 1)
    house.front.report(locked=True)
    await publish(house, *range(2, 8))
    assert await heard(house) == [3, 5, 7]


async def test_a_message_during_the_start_is_judged_once_the_states_are_there(house, hass):
    await install(house, LOCKED)
    await house.stop()
    hass.set_state(CoreState.starting)
    await house.resume()
    await publish(house, "early")
    await house.restart()
    house.front.report(locked=True)
    hass.set_state(CoreState.running)
    hass.bus.async_fire(EVENT_HOMEASSISTANT_STARTED)
    assert await heard(house) == ["early"]


async def test_conditions_without_their_grant_raise_a_repair(house, hass, issue_registry):
    await install(house, LOCKED | {"entity_id": "lock.back", "state": "unlocked"})
    assert "lock.back" in refusals(hass, issue_registry)
    await publish(house, 1)
    await install(house, LOCKED | {"state": "unlocked"})
    await publish(house, 2)
    assert (await heard(house), refusals(hass, issue_registry)) == ([2], "")


async def test_an_entity_that_joins_an_area_later_is_not_read(house, hass, issue_registry):
    hall = ar.async_get(hass).async_create("Hall").id
    er.async_get(hass).async_update_entity("lock.front", area_id=hall)
    await install(house, {"condition": "lock.is_unlocked", "target": {"area_id": hall}})
    await publish(house, 1)
    er.async_get(hass).async_update_entity("lock.back", area_id=hall)
    await publish(house, 2)
    await house.until(lambda: "lock.back" in refusals(hass, issue_registry))
    assert await heard(house) == [1]


NUMBER = {"entity_id": "sensor.a", "above": "sensor.later", "below": "20.5"}
THRESHOLD = {"threshold": {"type": "above", "value": {"entity": "sensor.later"}}}
NEEDS = [
    ({"trigger": "numeric_state", **NUMBER}, "sensor.a sensor.later"),
    (
        {"trigger": "state", "entity_id": "Sensor.A, sensor.b", "to": "lock.back"},
        "sensor.a sensor.b",
    ),
    ({"trigger": "time", "at": ["07:00", "input_datetime.wake"]}, "input_datetime.wake"),
    ({"trigger": "sun", "event": "sunset"}, ""),
    (
        {"trigger": "zone", "entity_id": "person.a", "zone": "zone.work", "event": "enter"},
        "person.a zone.work",
    ),
    (
        {"trigger": "event", "event_type": "e", "event_data": {"entity_id": "sensor.a"}},
        "sensor.a e",
    ),
    ({"trigger": "event", "event_type": "e", "event_data": {"door": "lock.back"}}, "e"),
    (
        {"trigger": "humidity.changed", "target": {"entity_id": "sensor.a"}, "options": THRESHOLD},
        "sensor.a sensor.later",
    ),
    ({"conditions": {"condition": "numeric_state", **NUMBER}}, "sensor.a sensor.later"),
    ({"conditions": {"condition": "time", "after": "input_datetime.wake"}}, "input_datetime.wake"),
    (
        {"conditions": {"condition": "zone", "entity_id": "person.a", "zone": "zone.work"}},
        "person.a zone.work",
    ),
    ({"conditions": {"not": [LOCKED | {"state": "lock.back"}]}}, "lock.back lock.front"),
]


async def test_each_needs_a_grant_for_just_what_it_reads(house, hass):
    nobody = Identity("app:probe", grants={"states": (), "events": ()})
    found = [await lacking(hass, nobody, declared) for declared, _ in NEEDS]
    assert [" ".join(name for _, name in it) for it in found] == [names for _, names in NEEDS]

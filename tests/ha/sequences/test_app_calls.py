"""`ctx.action`, `ctx.state` and `ctx.wait_for_event`."""

import datetime

import probatio
import pytest
from homeassistant.core import SupportsResponse, callback
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import floor_registry as fr
from homeassistant.helpers import label_registry as lr
from homeassistant.helpers.service import async_register_admin_service
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import async_capture_events

from custom_components.wcdcos.bridge.host.devices.actors import job_of

OPEN = "permissions: {actions: [lock.*, test.*]}"
READS_PIN = """
from wcdcos import function

@function
async def do(ctx, method: str, arguments: dict):
    await ctx.secret("pin")
    return await getattr(ctx, method)(**arguments)
"""
FRONT = {"entity_id": "lock.front"}


def code_of(job):
    return job["error"] and job["error"]["code"]


async def test_an_app_acts_as_a_user_of_its_own_and_gets_responses(house, hass):
    async_register_admin_service(hass, "test", "secret", lambda call: None)
    await house.install(OPEN)
    job = await house.do("action", name="test.echo", data={"n": [1]})
    assert job["result"] == {"n": [1]}
    assert job_of(house.calls[0].context) == job["job_id"]
    user = await hass.auth.async_get_user(house.calls[0].context.user_id)
    assert (user.system_generated, user.is_admin) == (True, False)
    assert code_of(await house.do("action", name="test.secret")) == "permission_denied"


@pytest.mark.parametrize("kind", ["coroutine", "callback", "thread"])
async def test_a_secret_reaches_its_action_but_not_the_event_that_is_recorded(house, hass, kind):
    def check(call):
        return {"right": call.data["with"] == ["pin 4711"]}

    async def check_later(call):
        return check(call)

    handler = {"coroutine": check_later, "callback": callback(lambda it: check(it))}.get(
        kind, check
    )
    hass.services.async_register("test", "disarm", handler, None, SupportsResponse.ONLY)
    await house.install(OPEN, code=READS_PIN)
    await house.kernel.configure("probe", secrets={"pin": "4711"}, settings={})
    events = async_capture_events(hass, "call_service")

    job = await house.do("action", name="test.disarm", data={"with": ["pin 4711"]})

    assert job["result"] == {"right": True}
    assert [it.data["service_data"] for it in events] == [{"with": ["pin [redacted]"]}]
    assert job_of(events[0].context) == job["job_id"]


async def test_an_action_with_a_secret_is_checked_like_any_other(house, hass):
    async_register_admin_service(hass, "test", "admin", lambda call: None, probatio.Schema(dict))
    await house.install(OPEN, code=READS_PIN)
    await house.kernel.configure("probe", secrets={"pin": "4711"}, settings={})

    for name, data, code in (
        ("lock.lock", FRONT | {"code": "4711"}, None),
        ("lock.lock", FRONT | {"colour": "4711"}, "invalid_data"),
        ("test.admin", {"code": "4711"}, "permission_denied"),
    ):
        assert code_of(await house.do("action", name=name, data=data)) == code
    assert house.front.orders == ["lock"]


async def test_bad_data_is_final_and_a_failure_is_retried(house):
    await house.install(OPEN)
    for name, data, code, attempts in (
        ("lock.lock", FRONT | {"colour": "red"}, "invalid_data", 1),
        ("lock.lock", {"entity_id": "the door"}, "invalid_data", 1),
        ("lock.lock", {"area_id": "nowhere"}, "not_found", 1),
        ("lock.open", FRONT, "action_refused", 1),
        ("test.fail", {}, "action_failed", 3),
    ):
        job = await house.do("action", name=name, data=data, options={"retries": 2})
        assert (code_of(job), job["attempts"]) == (code, attempts), job


async def test_expect_retries_only_the_failed_targets(house):
    await house.install(OPEN)
    house.back.ignores = 3
    request = {"name": "lock.lock", "data": {"entity_id": "all"}, "expect_within": 0.02}
    expect = {"lock.front": "locked", "lock.back": "locked"}
    job = await house.do("action", **request, expect=expect, options={"retries": 2})
    assert (
        job["error"]["message"]
        == 'After lock.lock: lock.back was to be "locked", but is "unlocked".'
    )
    assert (len(house.front.orders), len(house.back.orders)) == (1, 3)


async def test_an_action_that_has_returned_is_not_interrupted_while_it_expects(house):
    await house.install(OPEN)
    house.front.ignores = 1
    job_id = await house.begin(
        "action", name="lock.lock", data=FRONT, expect={"lock.front": "locked"}
    )
    await house.until(lambda: house.front.orders)
    await house.settle()
    await house.restart()
    house.front.report(locked=True)
    assert (await house.ended(job_id))["state"] == "succeeded"
    assert house.front.orders == ["lock"]


async def test_retries_of_an_action_end_when_the_job_expires(house):
    await house.install(OPEN)
    options = {"retries": 99, "expires_after": 3600}
    job_id = await house.begin("action", name="test.fail", options=options)
    await house.until(lambda: len(house.calls) > 1)
    house.skip(3600)
    job = await house.ended(job_id)
    assert code_of(job) == "action_failed"
    house.hass.services.async_register("test", "fail", lambda call: None)
    await house.act("retry_job", house.admin, job_id=job["job_id"])
    assert (await house.ended(job["job_id"]))["state"] == "succeeded"


async def test_expect_shows_no_state_that_the_app_may_neither_read_nor_change(house, hass):
    hass.states.async_set("sensor.balance", "1234")
    await house.install(OPEN)
    data = {"entity_id": ["lock.front", "sensor.balance"]}
    job = await house.do("action", name="lock.lock", data=data, expect={"sensor.balance": "0"})
    assert code_of(job) == "permission_denied"
    assert house.front.orders == []


async def test_targets_hold_however_the_entities_are_named(house, hass):
    entities = er.async_get(hass)
    floor = fr.async_get(hass).async_create("Ground").floor_id
    porch = ar.async_get(hass).async_create("Porch").id
    yard = ar.async_get(hass).async_create("Yard", floor_id=floor).id
    label = lr.async_get(hass).async_create("Outer").label_id
    device = dr.async_get(hass).async_get_or_create(
        config_entry_id=house.entry.entry_id, identifiers={("test", "back")}
    )
    entities.async_update_entity("lock.front", area_id=porch)
    battery = entities.async_get_or_create("sensor", "test", "battery").entity_id
    entities.async_update_entity(battery, area_id=porch)
    back = entities.async_update_entity(
        "lock.back", area_id=yard, device_id=device.id, labels={label}
    )
    assert await async_setup_component(hass, "group", {"group": {"doors": ["lock.back"]}})
    hass.states.async_set("lock.pair", "unlocked", {"entity_id": ["lock.front", "lock.back"]})
    await house.install(
        "permissions: {actions: [lock.*, test.*], targets: [lock.front, lock.pair]}"
    )

    named = ("lock.back", "lock.front, LOCK.BACK", "all", "group.doors", "lock.pair", back.id)
    others = {"area_id": yard, "floor_id": floor, "label_id": label, "device_id": device.id}
    ways = [("lock.lock", {"entity_id": it}) for it in named]
    ways += [("lock.lock", FRONT | {key: id}) for key, id in others.items()]
    hidden = ({"lock.back": "locked"}, ["Lock.Back"], {"area_id": yard}, device.id, back.id)
    ways += [("test.note", FRONT | {"also": it}) for it in hidden]
    ways += [("test.note", {"entity_id": "lock.pair", "exclude": {"entity_id": "lock.back"}})]
    for name, data in ways:
        job = await house.do("action", name=name, data=data)
        assert code_of(job) == "permission_denied", data
        assert "lock.back" in job["error"]["message"]
    assert house.back.orders == house.front.orders == house.calls == []

    assert code_of(await house.do("action", name="lock.lock", data={"area_id": porch})) is None
    assert (
        code_of(await house.do("action", name="test.note", data={"message": "lock.back"})) is None
    )
    assert house.front.orders == ["lock"]


async def test_one_dead_device_does_not_hold_up_its_area(house, hass):
    area = ar.async_get(hass).async_create("Hall").id
    for entity_id in ("lock.front", "lock.back"):
        er.async_get(hass).async_update_entity(entity_id, area_id=area)
    await house.install(OPEN)
    house.front.report(available=False)
    house.back.report(available=False)
    job_id = await house.begin("action", name="lock.lock", data={"area_id": area})
    await house.waiting(job_id)
    house.back.report()
    assert code_of(await house.ended(job_id)) is None
    assert house.back.orders == ["lock"]


async def test_a_state_comes_as_json(house, hass):
    attributes = {"day": datetime.date(2030, 1, 2), "modes": {"a"}, "ratio": float("nan"), 5: (1,)}
    hass.states.async_set("sensor.soil", "12", attributes)
    await house.install("permissions: {states: [sensor.*]}")
    state = (await house.do("state", entity_id="sensor.soil"))["result"]
    assert state["state"] == "12"
    assert state["attributes"] == {"day": "2030-01-02", "modes": ["a"], "ratio": None, "5": [1]}
    assert (await house.do("state", entity_id="sensor.none"))["result"] is None


async def test_a_wait_for_an_event_matches_its_data_after_a_restart(house, hass):
    await house.install("permissions: {events: [rung]}")
    job_id = await house.begin("wait_for_event", event_type="rung", data={"at": {"door": 2}})
    await house.waiting(job_id)
    await house.restart()
    await house.settle()
    hass.bus.async_fire("rung", {"at": {"door": 1}})
    hass.bus.async_fire("rung", {"at": {"door": 2, "floor": 0}})
    assert (await house.ended(job_id))["result"] == {"at": {"door": 2, "floor": 0}}


async def test_events_show_nothing_that_states_or_actions_would_refuse(house, hass):
    await house.install("permissions: {events: ['*'], states: [lock.back], actions: [test.note]}")
    changed = await house.begin("wait_for_event", event_type="state_changed")
    called = await house.begin("wait_for_event", event_type="call_service")
    await house.waiting(changed)
    await house.waiting(called)
    await house.act("lock.lock", entity_id="lock.front")
    await house.act("test.note", n="wcdcos-approval-1234")
    house.back.report(locked=True)
    await house.act("test.note", n=1)
    assert (await house.ended(changed))["result"]["new_state"]["entity_id"] == "lock.back"
    assert (await house.ended(called))["result"]["service_data"] == {"n": 1}
    denied = await house.do("wait_for_event", event_type="state_changed", data=FRONT)
    assert code_of(denied) == "permission_denied"


async def test_a_name_that_is_no_action_entity_or_fit_event_is_refused(house):
    await house.install("permissions: {actions: ['*'], states: ['*'], events: ['*']}")
    for method, arguments, cause in (
        ("action", {"name": "lock the door"}, "is no action"),
        ("action", {"name": "test.note", "expect": {"the door": "shut"}}, "is no entity id"),
        ("wait_for_event", {"event_type": "state_reported"}, "too frequent"),
    ):
        assert cause in (await house.do(method, **arguments))["error"]["message"]
    assert house.calls == []

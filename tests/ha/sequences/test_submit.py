"""What `submit_sequence` takes, what it refuses, and whom a sequence acts as."""

import datetime

import probatio
import pytest
from homeassistant.core import Context
from homeassistant.exceptions import ServiceValidationError
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.service import async_register_admin_service
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import async_capture_events

from custom_components.wcdcos.bridge.host.devices.actors import job_of

NOTE = {"action": "test.note", "data": {"n": 1}}
ADVICE = "label Durable"


def nested(levels):
    steps = [NOTE]
    for _ in range(levels):
        steps = [{"sequence": steps}]
    return steps


REFUSED = [
    ({}, 'either "sequence" or "script"'),
    ({"sequence": [NOTE], "script": "script.water"}, 'either "sequence" or "script"'),
    ({"script": "script.watr"}, 'no script "script.watr".*script.water'),
    ({"sequence": "light.turn_on"}, "list of actions"),
    ({"sequence": [NOTE, {"dance": 1}]}, r"Unable to determine action.*\[1\]"),
    ({"sequence": [{"action": "nonsense"}]}, "nonsense|action"),
    ({"sequence": [{"action": "test.note", "data": "text"}]}, '"data" must be a mapping'),
    ({"sequence": [{"delay": "soon"}]}, "delay"),
    ({"sequence": [{"delay": -5}]}, "delay"),
    ({"sequence": [{"delay": 1e300}]}, "invalid"),
    ({"sequence": [{"if": [{"condition": "astrology"}], "then": []}]}, "astrology"),
    ({"sequence": [{"wait_for_trigger": [{"trigger": "telepathy"}]}]}, "telepathy"),
    ({"sequence": [{"repeat": {"for_each": "text", "sequence": []}}]}, "for_each"),
    ({"sequence": [{"action": "wcdcos.confirm"}]}, "message"),
    ({"sequence": [{"wait_template": "{{ true }}"}]}, ADVICE),
    ({"sequence": [{"wait_template": False}]}, ADVICE),
    ({"sequence": [{"condition": "template", "value_template": True}]}, ADVICE),
    ({"sequence": [{"if": True, "then": [NOTE]}]}, ADVICE),
    ({"sequence": [{"choose": [{"conditions": "{{ x }}", "sequence": []}]}]}, ADVICE),
    ({"sequence": [{"repeat": {"while": [False], "sequence": []}}]}, ADVICE),
    ({"sequence": [{"delay": "{{ 5 }}"}]}, ADVICE),
    ({"sequence": [{"action": "lock.lock", "target": {"entity_id": "{{ x }}"}}]}, ADVICE),
    ({"sequence": nested(200)}, "limit of 64 levels"),
    ({"sequence": [{"action": "test.note", "data": {"n": "x" * 2**20}}]}, "limit is 1 MiB"),
    ({"sequence": [NOTE], "delay": "soon"}, "no duration"),
    ({"sequence": [NOTE], "expect": {"door": "locked"}}, "door"),
    ({"sequence": [NOTE], "cancel_on_change": "the hall"}, "the hall"),
]


async def test_a_bad_request_is_refused_with_its_cause(house):
    await house.define(water=[NOTE])
    for data, cause in REFUSED:
        with pytest.raises((ServiceValidationError, probatio.Invalid), match=cause):
            await house.act("submit_sequence", **data)
    with pytest.raises(ServiceValidationError, match="submit_sequence"):
        await house.act("submit_job", function="home.sequence", arguments={"steps": []})
    assert (await house.act("get_jobs"))["total"] == 0


async def test_inline_text_stays_text(house):
    events = async_capture_events(house.hass, "said")
    data = {
        "n": " {{ states('lock.front') }} {% broken ",
        "{{ key }}": ["12", {"value_template": "{{ 1 }}", "if": True, "$type": "set"}],
        "day": datetime.date(2030, 1, 2),
    }
    job = await house.run(
        {"alias": "{{ greet", "action": "test.note", "data": data},
        {"variables": {"text": "{{ 1 + 1 }}"}},
        {"repeat": {"for_each": ["{{ a"], "sequence": {"event": "said", "event_data": data}}},
        {"stop": "{{ done", "response_variable": "text"},
    )
    assert (job["label"], job["result"]) == ("{{ greet", "{{ 1 + 1 }}")
    assert house.calls[0].data == events[0].data == data


async def test_a_script_is_copied_at_submit_and_its_templates_wait(house, monkeypatch):
    await house.define(tell=[{"action": "test.note", "data": {"n": "{{ states('lock.front') }}"}}])
    gate = await house.submit({"wait_for_trigger": {"trigger": "event", "event_type": "go"}})
    job_id = await house.submit(script="script.tell", after=gate)
    await house.waiting(gate)
    await house.hass.data["script"].async_remove_entity("script.tell")
    house.front.report(locked=True)
    house.hass.bus.async_fire("go")
    assert (await house.ended(job_id))["label"] == "tell"
    assert house.notes == ["locked"]


async def test_scenes_and_device_actions_run(house, hass):
    scene = {"name": "night", "entities": {"lock.back": "locked"}}
    assert await async_setup_component(hass, "scene", {"scene": [scene]})
    device = dr.async_get(hass).async_get_or_create(
        config_entry_id=house.entry.entry_id, identifiers={("test", "door")}
    )
    entity = er.async_get(hass).async_update_entity("lock.front", device_id=device.id)
    house.front.report(available=False)
    job_id = await house.submit(
        {"scene": "scene.night"},
        {"device_id": device.id, "domain": "lock", "entity_id": entity.id, "type": "lock"},
    )
    await house.waiting(job_id)
    house.front.report()
    assert (await house.ended(job_id))["state"] == "succeeded"
    assert house.front.orders == house.back.orders == ["lock"]


async def test_calls_carry_the_submitter_and_lead_back_to_the_job(house):
    ann = await house.add_user("ann")
    context = Context(user_id=ann.id)
    job = await house.run(NOTE, context=context)
    used = house.calls[0].context
    assert (used.user_id, used.parent_id, job_of(used)) == (ann.id, context.id, job["job_id"])
    assert job_of(context) is None
    entries = (await house.act("get_audit", house.admin, job_id=job["job_id"]))["entries"]
    assert used.id in str(entries)


async def test_a_user_gains_no_rights_through_a_sequence(house, hass):
    async_register_admin_service(hass, "test", "secret", lambda call: house.calls.append(call))
    ann = await house.add_user("ann")
    job = await house.run({"action": "test.secret"}, user=ann, retries=3)
    assert (job["error"]["code"], job["attempts"], house.calls) == ("permission_denied", 1, [])
    for step in ({"event": "x"}, {"wait_for_trigger": {"trigger": "event", "event_type": "x"}}):
        with pytest.raises(ServiceValidationError, match="Only an administrator"):
            await house.submit({"parallel": [step]}, user=ann)

    await house.define(ring=[{"event": "rung", "event_data": {"code": "s3cret"}}])
    job = await house.run(script="ring", user=ann)
    assert job["state"] == "succeeded"
    assert "s3cret" not in str(await house.act("get_job", ann, job_id=job["job_id"]))
    assert "s3cret" in str(await house.act("get_job", house.admin, job_id=job["job_id"]))


@pytest.mark.parametrize(
    ("change", "step"),
    [({"is_active": False}, NOTE), ({"group_ids": ["system-users"]}, {"event": "x"})],
)
async def test_the_submitter_is_checked_again_when_it_runs(house, hass, change, step):
    ben = await house.add_user("ben", admin=True)
    wait = {"wait_for_trigger": {"trigger": "state", "entity_id": "lock.front"}}
    job_id = await house.submit(wait, step, user=ben)
    await house.waiting(job_id)
    await hass.auth.async_update_user(ben, **change)
    house.front.report(locked=True)
    assert (await house.ended(job_id))["error"]["code"] == "permission_denied"
    assert house.calls == []


async def test_a_script_with_errors_or_an_empty_expectation_is_refused(house):
    await house.define(broken=[{"delay": "soon"}])
    with pytest.raises(ServiceValidationError, match=r"script\.broken has errors\. See Repairs"):
        await house.submit(script="broken")
    with pytest.raises(probatio.Invalid, match="give the state that it must reach"):
        await house.submit({"delay": 1}, expect={"lock.front": []})


async def test_a_user_who_may_only_look_cannot_submit_a_script(house, hass_read_only_user):
    await house.define(chime=[{"action": "test.note"}])
    with pytest.raises(ServiceValidationError, match=r"This user may not run script\.chime"):
        await house.submit(script="chime", user=hass_read_only_user)

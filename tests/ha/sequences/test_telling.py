"""Jobs and automations in words, as the panel gets them."""

from datetime import UTC, datetime

import pytest
from homeassistant.components import persistent_notification
from homeassistant.exceptions import HomeAssistantError
from homeassistant.setup import async_setup_component

LOCK = {"action": "lock.lock", "target": {"entity_id": "lock.front"}}
UNLOCK = {"action": "lock.unlock", "entity_id": "lock.front"}


@pytest.fixture
async def ask(house, hass, hass_ws_client):
    client = await hass_ws_client(hass)

    async def ask(type, **fields):
        await client.send_json_auto_id({"type": f"wcdcos/{type}"} | fields)
        answer = await client.receive_json()
        assert answer["success"], answer
        return answer["result"]

    return ask


@pytest.fixture
def call(ask):
    return lambda syscall, **arguments: ask("call", syscall=syscall, arguments=arguments)


def marks(steps):
    return [(it["text"], it["status"], *map(marks, it["blocks"])) for it in steps]


async def test_a_sequence_says_what_it_has_done_and_does_next(house, call):
    test = {"condition": "state", "entity_id": "lock.front", "state": "unlocked"}
    job = await house.submit(
        UNLOCK, {"if": [test], "then": [{"delay": 5400}], "else": [{"delay": 1}]}, LOCK
    )
    await house.waiting(job)

    told = await call("jobs.inspect", job_id=job)
    assert told["label"] == "Unlock front, then lock front"
    assert marks(told["steps"]) == [
        ("Unlocks front", "done"),
        (
            "Chooses what to do",
            "now",
            [("Waits 1 hour 30 minutes", "now")],
            [("Waits 1 second", None)],
        ),
        ("Locks front", "next"),
    ]
    [row] = (await call("jobs.browse"))["jobs"]
    assert row["outlook"] == [{"text": "locks front", "at": told["waiting_for"][0]["until"]}]


async def test_search_finds_jobs_by_the_name_of_a_device(house, hass, call):
    hass.states.async_set("light.l1", "on", {"friendly_name": "Porch lamp"})
    off = {"action": "test.note", "data": {"entity_id": ["light.l1"]}}
    job = await house.submit(off, delay=60, label="Evening")
    await house.submit(LOCK, delay=60, label="Night")
    for words in ("porch", "Lamp porch", "light.l1", "evening"):
        assert [it["job_id"] for it in (await call("jobs.browse", search=words))["jobs"]] == [job]
    assert (await call("jobs.bulk", action="cancel", search="porch"))["changed"] == 1


async def test_replaced_and_dismissed_jobs_leave_the_lists(house, hass, call):
    for _ in range(3):
        kept = await house.submit(LOCK, delay=60, key="door", if_exists="replace")
    failed = (await house.run({"stop": "No", "error": True}, label="Night *mode*"))["job_id"]

    async def listed(**query):
        page = await call("jobs.browse", **query)
        return [it["job_id"] for it in page["jobs"]], page["counts"]["failed"], page["put_away"]

    assert await listed() == ([failed, kept], 1, 2)
    assert (await call("jobs.bulk", action="dismiss", job_ids=[failed, kept]))["changed"] == 1
    assert await listed() == ([kept], 0, 3)
    assert len((await listed(put_away=True))[0]) == 3
    assert (await call("jobs.bulk", action="retry"))["changed"] == 0

    await call("jobs.retry", job_id=failed)
    notices = persistent_notification._async_get_or_create_notifications(hass)
    await house.until(lambda: notices)
    assert "1 × ` Night *mode* ` with" in notices["wcdcos_failed_jobs"]["message"]
    assert await listed() == ([failed, kept], 1, 2)


async def test_the_first_screen_gives_each_reason_and_switches_the_label(house, hass, ask):
    hass.states.async_set(
        "binary_sensor.d", "off", {"friendly_name": "Door", "device_class": "door"}
    )
    await house.define(slow={"alias": "Slow", "sequence": [{"delay": "00:30:00"}]}, quick=[LOCK])
    opened = {"trigger": "state", "entity_id": "binary_sensor.d", "to": "on"}
    shut = {"condition": "state", "entity_id": "binary_sensor.d", "state": "off", "for": "1:00"}
    automations = {
        "Plain": {},
        "Held": {"triggers": opened | {"for": {"minutes": 10}}, "conditions": shut},
        "Caller": {"actions": [{"action": "script.slow"}, {"wait_for_trigger": opened}]},
        "Starts": {"actions": {"action": "wcdcos.run_app_go"}},
        "Uses": {"actions": {"action": "wcdcos.run_app_go", "response_variable": "done"}},
        "Wrap": {"actions": {"action": "wcdcos.submit_sequence", "data": {"sequence": [LOCK]}}},
        "Alarm": {
            "triggers": [{"trigger": "time", "at": "7:30"}, {"trigger": "sun", "event": "sunset"}]
        },
    }
    configs = [
        {"id": name, "alias": name, "triggers": opened, "actions": LOCK} | it
        for name, it in automations.items()
    ]
    assert await async_setup_component(hass, "automation", {"automation": configs})

    found = await ask("automations")
    assert [(it["name"], it["reasons"], it["wraps"]) for it in found["items"]] == [
        ("Caller", ["waits for Door", "waits 30 minutes in Slow"], False),
        ("Held", ["Door open for 10 minutes", "checks Door closed for 1 hour"], False),
        ("Slow", ["waits 30 minutes"], False),
        ("Uses", ["waits for a job"], False),
        ("Alarm", ["runs at 07:30 and sunset"], False),
        ("Wrap", [], True),
    ]
    assert found["others"] == 3

    await ask("automations/set", entity_ids=["automation.held", "script.slow"], durable=True)
    await ask("automations/set", entity_ids=["script.slow"], durable=False)
    assert [it["name"] for it in (await ask("automations"))["items"] if it["durable"]] == ["Held"]
    await house.act("automation.turn_off", entity_id="all")


async def test_a_job_says_which_device_it_waits_for_and_until_when(house, call):
    house.front.report(available=False)
    await house.install("permissions: {actions: [lock.lock], targets: [lock.front]}")
    sequence = await house.submit(LOCK, available_within=600)
    in_app = await house.begin("action", name="lock.lock", data={"entity_id": "lock.front"})
    for job in (sequence, in_app):
        await house.waiting(job)
        [outlook] = (await call("jobs.inspect", job_id=job))["outlook"]
        assert outlook["text"] == "waits for front to be available"
        assert datetime.fromisoformat(outlook["until"]) > datetime.now(UTC)


async def test_a_request_for_approval_has_its_jobs_name(house, hass, call):
    await house.submit({"action": "wcdcos.confirm", "data": {"message": "Open?"}}, label="Gate")
    notices = persistent_notification._async_get_or_create_notifications(hass)
    await house.until(lambda: notices)
    assert "` Gate `" in next(iter(notices.values()))["message"]
    assert [it["name"] for it in (await call("approvals.list"))["approvals"]] == ["Gate"]


async def test_a_run_that_failed_shows_how_far_it_came(house, hass, call):
    steps = [UNLOCK, {"delay": 0.01}, {"action": "test.fail"}, LOCK]
    await house.define(gate={"variables": {"wcdcos_durable": True}, "sequence": steps})
    await house.settle()
    with pytest.raises(HomeAssistantError, match="It broke"):
        await house.act("script.gate")

    async def failed():
        return (await call("jobs.browse", states=["failed"]))["jobs"]

    [job] = await house.until(failed)
    told = await call("jobs.inspect", job_id=job["job_id"])
    assert [it["status"] for it in told["steps"]] == ["done", "done", "reached", None]
    assert (told["outlook"], told["source"]["url"]) == ([], "/config/script/edit/gate")

"""Home Assistant's triggers in app.yaml."""

import asyncio
from pathlib import Path

from aiohttp import FormData
from homeassistant.const import EVENT_HOMEASSISTANT_STARTED
from homeassistant.core import Context, CoreState
from homeassistant.helpers import issue_registry as ir
from homeassistant.setup import async_setup_component

from custom_components.wcdcos.bridge.repairs.issues import form_placeholders
from custom_components.wcdcos.kernel import SYSTEM
from custom_components.wcdcos.kernel.apps import loops

APP = """\
permissions: {states: [lock.front], events: [rung, state_changed]}
triggers:
"""
SLY = "{{ is_state('lock.front', 'locked') and is_state('lock.back', 'locked') }}"


async def causes(house):
    await house.settle()
    jobs = (await house.act("get_jobs", house.admin))["jobs"]
    return [(await house.ended(job["job_id"]))["result"] for job in reversed(jobs)]


def repairs(hass):
    issues = ir.async_get(hass).issues.values()
    return [form_placeholders(hass, it) for it in issues if it.translation_key == "trigger_refused"]


async def test_a_trigger_starts_one_job_however_often_the_app_is_saved(house, hass):
    app = APP + "  - {trigger: state, entity_id: lock.front, to: locked, run: heard}\n"
    await house.install(app)
    await house.install(app + "  - {trigger: event, event_type: rung, run: heard}\n")
    await house.restart()
    await house.settle()
    house.front.report(locked=True)
    hass.bus.async_fire("rung", {"door": 1})
    state, event = await causes(house)
    assert (state["from_state"]["state"], state["to_state"]["state"]) == ("unlocked", "locked")
    assert event["event"]["data"] == {"door": 1}

    await house.install(APP)
    hass.bus.async_fire("rung")
    assert len(await causes(house)) == 2


async def test_a_trigger_that_is_wrong_or_not_granted_raises_a_repair(house, hass):
    refused = {
        "trigger: telepathy": "telepathy",
        "trigger: state": "entity_id",
        "trigger: state, entity_id: lock.back": "add lock.back under permissions.states",
        "trigger: numeric_state, entity_id: lock.front, above: sensor.pay": "sensor.pay",
        'trigger: template, value_template: "{{ states.lock | count }}"': "lock.*",
        "trigger: event, event_type: other": "add other under permissions.events",
        "trigger: persistent_notification": "persistent_notification under permissions.events",
        "trigger: wcdcos.approval_requested": "is for automations",
    }
    lines = [f"  - {{{trigger}, run: heard}}\n" for trigger in refused]
    await house.install(APP + "".join(lines) + "  - {trigger: event, event_type: rung, run: heard}")
    await house.until(lambda: repairs(hass))
    for line, (cause, repair) in enumerate(zip(refused.values(), repairs(hass), strict=True), 5):
        assert f"probe/app.yaml, line {line}" in repair["place"]
        assert cause in repair["cause"]
    hass.bus.async_fire("rung")
    assert len(await causes(house)) == 1

    await house.install(APP)
    assert repairs(hass) == []


async def test_a_trigger_shows_no_more_than_the_app_may_read(house, hass):
    await house.install(
        APP
        + "  - {trigger: event, event_type: state_changed, run: heard}\n"
        + f'  - {{trigger: template, value_template: "{SLY}", run: heard}}\n'
    )
    house.back.report(locked=True)
    house.front.report(locked=True)
    assert [cause["event"]["data"]["entity_id"] for cause in await causes(house)] == ["lock.front"]
    assert "lock.back" in (await house.until(lambda: repairs(hass)))[0]["cause"]


async def test_a_repair_from_a_firing_stays_until_its_own_app_is_changed(house, hass):
    app = APP + f'  - {{trigger: template, value_template: "{SLY}", run: heard}}\n'
    await house.install(app)
    assert repairs(hass) == []
    house.back.report(locked=True)
    house.front.report(locked=True)
    [repair] = await house.until(lambda: repairs(hass))
    house.front.report(locked=False)

    await house.install(APP, name="other")
    assert repairs(hass) == [repair]
    await house.restart()
    await house.settle()
    assert repairs(hass) == [repair]

    await house.install(app + "# Looked into.")
    assert repairs(hass) == []


async def test_starting_up_fires_the_start_trigger_and_no_other(house, hass):
    await house.install(
        APP
        + "  - {trigger: state, entity_id: lock.front, run: heard}\n"
        + "  - {trigger: homeassistant, event: start, run: heard}\n"
    )
    await house.stop()
    hass.set_state(CoreState.starting)
    await house.resume()
    house.front.report(locked=True)
    await hass.async_block_till_done()
    hass.set_state(CoreState.running)
    hass.bus.async_fire(EVENT_HOMEASSISTANT_STARTED)
    assert [cause["platform"] for cause in await causes(house)] == ["homeassistant"]


async def test_no_event_is_lost_or_doubled_by_a_reload(house, hass):
    await house.install(APP + "  - {trigger: event, event_type: rung, run: heard}\n")
    reloading = asyncio.create_task(hass.config_entries.async_reload(house.entry.entry_id))
    rung = 0
    while not reloading.done() and rung < 80:
        hass.bus.async_fire("rung", {"n": (rung := rung + 1)})
        await asyncio.sleep(0.001)
    await reloading
    await house.stop()
    hass.bus.async_fire("rung", {"n": rung + 1})
    await house.resume()
    assert [it["event"]["data"]["n"] for it in await causes(house)] == [*range(1, rung + 2)]


async def test_a_key_and_arguments_are_rendered_with_the_trigger(house, hass):
    await house.install(
        APP
        + """\
  - trigger: event
    event_type: rung
    run: do
    delay: 3600
    key: "mail {{ trigger.event.data.uid }}"
    arguments: {method: state, arguments: {uid: "{{ trigger.event.data.uid }}"}}
"""
    )
    for data in ({"uid": 1}, {"uid": "{{ 2 }}"}, {"uid": 1}, {}):
        hass.bus.async_fire("rung", data)
    await house.settle()
    listed = (await house.act("get_jobs", house.admin))["jobs"]
    broken, second, first = [await house.job(it["job_id"]) for it in listed]
    assert (first["key"], first["arguments"]["arguments"]) == ("mail 1", {"uid": 1})
    assert (second["key"], second["arguments"]["arguments"]) == ("mail {{ 2 }}", {"uid": "{{ 2 }}"})
    assert broken["error"]["code"] == "template_error"
    assert "uid" in broken["error"]["message"]


async def test_a_webhooks_uploads_become_files_of_the_pipeline(house, hass, hass_client_no_auth):
    assert await async_setup_component(hass, "webhook", {})
    await house.install(
        "permissions: {events: [webhook]}\n"
        "triggers: [{trigger: webhook, webhook_id: scans, local_only: false, run: heard}]"
    )
    contents = [b"%PDF\xff\x00" * 200_000, b""]
    form, headers = FormData({"note": "Two pages"}), {"X-Shop": "north", "Cookie": "a=b"}
    for content in contents:
        form.add_field("page", content, filename="scan.pdf", content_type="application/pdf")
    await (await hass_client_no_auth()).post("/api/webhook/scans", data=form, headers=headers)

    [cause] = await causes(house)
    assert cause["data"]["note"] == "Two pages"
    assert (cause["method"], cause["headers"]["x-shop"]) == ("POST", "north")
    assert "cookie" not in cause["headers"]
    for page, content in zip(cause["data"]["page"], contents, strict=True):
        assert (page["name"], page["size"]) == ("scan.pdf", len(content))
        [stored] = Path(hass.config.path("wcdcos")).rglob(page["path"])
        assert ("p1" in str(stored.parents[2]), stored.read_bytes()) == (True, content)


async def test_a_trigger_that_its_own_jobs_action_sets_off_is_stopped(house, hass, monkeypatch):
    monkeypatch.setattr(loops, "MOST_STARTS", 3)
    rings = []

    async def ring(call):
        rings.append(call)
        hass.bus.async_fire("rung", context=Context(parent_id=call.context.id))

    hass.services.async_register("test", "ring", ring)
    folder = Path(hass.config.path("wcdcos/apps/bell"))
    folder.mkdir(parents=True)
    (folder / "app.yaml").write_text(
        "api: 1\nname: bell\npermissions: {events: [rung], actions: [test.ring]}\n"
        "triggers: [{trigger: event, event_type: rung, run: ring}]"
    )
    (folder / "main.py").write_text(
        "from wcdcos import function\n@function\nasync def ring(ctx): await ctx.action('test.ring')"
    )
    await house.kernel.reload()
    await house.settle()
    hass.bus.async_fire("rung")

    async with asyncio.timeout(60):
        while not (issue := ir.async_get(hass).async_get_issue("wcdcos", "app:bell")):
            await asyncio.sleep(0.01)
    assert (issue.translation_key, len(rings)) == ("trigger_loop", 6)


async def test_a_template_may_fill_in_an_argument_that_is_no_text(house, hass):
    arguments = '{method: country, arguments: "{{ trigger.event.data }}"}'
    await house.install(
        APP + f"  - {{trigger: event, event_type: rung, run: do, arguments: {arguments}}}"
    )
    assert house.kernel.problems == {}
    hass.bus.async_fire("rung")

    async def jobs():
        return (await house.kernel.call(SYSTEM, "jobs.list"))["jobs"]

    [job] = await house.until(jobs)
    assert (await house.ended(job["job_id"]))["state"] == "succeeded"

import asyncio
from itertools import pairwise

import pytest
from homeassistant.core import CoreState
from homeassistant.helpers.trigger import async_get_all_descriptions
from pytest_homeassistant_custom_component.common import async_capture_events

from custom_components.wcdcos.kernel import AUTOMATIONS


def noting(trigger, *fields, **options):
    data = {field: f"{{{{ trigger.{field} }}}}" for field in fields}
    return {
        "mode": "parallel",
        "max": 2000,
        "triggers": {"trigger": f"wcdcos.{trigger}"} | ({"options": options} if options else {}),
        "actions": {"action": "test.note", "data": data},
    }


async def noted(home, count):
    await home.until(lambda: len(home.noted) >= count, hurry=False)
    await home.hass.async_block_till_done()
    return [dict(call.data) for call in home.noted]


async def run(home, function, user=None, **options):
    job = await home.act("submit_job", user, function=function, **options)
    await home.until(lambda: is_finished(home, job), hurry=False)
    return job["job_id"]


async def is_finished(home, job):
    return (await home.syscall("jobs.get", **job))["finished_at"]


async def test_automations_see_results_and_messages_of_their_own_jobs_only(home, hass_admin_user):
    await home.automate(noting("job_finished", "function", "state", "result", "error", "key"))

    for user in (None, hass_admin_user):
        await run(home, "garden.water", user, key="beds")
        await run(home, "garden.wilt", user)

    assert [list(it.values()) for it in await noted(home, 4)] == [
        ["garden.water", "succeeded", "12 litres", None, "beds"],
        [
            "garden.wilt",
            "failed",
            None,
            {"code": "fatal", "message": "The key is under the mat."},
            None,
        ],
        ["garden.water", "succeeded", None, None, None],
        ["garden.wilt", "failed", None, {"code": "fatal"}, None],
    ]


@pytest.mark.parametrize(
    ("trigger", "options", "functions"),
    [
        ("job_succeeded", {}, ["garden.water"]),
        ("job_failed", {"function": "garden.*"}, ["garden.wilt"]),
        ("job_finished", {"state": "cancelled"}, ["garden.soak"]),
        ("job_finished", {"error_code": ["fatal", "expired"]}, ["garden.wilt"]),
        ("job_finished", {"key": "beds", "function": []}, ["garden.water"]),
    ],
)
async def test_job_triggers_filter(home, trigger, options, functions):
    await home.automate(noting(trigger, "function", **options))
    await home.act("cancel_job", **await home.act("submit_job", function="garden.soak", delay=60))
    await run(home, "garden.wilt")
    await run(home, "garden.water", key="beds")
    assert [it["function"] for it in await noted(home, 1)] == functions


async def test_a_failure_fires_an_event_without_its_message(home):
    events = async_capture_events(home.hass, "wcdcos_job_failed")
    job_id = await run(home, "garden.wilt")
    [event] = await home.until(lambda: events)
    assert event.data == {"job_id": job_id, "function": "garden.wilt", "error": {"code": "fatal"}}


async def test_documents_of_an_app_trigger_only_while_they_are_granted(home, caplog):
    await home.automate(noting("document_changed", "document_id", "change", scope="app:*"))
    grant = {"group": "automations", "capability": "documents.read", "target": "app:garden"}

    async def put(id, scope="app:garden"):
        await home.syscall("documents.put", scope=scope, collection="c", id=id, data={})
        await home.hass.async_block_till_done()

    await put("before")
    await home.syscall("groups.grant", **grant)
    await put("granted")
    await home.syscall("groups.revoke", **grant)
    await put("after")
    await put("own", "app:home")
    await home.act("delete_document", collection="c", id="own")

    assert [tuple(it.values()) for it in await noted(home, 3)] == [
        ("granted", "created"),
        ("own", "created"),
        ("own", "deleted"),
    ]
    assert "A trigger was not set off" in caplog.text


async def test_nothing_is_lost_while_home_assistant_starts(unstarted):
    home = unstarted
    home.hass.set_state(CoreState.not_running)
    await home.start()
    await home.act("publish_message", channel="other", message=0)
    await home.act("publish_message", channel="door.front", message={"open": True})
    await home.act("put_document", collection="list", id="milk", data={"litres": 2})
    await home.act("submit_job", function="garden.water")
    await home.automate(
        noting("message_received", "message", "sender", channel="door.*"),
        noting("document_changed", "document", collection="list"),
        noting("job_succeeded", "result"),
    )

    await home.hass.async_start()

    assert await noted(home, 3) == [
        {"message": {"open": True}, "sender": "automations"},
        {"document": {"litres": 2, "id": "milk"}},
        {"result": "12 litres"},
    ]


async def test_a_failure_while_home_assistant_stops_is_kept_until_it_is_delivered(
    home, hass_storage
):
    def stored():
        return [it["payload"]["function"] for it in hass_storage["wcdcos.triggers"]["data"]]

    hass = home.hass
    await home.automate(noting("job_failed", "function"))
    hass.set_state(CoreState.final_write)
    await run(home, "garden.wilt")
    await home.until(lambda: "wcdcos.triggers" in hass_storage)
    assert (stored(), home.noted) == (["garden.wilt"], [])

    hass.set_state(CoreState.running)
    await home.reload_entry()
    assert await noted(home, 1) == [{"function": "garden.wilt"}]
    assert stored() == []


async def test_a_thousand_jobs_trigger_once_each_across_a_reload_and_let_others_run(home):
    await home.automate(noting("job_succeeded", "job_id", "result"))
    kernel, turns = home.entry.runtime_data.kernel, []

    async def watch():
        while True:
            turns.append(len(home.noted))
            await asyncio.sleep(0)

    ids = await kernel.call(AUTOMATIONS, "jobs.submit", calls=[["garden.water", {}]] * 1000)
    watcher = asyncio.create_task(watch())
    await home.until(lambda: home.noted, hurry=False)
    await home.reload_entry()
    found = await noted(home, 1000)
    watcher.cancel()

    assert sorted(it["job_id"] for it in found) == sorted(ids)
    assert {it["result"] for it in found} == {"12 litres"}
    assert max(after - before for before, after in pairwise(turns)) <= 2


async def test_every_trigger_has_a_form(home):
    descriptions = await async_get_all_descriptions(home.hass)
    ours = {name: it for name, it in descriptions.items() if name.startswith("wcdcos.")}
    assert len(ours) == 6
    assert all(it["fields"] for it in ours.values())


async def test_a_request_for_approval_triggers_with_a_token_that_answers_it(home, hass_admin_user):
    await home.automate(noting("approval_requested", "token", "message", function="home.*"))
    ask = {"action": "wcdcos.confirm", "data": {"message": "Close it?"}}
    await home.act("submit_sequence", sequence=[ask])

    [request] = await noted(home, 1)
    await home.act("answer_approval", hass_admin_user, token=request["token"], approve=True)

    assert request["message"] == "Close it?"
    await home.until(lambda: home.jobs(state="succeeded"))


async def test_filters_may_stand_beside_the_trigger(home):
    automation = noting("job_finished", "function", "id")
    automation["triggers"] |= {"function": "garden.wilt", "id": "mine", "options": None}
    await home.automate(automation)

    await run(home, "garden.water")
    await run(home, "garden.wilt")

    assert await noted(home, 1) == [{"function": "garden.wilt", "id": "mine"}]

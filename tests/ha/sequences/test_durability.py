"""Sequences across restarts, in queues and under keys."""

import asyncio
import time

import pytest
from homeassistant.util.yaml import parse_yaml

from custom_components.wcdcos.user.wcdcos.flows.sequences import runner


def note(n):
    return {"action": "test.note", "data": {"n": n}}


def until_front(**more):
    return {"wait_for_trigger": {"trigger": "state", "entity_id": "lock.front", **more}}


async def due(house, job_id):
    await house.waiting(job_id)
    return [reason["until"] for reason in (await house.job(job_id))["waiting_for"]]


async def test_delays_and_waits_keep_their_deadlines(house):
    wait = until_front(to="locked") | {"timeout": 600}
    job_id = await house.submit(note("open"), {"parallel": [{"delay": 1800}, wait]}, note("close"))
    deadlines = await due(house, job_id)
    await house.restart()
    assert len(deadlines) == 2
    assert await due(house, job_id) == deadlines
    assert house.notes == ["open"]


async def test_a_restart_at_every_wait_repeats_nothing(house, monkeypatch):
    monkeypatch.setattr(runner, "CALLS_TO_CHECKPOINT", 8)
    script = """
    - variables: {seen: []}
    - repeat:
        count: 4
        sequence:
          - if: "{{ is_state('lock.front', 'unlocked') }}"
            then:
              - {action: test.note, data: {n: "before {{ repeat.index }}"}}
              - wait_for_trigger: {trigger: state, entity_id: lock.front, to: locked}
              - variables: {seen: "{{ seen + [wait.trigger.to_state.name] }}"}
            else:
              - wait_template: "{{ is_state('lock.front', 'unlocked') }}"
              - variables: {seen: "{{ seen + [wait.trigger is defined] }}"}
    - {stop: "", response_variable: seen}
    """
    await house.define(watch=parse_yaml(script))
    job_id = await house.submit(script="watch")
    for turn in range(4):
        await house.waiting(job_id)
        await house.restart()
        await house.settle()
        house.front.report(locked=turn % 2 == 0)
        await house.settle()
    assert (await house.ended(job_id))["result"] == ["front", False, "front", False]
    assert house.notes == ["before 1", "before 3"]


async def test_a_change_during_the_downtime_ends_a_wait(house, hass):
    hass.states.async_set("sensor.water", "10")
    low = {
        "wait_for_trigger": {"trigger": "numeric_state", "entity_id": "sensor.water", "below": 5}
    }
    steps = until_front(to="locked"), until_front(), low, until_front(to="jammed")
    jobs = [await house.submit(step) for step in steps]
    for job_id in jobs:
        await house.waiting(job_id)
    await house.stop()
    house.front.report(locked=True)
    hass.states.async_set("sensor.water", "4")
    await house.resume()
    for job_id in jobs[:3]:
        assert (await house.ended(job_id))["state"] == "succeeded"
    await house.waiting(jobs[3])


async def test_a_job_keeps_its_deadline_or_counts_again_and_checks_the_state(house):
    house.front.report(locked=True)
    counts_again = await house.submit(until_front(to="unlocked", **{"for": 1.5}), note("again"))
    await house.waiting(counts_again)
    still_open = {"condition": "state", "entity_id": "lock.back", "state": "unlocked"}
    keeps = await house.submit({"delay": 3600}, still_open, note("kept"))
    await house.waiting(keeps)
    house.front.report(locked=False)
    await house.stop()
    house.back.report(locked=True)
    house.skip(3600)
    resumed = time.monotonic()
    await house.resume()
    assert (await house.ended(keeps))["state"] == "succeeded"
    await house.ended(counts_again)
    assert time.monotonic() - resumed >= 1.5
    assert house.notes == ["again"]


@pytest.mark.parametrize("repeatable", [False, True])
async def test_an_action_cut_short_runs_again_only_if_repeatable(house, repeatable):
    job_id = await house.submit(note(1), {"action": "test.hang"}, repeatable=repeatable, retries=3)
    await house.until(lambda: len(house.calls) == 2)
    await house.restart()
    if repeatable:
        await house.until(lambda: house.notes == [1, None, None])
    else:
        assert (await house.ended(job_id))["error"]["code"] == "interrupted"
        assert house.notes == [1, None]


async def test_a_retry_by_hand_goes_on_at_the_failed_steps(house, hass):
    fail = {"action": "test.fail", "data": {"n": "flaky"}}
    job = await house.run(note(1), {"parallel": [fail, note(2), fail]}, note(3), retries=1)
    assert job["error"] == {"code": "action_failed", "message": "test.fail failed: It broke."}
    assert sorted(map(str, house.notes)) == ["1", "2", *["flaky"] * 4]
    house.calls = []
    hass.services.async_register("test", "fail", lambda call: house.calls.append(call))
    await house.act("retry_job", job_id=job["job_id"])
    assert (await house.ended(job["job_id"]))["state"] == "succeeded"
    assert house.notes == ["flaky", "flaky", 3]


async def test_the_latest_submit_of_a_key_wins(house):
    options = {"key": "hall", "if_exists": "replace"}
    kitchen = await house.submit(note("kitchen"), key="kitchen", delay=300)
    first = await house.submit(note(1), delay=300, **options)
    awaited = asyncio.create_task(house.act("wait_for_job", job_id=first))
    await house.waiting(await house.submit({"delay": 300}, note(2), **options))
    await house.run(note(3), delay=0.05, **options)
    assert (await awaited)["error"]["code"] == "replaced"
    assert house.notes == [3]
    assert (await house.job(kitchen))["state"] == "scheduled"

    await house.act("cancel_job", key="kitchen")
    await house.restart()
    assert (await house.job(kitchen))["state"] == "cancelled"


async def test_announcements_play_one_at_a_time(house, hass):
    await house.act("configure_queue", queue="speaker", pause=0.1)
    times = []
    hass.bus.async_listen("spoken", lambda event: times.append(event.time_fired_timestamp))

    async def announce(n, *more, **options):
        return await house.submit(note(n), *more, {"event": "spoken"}, queue="speaker", **options)

    await house.waiting(await announce(1, until_front()))
    stuck = await announce(2, {"action": "test.hang"}, timeout=0.5)
    stale = await announce("stale", expires_after=0.01)
    last = await announce(3, user=house.admin)
    await announce("urgent", priority=1)
    assert (await house.ended(stale))["error"]["code"] == "expired"
    assert house.notes == [1]
    house.front.report(locked=True)
    await house.ended(last)
    assert house.notes == [1, "urgent", 2, None, 3]
    assert (await house.job(stuck))["error"]["code"] == "timeout"
    assert times[1] - times[0] >= 0.1


async def test_a_time_slot_runs_late_but_never_twice(house):
    lock = {"action": "lock.lock", "entity_id": "lock.front"}
    slot = await house.submit(lock, delay=600, expires_after=7200)
    await house.stop()
    house.skip(3600)
    await house.resume()
    assert (await house.ended(slot))["state"] == "succeeded"
    house.front.report(locked=False)
    await house.restart()
    await house.settle()
    assert house.front.orders == ["lock"]


async def test_an_entity_that_is_gone_or_unavailable_after_the_downtime_ends_no_wait(house, hass):
    triggers = [
        {"trigger": "state", "entity_id": ["sensor.water", "sensor.gone"]},
        {"trigger": "numeric_state", "entity_id": "sensor.level", "below": 5},
    ]
    for name in ("water", "gone", "level"):
        hass.states.async_set(f"sensor.{name}", "10")
    job_id = await house.submit({"wait_for_trigger": triggers})
    await house.waiting(job_id)
    await house.stop()
    hass.states.async_set("sensor.water", "unavailable")
    hass.states.async_set("sensor.level", "dry")
    hass.states.async_remove("sensor.gone")

    await house.resume()
    await house.settle()

    assert (await house.act("wait_for_job", job_id=job_id, timeout=0.2))["state"] == "waiting"
    hass.states.async_set("sensor.water", "4")
    assert (await house.ended(job_id))["state"] == "succeeded"

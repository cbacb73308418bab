"""Making sure that a device really acts."""

from datetime import datetime

import pytest

LOCK = {"action": "lock.lock", "target": {"entity_id": "lock.front"}}
LOCKED = {"expect": {"lock.front": "locked"}, "expect_within": 0.02}


async def test_a_step_waits_for_its_action_and_target_and_uses_no_attempt(house, hass):
    house.front.report(available=False)
    job_id = await house.submit({"action": "late.arrival"}, LOCK, **LOCKED)
    await house.waiting(job_id)
    await house.restart()
    hass.services.async_register("late", "arrival", lambda call: house.calls.append(call))
    await house.until(lambda: house.calls)
    await house.waiting(job_id)
    assert house.front.orders == []
    house.front.report()
    job = await house.ended(job_id)
    assert (job["state"], job["attempts"], house.front.orders) == ("succeeded", 1, ["lock"])


@pytest.mark.parametrize(
    "limit", [{"available_within": 3600}, {"expires_after": 3600, "retries": 9}]
)
async def test_a_target_that_stays_away_fails_the_job(house, limit):
    house.front.report(available=False)
    job_id = await house.submit(LOCK, **limit)
    await house.waiting(job_id)
    house.skip(3600)
    await house.restart()
    job = await house.ended(job_id)
    assert job["error"]["code"] == "unavailable"
    assert "lock.front is unavailable" in job["error"]["message"]
    assert job["attempts"] == 1


async def test_a_job_that_began_in_time_still_waits_for_a_later_step(house):
    job_id = await house.submit({"delay": 7200}, {"action": "test.note"}, LOCK, expires_after=3600)
    await house.waiting(job_id)
    house.skip(7200)
    house.front.report(available=False)
    await house.until(lambda: house.calls)
    await house.waiting(job_id)
    house.front.report()
    assert (await house.ended(job_id))["state"] == "succeeded"


async def test_only_the_failed_target_is_tried_again(house):
    house.back.ignores = 2
    both = {"action": "lock.lock", "target": {"entity_id": ["lock.front", "lock.back"]}}
    expect = {"lock.front": "locked", "lock.back": ["locked", "jammed"]}
    job = await house.run(
        both, {"action": "test.note"}, expect=expect, expect_within=0.02, retries=5
    )
    assert (job["state"], job["attempts"]) == ("succeeded", 3)
    assert (len(house.front.orders), len(house.back.orders), len(house.calls)) == (1, 3, 1)


async def test_the_whole_sequence_repeats_when_no_step_names_the_entity(house, hass):
    hass.states.async_set("binary_sensor.gate", "off")
    steps = (
        {"action": "test.note", "data": {"n": "on"}},
        {"action": "test.note", "data": {"n": "off"}},
    )
    job = await house.run(*steps, expect={"binary_sensor.gate": True}, expect_within=0, retries=1)
    assert house.notes == ["on", "off", "on", "off"]
    assert job["error"] == {
        "code": "expect_unmet",
        "message": 'binary_sensor.gate was to be "on", but is "off".',
    }


@pytest.mark.parametrize("delay", [0, 7200])
async def test_retries_end_at_the_deadline_with_the_last_state(house, delay):
    house.front.ignores = 1000
    job_id = await house.submit({"delay": delay}, LOCK, **LOCKED, retries=1000, expires_after=3600)
    if delay:
        await house.waiting(job_id)
        house.skip(delay)
    await house.until(lambda: len(house.front.orders) > 1)
    house.skip(3601)
    job = await house.ended(job_id)
    assert 'is "unlocked"' in job["error"]["message"]
    assert datetime.fromisoformat(job["finished_at"]) >= datetime.fromisoformat(job["expires_at"])

    house.front.ignores = 0
    await house.act("retry_job", job_id=job["job_id"])
    assert (await house.ended(job["job_id"]))["state"] == "succeeded"


async def test_a_retry_by_hand_acts_once_more(house):
    house.front.ignores = 2
    job = await house.run(LOCK, **LOCKED)
    for state, orders in (("failed", 2), ("succeeded", 3)):
        await house.act("retry_job", job_id=job["job_id"])
        assert (await house.ended(job["job_id"]))["state"] == state
        assert len(house.front.orders) == orders


async def test_a_newer_unlock_ends_the_retries(house):
    house.front.ignores = 1000
    locking = await house.submit(LOCK, **LOCKED, retries=1000, key="door")
    await house.until(lambda: len(house.front.orders) > 1)
    await house.run(LOCK | {"action": "lock.unlock"}, key="door", if_exists="replace")
    assert (await house.job(locking))["error"]["code"] == "replaced"
    assert house.front.orders[-1] == "unlock"


async def test_a_sequence_that_chose_not_to_act_expects_nothing(house):
    never = {"condition": "state", "entity_id": "lock.back", "state": "locked"}
    assert (await house.run(never, LOCK, **LOCKED))["state"] == "succeeded"


async def test_a_job_that_acted_in_time_retries_a_later_step_in_full(house):
    steps = {"action": "test.note"}, {"delay": 7200}, LOCK
    job_id = await house.submit(*steps, **LOCKED, retries=1000, expires_after=3600)
    house.front.ignores = 1000
    await house.until(lambda: house.calls)
    await house.waiting(job_id)
    house.skip(7200)
    await house.until(lambda: len(house.front.orders) > 1)
    house.skip(7200)
    house.front.ignores = 1
    assert (await house.ended(job_id))["state"] == "succeeded"

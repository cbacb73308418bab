"""`cancel_on_change`."""

import pytest
from homeassistant.core import Context

LOCK = {"action": "lock.lock", "entity_id": "lock.front"}
WATCH = {"cancel_on_change": "lock.front"}


async def state_of(house, job_id):
    await house.settle()
    return (await house.job(job_id))["state"]


@pytest.mark.parametrize("restart", [False, True])
async def test_a_change_by_anybody_else_cancels(house, restart):
    scheduled = await house.submit(LOCK, delay=300, **WATCH)
    waiting = await house.submit({"delay": 300}, LOCK, **WATCH)
    others = await house.submit(LOCK, delay=300, cancel_on_change=["lock.back"])
    await house.waiting(waiting)
    if restart:
        await house.restart()
    await house.act("lock.lock", house.admin, entity_id="lock.front")
    for job_id in (scheduled, waiting):
        job = await house.ended(job_id)
        assert (job["state"], job["error"]["message"]) == (
            "cancelled",
            "Somebody else changed lock.front.",
        )
    assert await state_of(house, others) == "scheduled"

    await house.act("retry_job", job_id=scheduled)
    assert await state_of(house, scheduled) == "scheduled"
    house.front.report(locked=False)
    assert (await house.ended(scheduled))["state"] == "cancelled"


@pytest.mark.parametrize("late", [False, True])
async def test_the_jobs_own_change_does_not_cancel_but_the_next_does(house, late):
    house.front.ignores = int(late)
    job_id = await house.submit(LOCK, {"delay": 300}, **WATCH)
    await house.waiting(job_id)
    if late:
        house.front.report(locked=True)
    assert await state_of(house, job_id) == "waiting"
    house.front.report(locked=False, forget_context=late)
    assert (await house.ended(job_id))["state"] == "cancelled"


async def test_a_hand_on_the_device_is_not_taken_for_a_late_report(house):
    house.front.report(locked=True)
    job_id = await house.submit(LOCK, {"delay": 300}, **WATCH)
    await house.waiting(job_id)
    house.front.report(locked=False)
    assert (await house.ended(job_id))["state"] == "cancelled"


async def test_noise_and_the_submitters_own_change_do_not_cancel(house, hass):
    context = Context()
    hass.states.async_set("light.hall", "off")
    job_id = await house.submit(LOCK, delay=300, cancel_on_change="light.hall", context=context)
    hass.states.async_set("light.hall", "on", context=context)
    hass.states.async_set("light.hall", "on", {"signal": 3})
    hass.states.async_set("light.hall", "unavailable")
    hass.states.async_set("light.hall", "on")
    assert await state_of(house, job_id) == "scheduled"
    hass.states.async_set("light.hall", "on", {"brightness": 9}, context=Context(house.admin.id))
    assert (await house.ended(job_id))["state"] == "cancelled"


async def test_an_entitys_first_state_cancels_only_if_somebody_set_it(house, hass):
    jobs = []
    for entity_id, context in (("light.woke", None), ("light.set", Context(house.admin.id))):
        hass.states.async_set(entity_id, "unknown")
        jobs.append(await house.submit(LOCK, delay=300, cancel_on_change=entity_id))
        hass.states.async_set(entity_id, "on", context=context)
    assert [await state_of(house, job_id) for job_id in jobs] == ["scheduled", "cancelled"]

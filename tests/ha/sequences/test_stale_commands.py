"""An older command never lands after a newer one, and a missing target holds nothing up."""

import time
from datetime import timedelta

import pytest
from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.wcdcos.bridge.host.devices import acting, targets, waiting
from custom_components.wcdcos.user.wcdcos.flows.commands import subject_of
from custom_components.wcdcos.user.wcdcos.flows.sequences import SequenceRunner

FRONT, BOTH = ["lock.front"], ["lock.front", "lock.back"]
NOTE = {"action": "test.note"}


def step(verb, entities=FRONT):
    return {"action": f"lock.{verb}", "target": {"entity_id": entities}}


@pytest.fixture(params=["app", "sequence"])
async def command(request, house):
    """Submit a job that makes one call, in either way."""
    if request.param == "app":
        await house.install("permissions: {actions: [lock.*]}")

    async def command(verb, entities=FRONT, retries=0, **options):
        if request.param == "sequence":
            return await house.submit(step(verb, entities), retries=retries, **options)
        call = {"name": f"lock.{verb}", "data": {"entity_id": entities}}
        return await house.begin("action", {"retries": retries}, **call, **options)

    return command


async def log_of(house, job_id):
    job = await house.job(job_id)
    return str(job.get("log") or job["processes"])


async def retried(house, job_id):
    async def has_been():
        return (await house.job(job_id))["attempts"] > 1

    await house.until(has_been)


@pytest.mark.parametrize("restart", [False, True])
async def test_calls_that_wait_go_out_in_the_order_in_which_they_were_made(house, command, restart):
    house.front.report(available=False)
    verbs, jobs = ["lock", "unlock", "lock", "unlock"], []
    for verb in verbs:
        jobs.append(await command(verb))
        await house.waiting(jobs[-1])
    if restart:
        await house.stop()
    house.front.report()
    if restart:
        await house.resume()
    assert [(await house.ended(it))["state"] for it in jobs] == ["succeeded"] * 4
    assert house.front.orders == verbs


@pytest.mark.parametrize("newer", [{}, {"available_within": 0}])
async def test_a_call_with_retries_never_undoes_a_later_one(house, command, newer):
    house.front.report(available=False)
    older = await command("lock", retries=1000, available_within=0)
    await retried(house, older)
    later = await command("unlock", **newer)
    await (house.ended(later) if newer else house.waiting(later))
    house.front.report()
    assert (await house.ended(older))["state"] == "succeeded"
    await house.ended(later)
    assert house.hass.states.is_state("lock.front", "unlocked")


async def test_a_persons_call_supersedes_a_retry_for_that_entity_alone(house, command):
    house.front.ignores = house.back.ignores = 1000
    expect = dict.fromkeys(BOTH, "locked")
    job_id = await command("lock", BOTH, retries=1000, expect=expect, expect_within=0)
    await retried(house, job_id)
    await house.act("lock.unlock", house.admin, entity_id=FRONT)
    house.front.ignores = house.back.ignores = 0
    assert (await house.ended(job_id))["state"] == "succeeded"
    assert (house.front.orders[-1], house.back.is_locked) == ("unlock", True)
    assert "lock.front: superseded" in await log_of(house, job_id)


async def test_a_restart_does_not_forget_the_newer_call(house, hass, monkeypatch):
    monkeypatch.setattr(SequenceRunner, "backoff", 1000)
    house.front.report(available=False)
    job_id = await house.submit(step("lock"), retries=1, available_within=0)
    await house.waiting(job_id)
    house.front.report()
    await house.act("lock.unlock", entity_id=FRONT)
    await house.settle()
    await house.stop()
    house.skip(3600)
    hass.data[acting.ORDERING] = type(hass.data[acting.ORDERING])(hass)
    await house.resume()
    assert (await house.ended(job_id))["state"] == "succeeded"
    assert house.front.orders == ["unlock"]


@pytest.mark.parametrize(("verb", "orders"), [("unlock", []), ("lock", ["lock"])])
async def test_a_call_to_an_absent_device_drops_only_another_wish(house, command, verb, orders):
    house.front.report(available=False)
    job_id = await command("lock")
    await house.waiting(job_id)
    await house.act(f"lock.{verb}", entity_id=FRONT)
    house.front.report()
    assert ((await house.ended(job_id))["state"], house.front.orders) == ("succeeded", orders)


async def test_a_device_step_is_superseded_too(house, hass):
    device = dr.async_get(hass).async_get_or_create(
        config_entry_id=house.entry.entry_id, identifiers={("test", "front")}
    )
    entity = er.async_get(hass).async_update_entity("lock.front", device_id=device.id)
    house.front.report(available=False)
    job_id = await house.submit(
        {"device_id": device.id, "domain": "lock", "entity_id": entity.id, "type": "lock"}
    )
    await house.waiting(job_id)
    await house.act("lock.unlock", entity_id=FRONT)
    assert "superseded" in await log_of(house, (await house.ended(job_id))["job_id"])


def test_what_counts_as_the_same_thing():
    def same(entity_id, *verbs):
        domain = entity_id.partition(".")[0]
        return len({subject_of(f"{domain}.{verb}", entity_id) for verb in verbs}) == 1

    assert same("cover.a", "open_cover", "set_cover_position", "stop_cover", "close")
    assert same("climate.a", "turn_off", "set_hvac_mode")
    assert not same("climate.a", "turn_off", "set_temperature")
    assert not same("cover.a", "open_cover", "open_cover_tilt")
    assert subject_of("homeassistant.turn_on", "light.a") == subject_of("light.turn_off", "light.a")
    for action in ("counter.increment", "media_player.volume_up", "script.turn_on", "button.press"):
        assert subject_of(action, f"{action.partition('.')[0]}.a") is None
    assert subject_of("zwave_js.set_value", "light.a") is None


@pytest.mark.parametrize("returns", [False, True])
async def test_a_restart_does_not_begin_the_wait_again(house, command, returns):
    house.front.report(available=False)
    job_id = await command("lock", available_within=3600)
    await house.waiting(job_id)
    await house.stop()
    house.skip(3600)
    house.front.report(available=returns)
    await house.resume()
    assert ((await house.ended(job_id))["error"]["code"], house.front.orders) == ("unavailable", [])


async def test_those_that_are_there_are_not_held_up(house, command):
    house.back.report(available=False)
    job_id = await command("lock", [*BOTH, "lock.gone"])
    await house.until(lambda: house.front.orders)
    await house.waiting(job_id)
    await house.restart()
    house.back.report()
    assert (await house.ended(job_id))["state"] == "succeeded"
    assert house.front.orders == house.back.orders == ["lock"]
    assert "lock.gone does not exist" in await log_of(house, job_id)


async def test_a_job_whose_only_target_is_gone_fails_at_once(house, command):
    job = await house.ended(await command("lock", ["lock.gone"]))
    assert "lock.gone does not exist" in job["error"]["message"]


async def test_later_steps_run_though_a_target_is_gone(house):
    removed = {"action": "lock.lock", "target": {"entity_id": FRONT, "device_id": "removed"}}
    job = await house.run(step("lock", ["lock.gone"]), removed, NOTE)
    assert (job["state"], house.front.orders, len(house.calls)) == ("succeeded", ["lock"], 1)
    assert "device removed does not exist" in await log_of(house, job["job_id"])


@pytest.mark.parametrize("is_loading", [False, True])
async def test_what_its_integration_no_longer_provides_is_not_awaited(house, hass, is_loading):
    state = ConfigEntryState.SETUP_RETRY if is_loading else ConfigEntryState.LOADED
    (owner := MockConfigEntry(domain="hub", state=state)).add_to_hass(hass)
    entry = er.async_get(hass).async_get_or_create("lock", "hub", "1", config_entry=owner)
    hass.states.async_remove(entry.entity_id)
    long_ago = time.time() - 3600
    hass.states.async_set(entry.entity_id, "unavailable", {"restored": True}, timestamp=long_ago)
    job = await house.run(step("lock", [entry.entity_id]), NOTE, available_within=0)
    assert job["state"] == ("failed" if is_loading else "succeeded")
    owner.mock_state(hass, ConfigEntryState.NOT_LOADED)


@pytest.mark.parametrize("by", ["app", "sequence"])
async def test_a_scene_that_is_tried_again_leaves_out_what_was_set_since(house, hass, by):
    assert await async_setup_component(hass, "scene", {})
    await hass.async_block_till_done()
    expect, night = dict.fromkeys(BOTH, "locked"), {"entity_id": "scene.night"}
    await house.act("scene.create", scene_id="night", entities=expect)
    house.front.ignores = house.back.ignores = 1000
    options = {"expect": expect, "expect_within": 0}
    if by == "app":
        await house.install("permissions: {actions: [scene.turn_on], states: ['*']}")
        call = {"name": "scene.turn_on", "data": night}
        job_id = await house.begin("action", {"retries": 1000}, **call, **options)
    else:
        job_id = await house.submit({"scene": "scene.night"}, retries=1000, **options)
    await retried(house, job_id)
    await house.act("lock.unlock", house.admin, entity_id=FRONT)
    house.front.ignores = house.back.ignores = 0
    assert (await house.ended(job_id))["state"] == "succeeded"
    assert (house.front.orders[-1], house.back.is_locked) == ("unlock", True)


async def test_an_entity_may_load_late_after_a_start(house, hass):
    hass.states.async_set("lock.late", "unavailable")
    job_id = await house.submit(NOTE | {"target": {"entity_id": "lock.late"}}, NOTE)
    await house.waiting(job_id)
    await house.stop()
    hass.states.async_remove("lock.late")
    waiting.note_start(hass)
    await house.resume()
    await house.waiting(job_id)
    assert house.calls == []
    hass.states.async_set("lock.late", "locked")
    assert (await house.ended(job_id))["state"] == "succeeded"


async def test_a_call_that_waits_does_not_look_when_others_load(house, hass, command, monkeypatch):
    house.front.report(available=False)
    job = await command("lock")
    await house.waiting(job)
    looks, look = [], acting._Attempt._look
    monkeypatch.setattr(acting._Attempt, "_look", lambda it: looks.append(1) or look(it))
    hass.states.async_set("sensor.other", "1")
    hass.services.async_register("other", "action", lambda call: None)
    await house.job(job)
    assert not looks
    house.front.report()
    assert (await house.ended(job))["state"] == "succeeded"


async def test_a_wait_ends_when_an_integration_has_had_its_time(house, hass, command, monkeypatch):
    monkeypatch.setattr(targets, "_TIME_TO_PROVIDE", timedelta(seconds=0.5))
    gone = er.async_get(hass).async_get_or_create("lock", "gone", "1")
    gone.write_unavailable_state(hass)
    job = await house.ended(await command("lock", [gone.entity_id], available_within=3600))
    assert "does not exist" in str(job["error"] or await log_of(house, job["job_id"]))

"""Each blueprint, as an automation that a user has made from it."""

import asyncio
import shutil
from datetime import timedelta
from pathlib import Path

import pytest
from homeassistant.components import conversation
from homeassistant.components.blueprint.models import DomainBlueprints
from homeassistant.core import Context, CoreState, State
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import async_fire_time_changed, mock_restore_cache

from custom_components.wcdcos.bridge.automations import blueprints

GO = [{"trigger": "event", "event_type": "go"}]
NOTE = [{"action": "test.note", "data": {"n": "{{ trigger.event.data.n }}"}}]
ACCOUNTING = {
    "name": "accounting",
    "manifest": "api: 1\nname: accounting\nexports: {sync: {}}\n",
    "code": "from wcdcos import function\n@function\nasync def sync(ctx) -> None: ...",
}


@pytest.fixture
async def use(home, monkeypatch):
    """Make automations as the editor does: save them, and reload."""
    assert await async_setup_component(home.hass, "homeassistant", {})
    await home.automate()

    async def use(blueprint, *others, **inputs):
        made = [
            {
                "alias": f"Mine {n}",
                "use_blueprint": {"path": f"wcdcos/{blueprint}.yaml", "input": it},
            }
            for n, it in enumerate([inputs, *(inputs | other for other in others)])
        ]
        monkeypatch.setattr(
            "homeassistant.config.load_yaml_config_file", lambda *_: {"automation": made}
        )
        await home.act("automation.reload")
        assert home.hass.states.is_state("automation.mine_0", "on")

    return use


async def fire(home, n=0, event="go"):
    home.hass.bus.async_fire(event, {"n": n})
    await home.hass.async_block_till_done()


async def begin(home, n=0):
    """For a run that waits, which Home Assistant counts as work that is not done."""
    home.hass.bus.async_fire("go", {"n": n})
    for _ in range(200):
        await asyncio.sleep(0)
    await home.jobs()


async def all_ended(home):
    async def ended():
        jobs = await home.jobs()
        return all(job["finished_at"] for job in jobs) and jobs[::-1]

    return [job["state"] for job in await home.until(ended, hurry=False)]


def numbers(home):
    return [call.data["n"] for call in home.noted]


@pytest.mark.parametrize(("again", "runs"), [("replace", [2]), ("keep", [1]), ("add", [1, 2])])
async def test_do_later(home, use, again, runs):
    actions = [{"condition": "template", "value_template": "{{ trigger.event.data.n > 0 }}"}, *NOTE]
    await use("do_later", triggers=GO, actions=actions, delay={"seconds": 1}, again=again)
    await begin(home, 1)
    await begin(home, 2)
    await home.reload_entry()
    await all_ended(home)
    assert sorted(numbers(home)) == runs


async def test_lights_go_off_after_the_last_motion_has_ended(home, use):
    states = home.hass.states
    assert await async_setup_component(home.hass, "input_boolean", {"input_boolean": {"lamp": {}}})
    inputs = {"motion": ["binary_sensor.hall"], "lights": ["input_boolean.lamp"]}
    await use("lights_off_after_motion", **inputs, delay={"milliseconds": 200})

    states.async_set("binary_sensor.hall", "on")
    await home.until(lambda: home.jobs(state="waiting"), hurry=False)
    assert states.is_state("input_boolean.lamp", "on")

    states.async_set("binary_sensor.hall", "off")
    await home.shows("input_boolean.lamp", "off")


async def test_lights_come_on_even_while_nothing_can_be_stored(home, use):
    assert await async_setup_component(home.hass, "input_boolean", {"input_boolean": {"lamp": {}}})
    inputs = {"motion": ["binary_sensor.hall"], "lights": ["input_boolean.lamp"]}
    await use("lights_off_after_motion", **inputs)
    await home.hass.config_entries.async_unload(home.entry.entry_id)

    home.hass.states.async_set("binary_sensor.hall", "on")

    await home.until(lambda: home.hass.states.is_state("input_boolean.lamp", "on"), hurry=False)
    await home.act("automation.turn_off", entity_id="automation.mine_0")


# YAML reads a bare `off` as false.
@pytest.mark.parametrize(("given", "reached"), [("locked", "locked"), (False, "off")])
async def test_retry_until_it_works(home, use, given, reached):
    home.hass.states.async_set("lock.door", "unlocked")
    actions = [{"if": "{{ trigger.event.data.n == 0 }}", "then": NOTE}]
    inputs = {"triggers": GO, "actions": actions, "entities": ["lock.door"], "state": given}
    await use("retry_until_it_works", **inputs)
    await fire(home)

    await home.until(lambda: len(home.noted) == 2)
    home.hass.states.async_set("lock.door", reached)

    assert await all_ended(home) == ["succeeded"]


@pytest.mark.parametrize(("approve", "runs"), [(True, [7]), (False, [])])
async def test_ask_my_phone_first(home, use, hass_admin_user, approve, runs):
    await use("ask_my_phone_first", triggers=GO, actions=NOTE, message="Close the garage?")
    await begin(home, 7)

    async def questions():
        return (await home.syscall("approvals.list"))["approvals"]

    await home.until(questions, hurry=False)
    await begin(home, 8)
    await home.reload_entry()
    [question] = await home.until(questions, hurry=False)
    assert (question["message"], home.noted) == ("Close the garage?", [])
    await home.act("answer_approval", hass_admin_user, token=question["token"], approve=approve)

    await all_ended(home)
    assert numbers(home) == runs


async def test_my_phone_is_asked_again_while_approved_actions_run(home, use, hass_admin_user):
    actions = [*NOTE, {"delay": 3600}]
    await use("ask_my_phone_first", triggers=GO, actions=actions, message="Close the garage?")

    async def questions():
        return (await home.syscall("approvals.list"))["approvals"]

    for n in (1, 2):
        await begin(home, n)
        [question] = await home.until(questions, hurry=False)
        await home.act("answer_approval", hass_admin_user, token=question["token"], approve=True)
        await home.until(lambda n=n: n in numbers(home), hurry=False)
    await home.act("automation.turn_off", entity_id="automation.mine_0")


async def test_announcements_wait_for_the_speaker_and_an_urgent_one_goes_next(home, use):
    states = home.hass.states
    states.async_set("media_player.hall", "playing")
    urgent = {
        "triggers": [{"trigger": "event", "event_type": "alarm"}],
        "urgent": True,
        "speakers": [],
    }
    inputs = {"triggers": GO, "actions": NOTE, "speakers": ["media_player.hall"]}
    await use("announce_in_order", urgent, **inputs, pause={"seconds": 0})
    await fire(home, 1)
    await home.until(lambda: home.noted, hurry=False)
    await fire(home, 2)
    await fire(home, 3, "alarm")
    assert numbers(home) == [1]

    async def speaker_is_done():
        for state in ("playing", "idle"):
            states.async_set("media_player.hall", state)
            await asyncio.sleep(0)
        return len(await home.jobs(state="succeeded")) == 3

    await home.until(speaker_is_done, hurry=False)
    assert numbers(home) == [1, 3, 2]


async def test_tell_me_when_a_job_fails(home, use):
    await use("tell_me_when_a_job_fails", notify="test.note", quiet={"seconds": 0})
    job = await home.act("submit_job", function="garden.wilt")
    [note] = await home.until(lambda: home.noted)
    assert note.data["message"] == f"garden.wilt ({job['job_id']}) failed with fatal."


async def test_run_on_a_voice_command(home, use):
    assert await async_setup_component(home.hass, "conversation", {})
    await use("run_on_voice_command", sentences=["soak the {bed} bed"], function="garden.water_bed")

    result = await conversation.async_converse(home.hass, "soak the north bed", None, Context())

    assert result.response.speech["plain"]["speech"] == "Started."
    await all_ended(home)
    assert [job["result"] for job in await home.jobs()] == ["north"]


@pytest.mark.parametrize(("hours_ago", "syncs"), [(0.5, 0), (25, 1)])
async def test_a_nightly_sync_runs_on_time_and_catches_up(unstarted, monkeypatch, hours_ago, syncs):
    home, now = unstarted, dt_util.now()
    home.hass.set_state(CoreState.not_running)
    last = {"last_triggered": (now - timedelta(hours=hours_ago)).isoformat()}
    mock_restore_cache(home.hass, [State("automation.nightly", "on", last)])
    home.write_app(**ACCOUNTING)
    await home.start()
    inputs = {"time": f"{now - timedelta(hours=1):%H:%M:%S}"}
    blueprint = {"path": "wcdcos/sync_accounts_nightly.yaml", "input": inputs}
    config = {"automation": [{"alias": "Nightly", "use_blueprint": blueprint}]}
    monkeypatch.setattr("homeassistant.config.load_yaml_config_file", lambda *_: config)
    await home.automate(*config["automation"])

    await home.hass.async_start()
    await home.hass.async_block_till_done()
    assert len(await home.jobs(function="accounting.sync")) == syncs

    await home.until(lambda: none_unfinished(home), hurry=False)
    async_fire_time_changed(home.hass, now + timedelta(hours=23, seconds=1))
    await home.hass.async_block_till_done()
    assert len(await home.jobs(function="accounting.sync")) == syncs + 1
    await home.act("automation.turn_off", entity_id="automation.nightly")


async def none_unfinished(home):
    return all(job["finished_at"] for job in await home.jobs())


async def test_home_assistants_own_examples_arrive_even_if_they_are_late(home, monkeypatch):
    populate = DomainBlueprints.async_populate

    async def late(self):
        await asyncio.sleep(0.2)
        await populate(self)

    monkeypatch.setattr(DomainBlueprints, "async_populate", late)
    await home.automate()

    folder = Path(home.hass.config.path("blueprints/automation"))
    assert (folder / "homeassistant/motion_light.yaml").exists()
    assert (folder / "wcdcos/do_later.yaml").exists()


async def test_an_update_respects_edits_and_deletions(home, use, tmp_path, monkeypatch):
    folder = Path(home.hass.config.path("blueprints/automation/wcdcos"))
    edited, deleted, *untouched = sorted(folder.iterdir())
    assert len(untouched) == 6
    edited.write_text(mine := edited.read_text() + "# mine\n")
    deleted.unlink()
    newer = shutil.copytree(blueprints.SOURCE, tmp_path / "newer")
    for file in newer.iterdir():
        file.write_text(file.read_text() + "# newer\n")
    monkeypatch.setattr(blueprints, "SOURCE", newer)

    await blueprints.install(home.hass)

    assert edited.read_text() == mine
    assert not deleted.exists()
    assert all(file.read_text().endswith("# newer\n") for file in untouched)

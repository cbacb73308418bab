import pytest
from homeassistant.helpers import issue_registry as ir
from homeassistant.setup import async_setup_component

from custom_components.wcdcos.bridge.repairs.issues import form_placeholders


async def listed(home):
    return (await home.syscall("schedules.list"))["schedules"]


async def test_a_subentry_runs_its_export_until_it_is_removed(home):
    await home.add(
        "schedule",
        name="North bed",
        run="garden.water_bed",
        arguments={"bed": "north"},
        interval={"seconds": 1},
        within={"minutes": 0},
    )
    [job, *_] = await home.until(lambda: home.jobs(state="succeeded"))
    assert (job["result"], job["label"]) == ("north", "North bed")

    home.hass.config_entries.async_remove_subentry(home.entry, *home.entry.subentries)
    await home.hass.async_block_till_done()
    assert await listed(home) == []


async def test_schedules_follow_the_homes_place_and_time_zone(home):
    await home.add("schedule", name="a", run="garden.water", cron="0 7 1 1 *")
    await home.add("schedule", name="b", run="garden.water", sun="noon", offset={"hours": -1})

    await home.hass.config.async_update(time_zone="Asia/Tokyo", latitude=0, longitude=7.5)
    await home.hass.async_block_till_done()

    hours = {it["name"]: it["next_runs"][0][11:13] for it in await listed(home)}
    assert hours == {"a": "22", "b": "10"}


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"run": "garden.water", "cron": "0 25 * * *"}, "bad hour"),
        ({"run": "garden.water"}, "exactly one of"),
        ({"run": "garden.watr", "cron": "@daily"}, 'Did you mean "garden.water"'),
        ({"run": "garden.water_bed", "cron": "@daily"}, '"bed" is required'),
        ({"cron": "@daily"}, "either an export or a script"),
    ],
)
async def test_a_bad_schedule_is_refused_with_its_cause(home, answers, cause):
    form = await home.add("schedule", name="Bad", **answers)
    assert cause in form["description_placeholders"]["cause"]
    assert not home.entry.subentries


async def test_a_schedule_that_cannot_start_raises_a_repair(home):
    await home.add("schedule", name="Beds", run="garden.water", interval={"seconds": 1})
    home.write_app(manifest="api: 1\nname: garden\n", code="")
    await home.reload_apps()

    [issue] = await home.until(lambda: list(ir.async_get(home.hass).issues.values()))

    assert 'no function "garden.water"' in form_placeholders(home.hass, issue)["cause"]
    assert "garden.water" not in str(issue)
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    assert not ir.async_get(home.hass).issues


async def test_a_scheduled_script_runs_as_a_job_and_follows_edits(home, monkeypatch):
    def scripts(version):
        data = {"version": version, "room": "{{ room }}"}
        return {"script": {"air": {"sequence": {"action": "test.note", "data": data}}}}

    schedule = {"name": "Air", "arguments": {"room": "hall"}, "interval": {"seconds": 1}}
    assert await async_setup_component(home.hass, "script", scripts(1))
    form = await home.add("schedule", **schedule, script="script.hair")
    assert 'no script "script.hair"' in form["description_placeholders"]["cause"]
    await home.add("schedule", **schedule, script="script.air")
    await home.until(lambda: home.noted)

    monkeypatch.setattr("homeassistant.config.load_yaml_config_file", lambda *_: scripts(2))
    await home.act("script.reload")

    await home.until(lambda: home.noted[-1].data == {"version": 2, "room": "hall"})
    assert {(it["function"], it["caller"]) for it in await home.jobs()} == {
        ("home.sequence", "automations")
    }

import asyncio
import sqlite3
from collections import Counter
from datetime import timedelta

import pytest
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import async_capture_events

from custom_components.wcdcos.kernel.core.database import Database

CALENDAR = "calendar.wcdcos_scheduled_work"
SENSORS = """
    sensors:
      dry_beds: {collection: beds, where: {dry: true}}
      cost: {collection: beds, document: north, field: %s, unit: EUR}
"""


async def test_sensors_count_jobs(home):
    await home.act("submit_job", function="garden.water", delay=3600)
    await home.act("submit_job", function="garden.soak")
    await home.act("submit_job", function="garden.wilt")
    await home.shows("sensor.wcdcos_failed_jobs", "1")
    await home.shows("sensor.wcdcos_pending_jobs", "2")
    await home.shows("sensor.wcdcos_running_jobs", "0")


async def test_a_burst_of_jobs_makes_few_states_and_a_failure_stays_listed(home):
    await home.act("submit_job", function="garden.wilt")
    changes = async_capture_events(home.hass, "state_changed")
    began = home.hass.loop.time()

    await home.syscall("jobs.submit", calls=[["garden.water", {}]] * 50, queue="line")

    async def all_done():
        return (await home.syscall("jobs.counts"))["succeeded"] == 50

    await home.until(all_done, hurry=False)
    most = 1 + (home.hass.loop.time() - began) / 5
    assert all(count <= most for count in Counter(it.data["entity_id"] for it in changes).values())
    await home.shows("sensor.wcdcos_pending_jobs", "0")
    assert [it["function"] for it in await home.jobs(state="failed")] == ["garden.wilt"]


async def test_the_calendar_has_jobs_and_schedules_by_function_name_only(home):
    await home.act("submit_job", function="garden.water", delay=1800, label="A surprise")
    await home.add("schedule", name="Soak", run="garden.soak", interval={"hours": 1})

    found = await home.act("calendar.get_events", entity_id=CALENDAR, duration={"minutes": 150})

    events = found[CALENDAR]["events"]
    assert [it["summary"] for it in events] == ["garden.water", "Soak", "Soak"]
    ahead = dt_util.parse_datetime(events[0]["start"]) - dt_util.now()
    assert timedelta(minutes=29) < ahead <= timedelta(minutes=30)
    attributes = lambda: home.hass.states.get(CALENDAR).attributes  # noqa: E731
    await home.until(lambda: attributes().get("message") == "garden.water")


async def test_a_nested_value_keeps_its_types_and_follows_changes(home):
    value = {"rooms": [{"n": n, "on": n % 2 == 0, "code": "007", "t": 0.5} for n in range(300)]}
    await home.add("sensor", name="Plan", collection="vars", document="plan", field="a.b")
    await home.shows("sensor.plan", "unknown")

    await home.act("put_document", collection="vars", id="plan", data={"a": {"b": value}})
    await home.shows("sensor.plan", "1")
    await home.reload_entry()
    assert (await home.shows("sensor.plan", "1")).attributes["value"] == value

    await home.act("put_document", collection="vars", id="plan", data={"a": {"b": "x" * 300}})
    assert (await home.shows("sensor.plan", "x" * 255)).attributes["value"] == "x" * 300


async def test_a_hundred_concurrent_increments_show_as_a_hundred(home):
    await home.add("sensor", name="Cups", collection="vars", document="tea", field="n", unit="cups")
    increment = {"collection": "vars", "id": "tea", "increment": {"n": 1}}
    await asyncio.gather(*(home.act("update_document", **increment) for _ in range(100)))
    assert (await home.shows("sensor.cups", "100")).attributes["unit_of_measurement"] == "cups"

    await home.act("put_document", collection="vars", id="tea", data={"n": "too many"})
    await home.shows("sensor.cups", "too many")


async def test_a_count_can_be_changed_and_removed(home):
    entries = home.hass.config_entries
    documents = [{"id": f"d{n}", "done": n < 1} for n in range(3)]
    await home.act("insert_new_documents", collection="chores", documents=documents)
    await home.add("sensor", name="Chores", collection="chores", where={"done": False})
    await home.shows("sensor.chores", "2")

    [id] = home.entry.subentries
    form = await home.entry.start_subentry_reconfigure_flow(home.hass, id)
    await entries.subentries.async_configure(
        form["flow_id"], {"name": "Chores", "collection": "chores"}
    )
    await home.shows("sensor.chores", "3")

    entries.async_remove_subentry(home.entry, id)
    await home.until(lambda: home.hass.states.get("sensor.chores") is None)


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"where": {"n": {"near": 1}}}, '"near" is no comparison'),
        ({"where": ["n"]}, "must be a mapping"),
        ({"field": "n"}, 'needs the id of its "document"'),
    ],
)
async def test_a_bad_sensor_is_refused_with_its_cause(home, answers, cause):
    form = await home.add("sensor", name="Bad", collection="c", **answers)
    assert cause in form["description_placeholders"]["cause"]
    assert not home.entry.subentries


async def test_an_apps_count_appears_with_its_data_and_its_fields_stay_private(home):
    registry, cost = er.async_get(home.hass), "sensor.wcdcos_garden_cost"
    home.write_app(SENSORS % "cost")
    await home.reload_apps()
    await home.reload_entry()
    assert registry.async_get("sensor.wcdcos_garden_dry_beds") is None

    data = {"dry": True, "cost": "12.50", "pin": "1234"}
    await home.syscall(
        "documents.put", scope="app:garden", collection="beds", id="north", data=data
    )
    await home.shows("sensor.wcdcos_garden_dry_beds", "1")
    assert (await home.until(lambda: registry.async_get(cost))).disabled
    assert home.hass.states.get(cost) is None

    registry.async_update_entity(cost, disabled_by=None)
    await home.reload_entry()
    await home.shows(cost, "12.50")

    home.write_app(SENSORS % "pin")
    await home.reload_apps()
    await home.until(lambda: (it := registry.async_get(cost)) and it.disabled)
    assert home.hass.states.get(cost) is None


async def test_entities_are_unavailable_while_the_database_cannot_be_read(home, monkeypatch):
    def fail(database):
        error = sqlite3.OperationalError("disk I/O error")
        error.sqlite_errorcode = sqlite3.SQLITE_IOERR
        raise error

    # Each entity's failed read doubles the pause before storage is tried again.
    monkeypatch.setattr("custom_components.wcdcos.kernel.cycle._SLOWEST_RETRY", 0.1)
    with monkeypatch.context() as patch:
        patch.setattr(Database, "commit", fail)
        with pytest.raises(HomeAssistantError):
            await home.act("put_document", collection="c", id="a", data={})
        await home.shows("sensor.wcdcos_failed_jobs", "unavailable")
    await home.shows("sensor.wcdcos_failed_jobs", "0")

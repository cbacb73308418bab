"""Off switches, and the entities that apps declare."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
import yaml
from homeassistant.components.homeassistant.exposed_entities import async_should_expose
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import issue_registry as ir
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import async_fire_time_changed

from custom_components.wcdcos.bridge.entities import sums
from custom_components.wcdcos.bridge.setup.identities import app_user
from custom_components.wcdcos.kernel import SYSTEM
from custom_components.wcdcos.kernel.apps.installing import packages
from wcdcos_tools.paths import INTEGRATION

SWITCH = "switch.wcdcos_garden"
MANIFEST = "api: 1\nname: garden\npermissions: {app: [documents.*], receive: ['*']}\n"
CODE = """
from wcdcos import *

@function
async def note(ctx, trigger: dict) -> dict:
    return trigger

@function
async def is_on(ctx) -> bool:
    return await ctx.is_switched_on()
"""


async def load(home, sections):
    home.write_app(sections, manifest=MANIFEST, code=CODE)
    await home.reload_apps()
    assert not home.entry.runtime_data.kernel.problems


async def put(home, collection, id, **data):
    await home.syscall("documents.put", scope="app:garden", collection=collection, id=id, data=data)


async def enable(home, entity_id):
    registry = er.async_get(home.hass)
    assert (await home.until(lambda: registry.async_get(entity_id))).disabled
    registry.async_update_entity(entity_id, disabled_by=None)


@pytest.fixture
async def member(hass):
    await hass.auth.async_create_user("Owner")
    return await hass.auth.async_create_user("Member", group_ids=["system-users"])


async def test_off_stops_triggers_and_schedules_until_it_is_on_again(home):
    pipelines = home.entry.runtime_data.kernel.root / "apps/garden/pipelines"
    pipelines.mkdir()
    (pipelines / "dawn.yaml").write_text("steps: {a: {value: 1}}")
    await load(
        home,
        """
        triggers: [{run: note, channel: rain}, {run: dawn, channel: rain}]
        schedules: [{run: note, interval: 3600}]
        """,
    )
    await home.add("schedule", name="Mine", run="garden.dawn", interval={"hours": 1})

    async def count():
        return sum([len(await home.jobs(function=f"garden.{it}")) for it in ("note", "dawn")])

    async def started():
        before = await count()
        await home.syscall("messages.publish", channel="rain", message=1)
        listed = (await home.syscall("schedules.list"))["schedules"]
        return await count() - before, sum(bool(it["next_runs"]) for it in listed)

    await home.shows(f"{SWITCH}_dawn", "on")
    assert await started() == (2, 2)
    await home.act("switch.turn_off", entity_id=f"{SWITCH}_dawn")
    assert await started() == (1, 1)
    await home.act("switch.turn_off", entity_id=SWITCH)
    await home.reload_entry()
    await home.shows(SWITCH, "off")
    assert await started() == (0, 0)
    [job] = await home.syscall("jobs.submit", calls=[["garden.is_on", {}]])
    assert (await home.entry.runtime_data.kernel.wait(SYSTEM, job))["result"] is False
    await home.act("switch.turn_on", entity_id=[SWITCH, f"{SWITCH}_dawn"])
    assert await started() == (2, 2)

    await home.act("switch.turn_off", entity_id=f"{SWITCH}_dawn")
    (pipelines / "dawn.yaml").rename(pipelines / "dusk.yaml")
    await load(home, "triggers: [{run: dusk, channel: rain}]")
    await home.shows(f"{SWITCH}_dusk", "off")


async def test_who_can_flip_it(home, member):
    hass = home.hass
    await async_setup_component(hass, "homeassistant", {})
    await home.shows(SWITCH, "on")
    assert hass.states.async_entity_ids("switch") == [SWITCH]
    assert not async_should_expose(hass, "conversation", SWITCH)
    for user in (member, await app_user(hass, "garden")):
        with pytest.raises(HomeAssistantError, match="Only administrators and automations"):
            await home.act("switch.turn_off", user, entity_id=SWITCH)
    await home.act("switch.turn_off", member, entity_id="all")
    await home.act("switch.turn_off", device_id=er.async_get(hass).async_get(SWITCH).device_id)
    assert hass.states.is_state(SWITCH, "on")

    every, this = ({"action": "switch.toggle", "entity_id": it} for it in ("all", SWITCH))
    trigger = {"trigger": "event", "event_type": "night"}
    await home.automate({"triggers": trigger, "actions": [every, this, every, every]})
    hass.bus.async_fire("night")
    await hass.async_block_till_done()
    assert hass.states.is_state(SWITCH, "off")


async def test_removal_takes_the_device_and_the_user(home):
    await home.shows(SWITCH, "on")
    user = await app_user(home.hass, "garden")
    await home.act("remove_app", await home.hass.auth.async_create_user("Owner"), app="garden")
    assert await home.hass.auth.async_get_user(user.id) is None
    await home.until(lambda: home.hass.states.get(SWITCH) is None)
    assert er.async_get(home.hass).async_get(SWITCH) is None


async def test_an_update_that_is_cut_short_goes_on_at_the_next_start(home, monkeypatch):
    def cut_short(root, name, replace):
        (root / "apps" / name).rename(root / "apps" / f".{name}.replaced")
        raise OSError("The power is gone")

    installer = home.entry.runtime_data.kernel.installer
    files = {"app.yaml": f"{MANIFEST}version: 2".encode(), "main.py": CODE.encode()}
    await installer.offer(SYSTEM, files, {"source": None})
    with monkeypatch.context() as patch, pytest.raises(Exception, match="power"):
        patch.setattr(packages, "swap", cut_short)
        await installer.accept(SYSTEM, "garden")
    await home.reload_entry()
    kernel = home.entry.runtime_data.kernel
    await home.until(lambda: kernel.apps["garden"].manifest["version"] == "2")
    assert [it.name for it in (kernel.root / "apps").iterdir()] == ["garden"]
    assert not [id for domain, id in ir.async_get(home.hass).issues if domain == "wcdcos"]


async def test_controls_store_their_values_and_run_their_function(home, member):
    await load(
        home,
        """
        switches: {auto: {collection: c, document: d, field: auto, default: true, run: note}}
        numbers: {litres: {collection: c, document: d, field: litres, max: 50, allow: [users]}}
        buttons: {now: {run: note}}
        binary_sensors: {dry: {collection: c, where: {litres: {lt: 5}}, device_class: problme}}
        """,
    )
    await home.shows(f"{SWITCH}_auto", "on")
    await home.shows("number.wcdcos_garden_litres", "unknown")
    await home.shows("binary_sensor.wcdcos_garden_dry", "off")
    await home.shows("button.wcdcos_garden_now", "unknown")
    assert ir.async_get(home.hass).async_get_issue("wcdcos", "binary_sensor_class:garden.dry")

    for _ in range(2):
        await home.act("switch.turn_off", entity_id=f"{SWITCH}_auto")
    await home.act("number.set_value", member, entity_id="number.wcdcos_garden_litres", value=2.5)
    await home.act("button.press", entity_id="button.wcdcos_garden_now")
    with pytest.raises(HomeAssistantError, match=r"buttons\.now\.allow"):
        await home.act("button.press", member, entity_id="button.wcdcos_garden_now")
    kernel = home.entry.runtime_data.kernel
    results = [(await kernel.wait(SYSTEM, it["job_id"]))["result"] for it in await home.jobs()]
    assert results == [{"entity": "now"}, {"entity": "auto", "value": False, "before": True}]

    await home.reload_entry()
    await home.shows(f"{SWITCH}_auto", "off")
    await home.shows("number.wcdcos_garden_litres", "2.5")
    await home.shows("binary_sensor.wcdcos_garden_dry", "on")


async def test_a_to_do_list_is_a_collection(home):
    todo = {"entity_id": "todo.wcdcos_garden_chores"}
    await load(home, "todo_lists: {chores: {collection: chores, run: note}}")
    await put(home, "chores", "weed", summary="Weed", bed="north", due="soon")
    await home.shows(todo["entity_id"], "1")
    await home.act("todo.add_item", **todo, item="Mow", due_date="2030-05-01")
    await home.act("todo.update_item", **todo, item="Weed", status="completed")
    items = (await home.act("todo.get_items", **todo))[todo["entity_id"]]["items"]
    assert [(it["summary"], it["status"], it.get("due")) for it in items] == [
        ("Mow", "needs_action", "2030-05-01"),
        ("Weed", "completed", None),
    ]
    await home.act("todo.remove_item", **todo, item="Mow")
    found = await home.syscall("documents.find", scope="app:garden", collection="chores")
    assert [(it["bed"], it["done"]) for it in found["documents"]] == [("north", True)]
    assert len(await home.jobs()) == 3


async def test_sensors_have_classes_and_add_up_this_month(home):
    await load(
        home,
        """
        sensors:
          meter: {collection: c, document: d, field: kwh, unit: kWh,
                  device_class: energy, state_class: total_increasing}
          read_at: {collection: c, document: d, field: date, device_class: timestamp}
          spent: {collection: c, sum: [{subtract: amount}], unit_field: currency, period: month,
                  date_field: date, device_class: monetary, state_class: total}
        """,
    )
    today = dt_util.now().date()
    await put(home, "c", "d", kwh="12.5", date=str(today), amount="-0.10", currency="EUR")
    await put(home, "c", "e", date=str(today), amount="-0.20", currency="EUR")
    await put(home, "c", "f", date=str(today), amount="-9", currency="USD")
    await put(home, "c", "g", date=str(today - timedelta(40)), amount="-5", currency="EUR")
    for key in ("meter", "read_at", "spent"):
        await enable(home, f"sensor.wcdcos_garden_{key}")
    await home.reload_entry()

    meter = (await home.shows("sensor.wcdcos_garden_meter", "12.5")).attributes
    assert (meter["device_class"], meter["state_class"]) == ("energy", "total_increasing")
    midnight = dt_util.start_of_local_day(today)
    await home.shows("sensor.wcdcos_garden_read_at", dt_util.as_utc(midnight).isoformat())
    spent = (await home.shows("sensor.wcdcos_garden_spent", "0.30")).attributes
    assert (spent["unit_of_measurement"], spent["value"]) == ("EUR", {"EUR": "0.30", "USD": "9"})
    assert spent["last_reset"] == midnight.replace(day=1).isoformat()
    await put(home, "c", "d", kwh="broken")
    meter = (await home.shows("sensor.wcdcos_garden_meter", "unknown")).attributes
    assert meter["unit_of_measurement"] == "kWh"


async def test_the_accounting_apps_spending_leaves_out_transfers_and_nets_refunds(home):
    shipped = yaml.safe_load((INTEGRATION / "apps/accounting/app.yaml").read_text())
    await load(home, yaml.dump({key: shipped[key] for key in ("collections", "sensors")}))
    common = {"date": str(dt_util.now().date()), "currency": "EUR"}
    rows = [("-40.10", {}), ("-500", {"transfer": True}), ("10", {"refund": True}), ("2000", {})]
    for id, (amount, flags) in enumerate(rows):
        await put(home, "transactions", f"t{id}", amount=amount, **common, **flags)
    await enable(home, "sensor.wcdcos_garden_spent_this_month")
    await home.reload_entry()
    await home.shows("sensor.wcdcos_garden_spent_this_month", "30.10")


async def test_a_permission_that_is_added_in_the_panel_raises_no_repair(home):
    async def widened():
        await home.reload_apps()
        return (await home.syscall("installs.list"))["garden"]["widened"]

    [file] = (await home.syscall("apps.read", app="garden", files=["app.yaml"])).values()
    texts, versions = {"app.yaml": file["text"] + "network: true"}, {"app.yaml": file["version"]}
    await home.syscall("apps.write", app="garden", texts=texts, versions=versions)
    assert await widened() == []
    home.write_app()
    assert await widened() == []
    home.write_app("network: true")
    assert await widened() == [["network", "", ""]]


async def test_a_monthly_sum_begins_again_at_midnight(home, monkeypatch):
    now = dt_util.now().replace(2031, 12, 31, 23, 59)
    clock = SimpleNamespace(now=lambda: now, start_of_local_day=dt_util.start_of_local_day)
    monkeypatch.setattr(sums, "dt_util", clock)
    sensor = "collection: bills, sum: [add: cost], period: month, date_field: day, unit: EUR"
    await load(home, f"sensors: {{paid: {{{sensor}, state_class: total}}}}")
    await put(home, "bills", "old", cost=7, day="2031-12-31")
    await put(home, "bills", "new", cost=2, day="2032-01-01")
    await enable(home, "sensor.wcdcos_garden_paid")
    # Enabling has Home Assistant reload the entry 30 s later, which must not pass for midnight.
    async_fire_time_changed(home.hass, dt_util.utcnow() + timedelta(seconds=31))
    await home.hass.async_block_till_done()
    await home.shows("sensor.wcdcos_garden_paid", "7")
    now += timedelta(minutes=1)
    async_fire_time_changed(home.hass, dt_util.start_of_local_day() + timedelta(days=1, seconds=1))
    await home.shows("sensor.wcdcos_garden_paid", "2")
    reset = home.hass.states.get("sensor.wcdcos_garden_paid").attributes["last_reset"]
    assert reset.startswith("2032-01-01T00:00:00")

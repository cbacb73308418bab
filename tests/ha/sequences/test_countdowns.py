"""`for`, and time and sun triggers, over a restart."""

from datetime import timedelta

import pytest
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.sun import get_astral_event_next
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import MockConfigEntry, async_fire_time_changed

DOOR = "binary_sensor.door"
ATTRIBUTES = {"device_class": "door", "unit_of_measurement": "W"}
OPEN = {"trigger": "state", "entity_id": DOOR, "to": "on", "for": 600}
NOTE = {"action": "test.note", "data": {"n": "{{ trigger.id }}"}}


class Home:
    """A restart makes every automation and state anew, as a real one does."""

    def __init__(self, house, freezer, monkeypatch):
        self.house, self.hass, self.freezer = house, house.hass, freezer
        self.configs = []

        async def configuration(hass):
            return {"automation": self.configs}

        monkeypatch.setattr("homeassistant.config.async_hass_config_yaml", configuration)

    async def load(self, *configs):
        self.configs = list(configs)
        await self.hass.services.async_call("automation", "reload", blocking=True)
        await self.house.settle()

    async def automate(self, *triggers, durable=True, **more):
        variables = {"wcdcos_durable": durable}
        config = {"id": "a", "alias": "A", "triggers": list(triggers), "actions": [NOTE]}
        await self.load(config | {"variables": variables, "mode": "parallel"} | more)

    async def set(self, state, entity_id=DOOR, **attributes):
        self.freezer.tick(0.01)
        self.hass.states.async_set(entity_id, state, ATTRIBUTES | attributes)
        await self.house.settle()

    async def wait(self, seconds):
        self.freezer.tick(seconds)
        async_fire_time_changed(self.hass)
        for _ in range(3):
            await self.house.settle()
        return self.house.notes

    async def restart(self, down=60, states=None):
        configs = self.configs
        await self.house.stop()
        self.configs = []
        await self.hass.services.async_call("automation", "reload", blocking=True)
        self.freezer.tick(down)
        for state in self.hass.states.async_all(("binary_sensor", "sensor")):
            self.hass.states.async_remove(state.entity_id)
            new = (states or {}).get(state.entity_id, state.state)
            self.hass.states.async_set(state.entity_id, new, state.attributes)
        await self.hass.async_block_till_done()
        self.configs = configs
        await self.hass.services.async_call("automation", "reload", blocking=True)
        await self.house.resume()
        await self.wait(0)

    def stored(self):
        sql = "SELECT count(*) FROM host_notes WHERE owner != 'users'"
        return self.house.kernel.run(lambda it: it.db.value(sql))


@pytest.fixture
async def home(freezer, house, hass, monkeypatch):
    freezer.move_to(dt_util.start_of_local_day() + timedelta(days=1, hours=12))
    assert await async_setup_component(hass, "automation", {})
    home = Home(house, freezer, monkeypatch)
    await home.set("off")
    yield home
    await home.load()


def device_trigger(hass, domain, **more):
    entry = MockConfigEntry(domain="test")
    entry.add_to_hass(hass)
    device = dr.async_get(hass).async_get_or_create(
        config_entry_id=entry.entry_id, identifiers={("test", "1")}
    )
    entity = er.async_get(hass).async_get_or_create(
        domain, "test", "1", device_id=device.id, suggested_object_id="thing"
    )
    return {
        "trigger": "device",
        "domain": domain,
        "device_id": device.id,
        "entity_id": entity.id,
    } | more


KINDS = {
    "state": (DOOR, "off", "on", lambda hass: OPEN),
    "from": (
        DOOR,
        "off",
        "on",
        lambda hass: {"trigger": "state", "entity_id": DOOR, "from": "off", "for": "{{ 60 * 10 }}"},
    ),
    "numeric": (
        "sensor.power",
        "90",
        "2",
        lambda hass: {
            "trigger": "numeric_state",
            "entity_id": "sensor.power",
            "below": 5,
            "for": 600,
        },
    ),
    "template": (
        "sensor.power",
        "90",
        "2",
        lambda hass: {
            "trigger": "template",
            "value_template": "{{ states('sensor.power') | float(0) < 5 }}",
            "for": 600,
        },
    ),
    "device": (
        "binary_sensor.thing",
        "off",
        "on",
        lambda hass: device_trigger(
            hass, "binary_sensor", type="opened", **{"for": {"minutes": 10}}
        ),
    ),
    "numeric device": (
        "sensor.thing",
        "90",
        "2",
        lambda hass: device_trigger(
            hass, "sensor", type="power", below=5, **{"for": {"minutes": 10}}
        ),
    ),
    "entity": (
        DOOR,
        "off",
        "on",
        lambda hass: {
            "trigger": "door.opened",
            "target": {"entity_id": DOOR},
            "options": {"for": 600},
        },
    ),
    "all entities": (
        DOOR,
        "off",
        "on",
        lambda hass: {
            "trigger": "door.opened",
            "target": {"entity_id": DOOR},
            "options": {"for": 600, "behavior": "all"},
        },
    ),
}


@pytest.mark.parametrize("kind", KINDS)
async def test_a_count_ends_once_on_its_deadline_if_the_state_is_the_same(home, hass, kind):
    entity_id, before, held, trigger = KINDS[kind]
    trigger = trigger(hass) | {"id": "it"}
    await home.set(before, entity_id)
    await home.automate({"trigger": "event", "event_type": "other"}, trigger)

    await home.set(held, entity_id)
    await home.restart(down=100)
    await home.restart(down=100, states={entity_id: "unavailable"})
    await home.wait(100)
    await home.set(held, entity_id)
    assert await home.wait(295) == []
    assert await home.wait(10) == ["it"]
    assert await home.wait(600) == ["it"]

    await home.set(before, entity_id)
    await home.set(held, entity_id)
    await home.restart(states={entity_id: before})
    assert await home.wait(700) == ["it"]
    assert await home.stored() == 0

    await home.set(held, entity_id)
    assert await home.wait(601) == ["it", "it"]
    await home.restart()
    assert await home.wait(700) == ["it", "it"]


async def test_an_overdue_count_waits_for_its_device_and_brings_its_trigger(home, hass):
    told = "{{ trigger.idx }} {{ trigger.from_state.state }} {{ trigger.for }} {{ room }}"
    note = {"action": "test.note", "data": {"n": told}}
    await home.automate(OPEN | {"variables": {"room": "hall"}}, actions=[note])
    await home.set("on")
    await home.restart(down=700, states={DOOR: "unavailable"})
    assert await home.wait(60) == []
    await home.set("on")
    assert await home.wait(0) == ["0 off 0:10:00 hall"]
    await home.restart()
    assert len(await home.wait(700)) == 1


@pytest.mark.parametrize("what", ["break", "turn_off", "edit", "unlabel", "stay away"])
async def test_what_ends_a_count_in_home_assistant_ends_ours(home, hass, what):
    await home.automate(OPEN)
    await home.set("on")
    if what == "break":
        await home.set("off")
    elif what == "turn_off":
        await home.house.act("automation.turn_off", entity_id="automation.a")
        await home.house.act("automation.turn_on", entity_id="automation.a")
    elif what != "stay away":
        await home.automate(OPEN, durable=what == "edit", description="Edited")
    await home.restart(states={DOOR: "unavailable" if what == "stay away" else "on"})
    assert await home.wait(1000) == []
    assert await home.stored() == 0


async def test_a_reload_of_wcdcos_alone_does_not_double_a_count(home):
    await home.automate(OPEN)
    await home.set("on")
    await home.house.restart()
    assert await home.wait(601) == [0]
    assert await home.wait(601) == [0]


@pytest.mark.parametrize("durable", [True, False])
@pytest.mark.parametrize(
    "test",
    [
        {"condition": "state", "entity_id": DOOR, "state": "on", "for": 600},
        {"condition": "door.is_open", "target": {"entity_id": DOOR}, "options": {"for": 600}},
    ],
)
async def test_a_condition_counts_from_before_the_restart(home, hass, test, durable):
    ask = {"trigger": "event", "event_type": "ask"}
    await home.automate(
        ask, conditions=[test], actions=[{"if": [test], "then": [NOTE]}], durable=durable
    )

    async def holds():
        home.house.calls.clear()
        hass.bus.async_fire("ask")
        return bool(await home.wait(0))

    await home.set("on")
    await home.restart(down=500, states={DOOR: "unavailable"})
    await home.set("on")
    assert not await holds()
    await home.wait(101)
    assert await holds() == durable
    await home.set("off")
    await home.set("on")
    assert not await holds()


async def test_times_that_fell_in_a_short_downtime_fire_once_and_in_order(home, hass):
    await home.set(
        (dt_util.now() + timedelta(minutes=3)).isoformat(), "sensor.alarm", device_class="timestamp"
    )
    sunset = get_astral_event_next(hass, "sunset") - dt_util.utcnow()
    await home.automate(
        {"trigger": "time", "at": "12:04", "id": "last"},
        {"trigger": "time", "at": ["12:01", "18:00"], "id": "first"},
        {"trigger": "time", "at": "12:01", "id": "disabled", "enabled": False},
        {
            "trigger": "time",
            "at": "12:01",
            "id": "other day",
            "weekday": (dt_util.now() + timedelta(days=1)).strftime("%a").lower(),
        },
        {"trigger": "time", "at": "sensor.alarm", "id": "alarm"},
        {
            "trigger": "sun",
            "event": "sunset",
            "offset": 120 - int(sunset.total_seconds()),
            "id": "sun",
        },
    )
    await home.restart(down=300)
    assert await home.wait(0) == ["first", "sun", "alarm", "last"]
    await home.restart()
    assert len(await home.wait(0)) == 4


async def test_a_time_is_not_fired_again_nor_after_a_long_downtime(home):
    await home.automate({"trigger": "time", "at": ["12:01", "13:00"]})
    assert await home.wait(61) == [0]
    await home.restart()
    await home.restart(down=3 * 3600)
    assert await home.wait(0) == [0]


async def test_nothing_is_written_while_nothing_begins_or_ends(home, hass):
    low = {"trigger": "numeric_state", "entity_id": "sensor.power", "below": 5, "for": 600}
    idle = {"condition": "state", "entity_id": "sensor.power", "state": "0", "for": 60}
    await home.set("90", "sensor.power")
    await home.automate(low, {"trigger": "time", "at": "23:00"}, conditions=[idle])
    await home.set("2", "sensor.power")

    def changes():
        return home.house.kernel.run(lambda it: it.db.connection.total_changes)

    before = await changes()
    for watts in "3412":
        await home.set(watts, "sensor.power")
        await home.wait(60)
    assert await changes() == before


async def test_an_apps_trigger_keeps_its_count(home, house):
    trigger = f'{{trigger: state, entity_id: {DOOR}, to: "on", for: 600, run: heard}}'
    await house.install(f"permissions: {{states: [{DOOR}]}}\ntriggers: [{trigger}]\n")

    async def jobs():
        return (await house.act("get_jobs", house.admin))["jobs"]

    await home.set("on")
    await home.restart(down=500, states={DOOR: "unavailable"})
    await home.set("on")
    assert await jobs() == []
    await home.wait(101)
    [job] = await jobs()
    assert (await house.ended(job["job_id"]))["result"]["from_state"]["state"] == "off"
    await home.wait(600)
    assert len(await jobs()) == 1

    await home.set("off")
    await home.set("on")
    await house.install("")
    await house.settle()
    assert await home.stored() == 0


async def test_a_wrap_keeps_its_count_without_the_label(home):
    wrap = {"action": "wcdcos.submit_sequence", "data": {"sequence": [NOTE]}}
    await home.automate(OPEN, durable=False, actions=[wrap])
    await home.set("on")
    await home.restart(down=601)
    await home.house.until(lambda: home.house.notes)
    assert len(await home.wait(700)) == 1


async def test_a_script_that_it_waits_for_counts_from_before_the_restart(home, hass):
    test = {"condition": "state", "entity_id": DOOR, "state": "on", "for": 600}
    await home.house.define(check=[test, {"action": "test.note", "data": {"n": "held"}}])
    await home.automate(
        {"trigger": "event", "event_type": "ask"}, actions={"action": "script.check"}
    )
    await home.set("on")
    await home.restart(down=601)
    hass.bus.async_fire("ask")
    assert await home.wait(0) == ["held"]


async def test_a_condition_on_a_changing_number_counts_from_before_the_restart(home, hass):
    def warmer(degrees):
        threshold = {"type": "above", "value": {"number": degrees, "unit_of_measurement": "°C"}}
        options = {"threshold": threshold, "for": 600}
        test = {"condition": "temperature.is_value", "target": {"entity_id": "sensor.t"}}
        note = {"action": "test.note", "data": {"n": degrees}}
        return {"if": [test | {"options": options}], "then": [note]}

    kind = {"device_class": "temperature", "unit_of_measurement": "°C"}
    await home.set("10", "sensor.t", **kind)
    await home.automate({"trigger": "event", "event_type": "ask"}, actions=[warmer(20), warmer(30)])
    await home.set("21", "sensor.t", **kind)
    await home.restart(down=601, states={"sensor.t": "23"})
    hass.bus.async_fire("ask")
    assert await home.wait(0) == [20]
    await home.set("31", "sensor.t", **kind)
    hass.bus.async_fire("ask")
    assert 30 not in await home.wait(0)


async def test_a_count_keeps_the_snapshot_that_it_is_to_put_back(home, house, hass):
    assert await async_setup_component(hass, "scene", {})
    await home.automate(OPEN, actions=[{"scene": "scene.was"}])
    await house.act("scene.create", scene_id="was", entities={"lock.front": "locked"})
    await home.set("on")
    await house.act("scene.delete", entity_id="scene.was")
    await home.restart()
    await home.wait(600)
    assert house.front.orders == ["lock"]

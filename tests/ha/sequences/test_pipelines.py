"""Pipelines beside Home Assistant's own templates, conditions and registries."""

import json
from pathlib import Path

import pytest
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import floor_registry as fr
from homeassistant.helpers import label_registry as lr
from homeassistant.helpers.template import Template
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import MockConfigEntry

from custom_components.wcdcos.kernel import SYSTEM

EXPRESSIONS = (Path(__file__).parent / "expressions.txt").read_text().splitlines()


@pytest.fixture
async def rooms(hass, house):
    floor = fr.async_get(hass).async_create("Ground")
    hall = ar.async_get(hass).async_create("Hall", floor_id=floor.floor_id)
    porch = ar.async_get(hass).async_create("Porch")
    label = lr.async_get(hass).async_create("Safety")
    (entry := MockConfigEntry(domain="test")).add_to_hass(hass)
    device = dr.async_get(hass).async_get_or_create(
        config_entry_id=entry.entry_id, identifiers={("test", "m")}, name="Meter", model="M1"
    )
    dr.async_get(hass).async_update_device(device.id, area_id=hall.id)
    entities = er.async_get(hass)
    power = entities.async_get_or_create("sensor", "test", "p", device_id=device.id)
    entities.async_update_entity(power.entity_id, new_entity_id="sensor.power")
    entities.async_update_entity_options("sensor.power", "sensor", {"display_precision": 1})
    entities.async_update_entity("lock.front", area_id=porch.id, labels={label.label_id})
    hass.states.async_set("sensor.power", "12.24", {"unit_of_measurement": "W"})
    hass.states.async_set("device_tracker.car", "away", {"latitude": 32.5, "longitude": -117.1})
    assert await async_setup_component(hass, "binary_sensor", {})
    hass.states.async_set("binary_sensor.gate", "on", {"device_class": "door"})
    group = {"doors": ["lock.front", "lock.back"]}
    assert await async_setup_component(hass, "group", {"group": group})


async def begin(house, grants, **pipeline):
    file = Path(house.hass.config.path("wcdcos/apps/probe/pipelines/p.yaml"))
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps({"steps": {}} | pipeline))
    await house.install(f"permissions: {json.dumps({'states': grants})}")
    return (await house.kernel.call(SYSTEM, "jobs.submit", calls=[["probe.p", {}]]))[0]


async def run(house, grants, **pipeline):
    return await house.ended(await begin(house, grants, **pipeline))


async def test_templates_give_what_home_assistants_give(hass, house, rooms):
    templates = [f"= {{{{ [{it}] | map('string') | join(' / ') }}}}" for it in EXPRESSIONS]
    job = await run(house, ["*"], result=templates)
    assert job["error"] is None
    assert job["result"] == [
        Template(it, hass).async_render(parse_result=False) for it in templates
    ]


async def test_an_app_finds_only_what_it_was_granted(house, rooms):
    expected = {
        "states | map(attribute='entity_id') | sort": ["group.doors", "lock.back"],
        "expand('group.doors') | map(attribute='entity_id')": ["lock.back"],
        "areas() + floors() + labels()": [],
        "area_entities('Hall') + label_entities('Safety') + area_devices('Hall')": [],
        "[device_id('Meter'), area_name('hall')]": [None, None],
    }
    grants = ["lock.back", "group.doors"]
    job = await run(house, grants, result=[f"{{{{ {it} }}}}" for it in expected])
    assert job["result"] == list(expected.values())
    for denied in ("states.lock.front", "area_name('lock.front')", "expand('lock.front')"):
        job = await run(house, grants, result=f"{{{{ {denied} }}}}")
        assert job["error"]["code"] == "permission_denied"


async def test_a_translation_and_a_distance_need_all_that_they_read(house, rooms):
    grants = ["device_tracker.car", "binary_sensor.gate"]
    allowed = [
        "state_translated('binary_sensor.gate')",
        "distance('device_tracker.car', 32.5, -117)",
    ]
    job = await run(house, grants, result=[f"{{{{ {it} }}}}" for it in allowed])
    assert job["result"] == ["Open", pytest.approx(9.4, abs=0.05)]
    for denied, lacks in {
        "state_translated('Lock.Front')": "lock.front",
        "state_attr_translated('Lock.Front', 'a')": "lock.front",
        "distance('device_tracker.car', 'lock.front')": "lock.front",
        "distance('device_tracker.car')": "zone.home",
        "distance(52.5, 13.4)": "zone.home",
    }.items():
        job = await run(house, grants, result=f"{{{{ {denied} }}}}")
        assert f'lacks states on "{lacks}"' in job["error"]["message"]


async def test_a_filter_of_a_constant_is_read_anew_in_each_run(hass, house, rooms):
    assert (await run(house, ["*"], result="{{ 'sensor.power' | states }}"))["result"] == "12.24"
    hass.states.async_set("sensor.power", "3")
    [job_id] = await house.kernel.call(SYSTEM, "jobs.submit", calls=[["probe.p", {}]])
    assert (await house.ended(job_id))["result"] == "3"


async def test_home_assistant_judges_its_own_conditions(hass, house, rooms):
    front = er.async_get(hass).async_get("lock.front")
    conditions = {
        "state": {"condition": "state", "entity_id": front.id, "state": "unlocked"},
        "lasting": {
            "condition": "state",
            "entity_id": "lock.front",
            "state": "unlocked",
            "for": 600,
        },
        "number": {
            "condition": "numeric_state",
            "entity_id": "sensor.power",
            "below": "{{ 6 * 3 }}",
        },
        "time": {"condition": "time", "weekday": ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]},
    }
    steps = {name: {"condition": it} for name, it in conditions.items()}
    job = await run(house, ["lock.front", "sensor.*"], steps=steps, result="{{ steps }}")
    assert job["result"] == {"state": True, "lasting": False, "number": True, "time": True}


@pytest.mark.parametrize(
    ("condition", "code"),
    [
        ({"condition": "state", "entity_id": "lock.front", "state": "locked"}, "permission_denied"),
        (
            {"condition": "numeric_state", "entity_id": "lock.back", "above": "sensor.power"},
            "permission_denied",
        ),
        ({"condition": "state", "entity_id": "lock.gone", "state": "locked"}, "invalid_condition"),
        (
            {
                "condition": "state",
                "entity_id": "lock.back",
                "state": "x",
                "for": "{{ '{' * 2 ~ ' 1 }}' }}",
            },
            "invalid_condition",
        ),
    ],
)
async def test_a_condition_stays_within_the_grants(house, rooms, condition, code):
    job = await run(house, ["lock.back", "lock.gone"], steps={"c": {"condition": condition}})
    assert job["error"]["code"] == code


async def test_a_wait_for_a_state_outlasts_a_restart(house, rooms):
    wait = {"wait_for_state": "lock.front", "with": {"state": "locked", "for": 0.05}}
    job_id = await begin(house, ["lock.front"], steps={"w": wait}, result="{{ steps.w.area }}")
    await house.waiting(job_id)
    await house.restart()
    await house.waiting(job_id)
    house.front.report(locked=True)
    assert (await house.ended(job_id))["result"] == "Porch"

"""What a submitted sequence takes from its automation, and what it must refuse."""

import pytest
from homeassistant.setup import async_setup_component

from custom_components.wcdcos.kernel import SYSTEM


def note(n):
    return {"action": "test.note", "data": {"n": n}}


def submit(**data):
    return {"action": "wcdcos.submit_sequence", "data": data}


async def open_door(house, *actions):
    """Give the jobs that the automation has submitted, once they have ended."""
    trigger = {"trigger": "state", "entity_id": "sensor.door", "id": "opened"}
    config = {"alias": "Door", "variables": {"room": "Hall", "pin": 1234}, "triggers": [trigger]}
    config["actions"] = list(actions)
    assert await async_setup_component(house.hass, "automation", {"automation": config})
    house.hass.states.async_set("sensor.door", "on")
    await house.hass.async_block_till_done()
    jobs = (await house.kernel.call(SYSTEM, "jobs.list"))["jobs"]
    return [await house.job((await house.ended(job["job_id"]))["job_id"]) for job in jobs]


async def test_an_inline_sequence_knows_its_trigger(house):
    steps = [{"if": [{"condition": "trigger", "id": "opened"}], "then": [note("opened")]}]
    [job] = await open_door(house, {"parallel": [submit(sequence=steps)]})
    assert (house.notes, job["label"]) == (["opened"], "Door")
    assert "pin" not in job["arguments"]["inherited"]


@pytest.mark.parametrize("given", [{}, {"trigger": "{{ trigger }}"}])
async def test_a_script_gets_the_trigger_and_variables_but_keeps_its_own(house, given):
    seen = note("{{ trigger.to_state.state }} {{ room }} {{ pin }} {{ this.entity_id }}")
    await house.define(report={"variables": {"pin": 1}, "sequence": [seen]})
    await open_door(house, submit(script="script.report", variables=given))
    assert house.notes == ["on Hall 1 script.report"]


async def test_a_block_is_rendered_step_by_step(house):
    steps = [{"variables": {"room": "{{ room }} 2"}}, note("{{ room }} {{ trigger.id }}")]
    block = {"alias": "Later", "enabled": False, "sequence": steps}
    await open_door(house, submit(block="Later"), block)
    assert house.notes == ["Hall 2 opened"]


@pytest.mark.parametrize(
    "steps",
    [
        [{"variables": {"place": "Hall"}}, note("{{ place }} is open")],
        [{"sequence": [{"variables": {"room": "Attic"}}]}, note("{{ room | upper }}")],
        [{"action": "test.echo", "response_variable": "r"}, note("{{ r | default(0) }}")],
        [{"repeat": {"count": 2, "sequence": [note("{{ repeat is defined }}")]}}],
        [{"repeat": {"for_each": ["north"], "sequence": [note("{{ repeat.item }}")]}}],
        [{"wait_for_trigger": []}, note("{{ wait.trigger.id }}")],
    ],
)
async def test_a_template_that_reads_what_a_step_sets_is_refused(house, caplog, steps):
    assert await open_door(house, submit(sequence=steps)) == []
    assert "label Durable" in caplog.text


async def test_a_template_before_the_step_that_sets_its_variable_is_fine(house):
    steps = [note("{{ room }}"), {"variables": {"room": "{{ room }}"}}, note("{{ room }}")]
    await open_door(house, submit(sequence=steps))
    assert house.notes == ["Hall", "Hall"]

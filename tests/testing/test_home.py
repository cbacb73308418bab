import pytest

from wcdcos import PermissionDenied
from wcdcos.testing.integration import kernel_module

CODE = """
from wcdcos import function

@function
async def note(ctx, trigger: dict):
    await ctx.action("test.note", trigger)

@function
async def lock(ctx):
    await ctx.action("lock.lock", {"entity_id": "lock.door"}, expect={"lock.door": "locked"})

@function
async def until_open(ctx):
    wanted = {"entity_id": "sensor.it", "new_state": {"state": "open"}}
    return (await ctx.wait_for_event("state_changed", wanted))["old_state"]["state"]
"""


async def install(system, trigger=None):
    manifest = f"""
        api: 1
        name: app
        permissions: {{actions: ["*"], states: [sensor.*], events: [bell, state_changed]}}
        triggers: [{f"{{run: note, {trigger}}}" if trigger else ""}]
    """
    await system.install("app", {"app.yaml": manifest, "main.py": CODE})


def noted(system):
    return [data["to_state"]["state"] for _, data in system.home.calls]


async def test_every_call_that_reaches_home_assistant_is_served(system):
    syscalls = kernel_module("syscalls").SYSCALLS
    assert system.home.handlers().keys() == {it for it in syscalls if it.startswith("ha.")}


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("trigger: state", ["1", "5", "5", "unknown", "9", "1"]),
        ("trigger: state, to: null", ["1", "5", "unknown", "9", "1"]),
        ("trigger: state, to: ['5', '9']", ["5", "9"]),
        ("trigger: state, from: '9', to: '1'", ["1"]),
        ("trigger: state, not_from: unknown, not_to: unknown", ["1", "5", "1"]),
        ("trigger: state, attribute: unit, to: W", ["5"]),
        ("trigger: numeric_state, above: 4", ["5", "9"]),
        ("trigger: numeric_state, below: sensor.limit", ["1", "1"]),
    ],
)
async def test_a_state_sets_off_the_triggers_that_match(system, when, expected):
    await install(system, f"entity_id: sensor.it, {when}")
    system.home.set_state("sensor.limit", 5)
    for state, unit in [(1, ""), (1, ""), (5, ""), (5, "W"), ("unknown", "W"), (9, ""), (1, "")]:
        system.home.set_state("sensor.it", state, unit=unit)
        await system.settle()
    assert noted(system) == expected


async def test_for_counts_while_the_state_lasts_and_not_across_a_restart(system):
    await install(system, "trigger: state, entity_id: sensor.it, to: open, for: {minutes: 5}")
    for state in ("open", "shut", "open"):
        system.home.set_state("sensor.it", state)
        await system.clock.advance(minutes=4)
    system.home.set_state("sensor.it", "open", battery=3)
    assert noted(system) == []
    await system.clock.advance(minutes=1)
    assert noted(system) == ["open"]

    system.home.set_state("sensor.it", "shut")
    system.home.set_state("sensor.it", "open")
    await system.restart()
    await system.clock.advance(hours=1)
    assert noted(system) == ["open"]


async def test_an_event_sets_off_a_trigger_unless_all_is_down(system):
    await install(system, "trigger: event, event_type: bell, event_data: {door: front}")
    await system.crash()
    system.home.fire("bell", door="front", press=1)
    await system.start()
    system.home.fire("bell", door="back", press=2)
    system.home.fire("bell", door="front", press=3)
    await system.settle()
    assert [data["event"]["data"]["press"] for _, data in system.home.calls] == [3]


async def test_a_trigger_needs_its_grant(system):
    await install(system, "trigger: state, entity_id: lock.door")
    with pytest.raises(PermissionDenied, match=r"add lock\.door under permissions\.states"):
        system.home.set_state("lock.door", "open")


async def test_a_job_hears_a_change_of_state(system):
    await install(system)
    job = await system.submit("app.until_open")
    for state in ("shut", "ajar", "open"):
        system.home.set_state("sensor.it", state)
    assert await system.result(job) == "ajar"


async def test_a_crash_while_a_state_is_expected_does_not_interrupt(system):
    await install(system)
    job = await system.submit("app.lock")
    await system.restart()
    system.home.set_state("lock.door", "locked")
    assert (await system.job(job))["state"] == "succeeded"
    assert len(system.home.calls) == 1


async def test_an_older_command_does_not_land_after_a_newer_one(system):
    code = """
from wcdcos import function

@function(retries=20, backoff=600)
async def switch(ctx, to: str, within: float):
    await ctx.action(f"switch.turn_{to}", {"entity_id": "switch.heater"}, available_within=within)
"""
    manifest = "api: 1\nname: app\npermissions: {actions: [switch.*]}"
    await system.install("app", {"app.yaml": manifest, "main.py": code})
    system.home.set_state("switch.heater", "unavailable")
    retrying = await system.submit("app.switch", {"to": "on", "within": 1})
    for to in ("on", "off"):
        await system.clock.advance(5)
        await system.submit("app.switch", {"to": to, "within": 300})
    await system.restart(seconds=5)

    system.home.set_state("switch.heater", "off")
    await system.clock.advance(3600)

    assert [name for name, _ in system.home.calls] == ["switch.turn_on", "switch.turn_off"]
    assert (await system.job(retrying))["state"] == "succeeded"

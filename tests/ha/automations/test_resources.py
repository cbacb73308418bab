"""Entities as an app's resources."""

MANIFEST = """\
api: 1
name: probe
permissions: {states: [sensor.soil_*]}
exports: {names: {}, changes: {}}
"""
CODE = """
from wcdcos import function

@function
async def names(ctx) -> list[str]:
    return await ctx.resource("entity://sensor").list()

@function
async def changes(ctx) -> str:
    soil = ctx.resource("entity://sensor.soil_north")
    async for _ in soil.watch():
        return (await soil.read()).state
"""


async def install(home):
    for name in ("soil_south", "soil_north", "balance"):
        home.hass.states.async_set(f"sensor.{name}", "10")
    home.write_app(name="probe", manifest=MANIFEST, code=CODE)
    await home.reload_apps()


async def test_a_list_holds_only_the_entities_that_the_app_may_read(home):
    await install(home)
    assert (await home.act("run_probe_names"))["result"] == [
        "entity://sensor.soil_north",
        "entity://sensor.soil_south",
    ]


async def test_a_watch_outlives_a_restart_and_takes_a_new_time_for_no_change(home):
    await install(home)
    job = await home.act("submit_job", function="probe.changes")
    await home.until(lambda: home.jobs(state="waiting"), hurry=False)
    await home.reload_entry()

    home.hass.states.async_set("sensor.soil_north", "10", force_update=True)
    assert (await home.act("wait_for_job", **job, timeout=0.3))["finished_at"] is None
    home.hass.states.async_set("sensor.soil_north", "11")

    assert (await home.act("wait_for_job", **job, timeout=30))["result"] == "11"

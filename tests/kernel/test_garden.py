"""The design's own example, from submit to result."""

import pytest

GARDEN = """
@function
async def fetch_forecast(ctx) -> str:
    return await ctx.step(lambda: "dry")

@function(retries=3, timeout=600, concurrency=2)
async def water_bed(ctx, bed: str) -> None:
    valve = f"valve.{bed}"
    try:
        await ctx.action("valve.open_valve", {"entity_id": valve}, repeatable=True)
        await ctx.sleep(300)
    finally:
        await ctx.action("valve.close_valve", {"entity_id": valve}, repeatable=True)
    await ctx.app.collection("watered").insert_new([{"id": bed}])
    await ctx.app.files.write(f"beds/{bed}.txt", bed)

@function
async def water(ctx) -> list[str]:
    forecast = await ctx.submit(fetch_forecast())
    beds = [await ctx.submit(water_bed(bed), after=[forecast]) for bed in ("north", "south")]
    await asyncio.gather(*beds)
    watered = await ctx.app.collection("watered").find(order_by="id")
    return [await ctx.app.files.read_text(f"beds/{bed['id']}.txt") for bed in watered]
"""


def valve_moves(system):
    return [name.removeprefix("valve.") for name, _ in system.home.calls]


@pytest.mark.parametrize("crash", [False, True])
async def test_valves_open_once_and_close_on_time(system, install, crash):
    await install(GARDEN)
    job = await system.submit("app.water")
    await system.clock.advance(seconds=10)
    if crash:
        await system.restart()

    await system.clock.advance(seconds=289)
    assert valve_moves(system) == ["open_valve"] * 2
    assert (await system.job(job))["state"] == "waiting"

    await system.clock.advance(seconds=1)
    assert valve_moves(system) == ["open_valve"] * 2 + ["close_valve"] * 2
    assert await system.result(job) == ["north", "south"]


async def test_a_cancel_after_a_restart_closes_the_valves(system, install):
    await install(GARDEN)
    job = await system.submit("app.water")
    await system.restart()

    await system.call("jobs.cancel", job_id=job)

    assert valve_moves(system) == ["open_valve"] * 2 + ["close_valve"] * 2
    jobs = (await system.call("jobs.list"))["jobs"]
    assert [it["state"] for it in jobs] == ["cancelled", "cancelled", "succeeded", "cancelled"]

"""One app with all of its parts: app.yaml, functions, a pipeline and an agent."""

# ruff: noqa: E501

import pytest

from tests.flows.test_agents import Model, call, finish
from wcdcos import JobFailed
from wcdcos_tools.paths import INTEGRATION

MANIFEST = """\
api: 1
name: garden
requirements: [httpx]        # wheels only, into the app's own environment; the usual UV_* settings apply
network: true                # default false
secrets: [weather_key]       # set in HA's UI or in secrets.yaml as wcdcos_garden_weather_key
permissions:                 # all that the app may do; anything else is denied
  app: [documents.read, documents.insert]       # may append, may not change or empty
  pipeline: [documents.read, documents.insert]
  actions: [valve.open_valve, valve.close_valve]
  targets: [valve.north, valve.south]           # optional; checked after areas and labels are resolved
  states: [sensor.soil_*]
  run: [accounting.totals]                      # other apps' exports
collections:
  readings: {append_only: true, indexes: [bed], search: [note]}
exports:
  water: {}                                     # the action wcdcos.run_garden_water
  report: {allow: [admins, automations, users, voice]}   # default: admins, automations
schedules:
  - {run: water, cron: "0 6 * * *", missed: once}   # missed: once (default), skip or all
"""
MAIN = '''\
import asyncio
from wcdcos import Context, function

@function(retries=3, timeout=600, concurrency=2)
async def water_bed(ctx: Context, bed: str) -> None:
    valve = f"valve.{bed}"
    try:
        await ctx.action("valve.open_valve", {"entity_id": valve}, repeatable=True)
        await ctx.sleep(300)                     # survives a restart
    finally:
        await ctx.action("valve.close_valve", {"entity_id": valve}, repeatable=True, expect={valve: "closed"})

@function
async def water(ctx: Context) -> int:
    """Water every bed once the forecast is in."""
    forecast = await ctx.submit(fetch_forecast())
    beds = [await ctx.submit(water_bed(bed), after=[forecast]) for bed in ("north", "south")]
    await asyncio.gather(*beds)                  # jobs are promises
    return len(beds)
'''
REST = """
@function
async def fetch_forecast(ctx): ...

@function
async def report(ctx): ...
"""
PIPELINE = """\
# pipelines/monthly.yaml
inputs:
  month: {selector: {text: {}}}
steps:
  totals:
    run: accounting.totals
    with: {month: "{{ inputs.month }}"}
  tell:
    action: notify.notify
    with: {message: "Spent {{ steps.totals.spent }}"}
result: "{{ steps.totals }}"
"""
AGENT = """\
# agents/spending.yaml
description: Answers questions about spending.
instructions: Answer from the transactions only.
model: ai_task.local            # default: HA's preferred AI Task entity
tools:
  - run: accounting.find_transactions
  - action: notify.notify
    confirm: true               # a person approves each call
output:
  answer: {selector: {text: {}}}
max_turns: 8
"""
GRANTING_ALL = (
    MANIFEST.replace("accounting.totals", "accounting.*")
    .replace("actions: [", "actions: [notify.notify, ")
    .replace("permissions:", "permissions:\n  models: true\n  approvals: true")
)


@pytest.fixture
async def install(system):
    await system.install(INTEGRATION / "apps" / "accounting")

    async def install(manifest):
        flows = {"pipelines/monthly.yaml": PIPELINE, "agents/spending.yaml": AGENT}
        await system.install("garden", {"app.yaml": manifest, "main.py": MAIN + REST} | flows)

    return install


async def test_the_beds_are_watered_though_the_flows_lack_grants(system, install):
    await install(MANIFEST)
    for bed in ("north", "south"):
        system.home.set_state(f"valve.{bed}", "closed")

    await system.clock.advance(hours=6, minutes=5)

    moves = [name for name, _ in system.home.calls]
    assert moves == ["valve.open_valve"] * 2 + ["valve.close_valve"] * 2
    with pytest.raises(JobFailed, match=r"add notify\.notify under permissions\.actions"):
        await system.run("garden.monthly", month="2026-01")
    with pytest.raises(JobFailed, match=r"add accounting\.find_transactions under permissions"):
        await system.run("garden.spending", prompt="How much?")


async def test_the_flows_run_until_their_grant_is_taken_back(system, install):
    await install(GRANTING_ALL)
    Model(system, call("accounting.find_transactions"), finish())
    assert (await system.run("garden.monthly", month="2026-01"))["count"] == 0
    assert list(await system.run("garden.spending", prompt="How much?")) == ["answer"]

    await install(GRANTING_ALL.replace("accounting.*", ""))

    with pytest.raises(JobFailed, match=r"add accounting\.totals under permissions\.run"):
        await system.run("garden.monthly", month="2026-01")

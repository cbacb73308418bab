"""Random pipelines end alike, whether their run does the calculations or each is left to a job."""

import json
import random
from contextlib import suppress

import pytest

from tests.kernel.conftest import OPEN_PERMISSIONS
from wcdcos import Conflict
from wcdcos.flows.pipelines.children import Children
from wcdcos.testing import System
from wcdcos.testing.integration import kernel_module

SENSORS = "sensor.a", "sensor.b"
ADMIN = kernel_module().Identity.user("ann", is_admin=True)
NARROW = {"states": ["sensor.a"], "actions": ["test.did"]}


def random_step(dice, name, earlier):
    def operand():
        sensor = dice.choice(SENSORS)
        reads = [f"states('{sensor}')", f"states('{sensor}') | float", "range(1000) | random", "7"]
        return dice.choice(reads + [f"steps.{it}" for it in [*earlier][-2:]] * 2)

    items = f"{{{{ [{operand()}, {operand()}] }}}}"
    sensor = dice.choice(SENSORS)
    step = dice.choice(
        [
            *[{"value": items}] * 4,
            {"sort": items},
            {"sort": items, "with": {"by": "missing"}},
            {"join": items},
            {"condition": f"{{{{ {operand()} | string | length is odd }}}}"},
            {"condition": {"condition": "state", "entity_id": sensor, "state": "1"}},
            {"action": "test.did", "with": {"step": name, "items": items}, "repeatable": True},
            {"sleep": dice.choice([60, 600])},
        ]
    )
    conditions = [it for it in earlier if "condition" in earlier[it]]
    if conditions and dice.random() < 0.3:
        step["else"] = dice.choice(conditions)
    elif earlier and dice.random() < 0.7:
        step["after"] = dice.choice([*earlier][-2:])
    if "condition" not in step and dice.random() < 0.2:
        step["if"] = f"{{{{ is_state('{sensor}', '1') }}}}"
    return step | ({"on_error": "continue"} if dice.random() < 0.15 else {})


async def install(system, steps):
    pipeline = {"steps": steps, "result": {it: f"{{{{ steps.{it} }}}}" for it in steps}}
    manifest = f"api: 1\nname: app\n{OPEN_PERMISSIONS}"
    await system.install("app", {"app.yaml": manifest, "pipelines/p.yaml": json.dumps(pipeline)})


def cut_power_at_next_record(kernel):
    """Gives a list that gains an item when it happens."""
    db, cuts = kernel._system.db, []
    commit, sql = db.commit, "SELECT total(turn) FROM records"
    before = db.value(sql)

    def commit_and_cut():
        commit()
        if db.value(sql) != before:
            cuts.append(kernel.writer.refuse_work())

    db.commit = commit_and_cut
    return cuts


async def start(system, cuts):
    """If `cuts`, power is lost after each commit until there is nothing left to do."""
    await system.open()
    while cuts:
        cuts = cut_power_at_next_record(system.kernel)
        await system.kernel.activate()
        await system.settle()
        await system.crash()
        await system.open()
    await system.kernel.activate()
    await system.settle()


async def story(folder, seed, cuts):
    """What is to be seen after each thing that the user does."""
    dice, steps, seen = random.Random(seed), {}, []
    for name in "abcdefg"[: dice.randint(3, 7)]:
        steps[name] = random_step(dice, name, steps)

    def change_states():
        for sensor in SENSORS:
            system.home.set_state(sensor, dice.choice(["1", "1", "22", "333", "unavailable"]))

    async with System(folder) as system:
        await install(system, steps)
        change_states()
        await system.crash()
        await system.open()
        await system.submit("app.p", **({"grants": NARROW} if seed % 5 == 4 else {}))
        for _ in range(6):
            await system.crash()
            await start(system, cuts)
            run, children = await system.job("j1"), await system.jobs(parent_id="j1")
            done = [
                (it["label"], (await system.job(it["job_id"]))["result"])
                for it in children
                if it["state"] == "succeeded"
            ]
            acts = {json.dumps(it) for it in system.home.calls}
            nodes = (await system.call("jobs.graph", job_id="j1"))["nodes"]
            drawn = sorted((it["label"] or "", *it["counts"]) for it in nodes)
            seen.append((run["state"], run["result"], sorted(done, key=str), acts, drawn))
            assert (run["error"] or {}).get("code") != "replay_diverged", run["error"]
            assert len(dict(done)) == len(done)
            if run["state"] == "succeeded":
                assert all(run["result"][step] in (result, None) for step, result in done)
                break
            change_states()
            if dice.random() < 0.3:
                name = dice.choice([*steps])
                earlier = {it: steps[it] for it in steps if it < name}
                if "condition" not in steps[name]:
                    steps[name] = random_step(dice, name, earlier)
                    await install(system, steps)
            if run["finished_at"]:
                await system.crash()
                await system.open()
                failed = {
                    it["label"]: it["job_id"] for it in children[::-1] if it["state"] == "failed"
                }
                if failed and dice.random() < 0.3:
                    with suppress(Conflict):
                        await system.call("jobs.retry", job_id=failed[min(failed)])
                with suppress(Conflict):
                    await system.call("jobs.retry", job_id="j1")
            elif dice.random() < 0.3:
                await system.call("jobs.cancel", job_id="j1")
            else:
                await system.crash()
                await system.clock.advance(minutes=dice.choice([2, 11]))
        await system.crash()
        await system.start()
        only = {"_only": {"step": dice.choice([*steps]), "runs": ["j1"]}}
        alone = await system.job(
            await system.kernel.submit_attached(ADMIN, ("app.p", {}), only, "a")
        )
    return seen, alone["state"], (alone["error"] or {}).get("code")


@pytest.mark.parametrize("seed", [*range(12), 64, 100, 110, 182, 200, 202])
async def test_through_power_cuts_edits_cancels_and_retries(tmp_path, monkeypatch, seed):
    calculated = await story(tmp_path / "calculated", seed, cuts=seed % 2)
    never = property(lambda _: False, lambda *_: None)
    monkeypatch.setattr(Children, "may_calculate", never, raising=False)
    assert calculated == await story(tmp_path / "jobs", seed, cuts=False)

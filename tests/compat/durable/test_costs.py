"""A run's cost grows with what it does, not with what it holds or what happens around it."""

import pytest

from custom_components.wcdcos.bridge.automations.durable import loading, packer
from custom_components.wcdcos.kernel import SYSTEM

from .test_runs import GATE, HOUR, open_gate, say

ITEMS = [{"n": number, "$type": "part", "text": "Some words. " * 20} for number in range(40)]
EACH = say("{{ repeat.item.n }}")


def loop(*steps):
    return {"repeat": {"for_each": "{{ trigger.event.data.given }}", "sequence": list(steps)}}


async def stored(home, sql):
    return await home.kernel.run(lambda system: system.db.column(sql))


async def test_a_loop_packs_and_writes_its_list_once(home, monkeypatch):
    packed, pack = [], packer.pack
    monkeypatch.setattr(packer, "pack", lambda it: packed.append(len(str(it))) or pack(it))
    await home.define(loop(EACH), GATE)
    await stored(home, "CREATE TEMP TABLE written (size)")
    await stored(
        home,
        "CREATE TEMP TRIGGER note AFTER INSERT ON checkpoint_parts"
        " BEGIN INSERT INTO written VALUES (length(new.content)); END",
    )
    await home.go(given=ITEMS)
    assert home.said == list(range(40))
    # As the trigger's data, and as the loop's items.
    assert len(await stored(home, "SELECT * FROM written")) == 2
    assert sum(size > 4000 for size in packed) <= 2
    assert max(await stored(home, "SELECT length(checkpoint) FROM checkpoints")) < 4000
    assert len(await stored(home, "SELECT name FROM checkpoint_parts")) == 1
    await open_gate(home)
    assert await stored(home, "SELECT name FROM checkpoint_parts") == []


@pytest.mark.parametrize("by", ["restart", "retry"])
async def test_a_long_list_is_there_when_the_run_goes_on(home, by):
    pause = {"if": "{{ repeat.index == 20 }}", "then": [GATE]}
    await home.define(loop(pause, EACH), say("{{ trigger.event.data.given[-1]['$type'] }}"))
    await home.go(given=ITEMS)
    if by == "restart":
        await home.restart()
    else:
        [job] = await home.jobs()
        for syscall in ("jobs.cancel", "jobs.retry"):
            await home.kernel.call(SYSTEM, syscall, job_id=job["job_id"])
            await home.settle()
    await home.settle()
    await open_gate(home)
    assert home.said == [*range(40), "part"]


async def test_a_run_whose_list_is_lost_says_so(home):
    await home.define(loop(GATE))
    await home.go(given=ITEMS)
    await stored(home, "DELETE FROM checkpoint_parts")
    await home.restart()
    await home.settle()
    [job] = await home.jobs()
    assert "variables is missing" in job["error"]["message"]


async def test_a_run_that_waits_for_a_device_does_not_look_when_others_load(home, monkeypatch):
    states = home.hass.states
    states.async_set("valve.a", "open")
    await home.define(say(1), HOUR, say(2, "valve.close_valve", target={"entity_id": "valve.a"}))
    await home.go()
    await home.kill()
    states.async_remove("valve.a")
    await home.boot_later(3600)
    await home.until(lambda: any(it.root.index == 2 for it in home.engine.journal.live.values()))
    looks, look = [], loading.lacking_for
    monkeypatch.setattr(loading, "lacking_for", lambda *it: looks.append(1) or look(*it))
    states.async_set("sensor.other", "1")
    home.offer("other.action")
    await home.settle()
    assert not looks
    states.async_set("valve.a", "open")
    await home.finish()
    assert home.said == [1, 2]

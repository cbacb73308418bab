"""What a durable run does beside making its calls: modes, endings, restarts and failures."""

import asyncio
import json
import os

import pytest
from homeassistant.components.trace.util import async_get_trace, async_list_traces
from homeassistant.core import CoreState
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers import script as engine
from homeassistant.setup import async_setup_component

from custom_components.wcdcos.bridge.automations.durable import checkpoints, loading
from custom_components.wcdcos.bridge.compat import scenes, script_entities, script_runs
from custom_components.wcdcos.bridge.host.devices.ordering import ORDERING, Ordering
from custom_components.wcdcos.kernel import SYSTEM

HOUR = {"delay": 3600}
GATE = {"wait_for_trigger": [{"trigger": "event", "event_type": "open"}]}
WHO = "{{ trigger.event.data.who }}"


def say(n, action="notify.say", **more):
    return {"action": action, "data": {"n": n}} | more


async def open_gate(home):
    home.hass.bus.async_fire("open")
    await home.settle()


async def test_home_assistant_looks_as_expected(home, monkeypatch):
    for reliance in (script_runs.SCRIPT_RUNS, scenes.SCENES, *script_entities.ENTITIES.values()):
        assert reliance.check(home.hass), reliance.name

    async def changed(self, log_exceptions, more): ...

    monkeypatch.setattr(engine._ScriptRun, "_async_step", changed)
    assert not script_runs.SCRIPT_RUNS.check(home.hass)


async def test_it_runs_natively_in_a_release_that_has_changed(home, monkeypatch):
    monkeypatch.setattr(script_runs.SCRIPT_RUNS, "holds", False)
    await home.define(say(1), GATE, say(2))
    await home.go()
    await open_gate(home)
    assert home.said == [1, 2]
    assert await home.jobs() == []


async def test_commits(home):
    await home.define(say(1), say(2))
    before = home.commits
    await home.go()
    assert (home.said, home.commits) == ([1, 2], before)

    await home.define(say(3), say(4), HOUR)
    counts, before = [], home.commits
    home.at_point = lambda: len(counts) < len(home.calls) - 2 and counts.append(home.commits)
    await home.go()
    assert (counts, home.commits) == ([before + 1, before + 2], before + 3)


@pytest.mark.parametrize(
    ("mode", "said", "states"),
    [
        ("single", "a A", ["succeeded"]),
        ("restart", "a b c C", ["cancelled", "cancelled", "succeeded"]),
        ("queued", "a A b B", ["succeeded"] * 2),
        ("parallel", "a b A B", ["succeeded"] * 2),
    ],
)
async def test_modes_and_max_hold_across_a_restart(home, mode, said, states):
    await home.define(say(WHO), GATE, say(WHO.replace(" }}", " | upper }}")), mode=mode, max=2)
    await home.go(who="a")
    await home.go(who="b")
    runs = home.current()
    await home.restart()
    await home.settle()
    assert home.current() == runs
    await home.go(who="c")
    await open_gate(home)
    await open_gate(home)
    assert (home.said, await home.states()) == (said.split(), states)


@pytest.mark.parametrize("mode", ["single", "restart", "queued", "parallel"])
async def test_a_burst_finds_no_gap_where_a_commit_is(home, mode):
    said = []
    for durable in (False, True):
        steps = say(WHO), {"sequence": [say("more")]}, {"if": "{{ false }}", "then": HOUR}
        await home.define(*steps, mode=mode, durable=durable)
        for who in "abc":
            home.hass.bus.async_fire("go", {"who": who})
        await home.finish()
        said.append(home.said)
        home.calls.clear()
    assert said[0] == said[1]


async def test_turning_off_and_editing_stop_it_for_good_and_a_plain_reload_does_not(home):
    await home.define(GATE, say(1))
    await home.go()
    await home.act("automation.reload")
    assert await home.states() == ["waiting"]
    await home.act("automation.turn_off", entity_id="automation.it")
    home.cut_power()
    await home.restart()
    assert await home.states() == ["cancelled"]

    await home.act("automation.turn_on", entity_id="automation.it")
    await home.go()
    await home.define(GATE, say(2))
    await home.go()
    await home.kill()
    await home.define(GATE, say(3))
    await home.boot()
    await open_gate(home)
    assert home.said == []
    assert ["edited" in job["error"]["message"] for job in await home.jobs()] == [False, True, True]


@pytest.mark.parametrize(("action", "said"), [("notify.say", [1]), ("light.turn_on", [])])
async def test_a_new_release_may_spell_the_same_steps_otherwise(home, monkeypatch, action, said):
    await home.define(GATE, say(1))
    await home.go()
    await home.kill()
    monkeypatch.setattr(checkpoints, "__version__", "2099.1")
    await home.define(GATE, say(1, action, metadata={}))
    await home.boot()
    await home.settle()
    await open_gate(home)
    assert home.said == said


async def test_a_job_that_is_cancelled_stops_its_run_and_a_retry_goes_on(home):
    await home.define(say(1), GATE, say(2))
    await home.go()
    [job] = await home.jobs()
    assert (job["label"], job["arguments"]["source"]) == ("It", "automation.it")
    assert [it["path"] for it in job["waiting_for"]] == ["action/1"]
    await home.kernel.call(SYSTEM, "jobs.cancel", job_id=job["job_id"])
    await home.finish()
    await open_gate(home)
    assert home.said == [1]
    await home.kernel.call(SYSTEM, "jobs.retry", job_id=job["job_id"])
    await home.until(home.current)
    await open_gate(home)
    assert (home.said, await home.states()) == ([1, 2], ["succeeded"])


async def test_a_retry_takes_the_failed_step_again(home):
    await home.define(say(1), {"delay": 0.001}, {"sequence": [say(2, "late.comer")]}, say(3))
    await home.go()
    await home.finish()
    [job] = await home.jobs()
    assert "late.comer" in job["error"]["message"]
    home.offer("late.comer")
    await home.kernel.call(SYSTEM, "jobs.retry", job_id=job["job_id"])
    await home.until(lambda: 3 in home.said)
    assert (home.said, await home.states()) == ([1, 2, 3], ["succeeded"])


async def test_context_traces_and_last_triggered(home):
    hass = home.hass
    await home.define(say(1), {"if": "{{ true }}", "then": [GATE, say("{{ this.entity_id }}")]})
    await home.go()
    began = hass.states.get("automation.it").attributes["last_triggered"]
    await home.kill()
    script_entities.get(hass, "automation.it").script.last_triggered = None
    await home.boot()
    await home.settle()
    await open_gate(home)
    assert home.said == [1, "automation.it"]
    assert home.calls[0].context.id == home.calls[1].context.id
    assert abs(hass.states.get("automation.it").attributes["last_triggered"] - began).seconds < 1
    last = (await async_list_traces(hass, "automation", "automation.it"))[-1]
    trace = await async_get_trace(hass, "automation.it", last["run_id"])
    assert list(trace["trace"]) == ["trigger/0", "action/1", "action/1/then/0", "action/1/then/1"]
    assert (trace["script_execution"], trace["trigger"]) == ("finished", "event 'go'")


async def test_a_script_by_its_variable_responds(home):
    steps = [GATE, {"variables": {"r": {"n": "{{ x }}"}}}, {"stop": "", "response_variable": "r"}]
    await home.load(script={"s": {"variables": {"wcdcos_durable": True}, "sequence": steps}})
    asked = asyncio.create_task(home.act("script.s", respond=True, x=4))
    await home.settle()
    await open_gate(home)
    assert await asked == (await home.jobs())[0]["result"] == {"n": 4}


@pytest.mark.parametrize(
    "call",
    [
        {"action": "script.s"},
        {"action": "{{ 'scr' ~ 'ipt.s' }}"},
        {"action": "automation.trigger", "target": {"entity_id": "automation.other"}},
    ],
)
async def test_what_it_waits_for_is_durable_with_it(home, call):
    inner = [say(2), GATE, say(3)]
    await home.define(say(1), call, say(4), script={"s": {"sequence": inner}})
    other = {"id": "other", "alias": "Other", "triggers": [], "actions": inner}
    await home.load([*home._config["automation"], other], home._config["script"])
    await home.go()
    await home.restart()
    await home.settle()
    assert home.current("script.s") + home.current("automation.other") == 1
    await open_gate(home)
    assert (home.said, await home.states()) == ([1, 2, 3, 4], ["succeeded"])


@pytest.mark.parametrize(
    ("action", "data", "repeats"),
    [
        ("valve.close_valve", {}, True),
        ("light.turn_on", {"brightness": 3}, True),
        ("light.turn_on", {"brightness_step": 3}, False),
        ("light.toggle", {}, False),
        ("rest_command.turn_on", {}, False),
    ],
)
async def test_an_action_whose_outcome_is_hidden(home, action, data, repeats):
    home.offer(action)
    await home.define({"action": action, "data": data | {"n": 1}}, {"delay": 0.001}, say(2))
    home.at_point = lambda: home.calls and home.cut_power()
    await home.go()
    await home.restart()
    await home.finish()
    assert home.said == ([1, 1, 2] if repeats else [1, 2])
    [job] = await home.jobs()
    assert ("not repeated" in json.dumps(job["processes"])) != repeats


async def test_a_native_run_of_the_same_script_stays_out_of_the_job(home):
    script = {"s": {"mode": "parallel", "sequence": [{"sequence": [say("{{ n }}"), GATE]}]}}
    await home.define({"action": "script.s", "data": {"n": 1}}, say(3), script=script)
    await home.go()
    await home.act("script.turn_on", entity_id="script.s", variables={"n": 2})
    assert home.said == [1, 2]
    await home.restart()
    await home.settle()
    assert home.current("script.s") == 1


async def test_a_script_that_is_turned_on_begins_before_its_caller_goes_on(home):
    script = {"s": {"sequence": [say(1), {"sequence": [say(2)]}, GATE]}}
    await home.define({"action": "script.turn_on", "entity_id": "script.s"}, say(3), script=script)
    home.label("script.s")
    await home.go()
    assert (home.said, await home.states()) == ([1, 2, 3], ["waiting"])


async def test_branches_that_have_ended_stay_so(home):
    branches = [GATE, say(1, "light.turn_on"), say(2, "light.turn_off")]
    await home.define({"parallel": branches}, say(3))
    before, counts = home.commits, []
    home.at_point = lambda: home.calls and counts.append(home.commits - before)
    await home.go()
    await home.restart()
    await home.settle()
    await open_gate(home)
    assert (home.said, await home.states(), counts[0]) == ([1, 2], ["failed"], 1)


async def test_a_delay_keeps_its_deadline(home):
    await home.define(say(1), HOUR, say(2))
    await home.go()
    [before] = (await home.jobs())[0]["waiting_for"]
    await home.restart()
    await home.settle()
    assert (await home.jobs())[0]["waiting_for"] == [before]
    await home.restart(down_for=10 * 86_400)
    await home.finish()
    assert home.said == [1, 2]


@pytest.mark.parametrize("together", ["runs", "branches"])
async def test_overdue_waits_end_in_the_order_of_their_deadlines(home, together):
    def after(minutes):
        return [{"delay": {"minutes": minutes}}, say(f"{minutes}a"), say(f"{minutes}b")]

    if together == "runs":
        await home.define(*after("{{ trigger.event.data.n }}"), mode="parallel")
        for n in (30, 10, 20):
            await home.go(n=n)
    else:
        await home.define({"parallel": [{"sequence": after(n)} for n in (30, 10, 20)]})
        await home.go()
    await home.restart(down_for=2400)
    await home.finish()
    assert home.said == ["10a", "10b", "20a", "20b", "30a", "30b"]


@pytest.mark.parametrize(
    ("text", "loading_as"),
    [
        ("{{ states('sensor.' ~ 'door') }}", "unavailable"),
        ("{{ states(trigger.event.data.id) }}", "unavailable"),
        ("{{ states.sensor | map(attribute='state') | join }}", "unavailable"),
        ("{{ states('sensor.door') }}", "unknown"),
    ],
)
async def test_a_template_waits_for_what_it_reads(home, text, loading_as):
    states = home.hass.states
    states.async_set("sensor.door", "open")
    await home.define(GATE, say(text))
    await home.go(id="sensor.door")
    await home.kill()
    states.async_set("sensor.door", loading_as, {"restored": loading_as == "unavailable"})
    await home.boot()
    await home.settle()
    await open_gate(home)
    states.async_set("sensor.door", "open")
    await home.finish()
    assert home.said == ["open"]


async def test_a_scene_waits_for_its_devices(home):
    hass = home.hass
    assert await async_setup_component(hass, "scene", {})
    await hass.async_block_till_done()
    hass.states.async_set("light.a", "off")
    await home.act("scene.create", scene_id="bright", entities={"light.a": "on"})
    await home.define(GATE, {"scene": "scene.bright"})
    await home.go()
    await home.kill()
    hass.states.async_remove("light.a")
    await home.boot()
    await home.settle()
    await open_gate(home)
    hass.states.async_set("light.a", "off")
    await home.finish()
    assert [call.data["entity_id"] for call in home.calls] == ["light.a"]


async def test_a_missed_template_trigger_names_the_change(home):
    home.hass.states.async_set("sensor.a", "1")
    change = "{{ wait.trigger.from_state.state }} to {{ wait.trigger.to_state.state }}"
    await home.define({"wait_for_trigger": [TEMPLATE]}, say(change))
    await home.go()
    await home.kill()
    home.hass.states.async_set("sensor.a", "9")
    await home.boot()
    await home.finish()
    assert home.said == ["1 to 9"]


async def test_the_label_goes_to_the_disk_at_once(home, monkeypatch):
    await home.define(GATE, durable=False)
    delays, store = [], er.async_get(home.hass)._store
    monkeypatch.setattr(store, "async_delay_save", lambda data, delay: delays.append(delay))
    home.label("automation.it")
    assert delays[-1] == 0


async def test_only_a_resumed_run_waits_for_its_devices(home, monkeypatch):
    states = home.hass.states
    valves = ["valve.a", "valve.gone", "valve.orphan"]
    close = say("close", "valve.close_valve", target={"entity_id": valves})
    states.async_set("valve.orphan", "unavailable", {"restored": True})
    read = {"variables": {"which": "sensor.b"}}, {"variables": {"b": "{{ states(which) }}"}}
    test = {"sequence": [*read, {"condition": "template", "value_template": "{{ b == 'dry' }}"}]}
    states.async_set("valve.a", "open")
    states.async_set("sensor.b", "dry")
    await home.define(say(1), HOUR, close, test, say(2))
    await home.go()
    await home.kill()
    states.async_remove("valve.a")
    states.async_set("sensor.b", "unavailable")
    await home.boot_later(3600)
    await home.until(lambda: any(it.root.index == 2 for it in home.engine.journal.live.values()))
    [waiting] = (await home.jobs())[0]["waiting_for"]
    assert (home.said, waiting["kind"], waiting["entities"]) == ([1], "devices", ["valve.a"])
    states.async_set("valve.a", "open")
    await home.settle()
    assert home.said == [1, "close"]
    states.async_set("sensor.b", "dry")
    await home.finish()
    assert home.said == [1, "close", 2]

    monkeypatch.setattr(loading, "SECONDS", 0.05)
    await home.go()
    states.async_set("valve.a", "unavailable")
    await home.restart(down_for=3600)
    await home.finish()
    assert home.said[3:] == [1, "close", 2]


async def test_a_call_that_waited_does_not_undo_a_newer_one(home):
    hass, lamps = home.hass, {"entity_id": ["light.a", "light.b"]}
    ordering = hass.data[ORDERING] = Ordering(hass)
    hass.bus.async_listen("call_service", ordering.hear)
    hass.services.async_register("light", "turn_off", lambda call: None)
    await home.define(say(1), GATE, say(2, "light.turn_on", target=lamps))
    for state in ("off", "unavailable"):
        for lamp in lamps["entity_id"]:
            hass.states.async_set(lamp, state)
        await (home.go() if state == "off" else home.restart())
    await home.settle()
    await open_gate(home)
    await home.act("light.turn_off", entity_id="light.a")
    for lamp in lamps["entity_id"]:
        hass.states.async_set(lamp, "off")
    await home.finish()
    assert home.calls[-1].data == {"n": 2, "entity_id": ["light.b"]}


async def test_no_new_run_is_stored_on_a_full_disk(home, monkeypatch):
    await home.define(say(1), GATE, say(2))
    full = os.statvfs_result((4096, 4096, 10**6, 0, 0, 1, 1, 1, 0, 255))
    with monkeypatch.context() as patch:
        patch.setattr(os, "statvfs", lambda path: full)
        await home.go()
        assert (home.said, await home.jobs()) == ([1], [])
    await home.jobs()
    await home.settle()
    assert await home.states() == ["waiting"]


async def test_a_scene_that_it_created_comes_back(home):
    hass = home.hass
    assert await async_setup_component(hass, "scene", {})
    await hass.async_block_till_done()
    hass.states.async_set("light.a", "on", {"brightness": 7})
    create = {"action": "scene.create", "data": {"scene_id": "was", "snapshot_entities": "light.a"}}
    await home.define(create, GATE)
    await home.go()
    await home.kill()
    await home.act("scene.delete", entity_id="scene.was")
    await home.boot()
    await home.settle()
    assert scenes.states_of(hass, "scene.was")["light.a"].attributes == {"brightness": 7}


STATE = {"trigger": "state", "entity_id": "sensor.a"}
NUMBER = {"trigger": "numeric_state", "entity_id": "sensor.a", "above": 5}
TEMPLATE = {"trigger": "template", "value_template": "{{ is_state('sensor.a', '9') }}"}


@pytest.mark.parametrize("trigger", [STATE | {"to": "9"}, STATE, NUMBER, TEMPLATE])
@pytest.mark.parametrize("late", [False, True])
async def test_a_wait_for_a_trigger_is_judged_by_the_state_before(home, trigger, late):
    states = home.hass.states

    async def restart(state):
        await home.kill()
        states.async_set("sensor.a", "unavailable" if late else state)
        await home.boot()
        await home.settle()
        states.async_set("sensor.a", state)
        await home.settle()

    await home.define({"wait_for_trigger": [trigger | {"id": "x"}]}, say("{{ wait.trigger.id }}"))
    states.async_set("sensor.a", "9")
    await home.go()
    await restart("9")
    assert home.said == []
    await home.act("automation.turn_off", entity_id="automation.it")
    await home.act("automation.turn_on", entity_id="automation.it")
    states.async_set("sensor.a", "1")
    await home.go()
    await restart("9")
    assert home.said == ["x"]


@pytest.mark.parametrize("trigger", [STATE | {"to": "9"}, NUMBER, TEMPLATE])
@pytest.mark.parametrize(("state", "said"), [("9", [1, True]), ("1", [1])])
async def test_the_for_of_a_wait_keeps_its_deadline(home, trigger, state, said):
    home.hass.states.async_set("sensor.a", "1")
    wait = {"wait_for_trigger": [trigger | {"for": 600}], "timeout": 7200}
    await home.define(say(1), wait, say("{{ wait.completed }}"))
    await home.go()
    home.hass.states.async_set("sensor.a", "9")
    await home.settle()
    await home.restart(down_for=300)
    await home.settle()
    await home.kill()
    assert home.said == [1]
    home.hass.states.async_set("sensor.a", state)
    await home.boot_later(300)
    await home.settle()
    assert home.said == said


async def test_a_time_that_it_waits_for_is_not_missed(home):
    wait = {"wait_for_trigger": [{"trigger": "time", "at": "03:21:07"}]}
    await home.define(say(1), wait, say("{{ wait.trigger.platform }}"))
    await home.go()
    await home.restart(down_for=90_000)
    await home.finish()
    assert home.said == [1, "time"]


async def test_a_stop_of_home_assistant_ends_no_job(home):
    script = {"s": {"sequence": [{"sequence": [HOUR]}]}}
    await home.define(say(1), {"sequence": [{"action": "script.s"}, say(2)]}, script=script)
    await home.go()
    home.hass.set_state(CoreState.stopping)
    await engine._async_stop_scripts_at_shutdown(home.hass, None)
    home.hass._cancel_cancellable_timers()
    for timer in list(home.hass.loop._scheduled):
        if "_async_stop_scripts_after_shutdown" in repr(timer._args):
            timer.cancel()
    await home.finish()
    assert (home.said, await home.states()) == ([1], ["waiting"])
    await home.kill()
    home.hass.set_state(CoreState.running)
    await home.boot_later(3600)
    await home.finish()
    assert home.said == [1, 2]


async def test_it_goes_on_without_the_kernel_and_is_stored_when_that_is_back(home):
    await home.define(say(1), GATE, say(2), GATE, say(3))
    await home.go()
    await home.close()
    await open_gate(home)
    await home.until(lambda: home.said == [1, 2])
    await home.open()
    await home.until(lambda: not home.engine.journal.ahead)
    await home.hass.async_add_executor_job(lambda: None)
    await home.until(lambda: not home.engine.journal._store._write_lock.locked())
    await home.restart()
    await home.settle()
    await open_gate(home)
    assert (home.said, await home.states()) == ([1, 2, 3], ["succeeded"])


async def test_what_went_on_without_the_kernel_does_not_run_again(home):
    await home.define(say(1), GATE, say(2), HOUR)
    await home.go()
    await home.close()
    await open_gate(home)
    await home.until(lambda: home.said == [1, 2])
    await home.restart()
    await home.settle()
    await open_gate(home)
    assert (home.said, await home.states()) == ([1, 2], ["cancelled"])


@pytest.mark.parametrize(
    ("steps", "more", "is_held"),
    [
        ([HOUR, say(1, "lock.unlock")], {}, True),
        ([HOUR, say(1, "switch.turn_off"), {"action": "script.s"}], {}, True),
        ([HOUR, say(1, "lock.unlock")], {"variables": {"wcdcos_late_limit": "03:00"}}, False),
        ([say(1), HOUR, say(1, "lock.unlock")], {}, False),
        (
            [{"if": "{{ true }}", "then": [HOUR, say(1, "valve.close_valve")], "else": say(2)}],
            {},
            False,
        ),
    ],
)
async def test_a_late_run_that_has_not_acted_is_held(home, steps, more, is_held):
    await home.define(*steps, script={"s": {"sequence": [say(2)]}}, **more)
    await home.go()
    home.calls.clear()
    await home.restart(down_for=3 * 3600)
    home.kernel.host["ha.confirm"] = lambda call: asyncio.Event().wait()
    await home.finish()
    assert (home.said, await home.states()) == (
        ([], ["blocked"]) if is_held else ([1], ["succeeded"])
    )

"""Durable automations and `for`, sequences and apps' triggers, beside plain automations."""

import json
import time

from wcdcos_tools.harness import wait_until

from .stage import NOTHING, OTHERS, part

UNFINISHED = "queued", "running", "waiting", "scheduled"
DURABLE = {"variables": {"wcdcos_durable": True}}


def doors(count):
    return [f"binary_sensor.door_{number}" for number in range(count)]


def write(stage, count, alias="Door", **more):
    """Each automation has a `for`, a condition with one, a short delay, a script and a wait."""
    automations = [
        {
            "id": f"door{number}",
            "alias": f"{alias} {number}",
            "triggers": [
                {"trigger": "state", "entity_id": door, "to": "on"},
                {"trigger": "state", "entity_id": door, "to": "ajar", "for": "01:00:00"},
            ],
            "conditions": {
                "not": {"condition": "state", "entity_id": door, "state": "x", "for": 9}
            },
            "actions": [
                NOTHING,
                {"delay": 0.001},
                {"action": f"script.chime_{number}"},
                {"wait_for_trigger": {"trigger": "state", "entity_id": door, "to": "off"}},
                NOTHING,
            ],
        }
        | more
        for number, door in enumerate(doors(count))
    ]
    scripts = {f"chime_{number}": {"sequence": [NOTHING]} for number in range(count)}
    stage.write_files(
        {"automations.yaml": json.dumps(automations), "scripts.yaml": json.dumps(scripts)}
    )


@part(50, 500)
def durable(stage, count):
    write(stage, count)
    stage.boot()
    entities = doors(count)

    def cycle(kind):
        def timed(work):
            return stage.timed(f"{kind}: {work}", count, f"Plain: {work}" * (kind != "Plain"))

        stage.set_states(entities, "off")
        with timed("all begin a `for`"):
            stage.set_states(entities, "ajar")
        with timed("all run at once"):
            stage.set_states(entities, "on")
            stage.until_called(2 * count)
            stage.set_states(entities, "off")
            stage.until_called(count)
        write(stage, count, kind)
        with timed("reload, all edited"):
            stage.call("automation.reload")
        with timed("the panel's list"):
            stage.command("wcdcos/automations")
        stage.set_states(entities, "on")
        stage.until_called(2 * count)
        with timed("list the jobs"):
            stage.syscall("jobs.browse")
        stage.stop()
        with timed("start, all waiting"):
            stage.start()

    cycle("Plain")
    listed = [it["entity_id"] for it in stage.command("wcdcos/automations")["items"]]
    with stage.timed("Label all Durable", count):
        stage.command("wcdcos/automations/set", entity_ids=listed, durable=True)
    cycle("Durable")
    with stage.timed("Durable: all go on", count):
        stage.set_states(entities, "off")
        stage.until_called(count)


@part(50, 500)
def restart(stage, count):
    """Runs whose delay ends in a downtime, and whose devices load late."""
    entities = doors(count)
    automations = [
        DURABLE
        | {"id": door, "triggers": {"trigger": "state", "entity_id": door, "to": "on"}}
        | {"actions": [{"delay": 3}, NOTHING | {"target": {"entity_id": door}}]}
        for door in entities
    ]
    stage.write_files({"automations.yaml": json.dumps(automations)})
    stage.boot()
    with stage.timed("2,000 states change", count):
        stage.set_states(OTHERS, "1")
    stage.set_states(entities, "on")
    stage.until_jobs(count, "waiting")
    stage.stop()
    time.sleep(3)
    stage.start()
    wait_until(lambda: "devices" in str(stage.syscall("jobs.browse", limit=1)), "the last run")
    with stage.timed("The same while runs wait for devices", count, "2,000 states change"):
        stage.set_states(OTHERS, "1")
    with stage.timed("The devices load, and the runs go on", count):
        stage.set_states(entities, "on")
        stage.until_called(count)


@part(100, 1000)
def loops(stage, count):
    """A script that goes through a list, as of a calendar's events, which it has in a variable."""
    loop = {"repeat": {"for_each": "{{ given }}", "sequence": [NOTHING]}}
    script = {"sequence": [{"delay": 0.001}, loop]}
    stage.write_files({"scripts.yaml": json.dumps({"plain": script, "durable": script | DURABLE})})
    stage.boot()
    given = [{"summary": f"Event {it}", "start": "2030-01-01", "hours": 2} for it in range(count)]
    with stage.timed("A script's loop", count):
        stage.call("script.plain", {"given": given})
    with stage.timed("A durable script's loop", count, "A script's loop"):
        stage.call("script.durable", {"given": given})
    with stage.timed("The same as a sequence", count, "A script's loop"):
        job = stage.act("submit_sequence", script="script.plain", variables={"given": given})
        assert stage.act("wait_for_job", **job)["state"] == "succeeded"


@part(100, 1000)
def triggers(stage, count):
    main = """
        from wcdcos import function

        @function
        async def ring(ctx, trigger):
            await ctx.action("probe.nothing")
    """
    entities = doors(count)

    def fire(title, state, beside="Automations fire"):
        with stage.timed(title, count, beside):
            stage.set_states(entities, state)
            stage.until_called(count)
        stage.until_jobs(0, *UNFINISHED)

    def automate(state, action):
        when = [{"trigger": "state", "entity_id": it, "to": state} for it in entities]
        automations = [{"id": it["entity_id"], "triggers": it, "actions": action} for it in when]
        stage.write_files({"automations.yaml": json.dumps(automations)})

    stage.boot()
    automate("plain", NOTHING)
    with stage.timed("Automations load", count):
        stage.call("automation.reload")
    fire("Automations fire", "plain", None)
    automate("wrapped", {"action": "wcdcos.submit_sequence", "data": {"sequence": [NOTHING]}})
    stage.call("automation.reload")
    fire("Sequences fire", "wrapped")

    declared = [
        {"trigger": "state", "entity_id": it, "to": "app", "run": "ring"}
        | {"key": "{{ trigger.entity_id }}"}
        | {"conditions": {"condition": "state", "entity_id": it, "state": "app"}}
        for it in entities
    ]
    permissions = {"actions": ["probe.nothing"], "states": ["binary_sensor.*"]}
    stage.write_bench({"main.py": main}, permissions=permissions, triggers=declared)
    with stage.timed("An app's triggers load", count, "Automations load"):
        stage.reload()
    fire("An app's triggers fire", "app")
    with stage.timed("Reload with no change", count):
        stage.reload()

"""Durable automations in a Home Assistant that is killed, stopped and reloaded."""

from wcdcos_tools.harness import wait_until

CONFIGURATION = """
input_boolean: {valve: , heater: , door: {initial: off}, gate: , hall: {initial: on}}
script:
  water:
    sequence:
      - wait_for_trigger: [{trigger: event, event_type: wet}]
      - {action: input_boolean.turn_off, target: {entity_id: input_boolean.valve}}
automation:
  - id: water
    alias: Water
    triggers: [{trigger: event, event_type: go}]
    actions:
      - {action: input_boolean.turn_on, target: {entity_id: input_boolean.valve}}
      - action: script.water
      - {event: watered, event_data: {by: "{{ trigger.event.data.by }}"}}
  - alias: Heat
    variables: {wcdcos_durable: true, wcdcos_late_limit: 0}
    triggers: [{trigger: event, event_type: heat}]
    actions:
      - delay: "{{ trigger.event.data.seconds }}"
      - {action: input_boolean.turn_on, target: {entity_id: input_boolean.heater}}
  - alias: Gate
    use_blueprint:
      path: wcdcos/ask_my_phone_first.yaml
      input:
        triggers: [{trigger: event, event_type: go}]
        message: Open the gate?
        actions: [{action: input_boolean.turn_on, target: {entity_id: input_boolean.gate}}]
  - alias: Later
    variables: {wcdcos_durable: true}
    triggers: [{trigger: event, event_type: go}]
    actions:
      - action: wcdcos.submit_sequence
        data:
          label: Wet
          sequence: [{wait_for_trigger: [{trigger: event, event_type: wet}]}]
        response_variable: job
      - {action: wcdcos.wait_for_job, data: {job_id: "{{ job.job_id }}"}, response_variable: end}
      - {if: "{{ end.state != 'succeeded' }}", then: [{stop: It failed., error: true}]}
  - alias: Hall
    use_blueprint:
      path: wcdcos/lights_off_after_motion.yaml
      input: {motion: [input_boolean.door], lights: [input_boolean.hall], delay: {seconds: 1}}
"""
HA_OPTIONS = {"configuration": CONFIGURATION}


def runs(ha, **query):
    jobs = ha.call("wcdcos.get_jobs", {"function": "home.run"} | query, response=True)["jobs"]
    return sorted(job["label"] for job in jobs)


def questions(ha):
    found = ha.command("wcdcos/call", syscall="approvals.list", arguments={})["approvals"]
    return {it["title"]: it for it in found}


def test_runs_go_on_after_a_kill_a_stop_and_a_reload(ha):
    wait_until(lambda: ha.state("automation.hall") == "on")
    ha.command("config/entity_registry/update", entity_id="automation.water", labels=["durable"])
    ha.call("input_boolean.turn_on", {"entity_id": "input_boolean.door"})
    ha.command("fire_event", event_type="go", event_data={"by": "Ann"})
    wait_until(lambda: "Gate" in questions(ha))
    ha.command("fire_event", event_type="heat", event_data={"seconds": 300})
    wait_until(lambda: runs(ha, state="waiting") == ["Gate", "Hall", "Heat", "Water"])
    assert runs(ha, state="running") == ["Later"]
    ha.kill()
    ha.start(after=300)

    # The presence has ended meanwhile.
    wait_until(lambda: ha.state("input_boolean.hall") == "off")
    wait_until(lambda: questions(ha).keys() == {"Gate", "Heat"})
    assert (runs(ha, state="blocked"), ha.state("input_boolean.heater")) == (["Heat"], "off")
    [held] = ha.call("wcdcos.get_jobs", {"state": "blocked"}, response=True)["jobs"]
    page = ha.command("wcdcos/call", syscall="jobs.inspect", arguments={"job_id": held["job_id"]})
    assert [step["status"] for step in page["steps"]] == ["now", "next"]
    tokens = [it["token"] for it in questions(ha).values()]
    ha.restart()
    [entry] = ha.command("config_entries/get", domain="wcdcos")
    ha.call("homeassistant.reload_config_entry", {"entry_id": entry["entry_id"]})

    assert ha.state("script.water") == "on"
    ha.call("input_boolean.turn_on", {"entity_id": "input_boolean.valve"})
    watered = ha.subscribe("subscribe_events", event_type="watered")
    for token in tokens:
        ha.call("wcdcos.answer_approval", {"token": token, "approve": True})
    wait_until(lambda: ha.state("input_boolean.heater") == ha.state("input_boolean.gate") == "on")
    ha.command("fire_event", event_type="wet")
    assert watered.next()["data"] == {"by": "Ann"}
    assert ha.state("input_boolean.valve") == "off"
    wait_until(lambda: runs(ha, state="succeeded") == ["Gate", "Hall", "Heat", "Later", "Water"])
    assert ha.call("wcdcos.get_jobs", {}, response=True)["total"] == 8
    assert "blocking Home Assistant" not in ha.log()


def test_they_run_natively_while_wcdcos_is_disabled(ha):
    [entry] = ha.command("config_entries/get", domain="wcdcos")
    ha.command("config_entries/disable", entry_id=entry["entry_id"], disabled_by="user")
    assert "durable_disabled" in [it["translation_key"] for it in ha.issues("wcdcos")]
    ha.call("input_boolean.turn_off", {"entity_id": "input_boolean.heater"})
    ha.command("fire_event", event_type="heat", event_data={"seconds": 0.1})
    wait_until(lambda: ha.state("input_boolean.heater") == "on")

    ha.command("config_entries/disable", entry_id=entry["entry_id"], disabled_by=None)
    assert not ha.issues("wcdcos")
    assert runs(ha).count("Heat") == 1


NIGHT = {
    "app.yaml": "api: 1\nname: night\nexports: {work: {}}",
    "main.py": """
from wcdcos import Fatal, function

@function
async def work(ctx, name: str) -> str:
    if (word := await ctx.receive(f"process:{ctx.job_id}")) == "fail":
        raise Fatal("Told to.")
    return f"{name} {word}"
""",
}
WAITS_FOR_AN_EXPORT = """
input_text: {said: {initial: ""}}
automation:
  - alias: Night
    variables: {wcdcos_durable: true}
    triggers: [{trigger: event, event_type: go}]
    actions:
      - repeat:
          for_each: [first, second]
          sequence:
            - action: wcdcos.run_night_work
              data: {name: "{{ repeat.item }}"}
              response_variable: work
            - action: input_text.set_value
              target: {entity_id: input_text.said}
              data: {value: "{{ work.result }}"}
"""


def test_a_run_finds_the_job_of_its_export_again(launch_ha):
    def jobs(function, **query):
        return ha.call("wcdcos.get_jobs", {"function": function} | query, response=True)["jobs"]

    def tell(word):
        [job] = wait_until(lambda: jobs("night.work", state="waiting"))
        ha.call("wcdcos.publish_message", {"channel": f"process:{job['job_id']}", "message": word})

    ha = launch_ha(apps={"night": NIGHT}, configuration=WAITS_FOR_AN_EXPORT)
    ha.command("fire_event", event_type="go")
    wait_until(lambda: jobs("night.work", state="waiting"))
    ha.kill()
    ha.start()
    tell("done")
    wait_until(lambda: ha.state("input_text.said") == "first done")

    wait_until(lambda: jobs("night.work", state="waiting"))
    ha.restart()
    tell("fail")
    [run] = wait_until(lambda: jobs("home.run", state="failed"))
    assert "Told to." in run["error"]["message"]
    ha.call("wcdcos.retry_job", {"job_id": run["job_id"]})
    tell("again")
    wait_until(lambda: ha.state("input_text.said") == "second again")
    assert [it["state"] for it in jobs("night.work")] == ["succeeded", "failed", "succeeded"]

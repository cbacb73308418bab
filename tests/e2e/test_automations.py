"""What only a real Home Assistant shows: its start-up order, a kill, and the newest Assist."""

import json

from wcdcos_tools.harness import wait_until

HA_OPTIONS = {
    "apps": {
        "garden": {
            "app.yaml": """
api: 1
name: garden
exports: {water: {}, wilt: {}}
schedules:
  - {run: water, interval: 1, name: Often}
""",
            "main.py": """
from wcdcos import Fatal, function

@function
async def water(ctx) -> None: ...

@function
async def wilt(ctx) -> None:
    raise Fatal("Too dry.")
""",
        }
    },
    "configuration": """
conversation:
counter: {starts: {restore: false}, later: {restore: false}}
automation:
  - triggers: {trigger: homeassistant, event: start}
    actions: {action: wcdcos.publish_message, data: {channel: started}}
  - triggers: {trigger: wcdcos.message_received, options: {channel: started}}
    actions: {action: counter.increment, target: {entity_id: counter.starts}}
  - use_blueprint:
      path: wcdcos/do_later.yaml
      input:
        triggers: [{trigger: event, event_type: go}]
        delay: {minutes: 10}
        actions: [{action: counter.increment, target: {entity_id: counter.later}}]
""",
}


def notices(ha):
    return [it["title"] for it in ha.command("persistent_notification/get")]


def test_all_eight_blueprints_are_listed(ha):
    def ours():
        listed = ha.command("blueprint/list", domain="automation")
        return [
            it for path, it in listed.items() if path.startswith("wcdcos/") and "metadata" in it
        ]

    wait_until(lambda: len(ours()) == 8)


def test_assist_runs_an_export(ha):
    answer = ha.command("conversation/process", text="Run garden water.")
    assert answer["response"]["speech"]["plain"]["speech"] == "Started garden water."


def test_a_value_a_notice_a_wait_and_a_schedule_outlive_a_kill(ha):
    [entry] = ha.command("config_entries/get", domain="wcdcos")
    flows = "/api/config/config_entries/subentries/flow"
    form = ha.rest("POST", flows, {"handler": [entry["entry_id"], "sensor"]})
    answers = {"name": "Plan", "collection": "vars", "document": "plan", "field": "rooms"}
    ha.rest("POST", f"{flows}/{form['flow_id']}", answers)
    assert ha.rest("POST", flows, {"handler": [entry["entry_id"], "schedule"]})["data_schema"]
    rooms = [{"n": n, "on": True, "code": "007", "t": 0.5, "who": None} for n in range(250)]
    assert len(json.dumps(rooms)) > 10_000
    ha.call("wcdcos.put_document", {"collection": "vars", "id": "plan", "data": {"rooms": rooms}})
    ha.call("wcdcos.run_garden_wilt")
    wait_until(lambda: notices(ha) == ["A wcdcOS job has failed"])
    wait_until(lambda: "Plan" in (ha.config / ".storage/core.config_entries").read_text())
    ha.command("fire_event", event_type="go")
    wait_until(lambda: ha.call("wcdcos.get_jobs", {"state": "waiting"}, response=True)["jobs"])

    ha.kill()
    ha.start(after=600)

    def runs():
        return ha.call("wcdcos.get_jobs", {"function": "garden.water"}, response=True)["total"]

    before = runs()
    assert ha.rest("GET", "/api/states/sensor.plan")["attributes"]["value"] == rooms
    assert notices(ha) == ["A wcdcOS job has failed"]
    wait_until(lambda: ha.state("counter.starts") == "1")
    wait_until(lambda: ha.state("counter.later") == "1")
    wait_until(lambda: runs() > before)
    assert "Detected blocking call" not in ha.log()

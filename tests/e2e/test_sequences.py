"""Sequences, actions and approvals in a Home Assistant that is killed."""

import json
import time
from datetime import datetime

from wcdcos_tools.harness import wait_until

# It writes each call to a file at once, so that a kill cannot hide one.
JOURNAL = """
import os
from homeassistant.core import callback

async def async_setup(hass, config):
    file = await hass.async_add_executor_job(open, hass.config.path("journal.txt"), "a", 1)

    @callback
    def write(call):
        print(call.data["line"], file=file)
        if call.data.get("then_die"):
            hass.loop.call_later(0.01, os.kill, os.getpid(), 9)

    hass.services.async_register("journal", "write", write)
    return True
"""
MANIFEST = {"domain": "journal", "name": "Journal", "version": "1.0"}
CONFIGURATION = """
journal:
mobile_app:
input_boolean: {lamp: }
script:
  water:
    variables: {beds: [north, south]}
    sequence:
      - repeat:
          for_each: "{{ beds }}"
          sequence:
            - {action: journal.write, data: {line: "open {{ repeat.item }}"}}
            - if: "{{ repeat.first }}"
              then: [{delay: "{{ seconds }}"}]
            - {action: journal.write, data: {line: "close {{ repeat.item }}"}}
"""
GARAGE = {
    "app.yaml": """
api: 1
name: garage
permissions: {actions: [journal.write], states: [input_boolean.lamp], approvals: true}
triggers:
  - {trigger: state, entity_id: input_boolean.lamp, to: "on", run: close}
""",
    "main.py": """
from wcdcos import function

@function
async def close(ctx, trigger: dict) -> None:
    if await ctx.confirm(f"Close? The lamp is {trigger['to_state']['state']}."):
        await ctx.action("journal.write", {"line": "closed"})
""",
}
HA_OPTIONS = {
    "configuration": CONFIGURATION,
    "apps": {"garage": GARAGE},
    "files": {
        "custom_components/journal/__init__.py": JOURNAL,
        "custom_components/journal/manifest.json": json.dumps(MANIFEST),
        "custom_components/journal/services.yaml": "write:",
    },
}


def journal(ha):
    return (ha.config / "journal.txt").read_text().splitlines()


def submit(ha, **data):
    return ha.call("wcdcos.submit_sequence", data, response=True)["job_id"]


def ended(ha, job_id):
    return ha.call("wcdcos.wait_for_job", {"job_id": job_id}, response=True)


def count(ha, **query):
    return ha.call("wcdcos.get_jobs", query | {"limit": 1}, response=True)["total"]


def test_a_kill_during_a_delay_an_approval_and_a_watch_loses_none_of_them(ha):
    phone = {"app_id": "test", "app_name": "Test", "app_version": "1", "device_name": "Pixel"}
    phone |= {"manufacturer": "A", "model": "B", "os_name": "Android", "device_id": "pixel"}
    phone |= {"os_version": "16"}
    phone |= {"supports_encryption": False, "app_data": {"push_websocket_channel": True}}
    webhook = ha.rest("POST", "/api/mobile_app/registrations", phone)["webhook_id"]
    wait_until(lambda: "mobile_app_pixel" in ha.command("get_services")["notify"])
    pushes = ha.subscribe("mobile_app/push_notification_channel", webhook_id=webhook)
    ha.call("input_boolean.turn_on", {"entity_id": "input_boolean.lamp"})
    prompt = pushes.next()
    assert prompt["message"] == "Close? The lamp is on."

    watering = submit(ha, script="script.water", variables={"seconds": 300})
    watched = submit(ha, sequence=[], delay=3600, cancel_on_change="input_boolean.lamp")
    wait_until(lambda: count(ha, state="waiting") == 2)
    [delay] = ha.call("wcdcos.get_job", {"job_id": watering}, response=True)["waiting_for"]
    wait_until(lambda: webhook in (ha.config / ".storage/core.config_entries").read_text())
    ha.kill()
    ha.start(after=300)
    back = time.time() + 300

    pushes = ha.subscribe("mobile_app/push_notification_channel", webhook_id=webhook)
    tap = {
        "event_type": "mobile_app_notification_action",
        "event_data": prompt["data"]["actions"][0],
    }
    ha.request("POST", f"/api/webhook/{webhook}", json={"type": "fire_event", "data": tap})
    assert pushes.next()["message"] == "clear_notification"
    wait_until(lambda: "closed" in journal(ha))

    job = ended(ha, watering)
    due, finished = (datetime.fromisoformat(it) for it in (delay["until"], job["finished_at"]))
    assert due.timestamp() <= finished.timestamp() < max(due.timestamp(), back) + 8
    steps = [line for line in journal(ha) if line != "closed"]
    assert steps == ["open north", "close north", "open south", "close south"]

    ha.call("input_boolean.toggle", {"entity_id": "input_boolean.lamp"})
    assert ended(ha, watched)["state"] == "cancelled"


def test_a_thousand_submits_run_once_each_in_order_through_a_kill(ha):
    earlier = len(journal(ha))
    gate = {"wait_for_trigger": {"trigger": "event", "event_type": "go"}}
    submit(ha, sequence=[gate], queue="burst")
    call = {"type": "call_service", "domain": "wcdcos", "service": "submit_sequence"}
    lines = ({"line": n, "then_die": n == 200} for n in range(1000))
    steps = ({"action": "journal.write", "data": it} for it in lines)
    sent = [ha.send(call | {"service_data": {"sequence": it, "queue": "burst"}}) for it in steps]
    for answer in sent:
        answer.result(60)
    ha.send({"type": "fire_event", "event_type": "go"})
    ha.wait_for_exit()
    assert earlier + 200 < len(journal(ha)) < earlier + 1000
    ha.start()

    unfinished = ["queued", "running"]
    wait_until(lambda: count(ha, function="home.sequence", state=unfinished) == 0, timeout=180)
    ran = [int(line) for line in journal(ha)[earlier:]]
    failed = ha.call("wcdcos.get_jobs", {"state": "failed"}, response=True)["jobs"]
    assert ran == sorted(set(ran))
    assert [job["error"]["code"] for job in failed] in ([], ["interrupted"])
    assert len(ran) >= 1000 - len(failed)
    assert "[custom_components.wcdcos" not in ha.log()


def test_a_retry_that_a_person_has_overtaken_stays_dropped_after_a_kill(ha):
    lamp = {"entity_id": "input_boolean.lamp"}
    ha.call("input_boolean.turn_on", lamp)
    # It never is "dim", so only a newer call can end these retries well.
    steps = [{"action": "input_boolean.turn_off", "target": lamp}]
    job_id = submit(
        ha, sequence=steps, expect={"input_boolean.lamp": "dim"}, expect_within=5, retries=100
    )
    wait_until(lambda: ha.state("input_boolean.lamp") == "off")
    ha.call("input_boolean.turn_on", lamp)
    # Its commit follows that of the newer call.
    submit(ha, sequence=[{"delay": 0}])
    ha.kill()
    ha.start()

    assert ended(ha, job_id)["state"] == "succeeded"
    assert "superseded" in str(ha.call("wcdcos.get_job", {"job_id": job_id}, response=True))

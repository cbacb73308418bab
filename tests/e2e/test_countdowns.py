"""`for`, time triggers and timeouts over a real kill -9."""

from datetime import UTC, datetime, timedelta

from wcdcos_tools.harness import wait_until

CONFIGURATION = """
homeassistant: {time_zone: UTC}
counter: {open: {restore: false}, alarm: {restore: false}, gave_up: {restore: false}}
automation:
  - id: open
    variables: {wcdcos_durable: true}
    triggers: {trigger: state, entity_id: binary_sensor.door, from: "off", to: "on", for: 600}
    actions: {action: counter.increment, entity_id: counter.open}
  - id: alarm
    variables: {wcdcos_durable: true}
    triggers: {trigger: time, at: sensor.alarm}
    actions: {action: counter.increment, entity_id: counter.alarm}
  - id: impatient
    variables: {wcdcos_durable: true}
    triggers: {trigger: event, event_type: go}
    actions:
      - {action: wcdcos.submit_sequence, data: {sequence: [{delay: 3600}]}, response_variable: job}
      - {action: wcdcos.wait_for_job, data: {job_id: "{{ job.job_id }}", timeout: {minutes: 10}}}
      - {action: counter.increment, entity_id: counter.gave_up}
"""


def test_what_fell_due_while_home_assistant_was_dead_fires(launch_ha):
    ha = launch_ha(configuration=CONFIGURATION)
    calls = ha.subscribe("subscribe_events", event_type="call_service")
    ha.command("fire_event", event_type="go")
    wait_until(lambda: calls.next()["data"]["service"] == "wait_for_job")
    ha.set_state("binary_sensor.door", "off")
    ha.set_state("binary_sensor.door", "on")
    due = datetime.now(UTC) + timedelta(seconds=600)
    alarm = {"state": due.isoformat(), "attributes": {"device_class": "timestamp"}}
    ha.rest("POST", "/api/states/sensor.alarm", alarm)
    # One writer stores all in order, so the deadlines are on disk when this is answered.
    ha.call("wcdcos.put_document", {"collection": "c", "id": "1", "data": {}})
    ha.kill()
    ha.start(after=600)

    wait_until(lambda: ha.state("counter.alarm") == "1")
    wait_until(lambda: ha.state("counter.gave_up") == "1")
    assert ha.state("counter.open") == "0"
    ha.set_state("binary_sensor.door", "on")
    wait_until(lambda: ha.state("counter.open") == "1")

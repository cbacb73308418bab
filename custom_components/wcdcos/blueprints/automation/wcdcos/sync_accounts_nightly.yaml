blueprint:
  name: Sync my accounts nightly
  description: >-
    Reads new bank transactions and receipts every night. If Home Assistant was off at that time,
    it syncs when it is back.
  domain: automation
  author: wcdcOS
  input:
    time:
      name: Time
      default: "04:15:00"
      selector: {time: {}}

mode: queued
variables:
  time: !input time
triggers:
  - {trigger: time, at: !input time}
  - {trigger: homeassistant, event: start, id: start}
conditions:
  - >-
    {% set due = today_at(time) - timedelta(days=0 if today_at(time) <= now() else 1) %}
    {% set last = this.attributes.last_triggered %}
    {{ trigger.id != "start" or not last or as_datetime(last) < due }}
actions:
  - action: wcdcos.submit_job
    data:
      label: "{{ this.attributes.friendly_name }}"
      function: accounting.sync
      key: "{{ this.entity_id }}"

blueprint:
  name: Do this later, whatever restarts
  description: >-
    Runs actions a while after a trigger. The wait survives restarts and power cuts.
    Templates in the actions are filled in when the trigger fires.
  domain: automation
  author: wcdcOS
  input:
    triggers:
      name: When
      selector: {trigger: {}}
    delay:
      name: Wait
      default: {minutes: 30}
      selector: {duration: {enable_day: true}}
    actions:
      name: Then
      selector: {action: {}}
    again:
      name: If it triggers again during the wait
      default: replace
      selector:
        select:
          options:
            - {value: replace, label: Start the wait afresh}
            - {value: keep, label: Keep the first wait}
            - {value: add, label: Run once for each trigger}

mode: queued
max: 1000
variables:
  again: !input again
triggers: !input triggers
actions:
  - action: wcdcos.submit_sequence
    data:
      label: "{{ this.attributes.friendly_name }}"
      delay: !input delay
      key: "{{ this.entity_id }}{{ ' ' ~ context.id if again == 'add' }}"
      if_exists: "{{ 'replace' if again == 'replace' else 'keep' }}"
      sequence: !input actions

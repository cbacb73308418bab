blueprint:
  name: Do this later, whatever restarts
  description: >-
    Runs actions a while after a trigger. The wait survives restarts and power cuts.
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
    late_limit:
      name: Ask first if it is later than
      description: After a long power cut. Actions that only turn off, close a valve or lock never ask.
      default: {hours: 1}
      selector: {duration: {enable_day: true}}

# A mode cannot be chosen by a template, so the condition and the wait do its work.
mode: parallel
max: 1000
variables:
  wcdcos_durable: true
  wcdcos_late_limit: !input late_limit
  again: !input again
triggers: !input triggers
conditions:
  - "{{ again != 'keep' or this.attributes.current == 0 }}"
actions:
  - if: "{{ again == 'replace' }}"
    then:
      - alias: Wait, unless it triggers again
        wait_for_trigger:
          - trigger: event
            event_type: automation_triggered
            event_data: {entity_id: "{{ this.entity_id }}"}
        timeout: !input delay
      - if: "{{ wait.completed }}"
        then:
          - stop: A newer run has taken over
    else:
      - delay: !input delay
  - sequence: !input actions

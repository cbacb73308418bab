blueprint:
  name: Lights off after the last motion
  description: >-
    Turns lights off a while after the last motion. Each motion starts the wait afresh, and the
    wait survives restarts.
  domain: automation
  author: wcdcOS
  input:
    motion:
      name: Motion sensors
      selector: {entity: {multiple: true, filter: {domain: [binary_sensor, input_boolean]}}}
    lights:
      name: Lights
      selector: {entity: {multiple: true, filter: {domain: [light, switch, input_boolean]}}}
    delay:
      name: Wait
      default: {minutes: 5}
      selector: {duration: {}}
    turn_on:
      name: Turn the lights on at motion
      default: true
      selector: {boolean: {}}

mode: queued
max: 1000
variables:
  turn_on: !input turn_on
triggers:
  - {trigger: state, entity_id: !input motion, to: "on", id: motion}
  - {trigger: state, entity_id: !input motion, from: "on", to: null}
actions:
  - action: wcdcos.submit_sequence
    # A full disk must not leave anybody in the dark.
    continue_on_error: true
    data:
      label: "{{ this.attributes.friendly_name }}"
      delay: !input delay
      key: "{{ this.entity_id }}"
      if_exists: replace
      repeatable: true
      sequence:
        # If there is still motion by then, its end submits this again.
        - if:
            - condition: not
              conditions:
                - {condition: state, entity_id: !input motion, match: any, state: "on"}
          then:
            - action: homeassistant.turn_off
              target: {entity_id: !input lights}
  - if:
      - {condition: trigger, id: motion}
      - "{{ turn_on }}"
    then:
      - action: homeassistant.turn_on
        target: {entity_id: !input lights}

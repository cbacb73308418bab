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

mode: restart
variables:
  wcdcos_durable: true
  turn_on: !input turn_on
  motion: !input motion
  sensors: "{{ motion.replace(' ', '').split(',') if motion is string else motion }}"
triggers:
  - {trigger: state, entity_id: !input motion, to: "on", id: motion}
  - {trigger: state, entity_id: !input motion, from: "on", to: null}
actions:
  - if:
      - {condition: trigger, id: motion}
      - "{{ turn_on }}"
    then:
      - action: homeassistant.turn_on
        target: {entity_id: !input lights}
        continue_on_error: true
  # It also notices motion that has ended during a restart.
  - alias: Wait until there is no motion
    wait_template: "{{ sensors | select('is_state', 'on') | list | count == 0 }}"
  - delay: !input delay
  - action: homeassistant.turn_off
    target: {entity_id: !input lights}

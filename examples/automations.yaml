# What a restart breaks, for the demo's first screen. Home Assistant's editor rewrites this file.
- id: hall_light
  alias: Hall light on motion
  triggers:
    - {trigger: state, entity_id: input_boolean.motion, to: "on"}
  actions:
    - {action: light.turn_on, target: {entity_id: light.hall}}
    - delay: {minutes: 2}
    - {action: light.turn_off, target: {entity_id: light.hall}}
  mode: restart
- id: lock_up
  alias: Lock the front door
  triggers:
    - {trigger: state, entity_id: lock.front_door, to: unlocked, for: {minutes: 2}}
  actions:
    - {action: lock.lock, target: {entity_id: lock.front_door}}

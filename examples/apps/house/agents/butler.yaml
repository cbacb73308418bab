description: Looks after the lights and locks. A person approves each change.
instructions: >-
  You look after a home's lights and locks. Read their states before you change anything,
  and change only what the task needs. Remember what people say that they prefer.
memory: true
tools:
  - states: [light.*, lock.*]
  # Take out "confirm: true" where you trust it to act alone.
  - {action: light.turn_on, entities: light.*, confirm: true}
  - {action: light.turn_off, entities: light.*, confirm: true}
  - {action: lock.lock, entities: lock.*, confirm: true}
  # Unlocking needs an approval without being told.
  - {action: lock.unlock, entities: lock.*}
approval:
  timeout: {minutes: 10}

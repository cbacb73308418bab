api: 1
name: house
description: An agent that looks after lights and locks, and asks before it acts.
permissions:
  models: true
  approvals: true
  app: [documents.read, documents.insert, documents.update, documents.delete]
  states: [light.*, lock.*]
  actions: [light.turn_on, light.turn_off, lock.lock, lock.unlock]
exports:
  butler: {assist: true}

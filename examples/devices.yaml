# A lamp and a lock that exist only in Home Assistant, for the example apps to act on.
template:
  - light:
      - {name: Hall, turn_on: [delay: 0], turn_off: [delay: 0]}
    lock:
      - {name: Front door, lock: [delay: 0], unlock: [delay: 0]}

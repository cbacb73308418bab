blueprint:
  name: Retry until it works
  description: >-
    Runs actions until devices really are in the wanted state, with growing pauses, and waits for
    devices that are unavailable. A newer wish for the same devices ends the retries, also one from
    another automation made from this blueprint. Use it for actions that are safe to repeat.
  domain: automation
  author: wcdcOS
  input:
    triggers:
      name: When
      selector: {trigger: {}}
    actions:
      name: Do
      selector: {action: {}}
    entities:
      name: Until these
      selector: {entity: {multiple: true}}
    state:
      name: Are in this state
      description: As the developer tools show it, such as locked, closed or off.
      selector: {text: {}}
    retries:
      name: Most retries
      default: 20
      selector: {number: {min: 1, max: 1000, mode: box}}
    give_up_after:
      name: Give up after
      default: {hours: 1}
      selector: {duration: {enable_day: true}}

mode: queued
max: 1000
variables:
  wcdcos_durable: true
  entities: !input entities
  state: !input state
  listed: "{{ [entities] if entities is string else entities | sort }}"
triggers: !input triggers
actions:
  - action: wcdcos.submit_sequence
    data:
      key: "until {{ listed | join(' ') | md5 }}"
      if_exists: replace
      expect: "{{ dict.fromkeys(listed, state) }}"
      retries: !input retries
      expires_after: !input give_up_after
      repeatable: true
      block: The actions
  - alias: The actions
    enabled: false
    sequence: !input actions

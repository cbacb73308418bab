blueprint:
  name: Announce in order
  description: >-
    Speaks one announcement at a time, also across automations that name the same queue. One that
    has waited too long is recorded as expired and not spoken.
  domain: automation
  author: wcdcOS
  input:
    triggers:
      name: When
      selector: {trigger: {}}
    actions:
      name: Announce
      description: The actions that speak, such as "Speak" of text-to-speech.
      selector: {action: {}}
    speakers:
      name: Wait for these speakers to stop playing
      description: Leave it empty if the actions themselves last until all is said.
      default: []
      selector: {entity: {multiple: true, filter: {domain: media_player}}}
    longest:
      name: Longest announcement
      description: After this long, a stuck speaker no longer holds up the queue.
      default: {minutes: 1}
      selector: {duration: {}}
    pause:
      name: Pause afterwards
      default: {seconds: 2}
      selector: {duration: {}}
    expires_after:
      name: Too late after
      default: {minutes: 10}
      selector: {duration: {}}
    urgent:
      name: Urgent
      description: An urgent announcement goes next.
      default: false
      selector: {boolean: {}}
    queue:
      name: Queue
      default: announcements
      selector: {text: {}}

mode: queued
max: 1000
variables:
  wcdcos_durable: true
  speakers: !input speakers
  urgent: !input urgent
triggers: !input triggers
actions:
  - action: wcdcos.submit_sequence
    data:
      queue: !input queue
      priority: "{{ 1 if urgent else 0 }}"
      expires_after: !input expires_after
      available_within: !input longest
      timeout: !input longest
      block: The announcement
  - alias: The announcement
    enabled: false
    sequence:
      - sequence: !input actions
      - if: "{{ speakers | count > 0 }}"
        then:
          - wait_for_trigger:
              - {trigger: state, entity_id: !input speakers, from: playing, to: null}
            timeout: !input longest
      - delay: !input pause

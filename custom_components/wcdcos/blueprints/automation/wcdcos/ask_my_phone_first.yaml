blueprint:
  name: Ask my phone first
  description: >-
    Asks on phones with the companion app, and runs actions only after a yes. The question survives
    restarts, the first answer counts, and no answer means no. Templates in the actions are filled
    in when the trigger fires.
  domain: automation
  author: wcdcOS
  input:
    triggers:
      name: When
      selector: {trigger: {}}
    message:
      name: Question
      selector: {text: {}}
    phones:
      name: Phones
      description: With none, the phones of all administrators are asked.
      default: []
      selector: {device: {multiple: true, filter: {integration: mobile_app}}}
    timeout:
      name: Wait for an answer
      default: {minutes: 10}
      selector: {duration: {enable_day: true}}
    actions:
      name: After a yes
      selector: {action: {}}

mode: queued
max: 1000
triggers: !input triggers
actions:
  - action: wcdcos.submit_sequence
    data:
      label: "{{ this.attributes.friendly_name }}"
      # While one question is open, no second is asked.
      key: "{{ this.entity_id }}"
      sequence:
        - action: wcdcos.confirm
          data:
            title: "{{ this.attributes.friendly_name }}"
            message: !input message
            devices: !input phones
            timeout: !input timeout
        - sequence: !input actions

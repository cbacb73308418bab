blueprint:
  name: Ask my phone first
  description: >-
    Asks on phones with the companion app, and runs actions only after a yes. The question survives
    restarts, the first answer counts, and no answer means no.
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

mode: parallel
max: 1000
variables:
  wcdcos_durable: true
triggers: !input triggers
actions:
  - alias: Ask
    action: wcdcos.confirm
    data:
      # While one question is open, no second is asked.
      key: "{{ this.entity_id }}"
      title: "{{ this.attributes.friendly_name }}"
      message: !input message
      devices: !input phones
      timeout: !input timeout
    response_variable: answer
  - alias: Only after a yes
    condition: template
    value_template: "{{ answer.approved }}"
  - sequence: !input actions

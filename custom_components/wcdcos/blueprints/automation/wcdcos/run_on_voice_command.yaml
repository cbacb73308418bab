blueprint:
  name: Run on a voice command
  description: >-
    Starts an app's export when Assist hears one of your sentences. Whoever can speak to Assist can
    start it, with the rights of automations.
  domain: automation
  author: wcdcOS
  input:
    sentences:
      name: Sentences
      description: Without punctuation. A word in braces, as in "water the {bed} bed", becomes the argument of that name.
      selector: {text: {multiple: true}}
    function:
      name: Export
      description: As app.name, such as garden.water.
      selector: {text: {}}
    arguments:
      name: Further arguments
      default: {}
      selector: {object: {}}
    reply:
      name: Reply
      default: Started.
      selector: {text: {}}

mode: queued
max: 1000
variables:
  arguments: !input arguments
triggers:
  - trigger: conversation
    command: !input sentences
actions:
  - action: wcdcos.submit_job
    data:
      label: "{{ this.attributes.friendly_name }}"
      function: !input function
      arguments: "{{ dict(arguments or {}, **trigger.slots | default({})) }}"
  - set_conversation_response: !input reply

blueprint:
  name: Tell me when a job fails
  description: >-
    Sends a notification when a job has failed and has no retries left. It names the job and the
    error code. Failures in the quiet time after it are not sent.
  domain: automation
  author: wcdcOS
  input:
    notify:
      name: Notify action
      description: Such as notify.mobile_app_my_phone.
      default: notify.notify
      selector: {text: {}}
    functions:
      name: Functions
      description: A * stands for any text, as in garden.*. Sequences are home.sequence.
      default: ["*"]
      selector: {text: {multiple: true}}
    quiet:
      name: Quiet time
      default: {minutes: 1}
      selector: {duration: {}}

mode: single
max_exceeded: silent
triggers:
  - trigger: wcdcos.job_failed
    options:
      function: !input functions
actions:
  - action: !input notify
    data:
      title: A job has failed
      message: "{{ trigger.label or trigger.function }} ({{ trigger.job_id }}) failed with {{ trigger.error.code }}."
  - delay: !input quiet

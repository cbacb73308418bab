actions:
  submit_sequence:
    name: Submit sequence
    description: Runs actions or a script as a job that survives restarts. Finished steps are not repeated, and delays and waits keep their deadlines.
    icon: mdi:playlist-play
    fields:
      sequence:
        name: Actions
        description: The actions to run. Their templates are rendered now; for templates that are to be evaluated later, give the automation the label Durable instead, or use a script.
        selector: {action: {}}
      script:
        name: Script
        description: A script to run instead of the actions. The job keeps a copy of it as it is now.
        example: script.water_the_garden
        selector: {entity: {filter: {domain: script}}}
      block:
        name: Block
        description: The alias of a disabled "sequence" step in this automation or script, to run instead of the actions. Its templates are rendered when their steps run.
        example: The announcement
        selector: {text: {}}
      variables:
        name: Variables
        description: Values for the script's fields and templates.
        example: '{"minutes": 30}'
        selector: {object: {}}
      devices:
        name: Devices
        collapsed: true
        fields:
          expect:
            name: Expected states
            description: The states that entities must reach, or else the attempt fails. With retries, only the entities that failed are tried again.
            example: '{"lock.front_door": "locked"}'
            selector: {object: {}}
          expect_within:
            name: Time to reach them
            description: How long each attempt waits for the expected states. The default is 10 seconds.
            selector: {duration: {}}
          available_within:
            name: Time to become available
            description: How long a step waits for its action and its targets to be available. The default is until the job expires, or else 5 minutes.
            selector: {duration: {}}
          repeatable:
            name: Safe to repeat
            description: Whether an action may run again when a crash hides its outcome. Locking a door may; feeding the cat may not.
            selector: {boolean: {}}
          cancel_on_change:
            name: Cancel on change
            description: Cancel the job when anybody else changes one of these entities.
            selector: {entity: {multiple: true}}
      options: {use: job_options}
  confirm:
    name: Ask for approval
    description: Asks a person and waits. Without a yes, nothing after this step runs, unless the answer goes into a response variable. In a durable automation or script, or a submitted sequence, the wait survives restarts.
    icon: mdi:cellphone-check
    fields:
      message:
        name: Message
        description: The question.
        required: true
        example: Close the garage?
        selector: {text: {multiline: true}}
      title:
        name: Title
        description: The title of the notification.
        selector: {text: {}}
      devices:
        name: Phones
        description: The phones to ask. By default, those of everybody who may answer.
        selector: {device: {multiple: true, filter: {integration: mobile_app}}}
      users:
        name: People
        description: The only people who may answer. By default, the administrators and the owners of the chosen phones.
        selector: {entity: {multiple: true, filter: {domain: person}}}
      notify:
        name: Notify actions
        description: Further notify actions to ask through, such as a group of phones.
        example: notify.family
        selector: {text: {multiple: true}}
      timeout:
        name: Timeout
        description: How long to wait. No answer means no. The default is one day.
        selector: {duration: {enable_day: true}}
      key:
        name: Key
        description: While a question with this key is open, this one is not asked and counts as a no. Not for a step of a submitted sequence.
        example: garage
        selector: {text: {}}
  answer_approval:
    name: Answer approval
    description: Approves or declines a request. The caller must be among those who may answer it.
    icon: mdi:check-decagram-outline
    fields:
      token:
        name: Token
        description: The token of the request, as the trigger "Approval requested" gives it. It works once.
        required: true
        selector: {text: {}}
      approve:
        name: Approve
        description: On to approve, off to decline.
        required: true
        selector: {boolean: {}}
      text:
        name: Text
        description: The answer, if the request is a question. It goes with "Approve" on.
        selector: {text: {multiline: true}}

issues:
  trigger_refused:
    title: A trigger of the app {app} does not work
    fix_flow:
      abort: {remains: This Repair stays until the app is changed.}
      step:
        confirm:
          title: A trigger of {app} does not work
          description: "The trigger at {place} cannot start its job:\n\n{cause}\n\nThe rest of the app runs. Fix the file and save it, and this notice goes away."

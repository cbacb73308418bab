shared_fields:
  trigger_function:
    name: Function
    description: Only jobs of these functions. A * stands for any text, and sequences are home.sequence.
    example: garden.*
    selector: {text: {multiple: true}}
  trigger_key:
    name: Key
    description: Only jobs that an automation submitted with one of these keys.
    selector: {text: {multiple: true}}
  trigger_job_id:
    name: Job
    description: Only the jobs with these ids.
    selector: {text: {multiple: true}}
  trigger_pipeline_id:
    name: Pipeline
    description: Only jobs of the pipelines with these ids.
    selector: {text: {multiple: true}}
  trigger_error_code:
    name: Error code
    description: Only jobs that ended with one of these error codes.
    example: expired
    selector: {text: {multiple: true}}

triggers:
  job_succeeded:
    name: Job succeeded
    description: Triggers when a job has succeeded.
    icon: mdi:check-circle-outline
    fields:
      function: {use: trigger_function}
      key: {use: trigger_key}
      job_id: {use: trigger_job_id}
      pipeline_id: {use: trigger_pipeline_id}
  job_failed:
    name: Job failed
    description: Triggers when a job has failed and has no retries left.
    icon: mdi:alert-circle-outline
    fields:
      function: {use: trigger_function}
      error_code: {use: trigger_error_code}
      key: {use: trigger_key}
      job_id: {use: trigger_job_id}
      pipeline_id: {use: trigger_pipeline_id}
  job_finished:
    name: Job finished
    description: Triggers when a job has succeeded, failed or been cancelled.
    icon: mdi:flag-checkered
    fields:
      function: {use: trigger_function}
      state:
        name: State
        description: Only jobs that ended in one of these states.
        selector:
          select: {options: [succeeded, failed, cancelled], multiple: true, translation_key: ending}
      error_code: {use: trigger_error_code}
      key: {use: trigger_key}
      job_id: {use: trigger_job_id}
      pipeline_id: {use: trigger_pipeline_id}
  document_changed:
    name: Document changed
    description: Triggers when a document is created, updated or deleted.
    icon: mdi:file-document-edit-outline
    fields:
      collection:
        name: Collection
        description: Only documents in these collections. A * stands for any text.
        example: shopping
        selector: {text: {multiple: true}}
      id:
        name: Document
        description: Only the documents with these ids.
        selector: {text: {multiple: true}}
      change:
        name: Change
        description: Only these kinds of change.
        selector:
          select: {options: [created, updated, deleted], multiple: true, translation_key: change}
      scope:
        name: Scope
        description: Whose documents, by default app:home. Any other scope needs a grant of documents.read to the group automations.
        example: app:home
        selector: {text: {}}
  message_received:
    name: Message received
    description: Triggers when a message is published on a channel.
    icon: mdi:message-arrow-right-outline
    fields:
      channel:
        name: Channel
        description: Only messages on these channels. A * stands for any text.
        example: garden.*
        selector: {text: {multiple: true}}
      sender:
        name: Sender
        description: Only messages from these senders.
        example: app:garden
        selector: {text: {multiple: true}}
  approval_requested:
    name: Approval requested
    description: Triggers when a job asks a person for approval.
    icon: mdi:account-question-outline
    fields:
      function: {use: trigger_function}

selector:
  ending:
    options: {succeeded: Succeeded, failed: Failed, cancelled: Cancelled}
  change:
    options: {created: Created, updated: Updated, deleted: Deleted}
  sun:
    options: {dawn: Dawn, sunrise: Sunrise, noon: Solar noon, sunset: Sunset, dusk: Dusk}
  missed:
    options: {once: Run once, skip: Skip them, all: Run them all in order}

entity:
  sensor:
    pending_jobs: {name: Pending jobs}
    running_jobs: {name: Running jobs}
    failed_jobs: {name: Failed jobs}
  calendar:
    scheduled_work: {name: Scheduled work}

icons:
  entity:
    sensor:
      pending_jobs: {default: "mdi:timer-sand"}
      running_jobs: {default: "mdi:play-circle-outline"}
      failed_jobs: {default: "mdi:alert-circle-outline"}

common:
  failures_title_one: A wcdcOS job has failed
  failures_title: "{count} wcdcOS jobs have failed"
  failures_line: "{count} × {name} with `{code}`"
  failures_more: "{count} more"
  failures_advice: "[Open wcdcOS]({link}) to see why, and to retry."

issues:
  schedule_refused:
    title: The schedule "{name}" could not start its job
    fix_flow:
      abort: {remains: This Repair stays until the schedule has started a job or is deleted.}
      step:
        confirm:
          title: The schedule "{name}" could not start its job
          description: "{cause}\n\nFix or delete the schedule. It tries again when it is next due."

config_subentries:
  schedule:
    entry_type: Schedule
    initiate_flow: {user: Add a schedule, reconfigure: Change the schedule}
    error: {invalid: "{cause}"}
    abort: {reconfigure_successful: The schedule was changed.}
    step:
      user: &schedule_form
        title: Schedule
        description: Choose an export or a script, and one of a cron line, an interval and a sun event.
        data:
          name: Name
          run: Export
          script: Script
          arguments: Arguments
          cron: Cron line
          interval: Interval
          sun: Sun event
          offset: Offset from the sun event
          missed: Missed runs
          within: Late limit
        data_description:
          name: Every user can see it in the calendar of scheduled work.
          run: A function, pipeline or agent of an app.
          script: It runs as a job, so its delays and waits survive restarts.
          arguments: The fields of the export, or the variables of the script.
          cron: "Minute, hour, day, month and weekday. 30 6 * * mon-fri is 06:30 on working days."
          interval: The time from one run to the next, counted from now.
          sun: It follows the location of your home.
          offset: A negative one is before the event.
          missed: What to do about runs that fell due while Home Assistant was off. The default is to run once.
          within: A run that cannot start this soon after its time is skipped.
      reconfigure: *schedule_form
  sensor:
    entry_type: Sensor
    initiate_flow: {user: Add a sensor, reconfigure: Change the sensor}
    error: {invalid: "{cause}"}
    abort: {reconfigure_successful: The sensor was changed.}
    step:
      user: &sensor_form
        title: Sensor for stored data
        description: Shows a document or one of its fields. Without a document, it counts. Every user of Home Assistant can read what it shows.
        data:
          name: Name
          scope: Scope
          collection: Collection
          document: Document
          field: Field
          where: Count only where
          unit: Unit
          device_class: Device class
          state_class: State class
        data_description:
          name: The name of the sensor.
          scope: The app that owns the data. That of automations is app:home.
          collection: The collection to read.
          document: The id of the document to show.
          field: A field of that document. Write a nested one as shop.name.
          where: "The conditions that a document must meet to count, such as done: false."
          unit: The unit of a number.
          device_class: What it measures, such as energy or temperature.
          state_class: With one, Home Assistant keeps statistics of it.
      reconfigure: *sensor_form

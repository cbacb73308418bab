actions:
  submit_job:
    name: Submit job
    description: Stores a job that runs a function of an app. Once this action returns, the job is never lost.
    icon: mdi:tray-arrow-down
    fields:
      function:
        name: Function
        description: The app and its export, with a dot between them.
        required: true
        example: accounting.sync
        selector: {text: {}}
      arguments:
        name: Arguments
        description: The function's arguments, by name.
        example: '{"bed": "north"}'
        selector: {object: {}}
      options: {use: job_options}
  get_job:
    name: Get job
    description: Returns a job's state, its result or error, and its executions with their logs.
    icon: mdi:text-box-search-outline
    fields:
      job_id: {use: job_id}
  wait_for_job:
    name: Wait for job
    description: Waits until a job has ended, and returns it.
    icon: mdi:timer-sand
    fields:
      job_id: {use: job_id}
      timeout:
        name: Timeout
        description: After this long, return the job as it stands. Without it, there is no limit.
        selector: {duration: {}}
  get_jobs:
    name: Get jobs
    description: Returns the jobs that the caller may see, newest first.
    icon: mdi:format-list-checks
    fields:
      state:
        name: State
        description: Only jobs in one of these states.
        selector:
          select:
            multiple: true
            translation_key: state_of_job
            options: [blocked, scheduled, queued, running, waiting, succeeded, failed, cancelled]
      function:
        name: Function
        description: Only jobs of this function.
        example: accounting.sync
        selector: {text: {}}
      app:
        name: App
        description: Only jobs of this app.
        example: accounting
        selector: {text: {}}
      pipeline_id:
        name: Pipeline
        description: Only the jobs of this pipeline, which are a root job and its descendants.
        example: p42
        selector: {text: {}}
      parent_id:
        name: Parent
        description: Only the children of this job.
        example: j42
        selector: {text: {}}
      key:
        name: Key
        description: Only jobs with this key.
        selector: {text: {}}
      limit: {use: limit}
      cursor: {use: cursor}
  cancel_job:
    name: Cancel job
    description: Cancels a job and its descendants. Their clean-up still runs.
    icon: mdi:cancel
    fields:
      job_id: {use: job_id, required: false}
      key:
        name: Key
        description: Instead of an id, the key of an unfinished job. If no job has it, nothing happens.
        example: hall_light_off
        selector: {text: {}}
      force:
        name: Force
        description: Ends them at once, with no clean-up. For a job whose clean-up never ends.
        selector: {boolean: {}}
  retry_job:
    name: Retry job
    description: Runs a failed or cancelled job again, and revives the jobs that failed because of it.
    icon: mdi:replay
    fields:
      job_id: {use: job_id}
  configure_queue:
    name: Configure queue
    description: Sets how a named queue lets its jobs through. The setting survives restarts.
    icon: mdi:human-queue
    fields:
      queue:
        name: Queue
        description: The queue's name.
        required: true
        example: announcements
        selector: {text: {}}
      concurrency:
        name: Concurrency
        description: How many of its jobs may run at once.
        default: 1
        selector: {number: {min: 1, max: 10000, mode: box}}
      interval:
        name: Interval
        description: The least time from one job's start to the next one's.
        selector: {duration: {}}
      pause:
        name: Pause
        description: The least time from one job's end to the next one's start.
        selector: {duration: {}}

selector:
  state_of_job:
    options:
      blocked: Blocked
      scheduled: Scheduled
      queued: Queued
      running: Running
      waiting: Waiting
      succeeded: Succeeded
      failed: Failed
      cancelled: Cancelled

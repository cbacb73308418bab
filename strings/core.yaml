title: wcdcOS

selector:
  if_exists:
    options: {keep: Keep the earlier job, replace: Replace the earlier job}

shared_fields:
  job_id:
    name: Job
    description: The id of a job, as a submit gave it.
    required: true
    example: j42
    selector: {text: {}}
  scope:
    name: Scope
    description: Whose data it is. That of automations and scripts is app:home, the default.
    example: app:accounting
    selector: {text: {}}
  limit:
    name: Limit
    description: The most entries that one page holds.
    default: 100
    selector: {number: {min: 1, max: 1000, mode: box}}
  cursor:
    name: Cursor
    description: The cursor of the last page, to get the next.
    selector: {text: {}}
  job_options:
    name: Job options
    collapsed: true
    fields:
      delay:
        name: Delay
        description: How long to wait before the job starts. The wait survives restarts.
        selector: {duration: {enable_day: true}}
      at:
        name: Start at
        description: When to start, as a date and time. A time of day alone means the next such time.
        example: "2030-12-24 18:00:00"
        selector: {datetime: {}}
      after:
        name: After jobs
        description: The ids of jobs that must succeed first.
        selector: {text: {multiple: true}}
      key:
        name: Key
        description: A name that only one unfinished job can hold at a time.
        example: hall_light_off
        selector: {text: {}}
      if_exists:
        name: If the key is taken
        description: Whether to keep the job that holds the key, as is the default, or to cancel and replace it.
        selector: {select: {options: [keep, replace], translation_key: if_exists}}
      queue:
        name: Queue
        description: Jobs in the same queue run in order, one at a time unless configured otherwise.
        example: announcements
        selector: {text: {}}
      priority:
        name: Priority
        description: Among jobs that are ready, those with a higher number start first.
        selector: {number: {min: -1000000, max: 1000000, mode: box}}
      retries:
        name: Retries
        description: How often to try again after a failure, with growing pauses.
        selector: {number: {min: 0, max: 1000000, mode: box}}
      timeout:
        name: Timeout
        description: How long the job may run. Time that it spends waiting does not count.
        selector: {duration: {}}
      expires_after:
        name: Expires after
        description: Fail the job if it has not started this long after it was due.
        selector: {duration: {enable_day: true}}
      label:
        name: Label
        description: What to call the job in lists and notifications.
        example: Close the garden valve
        selector: {text: {}}

system_health:
  info:
    running: Running
    sandbox: Sandbox
    apps: Apps
    apps_with_problems: Apps with problems
    workers: Workers
    unfinished_jobs: Unfinished jobs
    failed_jobs: Failed jobs
    database_size: Database size

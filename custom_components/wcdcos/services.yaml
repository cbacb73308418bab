# Written by scripts/strings from strings/*.yaml.
get_groups: {}
create_group:
  fields:
    group:
      required: true
      example: family
      selector:
        text: {}
delete_group:
  fields:
    group:
      required: true
      example: family
      selector:
        text: {}
add_group_member:
  fields:
    group:
      required: true
      example: family
      selector:
        text: {}
    user:
      required: true
      example: person.ann
      selector:
        text: {}
remove_group_member:
  fields:
    group:
      required: true
      example: family
      selector:
        text: {}
    user:
      required: true
      example: person.ann
      selector:
        text: {}
grant:
  fields:
    group:
      required: true
      example: family
      selector:
        text: {}
    capability:
      required: true
      selector:
        select:
          mode: dropdown
          options:
          - run
          - jobs.read
          - jobs.cancel
          - documents.*
          - documents.read
          - documents.insert
          - documents.update
          - documents.delete
          - files.*
          - files.read
          - files.write
          - files.delete
          - publish
          - receive
          - sequences
          - queues
          - approvals
          - audit.read
    target:
      example: app:accounting
      selector:
        text: {}
revoke:
  fields:
    group:
      required: true
      example: family
      selector:
        text: {}
    capability:
      required: true
      selector:
        select:
          mode: dropdown
          options:
          - run
          - jobs.read
          - jobs.cancel
          - documents.*
          - documents.read
          - documents.insert
          - documents.update
          - documents.delete
          - files.*
          - files.read
          - files.write
          - files.delete
          - publish
          - receive
          - sequences
          - queues
          - approvals
          - audit.read
    target:
      example: app:accounting
      selector:
        text: {}
get_audit:
  fields:
    job_id:
      required: false
      example: j42
      selector:
        text: {}
    user:
      required: false
      example: person.ann
      selector:
        text: {}
    app:
      example: accounting
      selector:
        text: {}
    who:
      example: automations
      selector:
        text: {}
    scope:
      example: app:home
      selector:
        text: {}
    outcome:
      selector:
        select:
          options:
          - allowed
          - denied
          translation_key: audit_outcome
    since:
      selector:
        datetime: {}
    until:
      selector:
        datetime: {}
    limit:
      default: 100
      selector:
        number:
          min: 1
          max: 1000
          mode: box
    cursor:
      selector:
        text: {}
reload: {}
get_document:
  fields:
    collection:
      required: true
      example: plants
      selector:
        text: {}
    id:
      required: true
      example: fern
      selector:
        text: {}
    scope:
      example: app:accounting
      selector:
        text: {}
get_documents:
  fields:
    collection:
      required: true
      example: plants
      selector:
        text: {}
    where:
      example: '{"room": "hall"}'
      selector:
        object: {}
    search:
      selector:
        text: {}
    order_by:
      example: -height
      selector:
        text:
          multiple: true
    limit:
      default: 100
      selector:
        number:
          min: 1
          max: 1000
          mode: box
    cursor:
      selector:
        text: {}
    scope:
      example: app:accounting
      selector:
        text: {}
put_document:
  fields:
    collection:
      required: true
      example: plants
      selector:
        text: {}
    id:
      required: true
      example: fern
      selector:
        text: {}
    data:
      required: true
      example: '{"room": "hall", "height": 40}'
      selector:
        object: {}
    if_version:
      selector:
        number:
          min: 0
          mode: box
    scope:
      example: app:accounting
      selector:
        text: {}
update_document:
  fields:
    collection:
      required: true
      example: plants
      selector:
        text: {}
    id:
      required: true
      example: fern
      selector:
        text: {}
    data:
      example: '{"room": "kitchen"}'
      selector:
        object: {}
    increment:
      example: '{"waterings": 1}'
      selector:
        object: {}
    if_version:
      selector:
        number:
          min: 0
          mode: box
    scope:
      example: app:accounting
      selector:
        text: {}
delete_document:
  fields:
    collection:
      required: true
      example: plants
      selector:
        text: {}
    id:
      required: true
      example: fern
      selector:
        text: {}
    if_version:
      selector:
        number:
          min: 0
          mode: box
    scope:
      example: app:accounting
      selector:
        text: {}
insert_new_documents:
  fields:
    collection:
      required: true
      example: plants
      selector:
        text: {}
    documents:
      required: true
      example: '[{"id": "fern", "room": "hall"}]'
      selector:
        object: {}
    scope:
      example: app:accounting
      selector:
        text: {}
export_data:
  fields:
    app:
      required: true
      example: accounting
      selector:
        text: {}
    path:
      example: exports/latest.jsonl
      selector:
        text: {}
upload_file:
  fields:
    file:
      required: true
      selector:
        file:
          accept: '*/*'
    folder:
      example: statements/checking
      selector:
        text: {}
    path:
      example: statements/checking/may.csv
      selector:
        text: {}
    scope:
      example: app:accounting
      selector:
        text: {}
get_files:
  fields:
    folder:
      example: statements
      selector:
        text: {}
    cursor:
      selector:
        text: {}
    scope:
      example: app:accounting
      selector:
        text: {}
delete_file:
  fields:
    path:
      required: true
      example: statements/checking/may.csv
      selector:
        text: {}
    scope:
      example: app:accounting
      selector:
        text: {}
install_app:
  fields:
    url:
      example: https://example.com/garden.git
      selector:
        text:
          type: url
    version:
      example: v1.2.0
      selector:
        text: {}
    file:
      selector:
        file:
          accept: .zip,.tar,.gz,.tgz
    folder:
      example: apps/garden
      selector:
        text: {}
accept_app:
  fields:
    app:
      required: true
      example: garden
      selector:
        text: {}
    digest:
      selector:
        text: {}
roll_back_app:
  fields:
    app:
      required: true
      example: garden
      selector:
        text: {}
remove_app:
  fields:
    app:
      required: true
      example: garden
      selector:
        text: {}
    delete_data:
      default: false
      selector:
        boolean: {}
submit_job:
  fields:
    function:
      required: true
      example: accounting.sync
      selector:
        text: {}
    arguments:
      example: '{"bed": "north"}'
      selector:
        object: {}
    options:
      collapsed: true
      fields:
        delay:
          selector:
            duration:
              enable_day: true
        at:
          example: '2030-12-24 18:00:00'
          selector:
            datetime: {}
        after:
          selector:
            text:
              multiple: true
        key:
          example: hall_light_off
          selector:
            text: {}
        if_exists:
          selector:
            select:
              options:
              - keep
              - replace
              translation_key: if_exists
        queue:
          example: announcements
          selector:
            text: {}
        priority:
          selector:
            number:
              min: -1000000
              max: 1000000
              mode: box
        retries:
          selector:
            number:
              min: 0
              max: 1000000
              mode: box
        timeout:
          selector:
            duration: {}
        expires_after:
          selector:
            duration:
              enable_day: true
        label:
          example: Close the garden valve
          selector:
            text: {}
get_job:
  fields:
    job_id:
      required: true
      example: j42
      selector:
        text: {}
wait_for_job:
  fields:
    job_id:
      required: true
      example: j42
      selector:
        text: {}
    timeout:
      selector:
        duration: {}
get_jobs:
  fields:
    state:
      selector:
        select:
          multiple: true
          translation_key: state_of_job
          options:
          - blocked
          - scheduled
          - queued
          - running
          - waiting
          - succeeded
          - failed
          - cancelled
    function:
      example: accounting.sync
      selector:
        text: {}
    app:
      example: accounting
      selector:
        text: {}
    pipeline_id:
      example: p42
      selector:
        text: {}
    parent_id:
      example: j42
      selector:
        text: {}
    key:
      selector:
        text: {}
    limit:
      default: 100
      selector:
        number:
          min: 1
          max: 1000
          mode: box
    cursor:
      selector:
        text: {}
cancel_job:
  fields:
    job_id:
      required: false
      example: j42
      selector:
        text: {}
    key:
      example: hall_light_off
      selector:
        text: {}
    force:
      selector:
        boolean: {}
retry_job:
  fields:
    job_id:
      required: true
      example: j42
      selector:
        text: {}
configure_queue:
  fields:
    queue:
      required: true
      example: announcements
      selector:
        text: {}
    concurrency:
      default: 1
      selector:
        number:
          min: 1
          max: 10000
          mode: box
    interval:
      selector:
        duration: {}
    pause:
      selector:
        duration: {}
publish_message:
  fields:
    channel:
      required: true
      example: garden.rain
      selector:
        text: {}
    message:
      example: '{"millimetres": 4}'
      selector:
        object: {}
get_interfaces:
  fields:
    channel:
      example: process:j42
      selector:
        text: {}
get_notes:
  fields:
    agent:
      example: house.butler
      selector:
        text: {}
set_note:
  fields:
    agent:
      required: true
      example: house.butler
      selector:
        text: {}
    topic:
      required: true
      example: tea
      selector:
        text: {}
    note:
      required: true
      example: Likes oolong.
      selector:
        text:
          multiline: true
delete_note:
  fields:
    agent:
      required: true
      example: house.butler
      selector:
        text: {}
    topic:
      required: true
      example: tea
      selector:
        text: {}
submit_sequence:
  fields:
    sequence:
      selector:
        action: {}
    script:
      example: script.water_the_garden
      selector:
        entity:
          filter:
            domain: script
    block:
      example: The announcement
      selector:
        text: {}
    variables:
      example: '{"minutes": 30}'
      selector:
        object: {}
    devices:
      collapsed: true
      fields:
        expect:
          example: '{"lock.front_door": "locked"}'
          selector:
            object: {}
        expect_within:
          selector:
            duration: {}
        available_within:
          selector:
            duration: {}
        repeatable:
          selector:
            boolean: {}
        cancel_on_change:
          selector:
            entity:
              multiple: true
    options:
      collapsed: true
      fields:
        delay:
          selector:
            duration:
              enable_day: true
        at:
          example: '2030-12-24 18:00:00'
          selector:
            datetime: {}
        after:
          selector:
            text:
              multiple: true
        key:
          example: hall_light_off
          selector:
            text: {}
        if_exists:
          selector:
            select:
              options:
              - keep
              - replace
              translation_key: if_exists
        queue:
          example: announcements
          selector:
            text: {}
        priority:
          selector:
            number:
              min: -1000000
              max: 1000000
              mode: box
        retries:
          selector:
            number:
              min: 0
              max: 1000000
              mode: box
        timeout:
          selector:
            duration: {}
        expires_after:
          selector:
            duration:
              enable_day: true
        label:
          example: Close the garden valve
          selector:
            text: {}
confirm:
  fields:
    message:
      required: true
      example: Close the garage?
      selector:
        text:
          multiline: true
    title:
      selector:
        text: {}
    devices:
      selector:
        device:
          multiple: true
          filter:
            integration: mobile_app
    users:
      selector:
        entity:
          multiple: true
          filter:
            domain: person
    notify:
      example: notify.family
      selector:
        text:
          multiple: true
    timeout:
      selector:
        duration:
          enable_day: true
    key:
      example: garage
      selector:
        text: {}
answer_approval:
  fields:
    token:
      required: true
      selector:
        text: {}
    approve:
      required: true
      selector:
        boolean: {}
    text:
      selector:
        text:
          multiline: true

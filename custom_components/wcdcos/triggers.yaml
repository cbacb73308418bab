# Written by scripts/strings from strings/*.yaml.
job_succeeded:
  fields:
    function:
      example: garden.*
      selector:
        text:
          multiple: true
    key:
      selector:
        text:
          multiple: true
    job_id:
      selector:
        text:
          multiple: true
    pipeline_id:
      selector:
        text:
          multiple: true
job_failed:
  fields:
    function:
      example: garden.*
      selector:
        text:
          multiple: true
    error_code:
      example: expired
      selector:
        text:
          multiple: true
    key:
      selector:
        text:
          multiple: true
    job_id:
      selector:
        text:
          multiple: true
    pipeline_id:
      selector:
        text:
          multiple: true
job_finished:
  fields:
    function:
      example: garden.*
      selector:
        text:
          multiple: true
    state:
      selector:
        select:
          options:
          - succeeded
          - failed
          - cancelled
          multiple: true
          translation_key: ending
    error_code:
      example: expired
      selector:
        text:
          multiple: true
    key:
      selector:
        text:
          multiple: true
    job_id:
      selector:
        text:
          multiple: true
    pipeline_id:
      selector:
        text:
          multiple: true
document_changed:
  fields:
    collection:
      example: shopping
      selector:
        text:
          multiple: true
    id:
      selector:
        text:
          multiple: true
    change:
      selector:
        select:
          options:
          - created
          - updated
          - deleted
          multiple: true
          translation_key: change
    scope:
      example: app:home
      selector:
        text: {}
message_received:
  fields:
    channel:
      example: garden.*
      selector:
        text:
          multiple: true
    sender:
      example: app:garden
      selector:
        text:
          multiple: true
approval_requested:
  fields:
    function:
      example: garden.*
      selector:
        text:
          multiple: true

exceptions:
  # The kernel knows nothing of Home Assistant, so its errors are translated by their kind.
  permission_denied: {message: "Permission denied: {message}"}
  not_found: {message: "Not found: {message}"}
  invalid: {message: "{message}"}
  conflict: {message: "Conflict: {message}"}
  unavailable: {message: "{message}"}
  failed: {message: "{message}"}

  not_running:
    message: wcdcOS is not running. See Settings > Devices & services.
  user_gone:
    message: "This user has been removed or deactivated."
  unknown_user:
    message: 'There is no user "{user}". Give a name, a login, an id or a person entity.'
  ambiguous_user:
    message: 'Several users are called "{user}". Give one of their ids: {ids}.'
  nothing_to_update:
    message: Give "data", "increment" or both.
  upload_gone:
    message: "That upload is gone. Choose the file again."

  invalid_argument:
    message: '{function}: the argument "{field}": {cause}.'
  job_failed:
    message: "{function} (job {job_id}) ended with {code}: {cause}"
  app_broken:
    message: 'The app "{app}" cannot run until this is fixed: {cause}'
  app_broken_job_waits:
    message: 'The app "{app}" cannot run until this is fixed: {cause} The job {job_id} waits for that.'
  app_removed:
    message: The app "{app}" has been removed.
  app_removed_job_waits:
    message: The app "{app}" has been removed. The job {job_id} waits for that.

  sequence_as_job:
    message: Submit a sequence with the action wcdcos.submit_sequence.
  sequence_or_script:
    message: Give either "sequence" or "script", or else "block".
  invalid_sequence:
    message: "The sequence is invalid: {cause}"
  not_a_mapping:
    message: '"{key}" must be a mapping.'
  nested_too_deeply:
    message: The sequence or a value in it is nested past the limit of 64 levels.
  inline_template:
    message: >-
      Home Assistant renders the templates of an inline sequence before wcdcOS gets it, so {template}
      cannot be evaluated later. Take the steps out of submit_sequence, and give the
      automation the label Durable. Or put the steps in a script, and submit that with "script".
  inline_condition:
    message: >-
      Home Assistant renders the templates of an inline sequence before wcdcOS gets it, so a template
      condition cannot be evaluated later. Take the steps out of submit_sequence, and give the
      automation the label Durable. Or put the steps in a script, and submit that with "script".
  inline_variable:
    message: >-
      Home Assistant renders the templates of an inline sequence before wcdcOS gets it, so they cannot
      read "{name}", which a step sets later. Take the steps out of submit_sequence, and give the
      automation the label Durable. Or put the steps in a script, and submit that with "script".
  unknown_block:
    message: The calling automation or script has no disabled "sequence" step with the alias "{alias}".
  event_needs_admin:
    message: >-
      Only an administrator's sequence may fire an event.
      An administrator can put the steps in a script for you to submit.
  trigger_needs_admin:
    message: >-
      Only an administrator's sequence may wait for the trigger "{trigger}".
      An administrator can put the steps in a script for you to submit.
  unknown_script:
    message: 'There is no script "{script}".{advice}'
  broken_script:
    message: "{script} has errors. See Repairs."
  invalid_script:
    message: "{script}: {cause}"
  script_not_allowed:
    message: "This user may not run {script}."
  no_companion_app:
    message: 'The device "{device}" has no companion app.'
  not_approved:
    message: It was not approved.

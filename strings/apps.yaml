actions:
  reload:
    name: Reload
    description: Reads the apps and secrets.yaml again, gives broken apps another try, and returns the problems. For administrators.
    icon: mdi:reload

options:
  abort:
    not_running: wcdcOS is not running.
    nothing_to_set: No app declares a secret or a setting.
  step:
    init:
      title: Secrets and settings
      data: {app: App}
      data_description: {app: The app whose secrets and settings you want to change.}
    app:
      title: Secrets and settings of {app}
      description: "A secret that you leave empty keeps its value. Changes apply at once.\n\n{notes}"
      data: {forget-secrets: Forget these secrets}
      data_description: {forget-secrets: "A secret that is also in secrets.yaml is then taken from there."}

issues:
  app_broken:
    title: The wcdcOS app {app} cannot run
    fix_flow:
      abort: &aborts
        failed: "That did not work: {cause}"
        remains: The app still has a problem. Its Repair says which.
      step:
        confirm:
          title: The app {app} cannot run
          description: |-
            {place}

            {cause}

            Its jobs wait, and other apps are not affected. A saved change takes effect by itself. Submit this form to try again without a change.
  change_refused:
    title: A change to the wcdcOS app {app} did not load
    fix_flow:
      abort: *aborts
      step:
        confirm:
          title: A change to {app} did not load
          description: |-
            {place}

            {cause}

            The last version that worked goes on running. A saved change takes effect by itself. Submit this form to try again without a change.
  keeps_crashing:
    title: The wcdcOS app {app} keeps crashing
    fix_flow:
      abort: *aborts
      step:
        confirm:
          title: Resume {app}
          description: |-
            {place}

            {cause}

            Its other jobs go on after each pause. Save a fixed version, or submit this form to go on at once with the app as it is.
  trigger_loop:
    title: A trigger of the wcdcOS app {app} kept starting itself
    fix_flow:
      abort: *aborts
      step:
        confirm:
          title: A trigger of {app} kept starting itself
          description: |-
            {place}

            {cause}

            It still starts for anything else that sets it off. Change the trigger or its function so that the one does not lead back to the other, or submit this form to dismiss this notice.
  sandbox_unavailable:
    title: The wcdcOS app {app} would run without a sandbox
    fix_flow:
      abort: *aborts
      step:
        confirm:
          title: Run {app} without a sandbox?
          description: |-
            This system offers neither namespaces nor Landlock, so wcdcOS cannot hold the app to its `app.yaml`. Its code could do all that Home Assistant can: read your secrets and other apps' data, go online, and control every device.

            Submit this form only if you trust the app and its requirements. That holds for this app alone, with its later versions, until you remove it.
  missing_secret:
    title: "The wcdcOS app {app} needs secrets: {secrets}"
    fix_flow:
      step:
        secret:
          title: A secret of {app}
          description: |-
            The app declares the secret `{secret}`, and a job that reads it fails until it is set.

            Enter it here, or add it to `secrets.yaml` as `{key}`.
          data: {value: "{secret}"}
  incompatible:
    title: A part of wcdcOS does not work with Home Assistant {version}
    description: |-
      {otherwise}

      The rest of wcdcOS runs. Look for an update of wcdcOS.
  storage_failing:
    title: wcdcOS cannot store anything
    description: |-
      {cause}

      New work is refused, and jobs pause once there is no room for them either. Durable automations and scripts still run, but a restart would end their runs. Free some disk space or check the disk. wcdcOS tries again every minute and goes on by itself.
  database_too_new:
    title: The database is from a newer wcdcOS
    description: |-
      {cause}

      Install the newer version again, or restore a backup that was made with this one.
  database_unusable:
    title: wcdcOS cannot open its database
    description: |-
      {cause}

      Check that the disk has space and that Home Assistant may write to the folder `wcdcos`. wcdcOS keeps trying.

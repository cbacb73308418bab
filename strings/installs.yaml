actions:
  install_app:
    name: Install app
    description: Fetches an app, or an update of one, and returns what it asks for. A new app, or an update that asks for more, waits for Accept app. For administrators.
    icon: mdi:package-down
    fields:
      url:
        name: Address
        description: A git repository, or a zip or tar archive.
        example: https://example.com/garden.git
        selector: {text: {type: url}}
      version:
        name: Version
        description: A tag, branch or commit of the repository. Without it, the default branch.
        example: v1.2.0
        selector: {text: {}}
      file:
        name: File
        description: Instead of an address, a zip of the app.
        selector: {file: {accept: ".zip,.tar,.gz,.tgz"}}
      folder:
        name: Folder
        description: The app's folder, if there are several apps.
        example: apps/garden
        selector: {text: {}}
  accept_app:
    name: Accept app
    description: Lets the app or update that Install app has fetched run, with all that it asks for. For administrators.
    icon: mdi:package-check
    fields:
      app: &app
        name: App
        description: The app's name.
        required: true
        example: garden
        selector: {text: {}}
      digest:
        name: Digest
        description: From the response of Install app, to accept that very version and no other.
        selector: {text: {}}
  roll_back_app:
    name: Roll back app
    description: Goes back to the version from before the last update. The app's data stays as it is. For administrators.
    icon: mdi:undo-variant
    fields:
      app: *app
  remove_app:
    name: Remove app
    description: Cancels an app's jobs, and removes its folder, entities, schedules and user. For administrators.
    icon: mdi:package-variant-remove
    fields:
      app: *app
      delete_data:
        name: Delete its data
        description: Also delete its documents, files, past jobs, settings, connections and secrets. secrets.yaml is not changed.
        default: false
        selector: {boolean: {}}

issues:
  app_widened:
    title: An edit gave the wcdcOS app {app} more permissions
    fix_flow:
      step:
        confirm:
          title: The app {app} may now do more
          description: |-
            The files in `wcdcos/apps/{app}` were changed, and this is new and already in force:

            {more}

            If you meant that, submit this form. If not, undo the change or remove the app.
  app_deleted:
    title: The folder of the wcdcOS app {app} is gone
    fix_flow:
      abort: {failed: "That did not work: {cause}"}
      step:
        confirm:
          title: Remove what is left of {app}?
          description: |-
            Its unfinished jobs, its entities and its user are still here. Submit this form to remove them. The jobs are cancelled, and clean up with the stored copy of the app's code.

            To keep the app, put the folder `wcdcos/apps/{app}` back.
          data: {delete_data: Also delete its data}
          data_description: {delete_data: "Its documents, files, past jobs, settings, connections and secrets. This cannot be undone."}
  unknown_device_class:
    title: An entity of the wcdcOS app {app} has an unknown device class
    fix_flow:
      abort: {remains: This Repair stays until app.yaml is fixed.}
      step:
        confirm:
          title: An entity of {app} has an unknown device class
          description: "`{entity}` in its `app.yaml`: {cause}\n\nUntil that is fixed, the entity is shown without a class."

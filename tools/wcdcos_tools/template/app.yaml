api: 1
name: "myapp"
description: Reminds you, even after a restart.
permissions:                # all that the app may do
  app: [documents.read, documents.insert]
  actions: [persistent_notification.create]
exports:
  remind: {}                # the action wcdcos.run_myapp_remind

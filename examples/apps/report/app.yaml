api: 1
name: report
description: A monthly report on spending, made from the accounting app's totals.
permissions:
  app: [documents.insert, documents.update]
  run: [accounting.totals]
  actions: [persistent_notification.create]
schedules:
  - {run: monthly, cron: "0 9 3 * *"}

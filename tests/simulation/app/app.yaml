api: 1
name: sim
permissions:
  app: [documents.*, files.*]
  actions: [sim.*]
  publish: ["*"]
  receive: ["*"]

api: 1
name: load
permissions:
  app: [documents.*]
  actions: [witness.note]

api: 1
name: money
description: An agent that answers questions about spending.
permissions:
  models: true
  run: [accounting.find_transactions, accounting.totals]
exports:
  spending: {assist: true}

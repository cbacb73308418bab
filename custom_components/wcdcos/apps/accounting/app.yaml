api: 1
name: accounting
description: Bank transactions, annotated from the receipts in your mail.
requirements:
  - charset-normalizer>=3.4,<4
  - defusedxml>=0.7,<1
  - httpx>=0.28,<1
  - IMAPClient>=4,<5
  - mt-940>=5,<6
  - openpyxl>=3.1,<4
  - PyJWT[crypto]>=2.10,<3
  - pypdf>=7,<8
network: true
memory: 1024

permissions:
  app: [documents.*, files.read, files.write]
  models: true

settings:
  model:
    name: Language model
    description: >-
      Optional. This AI Task entity is sent the text of each receipt, to word its summary and
      read what the rules could not. Without one, no mail leaves the house.
    selector: {entity: {domain: ai_task}}

collections:
  transactions:
    indexes: [date, status, confirmed]
    search: [description, counterparty, memo, reference, summary, items, merchant, note]
    decimals: [amount, size]
  set_aside: {indexes: [withdrawn]}
  entries: {indexes: [date, hold]}
  receipts:
    indexes: [date, message_id, asked]
    search: [merchant, subject, sender, numbers, items.name]
    decimals: [total]
  mail_files: {indexes: [failed]}

exports:
  sync:
  find_transactions: {assist: true}
  totals: {assist: true}
  get_transaction:
  find_receipts:
  export_csv:
  confirm_match:
  reject_match:
  link_receipt:
  edit_transaction:
  settle_account:

sensors:
  needs_review:
    name: Transactions to review
    collection: transactions
    where: {status: suggested}
    icon: mdi:receipt-text

triggers:
  - {run: sync_new_files, files: statements, key: new files}
  - {run: sync_new_files, files: mail, key: new files}

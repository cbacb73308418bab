api: 1
name: accounting
description: Bank transactions, annotated from the receipts in your mail.
requirements:
  - chardet>=7.8,<8
  - defusedxml>=0.7,<1
  - httpx>=0.28,<1
  - IMAPClient>=4,<5
  - mt-940>=5,<6
  - openpyxl>=3.1,<4
  - pdfminer.six>=20260107
  - PyJWT[crypto]>=2.10,<3
  - pypdf>=7,<8
  - selectolax>=1,<2
  - xlrd>=2,<3
network: true
memory: 1024

# Years of receipts, and its users cannot edit this file.
storage: 32 GB
permissions:
  app: [documents.*, files.*]
  models: true

settings:
  model:
    name: Language model
    description: >-
      Optional. This AI Task entity is sent the text of each receipt, to word its summary, name its
      category and read what the rules could not. Without one, no mail leaves the house.
    selector: {entity: {domain: ai_task}}

connections:
  imap:
    name: Mailbox (IMAP)
    description: The mailbox is only read. Nothing in it is changed or marked as seen.
    setup: connect_mailbox
    then: sync
    fields:
      host: {description: "The IMAP server, such as imap.example.com."}
      port: {default: 993, selector: {number: {min: 1, max: 65535, mode: box}}}
      username: {}
      password: {secret: true, description: "For Gmail, iCloud and Yahoo, an app password."}
      folders: {default: [INBOX], selector: {text: {multiple: true}}}
      archive:
        default: true
        description: Along with INBOX, read the mail that you have archived.
        selector: {boolean: {}}
      start_date: {optional: true, description: Older mail is not read., selector: {date: {}}}
      certificate:
        optional: true
        description: Only for your own server, its certificate in PEM form.
        selector: {text: {multiline: true}}
  simplefin:
    name: Bank (SimpleFIN)
    setup: connect_simplefin
    then: sync
    fields:
      setup_token: {secret: true, description: Make one at SimpleFIN Bridge. It works once.}
  enable_banking:
    name: Bank (Enable Banking)
    description: >-
      Register an application in Enable Banking's control panel and link your accounts to it.
    setup: connect_enable_banking
    then: sync
    fields:
      application_id: {}
      private_key: {secret: true, description: All the text in the application's .pem file.}
      country: {selector: {country: {}}}
      redirect_url:
        default: https://localhost/wcdcos
        description: One that is registered for the application. It need not lead anywhere.
      server: {default: "https://api.enablebanking.com"}
    steps:
      bank:
        bank: {}
      consent:
        address:
          secret: true
          description: >-
            Open the link and agree at your bank. Then copy the whole address that your browser
            ends up at, even if it shows an error page.

collections:
  transactions:
    indexes: [date, status, confirmed]
    search: [description, counterparty, memo, reference, summary, items, merchant, note, shop]
    decimals: [amount, size]
    defaults:
      description: {same_as: counterparty}
      status: unmatched
      summary: ""
      items: []
      receipts: []
      reasons: []
      difference: null
      guess: other
      category: {same_as: guess}
      shop: {same_as: payee}
      transfer: false
      refund: false
      hold: false
      note: ""
      edits: {}
      confirmed: false
  set_aside: {indexes: [withdrawn], decimals: [amount, size]}
  entries:
    indexes: [date, hold, prefix]
    defaults: {hold: false, lapsed: false, prefix: null, count: 1}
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
  set_category:
  mark_transfer:
  mark_refund:
  recurring_charges: {assist: true}
  settle_account:
  preview_file:
  import_file:
  preview_receipts:
  import_receipts:
  move_file:
  remove_file:
  rename_account:
  set_currency:
  merge_accounts:
  remove_account:
  restore_account:

sensors:
  needs_review:
    name: Transactions to review
    collection: transactions
    where: {status: suggested}
    icon: mdi:receipt-text
  spent_this_month:
    collection: transactions
    where: {transfer: {ne: true}}
    sum:
      - {subtract: amount, where: {amount: {lt: 0}}}
      - {subtract: amount, where: {amount: {gt: 0}, refund: true}}
    period: month
    date_field: date
    unit_field: currency
    device_class: monetary
    state_class: total

triggers:
  - {run: sync_new_files, files: statements, key: new files}
  - {run: sync_new_files, files: mail, key: new files}

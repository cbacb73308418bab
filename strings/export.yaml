actions:
  export_data:
    name: Export data
    description: Writes all documents of an app into one of its files, as JSON Lines.
    icon: mdi:database-export-outline
    fields:
      app:
        name: App
        description: The app's name. The documents of automations belong to home.
        required: true
        example: accounting
        selector: {text: {}}
      path:
        name: Path
        description: Where to write, among the app's files. By default a new file in exports.
        example: exports/latest.jsonl
        selector: {text: {}}

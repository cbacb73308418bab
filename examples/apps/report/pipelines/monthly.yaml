description: Compare a month's spending with the month before, and keep the report.
inputs:
  month:
    description: Such as 2026-11. By default, last month.
    selector: {text: {}}
    required: false
steps:
  month:
    value: "{{ inputs.month or (now().replace(day=1) - timedelta(days=1)).strftime('%Y-%m') }}"
  # These two do not depend on each other, so they run side by side.
  totals:
    run: accounting.totals
    with: {month: "{{ steps.month }}", by: shop}
  before:
    run: accounting.totals
    with:
      month: "{{ (strptime(steps.month, '%Y-%m') - timedelta(days=1)).strftime('%Y-%m') }}"
  text:
    run: compose
    with:
      spent: "{{ steps.totals.spent }}"
      before: "{{ steps.before.spent }}"
      shops: "{{ steps.totals.groups[:3] }}"
  save:
    put_document: reports
    with:
      id: "{{ steps.month }}"
      data: {text: "{{ steps.text }}"}
  # Every user can read a notification, so this one holds no amounts.
  tell:
    after: save
    action: persistent_notification.create
    with:
      notification_id: wcdcos_report
      message: "The report on {{ steps.month }} is in the documents of the app report."
result:
  month: "{{ steps.month }}"
  text: "{{ steps.text }}"

config:
  abort:
    reconfigure_successful: The limit was changed.
  step:
    reconfigure:
      title: History
      data: {history_mb: Room for finished jobs and audit entries}
      data_description:
        history_mb: Past this, the sources that take the most lose their oldest. What a lower limit removes is gone for good.

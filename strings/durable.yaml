issues:
  durable_disabled:
    title: Durable automations do not survive restarts now
    description: |-
      wcdcOS is disabled, so automations and scripts with the label Durable run as any other, and a restart ends their runs.

      Enable wcdcOS in Settings > Devices & services.

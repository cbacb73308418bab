# Our own assessment. The manifest claims no tier, as Bronze has a rule that is still to do.
rules:
  # Bronze
  action-setup:
    status: done
    comment: The actions of apps' exports come and go with the apps, so they need a loaded entry.
  appropriate-polling:
    status: exempt
    comment: Nothing polls. Entities follow the kernel's commits.
  brands: done
  common-modules:
    status: exempt
    comment: >-
      There is no coordinator. The base entity is bridge/entities/base.py, since the bridge imports
      none of the platform files.
  config-flow:
    status: done
    comment: The fields of a connection or of settings are an app's own, and so are their descriptions.
  config-flow-test-coverage:
    status: done
    comment: tests/ha runs every line of the config, options and subentry flows.
  dependency-transparency:
    status: todo
    comment: >-
      Both requirements are on PyPI under OSI-approved licences, and watchdog has a workflow that
      publishes it. pybloom-live's only CI runs its tests, and neither builds nor publishes it.
  docs-actions: done
  docs-conditions:
    status: exempt
    comment: There are no conditions.
  docs-high-level-description: done
  docs-installation-instructions: done
  docs-removal-instructions: done
  docs-triggers: done
  entity-event-setup: done
  entity-unique-id: done
  has-entity-name: done
  runtime-data:
    status: done
    comment: hass.data also points at it, for actions and flows that run before the entry is loaded.
  test-before-configure:
    status: exempt
    comment: Set-up connects to nothing. An app's connection is tried by the app before it is saved.
  test-before-setup: done
  unique-config-entry: done

  # Silver
  action-exceptions: done
  config-entry-unloading: done
  docs-configuration-parameters: done
  docs-installation-parameters:
    status: exempt
    comment: Set-up asks no question.
  entity-unavailable: done
  integration-owner:
    status: todo
    comment: The manifest's codeowners are set on publishing.
  log-when-unavailable:
    status: done
    comment: Failing storage is logged once, as an error since it stops all work, and so is its return.
  parallel-updates: done
  reauthentication-flow:
    status: exempt
    comment: The entry has no login. A connection whose login fails asks for a new one in a Repair.
  test-coverage:
    status: done
    comment: >-
      By scripts/coverage, the tests run 96% of all lines. The bridge and the platform files have 98%,
      and each of their modules is above 95%. The kernel, the SDK and the accounting app stand where a
      library would, and about 50 of their modules are not above it. Code that runs only inside the
      sandbox, such as sandbox/confine/, cannot be measured and counts as missed.

  # Gold
  devices: done
  diagnostics: done
  discovery:
    status: exempt
    comment: There is nothing to discover.
  discovery-update-info:
    status: exempt
    comment: There is nothing to discover.
  docs-data-update: done
  docs-examples: done
  docs-known-limitations: done
  docs-supported-devices:
    status: exempt
    comment: It connects to no device itself.
  docs-supported-functions: done
  docs-troubleshooting: done
  docs-use-cases: done
  dynamic-devices:
    status: exempt
    comment: Its one device is the service itself. Apps' sensors come and go with their apps.
  entity-category:
    status: exempt
    comment: All entities are primary ones.
  entity-device-class:
    status: exempt
    comment: No device class fits a count of jobs, or data of the user's own.
  entity-disabled-by-default: done
  entity-translations:
    status: done
    comment: A sensor of stored data has the name that its administrator or app gave it.
  exception-translations:
    status: done
    comment: >-
      Each error that the bridge words for an action has a key of its own. The kernel imports nothing
      of Home Assistant, so its errors have a key for each kind, with its English message as a
      placeholder, like a library's. Forms show their causes in English too.
  icon-translations: done
  reconfiguration-flow: done
  repair-issues: done
  stale-devices:
    status: exempt
    comment: Its one device is the service itself.

  # Platinum
  async-dependency:
    status: todo
    comment: >-
      watchdog has no asyncio API. Its threads sleep until a file changes, and never block the event
      loop. pybloom-live does no I/O.
  inject-websession:
    status: exempt
    comment: It makes no HTTP request. Apps make theirs in their own processes.
  strict-typing:
    status: exempt
    comment: All of our code passes mypy --strict, but pybloom-live ships no types.

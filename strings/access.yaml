shared_fields:
  group:
    name: Group
    description: The group's name, in lower-case letters, digits and underscores.
    required: true
    example: family
    selector: {text: {}}
  member:
    name: User
    description: The name, login or id of a Home Assistant user, or their person entity.
    required: true
    example: person.ann
    selector: {text: {}}
  capability:
    name: Capability
    description: What the group may do. The message of a denial names the one that is missing.
    required: true
    selector:
      select:
        mode: dropdown
        options:
          [run, jobs.read, jobs.cancel, documents.*, documents.read, documents.insert,
           documents.update, documents.delete, files.*, files.read, files.write, files.delete,
           publish, receive, sequences, queues, approvals, audit.read]
  capability_target:
    name: Target
    description: The scope, export or channel that the capability applies to. A star stands for any text, and is the default.
    example: app:accounting
    selector: {text: {}}

actions:
  get_groups:
    name: Get groups
    description: Returns all groups with their members and grants. For administrators.
    icon: mdi:account-group-outline
  create_group:
    name: Create group
    description: Makes a group of users. For administrators.
    icon: mdi:account-multiple-plus-outline
    fields:
      group: {use: group}
  delete_group:
    name: Delete group
    description: Deletes a group and its grants. For administrators.
    icon: mdi:account-multiple-remove-outline
    fields:
      group: {use: group}
  add_group_member:
    name: Add group member
    description: Adds a user to a group. For administrators.
    icon: mdi:account-plus-outline
    fields:
      group: {use: group}
      user: {use: member}
  remove_group_member:
    name: Remove group member
    description: Takes a user out of a group. For administrators.
    icon: mdi:account-minus-outline
    fields:
      group: {use: group}
      user: {use: member}
  grant:
    name: Grant
    description: Gives a capability to a group, which may be the built-in users, automations or voice. For administrators.
    icon: mdi:key-plus
    fields:
      group: {use: group}
      capability: {use: capability}
      target: {use: capability_target}
  revoke:
    name: Revoke
    description: Takes back a grant. For administrators.
    icon: mdi:key-minus
    fields:
      group: {use: group}
      capability: {use: capability}
      target: {use: capability_target}
  get_audit:
    name: Get audit log
    description: Returns who did what and who was refused, newest first.
    icon: mdi:clipboard-text-clock-outline
    fields:
      job_id: {use: job_id, required: false, description: Only entries of this job.}
      user: {use: member, required: false, description: "Only entries of this user, by name, login, id or person entity."}
      app:
        name: App
        description: Only what this app did, and what was done in its scope.
        example: accounting
        selector: {text: {}}
      who:
        name: Caller
        description: Only entries of this caller, as the log names it.
        example: automations
        selector: {text: {}}
      scope:
        name: Scope
        description: Only entries in this scope.
        example: app:home
        selector: {text: {}}
      outcome:
        name: Outcome
        description: Only what was allowed, or only what was denied.
        selector: {select: {options: [allowed, denied], translation_key: audit_outcome}}
      since:
        name: Since
        description: Only entries from this time on.
        selector: {datetime: {}}
      until:
        name: Until
        description: Only entries up to this time.
        selector: {datetime: {}}
      limit: {use: limit}
      cursor: {use: cursor}

selector:
  audit_outcome:
    options: {allowed: Allowed, denied: Denied}

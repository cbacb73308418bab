config_subentries:
  cluster:
    entry_type: Cluster
    initiate_flow:
      user: Add a cluster
      reconfigure: Change the pairing code
    step:
      user: &form
        title: Pair a cluster
        description: >-
          Let apps run heavy steps on another machine. There, run `wcdcos node --tags gpu` and copy
          the code that it prints. That machine then sees the code and the data of those steps.
        data:
          code: Pairing code
        data_description:
          code: One long word that begins with "wcdcos1."
      reconfigure: *form
    error:
      invalid: "{cause}"
    abort:
      already_configured: This cluster is paired already.
      reconfigure_successful: The pairing code is saved.

selector:
  decision:
    options:
      run: Run them
      cancel: Cancel them
issues:
  backup_restored:
    title: Jobs from a restored backup wait for your decision
    fix_flow:
      abort: &aborts
        failed: "That did not work: {cause}"
      step:
        confirm:
          title: Jobs from a restored backup
          description: |-
            Jobs that were unfinished when the backup was made, or have fallen due since, may already have run. They are held as `blocked`: {held} in all.

            Decide for all of them here, or for single ones in the wcdcOS panel: retry lets one go on. A cancelled job that had begun still does its clean-up.
          data:
            decision: Held jobs
  database_salvaged:
    title: The database of wcdcOS was damaged
    fix_flow:
      abort: *aborts
      step:
        confirm:
          title: The database was damaged
          description: |-
            The damaged file is kept in {folder}. wcdcOS goes on with what could be read: {documents} documents and {jobs} jobs. Partly or wholly missing: {missing}. Restore a backup if you need those, and check the disk.

            Unfinished jobs are held as `blocked`, as their records may be incomplete and they could repeat an action: {held} in all. Decide for all of them here, or for single ones in the wcdcOS panel: retry lets one go on.
          data:
            decision: Held jobs

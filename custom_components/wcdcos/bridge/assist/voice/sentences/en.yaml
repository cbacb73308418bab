# For another language, copy this file to <language code>.yaml and translate the right-hand sides.
#
# Sentences are in Home Assistant's template syntax, without punctuation. {name} is any words, and
# <export> and <title> are the name of an export and of a job. No optional word may stand next to {name}.
sentences:
  run:
    - "[please] run [the] <export> [now]"
    - "[please] (run|start) [the] <export> (job|task) [now]"
    - "[please] (run|start) [the] (job|task) {name}"
  pending:
    - "(what is|what's) (pending|scheduled|queued)"
    - "(what|which) (jobs|tasks) are (pending|scheduled|queued|waiting)"
    - "(are there any|any|list [the]) (pending|scheduled) jobs"
    - "(are any jobs|is anything) pending"
    - "how many jobs are pending"
  running:
    - "(what|which|how many) (jobs|tasks) are running"
    - "are (any|there any) jobs running"
  failed:
    - "(what|what has|what's) failed"
    - "(what|which|how many) (jobs|tasks) [have] failed"
    - "(are there any|any|list [the]) failed jobs"
    - "(did|has|have) (anything|any job|any jobs) (fail|failed)"
  cancel:
    - "[please] cancel [the] <export>"
    - "[please] cancel [the] <title> [please]"
    - "[please] cancel (turn|turning|switch|switching|open|opening|close|closing|lock|locking|unlock|unlocking|set|start|stop|run|activate|toggle) {name}"
    - "[please] (cancel|stop) [the] (job|task) {name}"
    - "[please] (cancel|stop) {name} job"

# Words that do not help to tell one name from another.
fillers: [the, my, a, called, named, now, please, job, task]

# The verbs of the sentences under cancel.
cancel_words: [cancel, stop]

# Answers to the reply called several.
answers:
  first: [first, first one, oldest, oldest one]
  last: [last, last one, latest, latest one, newest, newest one]
  all: [all, all of them, both, both of them]

replies:
  started: Started {name}.
  unknown_export: I know no job called {name}.
  ambiguous: Which one do you mean, {names}?
  several: "{count} jobs are called {name}. Shall I cancel the first, the last or all of them?"
  needs_details: "{name} needs details that I cannot take by voice."
  denied: You are not allowed to do that.
  unavailable: wcdcOS cannot do that right now.
  pending_none: No jobs are pending.
  pending_one: "One job is pending: {names}."
  pending_many: "{count} jobs are pending: {names}."
  running_none: No jobs are running.
  running_one: "One job is running: {names}."
  running_many: "{count} jobs are running: {names}."
  failed_none: No jobs have failed.
  failed_one: "One job has failed: {names}."
  failed_many: "{count} jobs have failed: {names}."
  cancelled_none: I found no pending job called {name}.
  cancelled_one: Cancelled {name}.
  cancelled_many: Cancelled {count} jobs called {name}.
  and_others: "{names} and others"
  or: " or "

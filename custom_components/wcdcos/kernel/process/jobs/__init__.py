"""What a job is: its states, its executions, and how callers see it."""

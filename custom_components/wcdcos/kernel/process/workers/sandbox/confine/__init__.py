"""The zygote, and what a process that it forks does to itself before it becomes a worker.

It is imported there as the top-level package `confine`, so it uses the standard library only.
"""

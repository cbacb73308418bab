"""The agent interpreter: a loop of recorded model calls, whose tools are child jobs."""

"""Decides when jobs may run and when they end: submits, queues, timers, cancels and retries."""

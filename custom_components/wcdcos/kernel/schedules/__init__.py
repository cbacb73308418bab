"""Recurring schedules: cron lines, intervals and the sun."""

"""Automations, scripts and their jobs in words that people can read. The words are English."""

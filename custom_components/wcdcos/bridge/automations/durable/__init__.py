"""Durable automations and scripts: Home Assistant runs them, and we store how far they are."""

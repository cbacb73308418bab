"""Sequences, and durable automations and scripts."""

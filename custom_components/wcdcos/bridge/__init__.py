"""Joins Home Assistant to the kernel."""

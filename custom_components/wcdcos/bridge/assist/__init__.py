"""Assist: voice commands, and exports as a model's tools."""

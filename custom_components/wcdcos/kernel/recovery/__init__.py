"""Backups, restores and damaged databases."""

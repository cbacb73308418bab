"""Identities, permissions, secrets and the sandbox."""

"""Entities. Every user can read them, so they show little until an administrator says more."""

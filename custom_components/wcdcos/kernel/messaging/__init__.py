"""Channels, subscriptions and message interfaces."""

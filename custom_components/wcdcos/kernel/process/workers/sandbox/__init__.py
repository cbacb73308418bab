"""Starts workers as OS processes that can reach only what their app declares."""

from .launcher import Form, ProcessLauncher

__all__ = ["Form", "ProcessLauncher"]

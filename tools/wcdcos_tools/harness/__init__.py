"""A real Home Assistant on loopback, for the tests, the benchmarks and the demo."""

from .client import Client, CommandFailed, Subscription
from .instance import HomeAssistant
from .waiting import wait_until

__all__ = ["Client", "CommandFailed", "HomeAssistant", "Subscription", "wait_until"]

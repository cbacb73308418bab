"""The kernel: plain asyncio and SQLite. It imports nothing of Home Assistant."""

from .apps.catalog import App, Problem
from .kernel import Kernel
from .process.endings import Finished
from .process.host import HostCall
from .security.identity import AUTOMATIONS, SYSTEM, VOICE, Identity
from .system import Event

__all__ = [
    "AUTOMATIONS",
    "SYSTEM",
    "VOICE",
    "App",
    "Event",
    "Finished",
    "HostCall",
    "Identity",
    "Kernel",
    "Problem",
]

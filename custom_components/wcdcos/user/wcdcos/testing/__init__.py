"""Runs apps on the real kernel in plain pytest, with virtual time and a fake Home Assistant."""

from .clock import VirtualClock
from .home import FakeHome
from .model import ApiTool
from .system import System

__all__ = ["ApiTool", "FakeHome", "System", "VirtualClock"]

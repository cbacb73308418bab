"""Apps' connections: each is a subentry, and a Repair while it needs the user."""

from .flows import ConnectionFix, ConnectionFlow
from .registry import SUBENTRY, async_remove_entry, async_setup_entry

__all__ = ["SUBENTRY", "ConnectionFix", "ConnectionFlow", "async_remove_entry", "async_setup_entry"]

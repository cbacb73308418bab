"""The kernel: plain asyncio and SQLite. It imports nothing of Home Assistant."""

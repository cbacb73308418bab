"""The pytest fixture `system`."""

from collections.abc import AsyncIterator
from pathlib import Path

import pytest_asyncio

from .system import System


@pytest_asyncio.fixture(name="system")
async def system_fixture(tmp_path: Path) -> AsyncIterator[System]:
    """A running kernel with no apps yet."""
    async with System(tmp_path / "wcdcos") as system:
        yield system

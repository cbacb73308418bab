"""The pytest fixture `system`."""

from collections.abc import AsyncIterator
from pathlib import Path

import pytest
import pytest_asyncio

from .system import System


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "wcdcos(start, time_zone): options of the fixture `system`")


@pytest_asyncio.fixture(name="system")
async def system_fixture(request: pytest.FixtureRequest, tmp_path: Path) -> AsyncIterator[System]:
    """A running kernel with no apps yet."""
    marker = request.node.get_closest_marker("wcdcos")
    async with System(tmp_path / "wcdcos", **(marker.kwargs if marker else {})) as system:
        yield system

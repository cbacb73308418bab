"""The pytest fixture `system`."""

from collections.abc import AsyncIterator, Generator
from pathlib import Path

import pytest
import pytest_asyncio

from .system import System

_HAS_FAILED = pytest.StashKey[bool]()
_MOST_JOBS_SHOWN = 10


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "wcdcos(start, time_zone): options of the fixture `system`")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    item.stash[_HAS_FAILED] = report.failed
    return report


@pytest_asyncio.fixture(name="system")
async def system_fixture(request: pytest.FixtureRequest, tmp_path: Path) -> AsyncIterator[System]:
    """A running kernel with no apps yet."""
    marker = request.node.get_closest_marker("wcdcos")
    async with System(tmp_path / "wcdcos", **(marker.kwargs if marker else {})) as system:
        yield system
        # A job that a schedule or a trigger started fails where no test is looking.
        if request.node.stash[_HAS_FAILED] and system.kernel:
            system.wait_for_steps = False
            lines = [
                f"{job['finished_at']} {job['function']}: {job['error']['message']}"
                for job in await system.jobs(state="failed", limit=_MOST_JOBS_SHOWN)
            ]
            request.node.add_report_section("teardown", "failed jobs", "\n".join(lines))

import logging
import tempfile
from pathlib import Path

import pytest

from wcdcos.worker import gathering


@pytest.fixture(autouse=True)
def small_gatherings(monkeypatch):
    """A plan has few children, and they too must be awaited as one."""
    monkeypatch.setattr(gathering, "FEWEST", 2)


@pytest.fixture
def scratch(caplog):
    """A folder in memory, if there is one: mishaps are simulated, so fsync only costs time."""
    caplog.set_level(logging.CRITICAL)
    memory = "/dev/shm" if Path("/dev/shm").is_dir() else None
    with tempfile.TemporaryDirectory(dir=memory) as folder:
        yield Path(folder)

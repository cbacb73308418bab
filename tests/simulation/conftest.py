import logging
import tempfile
from pathlib import Path

import pytest


@pytest.fixture
def scratch(caplog):
    """A folder in memory, if there is one: mishaps are simulated, so fsync only costs time."""
    caplog.set_level(logging.CRITICAL)
    memory = "/dev/shm" if Path("/dev/shm").is_dir() else None
    with tempfile.TemporaryDirectory(dir=memory) as folder:
        yield Path(folder)

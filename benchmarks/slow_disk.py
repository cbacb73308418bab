"""A disk as slow as an SD card, for any process that is started with `SlowDisk.env`."""

import subprocess
from pathlib import Path

MILLISECONDS = 15


class SlowDisk:
    def __init__(self, folder, milliseconds=MILLISECONDS):
        library, self._count = folder / "slow_disk.so", folder / "fsyncs"
        source = Path(__file__).with_suffix(".c")
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
        self._count.touch()
        self.env = {
            "LD_PRELOAD": str(library),
            "SLOW_DISK_MS": str(milliseconds),
            "SLOW_DISK_COUNT": str(self._count),
        }

    def syncs(self):
        """How often wcdcOS has synced its database: once for each commit, and for checkpoints."""
        return self._count.stat().st_size

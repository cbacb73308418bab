"""Where workers' temporary folders lie. Everything here blocks."""

import hashlib
import os
import shutil
import tempfile
from pathlib import Path

from .confine.plan import Form

_SHARED_MEMORY = Path("/dev/shm")


class TempFolders:
    def __init__(self, on_disk: Path) -> None:
        self._on_disk = on_disk
        # Tells ours from those of another HA on this machine.
        self._prefix = f"wcdcos-{hashlib.sha256(bytes(on_disk)).hexdigest()[:12]}-"

    def make(self, form: Form) -> Path:
        # Landlock cannot bound a folder, so use a file system that is bounded and is not HA's.
        bounded = form == "landlock" and os.access(_SHARED_MEMORY, os.W_OK)
        parent = _SHARED_MEMORY if bounded else self._on_disk
        parent.mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(prefix=self._prefix, dir=parent))

    def sweep(self) -> None:
        """Remove what a killed HA left behind."""
        for parent in (self._on_disk, _SHARED_MEMORY):
            for folder in list(parent.glob(f"{self._prefix}*")):
                shutil.rmtree(folder, ignore_errors=True)

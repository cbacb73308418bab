"""A folder for each node on this machine, which it finds again at its next start."""

import fcntl
import os
from itertools import count
from pathlib import Path

STATE = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "wcdcos"


def claim(parent: Path) -> Path:
    """The first numbered folder that no running process has. It is ours until we end."""
    for number in count(1):
        folder = parent / str(number)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            os.close(lock)
        else:
            break
    return folder

"""Filling a small disk."""

import errno
from pathlib import Path


def fill(disk: Path) -> None:
    """Add to the file `ballast` until the disk takes no more.

    Asking for the free space would not do, as others may write or delete right after the answer.
    """
    with (disk / "ballast").open("ab", buffering=0) as ballast:
        try:
            while True:
                ballast.write(bytes(1 << 20))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise

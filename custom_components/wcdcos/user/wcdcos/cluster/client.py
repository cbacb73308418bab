"""The process of the Dask client, which unpickles what a cluster sends and so has a sandbox."""

import asyncio
import logging
import os
import tempfile
import warnings
from pathlib import Path
from typing import NoReturn


def _let_psutil_find_us() -> None:
    """Dask looks at its own process by its id, which a sandbox may show only as `self`."""
    import psutil

    if psutil.LINUX and not Path(f"/proc/{os.getpid()}").exists():
        folder = Path(tempfile.mkdtemp())
        for name, target in (str(os.getpid()), "self"), ("meminfo", "meminfo"):
            (folder / name).symlink_to(f"/proc/{target}")
        psutil.PROCFS_PATH = str(folder)


def main(descriptor: int) -> NoReturn:
    logging.disable()
    warnings.simplefilter("ignore")
    _let_psutil_find_us()
    from .session import serve

    asyncio.new_event_loop().run_until_complete(serve(descriptor))
    os._exit(0)

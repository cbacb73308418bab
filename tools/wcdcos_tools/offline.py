"""Cut this process and its children off from every network but loopback."""

import fcntl
import os
import socket
import struct
import subprocess
import sys
from pathlib import Path

from .paths import CACHE

_SIOCSIFFLAGS = 0x8914
_UP_WITH_MULTICAST = 0x1 | 0x1000


def go_offline() -> bool:
    """Enter a loopback-only network namespace, and say whether the system allowed it.

    Call this before starting any thread. Either way, uv then installs from the wheelhouse alone.
    """
    os.environ |= {
        "UV_OFFLINE": "1",
        "UV_FIND_LINKS": str(CACHE / "wheelhouse"),
        "UV_CONFIG_FILE": str(Path(__file__).with_name("offline.toml")),
    }
    (CACHE / "wheelhouse").mkdir(parents=True, exist_ok=True)
    if [name for _, name in socket.if_nameindex()] == ["lo"]:
        return True
    # Some systems hand out a namespace and then refuse to bring its loopback up. There is no
    # way back from that, so a child tries first.
    trial = [sys.executable, "-m", __name__]
    if subprocess.run(trial, cwd=Path(__file__).parents[1], capture_output=True).returncode:
        return False
    _enter_namespace()
    return True


def _enter_namespace() -> None:
    user, group = os.getuid(), os.getgid()
    if user == 0:
        os.unshare(os.CLONE_NEWNET)
    else:
        os.unshare(os.CLONE_NEWUSER | os.CLONE_NEWNET)
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with socket.socket() as control:
        fcntl.ioctl(control, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _UP_WITH_MULTICAST))


if __name__ == "__main__":
    _enter_namespace()

"""Run as root: `installation.py KIND COMMAND...` runs a command with the rights that HA has in
that kind of installation. All changes are to this process and its own mount namespace."""

import ctypes
import fcntl
import os
import socket
import struct
import sys
from pathlib import Path

NOBODY = 65534
DOCKER_CAPABILITIES = 0xA80425FB
PR_CAPBSET_DROP = 24
libc = ctypes.CDLL(None)


def mount(source, target, kind, flags):
    assert libc.mount(source.encode(), bytes(target), kind, ctypes.c_ulong(flags), None) == 0


def unprivileged_container():
    for capability in range(64):
        if not DOCKER_CAPABILITIES >> capability & 1:
            libc.prctl(PR_CAPBSET_DROP, ctypes.c_ulong(capability))


def ordinary_user():
    """Python and the project may lie in root's home, so show them through a stand-in for it."""
    assert libc.unshare(0x20000) == 0
    mount("none", Path("/"), None, 1 << 14 | 1 << 18)
    needed = sorted({Path(path).resolve() for path in (sys.base_prefix, sys.prefix, ".")})
    handles = {path: os.open(path, os.O_PATH) for path in needed}
    os.umask(0o022)
    for path, handle in handles.items():
        for parent in reversed(path.parents):
            if parent.exists() and not parent.stat().st_mode & 1:
                mount("tmpfs", parent, b"tmpfs", 0)
        if not path.exists():
            path.mkdir(parents=True)
            mount(f"/proc/self/fd/{handle}", path, None, 1 << 12 | 1 << 14)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)


def root_of_a_user_namespace():
    assert libc.unshare(0x10000000) == 0
    for name, content in {"setgroups": "deny", "uid_map": "0 0 1", "gid_map": "0 0 1"}.items():
        Path("/proc/self", name).write_text(content)


def own_name_server():
    """A network of loopback alone, whose resolver is named by ./resolv.conf."""
    assert libc.unshare(0x20000 | 0x40000000) == 0
    mount("none", Path("/"), None, 1 << 14 | 1 << 18)
    mount("resolv.conf", Path("/etc/resolv.conf"), None, 1 << 12)
    set_interface_flags, up = 0x8914, 1
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, set_interface_flags, struct.pack("16sH22x", b"lo", up))


if __name__ == "__main__":
    globals()[sys.argv[1]]()
    os.execv(sys.argv[2], sys.argv[2:])

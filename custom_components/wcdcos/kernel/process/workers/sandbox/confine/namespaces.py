"""The first form: a file system in which nothing exists but what the worker may read."""

import os
import struct

from .libc import call
from .plan import DEVICES, TEMP_BYTES, Plan

_MS_NOSUID, _MS_NODEV, _MS_BIND, _MS_REC, _MS_PRIVATE = 2, 4, 1 << 12, 1 << 14, 1 << 18
_READ_ONLY, _NO_SUID = 1, 2
_AT_FDCWD, _AT_RECURSIVE = -100, 0x8000
_MNT_DETACH = 2


def enter(plan: Plan) -> None:
    _unshare(plan)
    # Or the mounts below would show up in HA's own namespace.
    call("mount", None, "/", None, _MS_REC | _MS_PRIVATE, None)
    umask = os.umask(0o022)
    _build_root(plan["temp"], plan["readable"], plan["links"])
    os.umask(umask)
    os.chdir(plan["temp"])
    call("pivot_root", ".", ".")
    call("umount2", ".", _MNT_DETACH)
    os.chdir("/tmp")


def _unshare(plan: Plan) -> None:
    flags = os.CLONE_NEWNS | os.CLONE_NEWIPC | os.CLONE_NEWUTS
    if not plan["network"]:
        flags |= os.CLONE_NEWNET
    if plan["uid"] is not None:
        call("unshare", flags)
        return
    uid, gid = os.geteuid(), os.getegid()
    call("unshare", flags | os.CLONE_NEWUSER)
    maps = {"setgroups": "deny", "uid_map": f"{uid} {uid} 1", "gid_map": f"{gid} {gid} 1"}
    for name, content in maps.items():
        with open(f"/proc/self/{name}", "w") as file:
            file.write(content)


def _build_root(root: str, readable: list[str], links: dict[str, str]) -> None:
    _tmpfs(root, "mode=755")
    _tmpfs(f"{root}/tmp", f"mode=1777,size={TEMP_BYTES},nr_inodes=16384")
    # A config folder under /tmp must not look writable, so its outline gets a mount of its own.
    outlines = (path.split("/") for path in (*readable, *links) if path.startswith("/tmp/"))
    for name in {parts[2] for parts in outlines if len(parts) > 3}:
        _tmpfs(f"{root}/tmp/{name}", "mode=755")
    for path in (*readable, *DEVICES, "/proc/self"):
        _bind(path, root + path)
    for path, target in links.items():
        os.makedirs(os.path.dirname(root + path), exist_ok=True)
        os.symlink(target, root + path)
    _change_mount(root, _AT_RECURSIVE, add=_READ_ONLY | _NO_SUID)
    _change_mount(f"{root}/tmp", 0, remove=_READ_ONLY)


def _tmpfs(path: str, options: str) -> None:
    os.makedirs(path, exist_ok=True)
    call("mount", "tmpfs", path, "tmpfs", _MS_NOSUID | _MS_NODEV, options)


def _bind(source: str, target: str) -> None:
    if os.path.isdir(source):
        os.makedirs(target)
    else:
        os.makedirs(os.path.dirname(target), exist_ok=True)
        os.close(os.open(target, os.O_CREAT, 0o444))
    call("mount", source, target, None, _MS_BIND | _MS_REC, None)


def _change_mount(path: str, flags: int, add: int = 0, remove: int = 0) -> None:
    attributes = struct.pack("4Q", add, remove, 0, 0)
    call("mount_setattr", _AT_FDCWD, path, flags, attributes, len(attributes))

"""Builds the seccomp filter that both forms of the sandbox share.

It lists what is allowed, so that a call which a later Linux adds is refused. The numbers below
are Linux's, and the same on both architectures.
"""

import errno
import struct
from collections.abc import Iterable
from pathlib import Path

ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}

_TABLE = [
    line.split()
    for line in Path(__file__).with_name("system_calls.txt").read_text().splitlines()
    if line and not line.startswith("#")
]
NUMBERS = {
    machine: {row[0]: int(row[column]) for row in _TABLE if row[column] != "-"}
    for column, machine in enumerate(ARCHITECTURES, start=1)
}

_AF_UNIX, _AF_INET, _AF_INET6 = 1, 2, 10
_SOCK_STREAM, _SOCK_TYPE = 1, 0xF
_O_WRONLY, _O_RDWR, _O_ACCMODE, _O_TRUNC = 1, 2, 3, 0x200
_CLONE_PARENT, _CLONE_THREAD, _CLONE_NAMESPACES = 0x8000, 0x10000, 0x7E020000
# Duplicate, flags, locks and pipe size. Not F_SETOWN, which aims signals at any process.
_FCNTLS = (0, 1, 2, 3, 4, 5, 6, 7, 36, 37, 38, 1030, 1032)
# FIONREAD, FIONBIO, FIONCLEX, FIOCLEX, SIOCGIFNAME, SIOCGIFINDEX
_IOCTLS = (0x541B, 0x5421, 0x5450, 0x5451, 0x8910, 0x8933)
_PR_SET_NAME, _PR_GET_NAME = 15, 16

type Code = list[bytes]


def _op(code: int, value: int, if_true: int = 0, if_false: int = 0) -> bytes:
    return struct.pack("<HBBI", code, if_true, if_false, value & 0xFFFFFFFF)


def _load(offset: int) -> Code:
    return [_op(0x20, offset)]


def _if_equal(value: int, then: Code) -> Code:
    return [_op(0x15, value, 0, len(then)), *then]


def _fail(code: int) -> Code:
    return [_op(0x06, 0x50000 | code)]


_ALLOW = [_op(0x06, 0x7FFF0000)]
_KILL = [_op(0x06, 0x80000000)]
_DENY = _fail(errno.EPERM)


def _only(
    argument: int,
    values: Iterable[int],
    mask: int = -1,
    then: Code = _ALLOW,
    otherwise: Code = _DENY,
) -> Code:
    """Test the low half of an argument, which is all that the kernel reads of these."""
    tests = [op for value in values for op in _if_equal(value, then)]
    return [*_load(16 + 8 * argument), _op(0x54, mask), *tests, *otherwise]


def build_filter(machine: str, *, pid: int, network: bool, own_uid: bool, mounts: bool) -> bytes:
    """`mounts` says that nothing writable is in view but the worker's own temporary folder."""
    rules = {
        "fcntl": _only(1, _FCNTLS),
        "ioctl": _only(1, _IOCTLS, otherwise=_fail(errno.ENOTTY)),
        "prctl": _only(0, (_PR_SET_NAME, _PR_GET_NAME)),
        # musl, and every C library on aarch64, makes getpgrp() of this.
        "getpgid": _only(0, (0, pid)),
        "prlimit64": _only(0, (0, pid)),
        "socket": _only(0, (_AF_INET, _AF_INET6) if network else ()),
        # One end of a datagram pair could be pointed at any socket of the host.
        "socketpair": _only(0, [_AF_UNIX], then=_only(1, [_SOCK_STREAM], _SOCK_TYPE)),
        # The process group is how a worker is ended, so nothing may leave it.
        "setsid": _DENY,
        "setpgid": _DENY,
        # The answer that `shutil` takes for a file system without extended attributes.
        **dict.fromkeys(("listxattr", "llistxattr", "flistxattr"), _fail(errno.ENOTSUP)),
        **_process_rules(pid, own_uid),
        **({} if mounts else _file_rules(own_uid)),
    }
    program = [*_load(4), _op(0x15, ARCHITECTURES[machine], 1, 0), *_KILL, *_load(0)]
    for name, number in NUMBERS[machine].items():
        program += _if_equal(number, rules.get(name, _ALLOW))
    # ENOSYS makes a C library fall back, as from clone3 to clone, whose flags can be read here.
    return b"".join(program + _fail(errno.ENOSYS))


def _process_rules(pid: int, own_uid: bool) -> dict[str, Code]:
    forbidden = _CLONE_NAMESPACES | _CLONE_PARENT
    if own_uid:
        return {"clone": _only(0, [0], forbidden)}
    # Under HA's uid, Linux would let a worker signal HA, and cannot count its processes apart.
    return {
        "clone": _only(0, [_CLONE_THREAD], forbidden | _CLONE_THREAD),
        **dict.fromkeys(("fork", "vfork", "execve"), _DENY),
        **dict.fromkeys(("kill", "tkill", "tgkill"), _only(0, [pid])),
    }


def _file_rules(own_uid: bool) -> dict[str, Code]:
    """What Landlock does not govern: modes, times and, before Linux 6.2, truncation."""
    harmless = (*range(_O_ACCMODE + 1), _O_WRONLY | _O_TRUNC, _O_RDWR | _O_TRUNC)
    return {
        "open": _only(1, harmless, _O_ACCMODE | _O_TRUNC),
        "openat": _only(2, harmless, _O_ACCMODE | _O_TRUNC),
        "truncate": _DENY,
        "utimensat": _DENY,
        **dict.fromkeys(() if own_uid else ("chmod", "fchmod", "fchmodat"), _DENY),
    }

"""What a Linux worker gives up: memory, processes, its user, its capabilities, system calls."""

import ctypes
import os
import resource
import struct

from .libc import call, has, prctl
from .plan import MIB, TEMP_BYTES, Plan

MAX_TASKS = 64
_STACKS_MB = 32 * 2
_LIBRARIES_MB = 256
_M_ARENA_MAX = -8

_PR_SET_SECCOMP, _PR_SET_SECUREBITS, _PR_SET_NO_NEW_PRIVS, _PR_CAP_AMBIENT = 22, 28, 38, 47
_PR_SET_NAME = 15
_SECCOMP_FILTER = _AMBIENT_RAISE = 2
_SECURE_NO_SETUID_FIXUP = 4
_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH = 1, 2
_CAPABILITY_HEADER = struct.pack("Ii", 0x20080522, 0)


def take_name(name: str) -> None:
    """For `top`, as all workers have the zygote's command line."""
    prctl(_PR_SET_NAME, name)


def limit_resources(plan: Plan) -> None:
    # The first to go when the machine runs out of memory. HA OS hands down -300.
    with open("/proc/self/oom_score_adj", "w") as file:
        file.write("1000")
    if has("gnu_get_libc_version"):
        # glibc reserves 64 MB of addresses for each thread's own heap.
        call("mallopt", _M_ARENA_MAX, 1)
    data = (plan["memory_mb"] + _STACKS_MB) * MIB
    _lower(resource.RLIMIT_DATA, data)
    # Shared mappings escape the first limit.
    _lower(resource.RLIMIT_AS, data + _LIBRARIES_MB * MIB)
    _lower(resource.RLIMIT_FSIZE, TEMP_BYTES)
    _lower(resource.RLIMIT_NOFILE, 512)
    _lower(resource.RLIMIT_CORE, 0)
    if plan["uid"] is not None:
        _lower(resource.RLIMIT_NPROC, MAX_TASKS)
    elif (shared := resource.getrlimit(resource.RLIMIT_NPROC)[0]) != resource.RLIM_INFINITY:
        # Threads are counted by user, and this one is HA's too: leave it half.
        _lower(resource.RLIMIT_NPROC, shared // 2)


def forbid_new_privileges() -> None:
    prctl(_PR_SET_NO_NEW_PRIVS, 1)


def drop(uid: int | None) -> None:
    """Become `uid` and keep at most the capability to pass file modes.

    Python, the SDK and the app may belong to root alone. Which files are within reach is
    settled by the mounts or by Landlock, and that capability overrides neither.
    """
    kept = _reading_capability() if os.geteuid() == 0 else None
    if uid is not None:
        prctl(_PR_SET_SECUREBITS, _SECURE_NO_SETUID_FIXUP)
        os.setgroups([])
        os.setresgid(uid, uid, uid)
        os.setresuid(uid, uid, uid)
    mask = 0 if kept is None else 1 << kept
    call("capset", _CAPABILITY_HEADER, struct.pack("6I", mask, mask, mask, 0, 0, 0))
    if uid is not None and kept is not None:
        prctl(_PR_CAP_AMBIENT, _AMBIENT_RAISE, kept)


def filter_system_calls(program: bytes) -> None:
    instructions = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(instructions))
    prctl(_PR_SET_SECCOMP, _SECCOMP_FILTER, header)


def _reading_capability() -> int | None:
    sets = ctypes.create_string_buffer(24)
    call("capget", _CAPABILITY_HEADER, sets)
    (held,) = struct.unpack_from("I", sets.raw)
    # An unprivileged Docker container has only the second.
    return next((cap for cap in (_CAP_DAC_READ_SEARCH, _CAP_DAC_OVERRIDE) if held >> cap & 1), None)


def _lower(kind: int, limit: int) -> None:
    hard = resource.getrlimit(kind)[1]
    if hard != resource.RLIM_INFINITY:
        limit = min(limit, hard)
    resource.setrlimit(kind, (limit, limit))

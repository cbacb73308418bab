"""The filter for both architectures, of which a machine can run only one."""

import errno
import re
import struct
from pathlib import Path

import pytest

from custom_components.wcdcos.kernel.process.workers.sandbox.seccomp import (
    ARCHITECTURES,
    NUMBERS,
    build_filter,
)

ALLOW, KILL, ERRNO = 0x7FFF0000, 0x80000000, 0x50000
HEADERS = {
    "x86_64": Path("/usr/include/x86_64-linux-gnu/asm/unistd_64.h"),
    "aarch64": Path("/usr/include/asm-generic/unistd.h"),
}
MUSL_THREAD = 0x7D0F00


def verdict(machine, number, *arguments, caller=None):
    program = build_filter(machine, pid=77, network=True, own_uid=False, mounts=False)
    padded = (*arguments, *[0] * (6 - len(arguments)))
    call = struct.pack("<IIQ6Q", number, caller or ARCHITECTURES[machine], 0, *padded)
    skip = held = 0
    for code, if_true, if_false, value in struct.iter_unpack("<HBBI", program):
        if skip:
            skip -= 1
        elif code == 0x20:
            (held,) = struct.unpack_from("<I", call, value)
        elif code == 0x54:
            held &= value
        elif code == 0x15:
            skip = if_true if held == value else if_false
        else:
            return value
    raise AssertionError("the filter has no end")


@pytest.mark.parametrize("machine", ARCHITECTURES)
def test_the_numbers_are_those_of_the_linux_headers(machine):
    if not HEADERS[machine].exists():
        pytest.skip("needs the Linux headers")
    found = re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)", HEADERS[machine].read_text())
    linux = {name.replace("fstatat", "newfstatat").replace("newnew", "new"): n for name, n in found}
    assert NUMBERS[machine] == {name: int(linux[name]) for name in NUMBERS[machine]}


@pytest.mark.parametrize("machine", ARCHITECTURES)
@pytest.mark.parametrize(
    ("name", "arguments", "allowed"),
    [
        ("read", (), True),
        ("socket", (2,), True),
        ("socket", (1,), False),
        ("socket", (2 << 32 | 1,), False),
        ("socketpair", (1, 0x80001), True),
        ("socketpair", (1, 3), False),
        ("clone", (MUSL_THREAD,), True),
        ("clone", (17,), False),
        ("getpgid", (0,), True),
        ("getpgid", (78,), False),
        ("kill", (77,), True),
        ("kill", (2**64 - 1,), False),
        ("tgkill", (78, 78), False),
        ("openat", (0, 0, 0x241), True),
        ("openat", (0, 0, 0x200), False),
    ],
)
def test_arguments_decide(machine, name, arguments, allowed):
    expected = ALLOW if allowed else ERRNO | errno.EPERM
    assert verdict(machine, NUMBERS[machine][name], *arguments) == expected


@pytest.mark.parametrize("machine", ARCHITECTURES)
def test_unlisted_calls_and_other_calling_conventions_are_refused(machine):
    io_uring_setup, x32_socket, i386 = 425, 0x40000029, 0x40000003
    for number in (io_uring_setup, x32_socket, 9999):
        assert verdict(machine, number) == ERRNO | errno.ENOSYS
    assert verdict(machine, NUMBERS[machine]["read"], caller=i386) == KILL

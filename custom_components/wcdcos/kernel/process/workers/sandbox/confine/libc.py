"""The Linux calls that Python's `os` module lacks."""

import ctypes
import os

_libc = ctypes.CDLL(None, use_errno=True)

# Neither glibc nor musl is sure to have functions for these.
_NUMBERS = {
    "pivot_root": 155 if os.uname().machine == "x86_64" else 41,
    "mount_setattr": 442,
    "landlock_create_ruleset": 444,
    "landlock_add_rule": 445,
    "landlock_restrict_self": 446,
}

type Argument = int | str | bytes | ctypes.Array[ctypes.c_char] | None


def call(name: str, *arguments: Argument) -> int:
    """Call the C library or the kernel, and raise `OSError` on failure."""
    values = [_to_c(argument) for argument in arguments]
    if name in _NUMBERS:
        result: int = _libc.syscall(ctypes.c_long(_NUMBERS[name]), *values)
    else:
        result = getattr(_libc, name)(*values)
    if result < 0:
        code = ctypes.get_errno()
        paths = " ".join(argument for argument in arguments if isinstance(argument, str))
        raise OSError(code, f"{name}({paths}): {os.strerror(code)}")
    return result


def prctl(option: int, first: Argument, second: Argument = 0) -> None:
    call("prctl", option, first, second, 0, 0)


def has(name: str) -> bool:
    return hasattr(_libc, name)


def _to_c(argument: Argument) -> object:
    if isinstance(argument, int):
        # Variadic calls read whole registers.
        return ctypes.c_long(argument)
    return os.fsencode(argument) if isinstance(argument, str) else argument

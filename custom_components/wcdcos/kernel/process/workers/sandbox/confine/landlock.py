"""The second form: the file system stays in view, and Landlock refuses all but a few paths."""

import os
import struct

from .libc import call
from .plan import DEVICES, Plan

_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_CHAR, _MAKE_SOCK, _MAKE_BLOCK = 1 << 6, 1 << 9, 1 << 11
_TRUNCATE = 1 << 14
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_RIGHTS_KNOWN = {1: 13, 2: 14, 3: 15}
_ASK_VERSION = _PATH_BENEATH = 1


def enter(plan: Plan) -> None:
    """Restrict files only. Sockets, signals and devices are left to seccomp, on every kernel."""
    abi = min(call("landlock_create_ruleset", None, 0, _ASK_VERSION), plan["landlock_abi"] or 3)
    handled = (1 << _RIGHTS_KNOWN[min(abi, 3)]) - 1
    ruleset = call("landlock_create_ruleset", struct.pack("Q", handled), 8, 0)
    rules = {
        **dict.fromkeys((*plan["readable"], "/proc/self"), _EXECUTE | _READ_FILE | _READ_DIR),
        **dict.fromkeys(DEVICES, _READ_FILE | _WRITE_FILE),
        plan["temp"]: ~(_MAKE_CHAR | _MAKE_SOCK | _MAKE_BLOCK),
    }
    for path, rights in rules.items():
        allowed = rights & handled & (-1 if os.path.isdir(path) else _FILE_RIGHTS)
        fd = os.open(path, os.O_PATH)
        call("landlock_add_rule", ruleset, _PATH_BENEATH, struct.pack("=Qi", allowed, fd), 0)
        os.close(fd)
    call("landlock_restrict_self", ruleset, 0)
    os.close(ruleset)
    if plan["uid"] is not None:
        os.chown(".", plan["uid"], plan["uid"])

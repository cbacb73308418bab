"""The first code of a worker process: read the plan, raise the walls, hand over."""

import json
import os
import signal
import site
import sys
import time
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from typing import NoReturn

from .plan import CONFINED, Plan


class _BorrowedPackages:
    """Finds a few of HA's packages, whose parent folder is out of reach."""

    def __init__(self, paths: dict[str, str]) -> None:
        self._paths = paths

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self._paths:
            return None
        found = self._paths[name]
        return spec_from_file_location(
            name, found if found.endswith(".py") else f"{found}/__init__.py"
        )


def run(stream: int) -> NoReturn:
    last_words = os.dup(2)
    try:
        plan = _receive(stream)
        _confine(plan, stream)
        os.write(stream, CONFINED)
        if plan["entry"] is None:
            os._exit(0)
        _arrange_imports(plan)
        main = import_module(plan["entry"]).main
    except Exception as error:
        _die(last_words, f"{type(error).__name__}: {error}")
    try:
        main(stream)
    except MemoryError:
        _die(last_words, "out of memory")
    except SystemExit as stop:
        os._exit(stop.code if isinstance(stop.code, int) else int(stop.code is not None))
    except BaseException as error:
        # Not its message: by now that may hold a secret.
        _die(last_words, type(error).__name__)
    # A plain exit would wait for the app's threads.
    os._exit(0)


def _receive(stream: int) -> Plan:
    # Buffering is safe, as nothing follows the plan until it is answered.
    with open(stream, "rb", closefd=False) as file:
        plan: Plan = json.loads(file.readline())
    return plan


def _confine(plan: Plan, stream: int) -> None:
    os.chdir(plan["temp"])
    os.environ.clear()
    os.environ.update(plan["variables"])
    os.dup2(1, 2)
    os.set_inheritable(stream, False)
    if plan["watch"] is not None and os.fork() == 0:
        os.close(stream)
        os.read(plan["watch"], 1)
        os.killpg(0, signal.SIGKILL)
    if sys.platform == "linux":
        _confine_on_linux(plan)
    time.tzset()


def _confine_on_linux(plan: Plan) -> None:
    from . import landlock, namespaces, privileges

    privileges.limit_resources(plan)
    if plan["form"] == "none":
        return
    privileges.forbid_new_privileges()
    if plan["form"] == "namespaces":
        namespaces.enter(plan)
    else:
        landlock.enter(plan)
    privileges.drop(plan["uid"])
    privileges.filter_system_calls(bytes.fromhex(plan["seccomp"]))


def _arrange_imports(plan: Plan) -> None:
    sys.dont_write_bytecode = True
    sys.path.insert(0, plan["sdk"])
    sys.meta_path.append(_BorrowedPackages(plan["borrowed"]))
    # An app may have a module of this name.
    for name in [name for name in sys.modules if name.partition(".")[0] == __package__]:
        del sys.modules[name]
    if plan["environment"] is not None:
        site.addsitedir(plan["environment"])


def _die(last_words: int, cause: str) -> NoReturn:
    os.write(last_words, cause.encode(errors="replace")[:1000])
    os._exit(1)

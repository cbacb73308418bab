"""The first code of a worker process: read the plan, raise the walls, hand over."""

import json
import os
import signal
import sys
import time
from importlib import import_module
from typing import NoReturn

from . import imports, landlock, namespaces, privileges
from .plan import CONFINED, Plan, Setup


def run(setup: Setup, stream: int, last_words: int, watch: int | None) -> NoReturn:
    """`watch` is a pipe that closes when the worker must die, where the OS does not see to that."""
    try:
        os.dup2(1, 2)
        for descriptor in (stream, last_words):
            os.set_inheritable(descriptor, False)
        plan = _receive(stream)
        _confine(plan, stream, watch)
        os.write(stream, CONFINED)
        if plan["app"] is None:
            os._exit(0)
        imports.add_own(setup, plan)
        main = import_module(setup["entry"]).main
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


def _confine(plan: Plan, stream: int, watch: int | None) -> None:
    os.chdir(plan["temp"])
    os.environ.clear()
    os.environ.update(plan["variables"])
    if watch is not None and os.fork() == 0:
        os.close(stream)
        os.read(watch, 1)
        os.killpg(0, signal.SIGKILL)
    if sys.platform == "linux":
        _confine_on_linux(plan)
    time.tzset()


def _confine_on_linux(plan: Plan) -> None:
    privileges.take_name(f"wcdcos:{plan['app']}")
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


def _die(last_words: int, cause: str) -> NoReturn:
    os.write(last_words, cause.encode(errors="replace")[:1000])
    os._exit(1)

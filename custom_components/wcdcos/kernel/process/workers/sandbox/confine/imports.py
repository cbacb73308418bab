"""What a worker can import: the SDK, its app's requirements, and a few of HA's packages."""

import os
import site
import sys
from collections.abc import Collection
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location

from .plan import Plan, Setup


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


def offer(setup: Setup) -> None:
    """In the zygote: what is the same for every app."""
    sys.dont_write_bytecode = True
    sys.path.insert(0, setup["sdk"])
    sys.meta_path.append(_BorrowedPackages(setup["borrowed"]))
    # An app may have a module of this name.
    _forget([str(__package__)])


def add_own(setup: Setup, plan: Plan) -> None:
    """In a worker, once it is confined."""
    own = filter(None, (plan["environment"], plan["code"]))
    names = {name.partition(".")[0] for folder in own for name in os.listdir(folder)}
    if any(name in sys.modules for name in names & setup["borrowed"].keys()):
        # The app brings its own, so the SDK is loaded again, on top of that.
        _forget({*setup["borrowed"], setup["entry"].partition(".")[0]})
    if plan["environment"] is not None:
        site.addsitedir(plan["environment"])


def _forget(packages: Collection[str]) -> None:
    for name in [name for name in sys.modules if name.partition(".")[0] in packages]:
        del sys.modules[name]

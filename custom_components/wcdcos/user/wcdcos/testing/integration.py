"""Imports the kernel without the integration's `__init__`, which needs Home Assistant."""

import importlib
import importlib.machinery
import importlib.util
import sys
from pathlib import Path
from typing import Any

PACKAGE = "wcdcos_integration"

_SDK = Path(__file__).parent.parent
FOLDER = _SDK / "_integration" if (_SDK / "_integration").is_dir() else _SDK.parents[1]


def kernel_module(name: str = "") -> Any:
    """The kernel, or one of its modules. It shares this SDK, so its errors are `wcdcos`'s."""
    if PACKAGE not in sys.modules:
        spec = importlib.machinery.ModuleSpec(PACKAGE, None, is_package=True)
        spec.submodule_search_locations = [str(FOLDER)]
        sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
        sdk = __name__.removesuffix(".testing.integration")
        for module in ("", *(f".{it.stem}" for it in _SDK.glob("[a-z]*.py"))):
            sys.modules[f"{PACKAGE}.user.wcdcos{module}"] = importlib.import_module(sdk + module)
    return importlib.import_module(f"{PACKAGE}.kernel.{name}".rstrip("."))

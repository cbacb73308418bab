"""Check that imports point one way: platform files -> bridge -> kernel -> the wire format.

Usage: check_imports.py INTEGRATION_FOLDER
"""

import ast
import sys
from collections.abc import Iterator
from importlib.util import resolve_name
from pathlib import Path

ROOT = "custom_components.wcdcos"
SDK = f"{ROOT}.user.wcdcos"
OUR_NAMES = ("custom_components", "wcdcos", "wcdcos_tools")


def allowed_imports(module: str) -> list[str]:
    """The prefixes, among our own modules and Home Assistant's, that this module may import."""
    match module.removeprefix(f"{ROOT}.").split("."):
        case ["kernel", *_]:
            return [f"{ROOT}.kernel", f"{SDK}.abi"]
        case ["user", "wcdcos", "testing", *_]:
            return [SDK, "wcdcos", f"{ROOT}.kernel"]
        case ["user", *_]:
            return [SDK, "wcdcos"]
        case ["apps", app, *_]:
            return [f"{ROOT}.apps.{app}", "wcdcos"]
        case ["bridge", *_]:
            # The app `home` has no code of its own, so the bridge starts its worker loop.
            # The rest is pure: the checks of definitions, and the cutting of results for a model.
            sdk = [f"{SDK}.{part}" for part in ("worker", "flows")]
            return [*allowed_imports("kernel"), f"{ROOT}.bridge", *sdk, "homeassistant"]
        case _:
            return [ROOT, "homeassistant"]


def may_import(module: str, imported: str) -> bool:
    if imported.partition(".")[0] not in (*OUR_NAMES, "homeassistant"):
        return True
    allowed = allowed_imports(module)
    if ROOT in allowed and within(imported, [f"{ROOT}.user", f"{ROOT}.apps"]):
        return within(imported, [f"{SDK}.abi"])
    return within(imported, allowed)


def within(name: str, packages: list[str]) -> bool:
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


def imports(source: bytes, package: str) -> Iterator[tuple[int, str]]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            yield from ((node.lineno, f"{origin}.{alias.name}") for alias in node.names)


def violations(integration: Path) -> Iterator[str]:
    for path in sorted(integration.rglob("*.py")):
        module = ".".join((ROOT, *path.relative_to(integration).with_suffix("").parts))
        for line, imported in imports(path.read_bytes(), module.rpartition(".")[0]):
            if not may_import(module, imported):
                yield f"{path}:{line}: may not import {imported}"


if __name__ == "__main__":
    sys.exit("\n".join(violations(Path(sys.argv[1]))) or None)

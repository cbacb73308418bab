"""Load apps as Home Assistant would, run no job, and name what is wrong."""

import asyncio
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wcdcos.testing.integration import kernel_module
from wcdcos.testing.triggers import grants_needed

from ..paths import SHIPPED_APPS
from . import CommandError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folders",
        metavar="FOLDER",
        type=Path,
        nargs="*",
        default=[Path()],
        help="an app, or a folder of apps; by default this folder",
    )


def run(options: Namespace) -> None:
    apps: dict[str, Path] = {}
    for folder in options.folders:
        for name, app in _apps_at(folder).items():
            if not apps.setdefault(name, app).samefile(app):
                raise CommandError(f'{apps[name]} and {app} are both called "{name}".')
    with TemporaryDirectory() as scratch:
        kernel = asyncio.run(_load(apps, Path(scratch)))
    for name, folder in apps.items():
        if problem := kernel.problems.get(name):
            line = f":{problem.line}" if problem.line else ""
            print(f"{folder / problem.file}{line}: {problem.cause}")
        else:
            exports = ", ".join(sorted(kernel.apps[name].exports)) or "nothing"
            print(f"{name} loads, and exports {exports}.")
            for warning in _warnings(kernel.apps[name], folder):
                print(f"  But: {warning}")
    if broken := sorted(apps.keys() & kernel.problems.keys()):
        raise CommandError(f"{', '.join(broken)} would not load.")


def _warnings(app: Any, folder: Path) -> Iterator[str]:
    """What loads, and then does nothing."""
    if not app.functions and any(folder.glob("*.py")):
        yield "It has no functions. They belong in main.py, marked with @function."
    for trigger in app.manifest["triggers"]:
        for capability, target in grants_needed(trigger):
            if not app.identity.may(capability, target):
                denial = app.identity.denial(capability, target).message
                yield f'A trigger of "{trigger["run"]}" will not fire. {denial}'


def _apps_at(folder: Path) -> dict[str, Path]:
    if not folder.is_dir():
        raise CommandError(f"{folder} is no folder. Name the one that holds app.yaml.")
    inside: dict[str, Path] = kernel_module("apps.snapshots").app_folders(folder)
    if _is_app(folder):
        return {folder.resolve().name: folder}
    if any(map(_is_app, inside.values())):
        return inside
    advice = kernel_module("apps.manifest").misnamed(folder) or "To start an app: wcdcos new NAME"
    raise CommandError(f"Neither {folder.resolve()} nor a folder in it has an app.yaml. {advice}")


def _is_app(folder: Path) -> bool:
    return (folder / "app.yaml").exists()


async def _load(apps: dict[str, Path], scratch: Path) -> Any:
    """Give a closed kernel that has tried to load them."""
    launcher = kernel_module("process.workers.sandbox").ProcessLauncher(scratch, scratch / "cache")
    kernel = kernel_module().Kernel(scratch, scratch / "cache", launcher, shipped_apps=SHIPPED_APPS)
    (scratch / "apps").mkdir()
    await kernel.open()
    try:
        while apps:
            for name, folder in apps.items():
                (scratch / "apps" / name).symlink_to(folder.resolve())
                # Where there is no sandbox, an author still wants their own code checked.
                launcher.unsandboxed.add(name)
            await kernel.reload()
            called = _neighbours_called(kernel.problems, scratch / "apps")
            apps = {name: it for name, it in called.items() if name not in launcher.unsandboxed}
    finally:
        await kernel.close()
    return kernel


def _neighbours_called(problems: Any, linked: Path) -> dict[str, Path]:
    """An export of another app is looked for in the folders beside the caller's."""
    return {
        neighbour.name: neighbour
        for app in linked.iterdir()
        if app.name in problems
        for neighbour in app.resolve().parent.iterdir()
        if f'"{neighbour.name}.' in problems[app.name].cause and _is_app(neighbour)
    }

"""Write a small app that works, with its tests."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from wcdcos.testing.integration import kernel_module

from ..paths import SHIPPED_APPS
from . import CommandError

TEMPLATE = Path(__file__).parents[1] / "template"
_PLACEHOLDER = "myapp"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="NAME", type=Path, help="the app's name, or its folder")


def run(options: Namespace) -> None:
    folder: Path = options.folder
    name = folder.resolve().name
    if not re.fullmatch(kernel_module("apps.manifest").NAME["pattern"], name):
        raise CommandError(f'"{name}" is no name for an app: use 1 to 32 of a-z and 0-9.')
    if name == "home" or (SHIPPED_APPS / name).is_dir():
        raise CommandError(f'The name "{name}" belongs to an app of wcdcOS.')
    try:
        if folder.exists() and any(folder.iterdir()):
            raise CommandError(f"{folder} exists already, and was left as it is.")
        for source in (it for it in TEMPLATE.rglob("*.*") if "__pycache__" not in it.parts):
            target = folder / str(source.relative_to(TEMPLATE)).replace(_PLACEHOLDER, name)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(source.read_text().replace(_PLACEHOLDER, name))
    except OSError as error:
        raise CommandError(str(error)) from None
    print(
        f"Wrote {folder}. Test it with: pytest {folder}\n"
        f"To install it, copy the folder to <config>/wcdcos/apps/{name}.\n"
        f"It then adds the action wcdcos.run_{name}_remind."
    )

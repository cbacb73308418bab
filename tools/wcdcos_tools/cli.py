"""The `wcdcos` command."""

import argparse
import json
import sys
from collections.abc import Sequence

from .commands import CommandError, check, demo, new, node
from .paths import INTEGRATION

COMMANDS = {"new": new, "check": check, "demo": demo, "node": node}


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="wcdcos", description="Tools for wcdcOS and its apps.")
    version = json.loads((INTEGRATION / "manifest.json").read_bytes())["version"]
    parser.add_argument("--version", action="version", version=f"wcdcos {version}")
    subparsers = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        summary = command.__doc__
        command.add_arguments(subparsers.add_parser(name, help=summary, description=summary))
    options = parser.parse_args(arguments)
    try:
        COMMANDS[options.command].run(options)
    except CommandError as error:
        print(f"wcdcos {options.command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0

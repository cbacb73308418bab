"""Turn bank statements and mail into a ledger, in a Home Assistant of its own."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..paths import EXAMPLES
from . import CommandError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="source",
        metavar="DIR",
        type=Path,
        default=EXAMPLES / "household",
        help="a folder with your own statements/<account>/ and mail/, which are only read",
    )
    parser.add_argument("--once", action="store_true", help="exit after printing the ledger")


def run(options: Namespace) -> None:
    try:
        from ..demo.session import run_demo
    except ModuleNotFoundError as error:
        raise CommandError(
            f'{error}. The demo needs the extra "demo": pip install ".[demo]" in a checkout, '
            'or pip install "wcdcos[demo] @ git+<its address>"'
        ) from error
    run_demo(options.source, once=options.once)

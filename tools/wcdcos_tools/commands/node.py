"""Let this machine run apps' heavy steps. Paste the code that it prints into Home Assistant."""

import asyncio
import logging
import os
import re
import signal
import socket
import ssl
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import AsyncExitStack, suppress
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any

from wcdcos.errors import Invalid
from wcdcos.testing.integration import kernel_module

from . import CommandError

_say = partial(print, flush=True)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--tags", nargs="+", action="extend", default=[], help='what steps ask for with on="..."')
    add("--host", help="the address to listen on (default: this machine's on its network)")
    add("--port", type=_port, help="the scheduler's port (default: the last one, at first 8786)")
    add("--slots", type=_count, help="how many steps run at once (default: one for each processor)")
    add("--name", help="its name in the panel (default: the machine's)")
    add("--no-sandbox", action="store_true", help="give apps all the rights of this user")
    role = parser.add_mutually_exclusive_group().add_argument
    role(
        "--join", metavar="CODE", nargs="?", const="", help="join the cluster of this pairing code"
    )
    role("--new-code", action="store_true", help="make new keys, so that no earlier code works")
    role(
        "--existing",
        nargs=4,
        metavar=("ADDRESS", "CA_FILE", "CERT_FILE", "KEY_FILE"),
        help="only print the code for a Dask cluster of your own",
    )


def _count(text: str, most: int = 1000) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= most:
        raise ArgumentTypeError(f"must be a number from 1 to {most}")
    return int(text)


def _port(text: str) -> int:
    return _count(text, 65535)


def run(options: Namespace) -> None:
    try:
        version = metadata.version("distributed")
    except metadata.PackageNotFoundError:
        raise CommandError('It needs Dask. In a checkout, run: pip install ".[node]"') from None
    pairings = kernel_module().Pairing
    try:
        if options.existing:
            address, *files = options.existing
            context = ssl.create_default_context(cafile=files[0])
            context.load_cert_chain(files[1], files[2], password="")
            pairing = pairings(address, version, *(Path(it).read_text() for it in files))
            _say(f"Pairing code: {pairings.read(pairing.code).code}")
        else:
            with suppress(asyncio.CancelledError):
                asyncio.run(_serve(options, pairings, version))
    except Invalid as error:
        raise CommandError(error.message) from None
    except OSError as error:
        raise CommandError(str(error)) from None


def _tags(options: Namespace) -> list[str]:
    tags = list(dict.fromkeys(" ".join(options.tags).replace(",", " ").split()))
    if not tags:
        raise CommandError("Say which steps it takes, as in: wcdcos node --tags gpu")
    for tag in tags:
        if not re.fullmatch(r"[\w.-]{1,64}", tag):
            raise CommandError(f'"{tag}" is no tag: use letters, digits, "-", "_" and ".".')
    return tags


def _joined(code: str, pairings: Any, version: str) -> Any:
    if not code and sys.stdin.isatty():
        _say("Paste the pairing code:")
    pairing = pairings.read(code or sys.stdin.readline())
    if pairing.dask != version:
        raise CommandError(
            f"The cluster has another Dask. Run: pip install distributed=={pairing.dask}"
        )
    return pairing


async def _serve(options: Namespace, pairings: Any, version: str) -> None:
    tags = _tags(options)
    pairing = None if options.join is None else _joined(options.join, pairings, version)
    # Imported here, as the other commands work without Dask.
    import dask.config
    from distributed.comm import unparse_host_port
    from distributed.utils import get_ip

    from ..node import folders, keys, sandboxes, servers, task

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    slots = options.slots or os.process_cpu_count() or 1
    name = options.name or socket.gethostname()
    dask.config.set(servers.SETTINGS | {"wcdcos.name": name})
    dask.config.set({"wcdcos.no-sandbox": options.no_sandbox})
    pool = task.sandboxes(slots)
    if options.no_sandbox:
        _say("There is no sandbox: apps can read and change all that this user can.")
    elif await pool.launcher.form() == "none":
        raise CommandError(f"{sandboxes.NO_SANDBOX} To accept that, add --no-sandbox.")
    if main := asyncio.current_task():
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, main.cancel)
    async with AsyncExitStack() as stack:
        stack.callback(pool.close)
        host = options.host
        try:
            if pairing is None:
                host = host or get_ip()
                folder = folders.claim(folders.STATE / "clusters")
                certificate, key = keys.load(folder, options.new_code)
                port = options.port or servers.usual_port(folder, host)
                security = servers.security_of(certificate, certificate, key)
                scheduler = await servers.start_scheduler(host, port, security)
                stack.push_async_callback(scheduler.close)
                shown = get_ip() if host in ("0.0.0.0", "::") else host
                address = f"tls://{unparse_host_port(shown, port)}"
                pairing = pairings(address, version, certificate, certificate, key)
                _say(f"Pairing code: {pairing.code}")
                _say('Paste it under "Add a cluster" in wcdcOS. It is a key to this machine.')
            elif host:
                socket.create_server((host, 0), family=socket.getaddrinfo(host, 0)[0][0]).close()
        except (OSError, RuntimeError) as error:
            raise CommandError(f"Cannot listen on {host}: {error.__cause__ or error}") from None
        security = servers.security_of(pairing.authority, pairing.certificate, pairing.key)
        await servers.keep_working(pairing.address, security, host, name, tags, slots, _say)

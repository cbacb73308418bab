"""Dask's scheduler and worker as a node runs them: with mutual TLS, and no web server."""

import asyncio
import logging
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from distributed import Scheduler, Security, Worker

SETTINGS = {
    # Steps run in other processes, so a worker that falls silent is gone, not busy.
    "distributed.scheduler.worker-ttl": "15s",
    "distributed.scheduler.no-workers-timeout": None,
    "distributed.comm.timeouts.tcp": "15s",
    "distributed.comm.timeouts.connect": "5s",
    # These only feed the dashboard, and would wake the machine a hundred times a second.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "5s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.low-level-log-length": 100,
}
_USUAL_PORT = 8786
_REJOIN_SECONDS = 2


class _NoWebServer:
    """Even without a dashboard, Dask would serve its logs and metrics to anybody."""

    def start_http_server(self, *_: object, **__: object) -> None:
        pass


class _Scheduler(_NoWebServer, Scheduler):
    pass


class _Worker(_NoWebServer, Worker):
    pass


def security_of(authority: str, certificate: str, key: str) -> Security:
    own = {
        f"tls_{role}_{part}": pem
        for role in ("scheduler", "worker", "client")
        for part, pem in (("cert", certificate), ("key", key))
    }
    return Security(require_encryption=True, tls_ca_file=authority, **own)


def usual_port(folder: Path, host: str) -> int:
    """That of the last start, so that the pairing code stays the same, or else a free one."""
    file = folder / "port"
    port = int(file.read_text() or 0) if file.exists() else _USUAL_PORT
    family = socket.getaddrinfo(host, None)[0][0]
    try:
        trial = socket.create_server((host, port), family=family)
    except OSError:
        trial = socket.create_server((host, 0), family=family)
    with trial:
        port = int(trial.getsockname()[1])
    file.write_text(str(port))
    return port


async def start_scheduler(host: str, port: int, security: Security) -> Any:
    return await _Scheduler(
        host=host, port=port, protocol="tls", security=security, dashboard=False
    )


async def keep_working(
    scheduler: str,
    security: Security,
    host: str | None,
    name: str,
    tags: list[str],
    slots: int,
    say: Callable[[str], None],
) -> None:
    """A worker closes when it loses its scheduler, so each return needs a new one."""
    was_joined = True
    while True:
        worker: Any = _Worker(
            scheduler,
            security=security,
            host=host,
            protocol="tls",
            nthreads=slots,
            resources=dict.fromkeys(tags, slots),
            memory_limit=0,
            death_timeout=10,
            dashboard=False,
            startup_information={"wcdcos_name": lambda _: name},
            metrics={
                "wcdcos_processor": lambda _: psutil.cpu_percent() / 100,
                "wcdcos_memory": lambda _: psutil.virtual_memory().percent / 100,
            },
        )
        try:
            await worker
            say(f'The node "{name}" takes up to {slots} steps at once for: {", ".join(tags)}.')
            was_joined = True
            await worker.finished()
        except (OSError, RuntimeError) as error:
            logging.getLogger(__name__).debug("Could not join", exc_info=True)
            cause = f" ({error.__cause__ or error})"
        else:
            cause = ""
        finally:
            with suppress(Exception):
                await asyncio.wait_for(worker.close(timeout=2), 5)
        if was_joined:
            say(f"No connection to {scheduler}{cause}. Trying again until there is one.")
        was_joined = False
        await asyncio.sleep(_REJOIN_SECONDS)

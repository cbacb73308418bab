"""Keeps a Dask client connected, and submits the kernel's steps through it.

It talks to the kernel in frames (see `abi`).

Kernel to client:
    ["connect", pairing]            ["list"]                    ["cancel", id]
    ["part", id, name, base64]      ["submit", id, tag, order]  after the step's parts

Client to kernel:
    ["nodes", nodes, problem]       when they change, and in answer to "list"
    ["news", id, {node, address, run, lines}]                   of a step that is under way
    ["ended", id, {node, seconds, lines, outcome}]              without an outcome, it was lost
"""

import asyncio
import base64
import json
import operator
import pkgutil
import socket
import ssl
import time
import uuid
from contextlib import suppress
from typing import Any, NoReturn

import dask.config
from dask.task_spec import Task
from distributed import Client, KilledWorker, Security

from .. import abi
from ..errors import Error
from ..values import MIB, Json, dumps
from . import TOPIC

# By its name, so that only the workers need the package, and not the scheduler.
_FUNCTION = "wcdcos_tools.node.task:run"

_CONNECT_SECONDS = 10
_LOOK_SECONDS = 1
_SILENT_SECONDS = 5
_LOST_SECONDS = 25
_LONGEST_PAUSE = 10
_SETTINGS = {
    "distributed.comm.timeouts.tcp": "15s",
    "distributed.admin.large-graph-warning-threshold": "1GB",
}


class _Session:
    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer = writer
        self._client: Any = None
        self._prefix = f"wcdcos-{uuid.uuid4().hex}-"
        self._parts: dict[int, dict[str, bytearray]] = {}
        self._steps: dict[int, asyncio.Task[None]] = {}
        self._finished: list[Any] = []
        self._heard: dict[str, tuple[float, float]] = {}
        """By a worker's address: its last heartbeat, and when we learnt of that."""
        self._told: Json = None
        self._state: tuple[list[Json], str | None] | None = None

    def handle(self, kind: str, *fields: Json) -> None:
        match kind, fields:
            case "connect", [pairing]:
                self._connecting = asyncio.create_task(self._stay_connected(pairing))
            case "list", _ if self._state:
                self._send("nodes", *self._state)
            case "part", [id, name, data]:
                parts = self._parts.setdefault(id, {})
                parts.setdefault(name, bytearray()).extend(base64.b64decode(data))
            case "submit", [id, tag, order]:
                step = self._steps[id] = asyncio.create_task(self._run(id, tag, order))
                step.add_done_callback(lambda _: self._steps.pop(id))
            case "cancel", [id]:
                self._parts.pop(id, None)
                if id in self._steps:
                    self._steps[id].cancel()

    def _send(self, *message: Json) -> None:
        self._writer.write(abi.frame([dumps(message)]))

    async def _stay_connected(self, pairing: dict[str, str]) -> None:
        security = Security(
            require_encryption=True,
            tls_ca_file=pairing["authority"],
            tls_client_cert=pairing["certificate"],
            tls_client_key=pairing["key"],
        )
        pause = 0.25
        while True:
            client: Any = Client(
                pairing["address"],
                security=security,
                asynchronous=True,
                set_as_default=False,
                direct_to_workers=False,
                timeout=_CONNECT_SECONDS / 2,
            )
            try:
                await asyncio.wait_for(client, _CONNECT_SECONDS)
                client.subscribe_topic(TOPIC, self._hear)
                self._client, pause = client, 0.25
                await self._watch(client)
            except Exception as error:
                self._client = None
                self._show([], _problem(error, pairing["address"]))
            for id, step in self._steps.items():
                step.cancel()
                self._send("ended", id, {})
            with suppress(Exception):
                await asyncio.wait_for(client.close(), 2)
            await asyncio.sleep(pause := min(2 * pause, _LONGEST_PAUSE))

    async def _watch(self, client: Any) -> NoReturn:
        """Only asking shows that a scheduler has frozen, or that a worker is about to be lost."""
        stream = client.scheduler_comm
        while client.scheduler_comm is stream:
            found = await self._ask(client)
            workers, now, before = found["workers"], time.monotonic(), self._heard
            self._heard = {}
            for address, worker in workers.items():
                beat, at = before.get(address, (None, now))
                self._heard[address] = (
                    worker["last_seen"],
                    at if beat == worker["last_seen"] else now,
                )
            silent = {it for it, (_, at) in self._heard.items() if now - at > _SILENT_SECONDS}
            self._show([_node(it, workers[it]) | {"silent": it in silent} for it in workers], None)
            self._release_finished()
            await asyncio.sleep(_LOOK_SECONDS)
        raise ConnectionError

    async def _ask(self, client: Any) -> Any:
        """A machine that is only very busy must not cost an hour's work, so this is patient."""

        def fall_silent() -> None:
            nodes = self._state[0] if self._state else []
            self._show([it | {"silent": True} for it in nodes], None)

        timer = asyncio.get_running_loop().call_later(_SILENT_SECONDS, fall_silent)
        try:
            return await asyncio.wait_for(client.scheduler.identity(n_workers=-1), _LOST_SECONDS)
        finally:
            timer.cancel()

    def _show(self, nodes: list[Json], problem: str | None) -> None:
        self._state = nodes, problem
        gist = [(it["address"], it["tags"], it["silent"]) for it in nodes], problem
        if gist != self._told:
            self._told = gist
            self._send("nodes", nodes, problem)

    def _hear(self, event: tuple[float, dict[str, Json]]) -> None:
        key = event[1]["key"]
        if key.startswith(self._prefix):
            self._send("news", int(key.removeprefix(self._prefix)), event[1])

    def _release_finished(self) -> None:
        """Not at once: Dask sends every 10 ms at most, so a job's next step would have to wait."""
        while self._finished:
            self._finished.pop().release()

    async def _run(self, id: int, tag: str, order: dict[str, Json]) -> None:
        parts = {name: bytes(it) for name, it in self._parts.pop(id, {}).items()}
        future = None
        ending: Json = {}
        try:
            if self._client and self._client.status == "running":
                future = self._client.submit(
                    operator.call,
                    Task(None, pkgutil.resolve_name, _FUNCTION),
                    # As text, since Dask would look for tasks and keys in it.
                    dumps(order).encode(),
                    parts,
                    key=f"{self._prefix}{id}",
                    resources={tag: 1},
                )
                del parts
                self._release_finished()
                ending = json.loads(await future)
                self._finished.append(future)
                future = None
        except KilledWorker, OSError, asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
        except Exception as error:
            if not (future and future.cancelled()):
                cause = f'A node with the tag "{tag}" could not take the step: {error!r:.500}.'
                advice = 'Its worker needs this version of the package "wcdcos[node]".'
                failure = Error(f"{cause} {advice}", code="node_failed")
                ending = {"outcome": {"error": failure.to_wire()}}
        finally:
            if future is not None:
                # Dask drops a task that nobody wants, and the node then ends its sandbox.
                future.release()
        self._send("ended", id, ending)


def _node(address: str, worker: dict[str, Any]) -> dict[str, Json]:
    metrics = worker["metrics"]
    return {
        "address": address,
        "name": str(worker.get("wcdcos_name", worker["name"])),
        "tags": {tag: min(int(it), worker["nthreads"]) for tag, it in worker["resources"].items()},
        "slots": worker["nthreads"],
        "running": metrics.get("task_counts", {}).get("executing", 0),
        "processor": metrics.get("wcdcos_processor"),
        "memory": metrics.get("wcdcos_memory"),
    }


def _problem(error: BaseException, address: str) -> str:
    link: BaseException | None = error
    while link:
        if isinstance(link, ssl.SSLError) and "CERTIFICATE" in str(link):
            return f"{address} has other keys than the pairing code. Paste its newest code."
        link = link.__cause__ or link.__context__
    if isinstance(error, OSError):
        return f"{address} does not answer."
    return f"{address} cannot be used: {error!r:.300}"


async def serve(descriptor: int) -> None:
    dask.config.set(_SETTINGS)
    reader, writer = await asyncio.open_connection(sock=socket.socket(fileno=descriptor))
    session, frames = _Session(writer), abi.FrameReader()
    while data := await reader.read(MIB):
        for body in frames.feed(data):
            for message in json.loads(body):
                session.handle(*message)

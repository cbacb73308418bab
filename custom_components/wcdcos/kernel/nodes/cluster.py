"""One paired cluster: the process of its client, and the steps that it has been given."""

import asyncio
import base64
import logging
import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from itertools import count

from ...user.wcdcos import abi
from ...user.wcdcos.errors import Invalid
from ...user.wcdcos.schema import Schema, conform
from ...user.wcdcos.values import MIB, Json, dumps
from ..process.journal.notes import LINES_KEPT
from ..process.workers.launch import Child, Launcher, LaunchError, WorkerSpec
from ..process.workers.wire import decode
from .pairing import Pairing
from .requests import MOST_BYTES

_LOGGER = logging.getLogger(__name__)

# A node has its next step at hand. The rest wait on disk, where they cost no memory.
_STEPS_A_SLOT = 2
_CLIENT_MB = 1024
_LONGEST_PAUSE = 300
_NO_SANDBOX = "This system has no sandbox for Dask's client, which runs what a cluster sends it."


def _record(*required: str, **fields: Schema) -> Schema:
    return {"type": "object", "properties": fields, "required": list(required)}


_TEXT: Schema = {"type": "string"}
_NAME: Schema = _TEXT | {"maxLength": 255}
_COUNT: Schema = {"type": "integer", "minimum": 0, "maximum": 1_000_000}
_AMOUNT: Schema = {"anyOf": [{"type": "number"}, {"type": "null"}]}
_NODE = _record(
    *("address", "name", "tags", "slots", "running", "silent"),
    address=_NAME,
    name=_NAME,
    tags={"type": "object", "additionalProperties": _COUNT},
    slots=_COUNT,
    running=_COUNT,
    silent={"type": "boolean"},
    processor=_AMOUNT,
    memory=_AMOUNT,
)
_LINES: Schema = {"type": "array", "items": {"type": "array", "items": _TEXT}}
_NEWS = _record("node", "address", "run", "lines", node=_NAME, address=_NAME, lines=_LINES)
_ENDING = _record(node=_NAME, seconds=_AMOUNT, lines=_LINES, outcome={"type": "object"})

_ids = count(1)


@dataclass(eq=False)
class Ticket:
    """One try at having a cluster run a step."""

    tag: str
    size: int
    id: int = field(default_factory=lambda: next(_ids))
    changed: asyncio.Event = field(default_factory=asyncio.Event)
    cluster: Cluster | None = None
    news: dict[str, Json] | None = None
    """The latest from the node that runs it."""
    is_silent: bool = False
    lines: deque[list[str]] = field(default_factory=lambda: deque(maxlen=LINES_KEPT))
    ending: dict[str, Json] | None = None


class Cluster:
    def __init__(
        self, title: str, pairing: Pairing, launcher: Launcher, on_change: Callable[[], None]
    ) -> None:
        self.title = title
        self.pairing = pairing
        self.nodes: list[dict[str, Json]] = []
        self.problem: str | None = None
        self.is_known = False
        """Whether `nodes` and `problem` say anything yet."""
        self._launcher = launcher
        self._on_change = on_change
        self._tickets: dict[int, Ticket] = {}
        self._child: Child | None = None
        self._serving: asyncio.Task[None] | None = None
        self._stopping: set[asyncio.Task[None]] = set()
        self._listed = asyncio.Event()

    def start(self) -> None:
        self._serving = self._serving or asyncio.create_task(self._serve(), name="wcdcos cluster")

    def stop(self) -> None:
        if serving := self._serving:
            serving.cancel()
            self._stopping.add(serving)
            serving.add_done_callback(self._stopping.discard)
        self._serving = None
        self._disconnect(None)
        self.is_known = False

    async def close(self) -> None:
        self.stop()
        if self._stopping:
            await asyncio.wait(self._stopping)

    def slots(self, tag: str) -> int:
        return sum(node["tags"].get(tag, 0) for node in self.nodes if not node["silent"])

    def load(self, tag: str) -> float:
        """The steps that it has for each slot."""
        slots = self.slots(tag)
        return sum(it.tag == tag for it in self._tickets.values()) / slots if slots else math.inf

    def has_room(self, ticket: Ticket) -> bool:
        if ticket.size and sum(it.size for it in self._tickets.values()) + ticket.size > MOST_BYTES:
            return False
        return self.load(ticket.tag) < _STEPS_A_SLOT

    def admit(self, ticket: Ticket) -> None:
        self._tickets[ticket.id], ticket.cluster = ticket, self
        ticket.changed.set()

    def release(self, ticket: Ticket) -> None:
        if self._tickets.pop(ticket.id, None) and ticket.ending is None:
            self._send("cancel", ticket.id)

    async def send_part(self, ticket: Ticket, name: str, data: bytes) -> None:
        for offset in range(0, len(data), abi.FILE_CHUNK):
            if ticket.ending is None and self._child:
                piece = base64.b64encode(data[offset : offset + abi.FILE_CHUNK]).decode()
                self._send("part", ticket.id, name, piece)
                with suppress(ConnectionError):
                    await self._child.writer.drain()

    def submit(self, ticket: Ticket, order: dict[str, Json]) -> None:
        if ticket.ending is None:
            self._send("submit", ticket.id, ticket.tag, order)

    async def refresh(self) -> None:
        """Have `nodes` hold their present load."""
        if self.is_known and self._child:
            self._listed.clear()
            self._send("list")
            with suppress(TimeoutError):
                await asyncio.wait_for(self._listed.wait(), 1)

    def _send(self, *message: Json) -> None:
        if self._child and not self._child.writer.is_closing():
            self._child.writer.write(abi.frame([dumps(message)]))

    async def _serve(self) -> None:
        requirements = [f"distributed=={self.pairing.dask}"]
        spec = WorkerSpec("dask", None, requirements, network=True, memory_mb=_CLIENT_MB)
        pause = 0.5
        while True:
            try:
                child = await self._launcher.launch(spec)
            except LaunchError as error:
                problem = f"Dask's client cannot start: {error}"
                problem = _NO_SANDBOX if error.code == "sandbox_unavailable" else problem
            else:
                problem = f"Dask's client ended: {await self._talk_to(child)}"
                pause = 0.5 if self.nodes else pause
            _LOGGER.warning("The cluster %s cannot be used. %s", self.title, problem)
            self._disconnect(problem)
            self._on_change()
            await asyncio.sleep(pause := min(2 * pause, _LONGEST_PAUSE))

    async def _talk_to(self, child: Child) -> str:
        self._child, frames, cause = child, abi.FrameReader(), None
        try:
            self._send("connect", asdict(self.pairing))
            while data := await child.reader.read(MIB):
                for body in frames.feed(data):
                    is_large = len(body) > MIB
                    for it in await asyncio.to_thread(decode, body) if is_large else decode(body):
                        self._hear(*it)
            cause = await child.wait()
        except ConnectionError:
            pass
        except abi.ProtocolError, Invalid, TypeError, ValueError:
            cause = "it broke the wire format"
        finally:
            child.kill()
            ended = await child.wait()
        return cause or ended

    def _disconnect(self, problem: str | None) -> None:
        if self._child:
            self._child.kill()
        self._child, self.nodes, self.problem, self.is_known = None, [], problem, True
        for ticket in self._tickets.values():
            ticket.ending = ticket.ending or {}
            ticket.changed.set()

    def _hear(self, kind: Json, first: Json, second: Json) -> None:
        """Nothing in it is trusted: the client may have been taken over by the cluster."""
        if kind == "nodes":
            self._take_list(conform({"type": "array", "items": _NODE}, first), second)
        elif (ticket := self._tickets.get(first)) and ticket.ending is None:
            if kind == "news":
                ticket.news, ticket.is_silent = conform(_NEWS, second), False
            else:
                ticket.ending = conform(_ENDING, second)
            ticket.lines += ([level, text] for level, text in second.get("lines", ()))
            ticket.changed.set()

    def _take_list(self, nodes: list[Json], problem: Json) -> None:
        silent = {it["address"]: it["silent"] for it in nodes}
        gone = {it["address"] for it in self.nodes} - silent.keys()
        self.nodes, self.problem = nodes, str(problem)[:1000] if problem else None
        self.is_known = True
        for ticket in self._tickets.values():
            if ticket.news and ticket.news["address"] in gone:
                ticket.news = None
            if ticket.news:
                ticket.is_silent = silent.get(ticket.news["address"], False)
            elif ticket.ending is None and not any(ticket.tag in it["tags"] for it in nodes):
                # It would take up room here, and another cluster may have a node for it.
                self._send("cancel", ticket.id)
                ticket.ending = {}
            ticket.changed.set()
        self._listed.set()
        self._on_change()

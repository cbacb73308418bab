"""Sees one step through: to a cluster, past lost nodes, and back with its outcome."""

import asyncio
import hashlib
import io
import time
import zipfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...user.wcdcos.abi import FILE_CHUNK
from ...user.wcdcos.errors import Error
from ...user.wcdcos.values import MAX_STEP_RESULT, Json, checked_json
from ..apps import snapshots
from ..process.journal.host import HostCall
from . import requests
from .cluster import Cluster, Ticket

if TYPE_CHECKING:
    from .nodes import Nodes

# A step that begins sooner than this never counts as waiting, which saves its job three commits.
_PATIENCE_SECONDS = 0.25
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 60


class _Failure(Error):
    """An exception as the node's sandbox packed it, for the job to raise again."""

    def __init__(self, wire: dict[str, Json]) -> None:
        super().__init__()
        self._wire = wire

    def to_wire(self) -> dict[str, Any]:
        return self._wire


class Step:
    def __init__(self, nodes: Nodes, call: HostCall) -> None:
        self.call = call
        self.tag: str = call.arguments["tag"]
        self.node: str | None = None
        """Where it runs now."""
        self._nodes = nodes
        self._run: Json = None
        self._counts_since = None if call.saved == "waiting" else time.monotonic()
        self._pause = _FIRST_PAUSE
        self._said: set[str] = set()

    async def outcome(self) -> Json:
        ending: dict[str, Json] = {}
        try:
            while "outcome" not in ending:
                ending = await self._try(with_code=bool(ending.get("needs_code")))
                if "outcome" not in ending:
                    await self._note_loss()
                if not ending:
                    await self._count(False)
                    await asyncio.sleep(self._pause)
                    self._pause = min(2 * self._pause, _LONGEST_PAUSE)
        except asyncio.CancelledError:
            if self.node:
                self._note_run(self.node, None, "stopped")
            raise
        outcome = ending["outcome"]
        failed = isinstance(outcome.get("error"), dict)
        if "node" in ending:
            self._note_run(
                ending["node"], ending.get("seconds"), "failed" if failed else "succeeded"
            )
        if failed:
            checked_json(outcome["error"], "The step's error", MAX_STEP_RESULT)
            raise _Failure(outcome["error"])
        return {"value": outcome.get("value")}

    async def _try(self, with_code: bool) -> dict[str, Json]:
        ticket = Ticket(self.tag, requests.size_of(self.call.arguments["files"]))
        with self._nodes.queued(ticket, first=with_code or self._run is not None):
            while ticket.cluster is None:
                await self._follow(ticket)
            ask = partial(requests.version_for, call=self.call)
            if version := await self.call.persist(ask):
                await self._submit(ticket.cluster, ticket, version, with_code)
                while ticket.ending is None:
                    await self._follow(ticket)
                self._log(ticket)
                return ticket.ending
        return {}

    async def _submit(
        self, cluster: Cluster, ticket: Ticket, version: requests.Version, with_code: bool
    ) -> None:
        given = self.call.arguments
        if with_code or ticket.size > FILE_CHUNK:
            await self._count(False)
        if with_code:
            await cluster.send_part(ticket, "code", await asyncio.to_thread(_zipped, version.code))
        for index, file in enumerate(given["files"]):
            if "path" in file:
                await self._send_file(cluster, ticket, str(index), file)
        order = {key: given[key] for key in ("function", "arguments")}
        order["files"] = [{"place": it["place"], "data": it.get("data")} for it in given["files"]]
        cluster.submit(ticket, order | {"spec": version.spec})

    async def _send_file(self, cluster: Cluster, ticket: Ticket, name: str, file: Json) -> None:
        digest, left = hashlib.sha256(), file["size"]
        opening = partial(requests.open_file, job=self.call.job, file=file)
        with await self.call.persist(opening) as source:
            # What was appended since is not part of what the job opened.
            while piece := await asyncio.to_thread(source.read, min(left, FILE_CHUNK)):
                left -= len(piece)
                digest.update(piece)
                await cluster.send_part(ticket, name, piece)
        if digest.hexdigest() != file["sha256"]:
            raise requests.changed(file)

    async def _follow(self, ticket: Ticket) -> None:
        """Bring the job into line with the ticket, and wait for the ticket's next change."""
        ticket.changed.clear()
        news = ticket.news
        if not news or news["run"] != self._run:
            await self._note_loss()
        if news:
            self._run, self.node, self._pause = news["run"], news["node"], _FIRST_PAUSE
        self._log(ticket)
        patience = None
        if news:
            await self._count(not ticket.is_silent)
        elif cause := self._nodes.lack_of(self.tag):
            await self._count(False)
            if cause not in self._said:
                self._said.add(cause)
                await self.call.log(cause)
        elif self._counts_since is not None:
            patience = self._counts_since + _PATIENCE_SECONDS - time.monotonic()
        try:
            async with asyncio.timeout(patience):
                await ticket.changed.wait()
        except TimeoutError:
            await self._count(False)

    async def _count(self, is_running: bool) -> None:
        """Only while a node works on the step is the job running, and its timeout with it."""
        since = self._counts_since
        if is_running == (since is not None):
            return
        self._counts_since = time.monotonic() if is_running else None
        if since is not None:
            self._post(partial(requests.refund, call=self.call, seconds=time.monotonic() - since))
        await self.call.report("running" if is_running else "waiting", idle=not is_running)

    async def _note_loss(self) -> None:
        if node := self.node:
            self.node = None
            self._note_run(node, None, "lost")
            await self._count(False)
            await self.call.log(f'The node "{node}" was lost. The step begins again.')

    def _log(self, ticket: Ticket) -> None:
        if lines := list(ticket.lines):
            ticket.lines.clear()
            self._post(partial(requests.add_lines, call=self.call, lines=lines))

    def _note_run(self, node: str, seconds: float | None, outcome: str) -> None:
        self._post(
            partial(requests.note_run, call=self.call, node=node, seconds=seconds, outcome=outcome)
        )

    def _post(self, work: Callable[[Any], None]) -> None:
        """Not awaited, so that it shares the commit of whatever follows."""
        with suppress(Error):
            self._nodes.run(work).add_done_callback(lambda it: it.cancelled() or it.exception())


def _zipped(code: Path) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for path, content in snapshots.files_of(code):
            archive.writestr(path, content)
    return packed.getvalue()

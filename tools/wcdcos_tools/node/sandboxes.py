"""A node's sandboxes. One stays for a while after its step, with whatever the app has loaded."""

import asyncio
import io
import json
import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wcdcos import abi
from wcdcos.errors import Error
from wcdcos.testing.integration import kernel_module
from wcdcos.values import MIB, Json, dumps

from ..paths import CACHE
from . import folders

_IDLE_SECONDS = 300
_VERSIONS_KEPT = 10
NO_SANDBOX = (
    "This system offers neither namespaces nor Landlock, so an app would see all its files."
)


class Sandboxes:
    def __init__(self, slots: int, confined: bool) -> None:
        self._slots = slots
        self._confined = confined
        self._cache = folders.claim(CACHE / "nodes")
        self._kernel = kernel_module()
        self.launcher = self._kernel.ProcessLauncher(
            folders.STATE,
            self._cache,
            form=None if confined else "none",
            entry="wcdcos.cluster.runner",
        )
        self._idle: list[tuple[Any, Any, asyncio.TimerHandle]] = []
        self._busy: list[Path] = []

    def has_code(self, spec: dict[str, Json]) -> bool:
        return self._folder_of(spec).is_dir()

    def _folder_of(self, spec: dict[str, Json]) -> Path:
        name = f"{spec['app']}-{spec['digest']}"
        if not re.fullmatch(r"[a-z0-9]+-[0-9a-f]+", name):
            raise Error(f'"{name}" is no version of an app.', code="node_failed")
        return self._cache / "code" / name

    async def store_code(self, spec: dict[str, Json], archive: bytes) -> None:
        in_use = {*self._busy, *(it.code for it, _, _ in self._idle)}
        await asyncio.to_thread(_unpack, archive, self._folder_of(spec), in_use)

    async def run(
        self, order: dict[str, Json], files: list[bytes], hear: Callable[..., None]
    ) -> dict[str, Json]:
        """A step's outcome. Cancelling this ends its sandbox."""
        given, code = order["spec"], self._folder_of(order["spec"])
        fields = {key: given[key] for key in ("requirements", "network", "memory_mb", "time_zone")}
        spec = self._kernel.WorkerSpec(given["app"], code, **fields)
        self._busy.append(code)
        try:
            child = self._take_idle(spec) or await self._launch(spec)
            try:
                outcome = await _exchange(child, order, code, files, hear)
            except BaseException:
                child.kill()
                raise
        finally:
            self._busy.remove(code)
        timer = asyncio.get_running_loop().call_later(_IDLE_SECONDS, self._end_oldest)
        self._idle.append((spec, child, timer))
        return outcome

    def close(self) -> None:
        while self._idle:
            self._end_oldest()

    def _take_idle(self, spec: Any) -> Any:
        for entry in reversed(self._idle):
            if entry[0] == spec and not entry[1].writer.is_closing():
                self._idle.remove(entry)
                entry[2].cancel()
                return entry[1]
        return None

    def _end_oldest(self) -> None:
        _, child, timer = self._idle.pop(0)
        timer.cancel()
        child.kill()

    async def _launch(self, spec: Any) -> Any:
        while self._idle and len(self._idle) + len(self._busy) > self._slots:
            self._end_oldest()
        if not self._confined:
            self.launcher.unsandboxed.add(spec.app)
        await asyncio.to_thread(os.utime, spec.code)
        try:
            return await self.launcher.launch(spec)
        except kernel_module("process.workers.launch").LaunchError as error:
            cause = str(error)
            if error.code == "sandbox_unavailable":
                cause = f"{NO_SANDBOX} To accept that, set DASK_WCDCOS__NO_SANDBOX=True there."
            raise Error(f"The node cannot run the step. {cause}", code=error.code) from None


async def _exchange(
    child: Any, order: dict[str, Json], code: Path, files: list[bytes], hear: Callable[..., None]
) -> dict[str, Json]:
    head = {"app": order["spec"]["app"], "folder": str(code), "sizes": list(map(len, files))}
    head |= {"function": order["function"], "arguments": order["arguments"]}
    head |= {"places": [it["place"] for it in order["files"]]}
    child.writer.writelines([dumps(head).encode(), b"\n", *files])
    frames = abi.FrameReader()
    try:
        while data := await child.reader.read(MIB):
            for body in frames.feed(data):
                [[kind, *fields]] = json.loads(body)
                if kind == "outcome":
                    return dict(fields[0])
                hear(kind, *fields)
        cause = await child.wait()
    except ConnectionError:
        cause = await child.wait()
    except abi.ProtocolError, ValueError, TypeError, LookupError, RecursionError:
        cause = "it broke the wire format"
    raise Error(f"The step's process on the node ended: {cause}.", code="worker_died")


def _unpack(archive: bytes, target: Path, in_use: set[Path]) -> None:
    target.parent.mkdir(exist_ok=True)
    staging = Path(tempfile.mkdtemp(dir=target.parent))
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as packed:
            packed.extractall(staging)
        # Or a power cut could leave a version that has its name but not its content.
        kernel_module("core.disk").sync_all((*staging.rglob("*"), staging))
        staging.rename(target)
    except OSError:
        if not target.is_dir():
            raise
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    versions = sorted(target.parent.glob("*-*"), key=lambda it: it.stat().st_mtime)
    for old in set(versions[:-_VERSIONS_KEPT]) - in_use:
        shutil.rmtree(old, ignore_errors=True)

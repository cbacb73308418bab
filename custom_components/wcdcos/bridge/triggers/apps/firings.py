"""Turns what fired an app's trigger into a job, and keeps it while the kernel cannot take it."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, BinaryIO

from aiohttp.web import FileField
from homeassistant.core import Context, HomeAssistant
from multidict import MultiMapping

from ....kernel import App
from ....user.wcdcos.errors import Error, Unavailable
from ....user.wcdcos.values import Json, checked_json, file_name
from ...host.devices.actors import job_behind
from ...host.devices.observing import as_json
from ...setup.runtime import RUNNING, get_runtime

_MOST_WAITING = 10_000


@dataclass(frozen=True)
class Upload:
    name: str
    content_type: str
    content: bytes


@dataclass(eq=False)
class Firing:
    app: App
    declared: Json
    context: str | None
    by: str | None
    """The job whose action, or a script or automation that it started, set the trigger off."""
    cause: Json = None
    files: dict[str, bytes] = field(default_factory=dict)
    """The cause's binary data, by its path in the pipeline's scope."""
    _uploads: dict[str, BinaryIO] = field(default_factory=dict)

    def describe(self, value: Any) -> Any:
        """`value`, with a description of its file in place of all that is binary."""
        match value:
            case FileField():
                # The request closes its own once it is answered.
                file = os.fdopen(os.dup(value.file.fileno()), "rb")
                size = os.fstat(file.fileno()).st_size
                described = self._add(value.filename, value.content_type, size, b"")
                self._uploads[described["path"]] = file
                return described
            case Upload(name, content_type, content):
                return self._add(name, content_type, len(content), content)
            case bytes() | bytearray():
                return self._add("", "application/octet-stream", len(value), bytes(value))
            case MultiMapping():
                # A form may repeat a field, as it does for several files.
                lists = {key: list(map(self.describe, value.getall(key))) for key in dict(value)}
                return {key: it if len(it) > 1 else it[0] for key, it in lists.items()}
            case Mapping():
                return {key: self.describe(item) for key, item in value.items()}
        return value

    def _add(self, given: str, content_type: str, size: int, content: bytes) -> dict[str, Json]:
        name = file_name(given, content_type)
        path = f"trigger/{len(self.files) + 1}/{name}"
        self.files[path] = content
        return {"path": path, "name": name, "size": size, "content_type": content_type}

    def read_uploads(self) -> None:
        for path, file in self._uploads.items():
            with file:
                self.files[path] = os.pread(file.fileno(), os.fstat(file.fileno()).st_size, 0)
        self._uploads = {}


class Firings:
    def __init__(
        self, hass: HomeAssistant, report: Callable[[App, Json, str], Awaitable[None]]
    ) -> None:
        self._hass = hass
        self._report = report
        self._waiting: list[Firing] = []
        self._submitting = asyncio.Lock()

    async def add(self, app: App, declared: Json, cause: Any, context: Context | None) -> None:
        if len(self._waiting) >= _MOST_WAITING:
            message = f"{_MOST_WAITING:,} events wait for wcdcOS, so later ones are lost."
            await self._report(app, declared, message)
            return
        by = job_behind(context) if context else None
        firing = Firing(app, declared, context.id if context else None, by)
        firing.cause = as_json(firing.describe(cause))
        self._waiting.append(firing)
        await self.submit()

    async def start(self, app: App, declared: Json, cause: Any) -> str | None:
        """For a caller who waits for the answer, and can try again."""
        it, kernel = Firing(app, declared, None, None), get_runtime(self._hass).kernel
        cause = as_json(it.describe(cause))
        checked_json(cause, "The request, apart from its files,")
        return await kernel.start_trigger(app.name, declared, cause, None, it.files)

    async def submit(self) -> None:
        """In order, and all that have gathered in one commit."""
        async with self._submitting:
            batch = list(self._waiting)
            for firing in batch:
                if firing.files:
                    await self._hass.async_add_executor_job(firing.read_uploads)
            if not batch or RUNNING not in self._hass.data:
                return
            taken = await asyncio.gather(*map(self._start, batch))
            self._waiting[: len(batch)] = [
                it for it, done in zip(batch, taken, strict=True) if not done
            ]

    async def _start(self, it: Firing) -> bool:
        try:
            kernel = get_runtime(self._hass).kernel
            await kernel.start_trigger(
                it.app.name, it.declared, it.cause, it.context, it.files, it.by
            )
        except Unavailable:
            return False
        except Error as error:
            await self._report(it.app, it.declared, error.message)
        return True

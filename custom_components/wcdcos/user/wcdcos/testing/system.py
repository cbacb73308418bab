"""The real kernel, in a folder of its own, under a test's control."""

import asyncio
import base64
import shutil
import textwrap
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self
from zoneinfo import ZoneInfo

from ..errors import Invalid, JobFailed, NotFound, Unavailable
from ..hints import encode
from ..schema import suggest
from ..values import Json
from ..worker import internals
from .clock import VirtualClock
from .home import FakeHome
from .integration import kernel_module
from .triggers import Triggers
from .workers import InlineLauncher

_PATIENCE_SECONDS = 60


class System:
    """Each method returns once all that can happen without time passing has happened."""

    def __init__(
        self,
        folder: Path,
        *,
        start: datetime = datetime(2026, 1, 5, tzinfo=UTC),
        time_zone: str = "UTC",
    ) -> None:
        self.folder = folder
        self.time_zone = time_zone
        start = start.replace(tzinfo=start.tzinfo or ZoneInfo(time_zone))
        self.clock = VirtualClock(start, self.settle)
        self.home = FakeHome(self.clock)
        self.launcher = InlineLauncher([])
        self.wait_for_steps = True
        """Turn it off to look at a job, or crash it, while it is inside a step."""
        self.kernel: Any = None
        self._triggers: Triggers | None = None
        self._configured: dict[str, tuple[Mapping[str, str], Mapping[str, Json]]] = {}
        self._connections: list[Any] = []

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.crash()

    async def start(self) -> None:
        await self.open()
        await self.kernel.activate()
        self._triggers = Triggers(self.kernel, self.clock, self.home._states)
        self.home.on_event = self._triggers.hear
        await self.settle()

    async def open(self) -> None:
        """The first half of `start`: jobs can be stored, as while Home Assistant is starting."""
        if self.kernel is not None:
            raise AssertionError("wcdcOS is running already. Call crash() first, or restart().")
        self.launcher = InlineLauncher(self.launcher.left)
        kernel = kernel_module().Kernel(
            self.folder,
            self.folder / ".cache",
            self.launcher,
            time_zone=self.time_zone,
            clock=self.clock,
            threaded=False,
        )
        kernel.host.update(self.home.handlers())
        kernel.host["nodes.step"] = _in_place
        await kernel.open()
        # Waiting for the disk would take most of a test's time, and no crash here is a real one.
        kernel._system.db.run("PRAGMA synchronous = OFF")
        self.kernel = kernel
        for app in self._configured:
            await self._hand_over(app)
        await kernel.reload()

    async def crash(self) -> None:
        """Pull the plug: nothing unwinds, and only what was committed is left."""
        if self._triggers:
            self._triggers.close()
        self._triggers = self.home.on_event = None
        if self.kernel is not None:
            kernel, self.kernel = self.kernel, None
            kernel.writer.refuse_work()
            await kernel.close(grace=0)
            self.launcher.forget_imports()

    async def restart(self, **downtime: float) -> None:
        """Crash, stay down for as long as given, as in `restart(hours=3)`, and start again."""
        await self.crash()
        await self.clock.advance(**downtime)
        await self.start()

    async def install(self, app: str | Path, files: Mapping[str, str] | None = None) -> None:
        """Add or change an app, from its folder or from its name and the texts of its files."""
        self._require_running()
        name = Path(app).resolve().name if files is None else str(app)
        folder = self.folder / "apps" / name
        shutil.rmtree(folder, ignore_errors=True)
        if files is None:
            shutil.copytree(app, folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        for path, text in (files or {}).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(textwrap.dedent(text).lstrip("\n"))
        await self.kernel.reload()
        await self.settle()
        if problem := self.kernel.problems.get(name):
            raise Invalid(problem.message, code=problem.code)

    async def configure(
        self,
        app: str,
        secrets: Mapping[str, str] | None = None,
        settings: Mapping[str, Json] | None = None,
    ) -> None:
        """Replace an app's secrets and settings. They outlast a restart."""
        self._require_running()
        self._configured[app] = secrets or {}, settings or {}
        await self._hand_over(app)

    async def connect(self, app: str, kind: str, /, **fields: Json) -> None:
        """Save a connection with these fields. Neither its `setup` nor its `then` is run."""
        self._require_running()
        kinds = self.kernel.apps[app].manifest["connections"] if app in self.kernel.apps else {}
        if kind not in kinds:
            raise NotFound(f'No app "{app}" takes a connection "{kind}".{suggest(kind, kinds)}')
        forms = kinds[kind]["fields"], *kinds[kind].get("steps", {}).values()
        declared = {name: field for form in forms for name, field in form.items()}
        values = {name: it["default"] for name, it in declared.items() if "default" in it} | fields
        secrets = {it: values.pop(it) for it in [*values] if declared.get(it, {}).get("secret")}
        id = f"{kind}{len(self._connections) + 1}"
        self._connections.append(
            kernel_module().Connection(id, app, kind, kinds[kind]["name"], values, secrets)
        )
        self._configured.setdefault(app, ({}, {}))
        await self._hand_over(app)

    async def write_file(self, app: str, path: str, content: str | bytes) -> None:
        """Put a file among an app's files, which its triggers and watches hear of."""
        data = base64.b64encode(content.encode() if isinstance(content, str) else content)
        await self.call("files.write", scope=f"app:{app}", path=path, data=data.decode())

    async def call(self, syscall: str, /, *, who: Any = None, **arguments: Json) -> Json:
        """Make any syscall, by default as an administrator."""
        self._require_running()
        who = who or kernel_module().Identity.user("admin", is_admin=True)
        answer = await self.kernel.call(who, syscall, **arguments)
        await self.settle()
        return answer

    async def submit(
        self, function: str, arguments: Mapping[str, Json] | None = None, **options: Json
    ) -> str:
        """Submit `app.function` with the options of `ctx.submit`, and give the job's id."""
        calls = [[function, _as_json(dict(arguments or {}))]]
        options |= {name: _as_json(it) for name, it in options.items() if name != "who"}
        [job_id] = await self.call("jobs.submit", calls=calls, **options)
        return str(job_id)

    async def run(self, function: str, /, **arguments: Json) -> Json:
        """Submit a function that needs no time to pass, and give its result."""
        return await self.result(await self.submit(function, arguments))

    async def job(self, job_id: str) -> dict[str, Json]:
        """A job's state, result, error, executions and log."""
        await self.settle()
        return dict(await self.call("jobs.inspect", job_id=job_id))

    async def result(self, job_id: str) -> Json:
        job = await self.job(job_id)
        if job["finished_at"] is None:
            raise AssertionError(f"{job['function']} is {job['state']}: {job['waiting_for']}")
        if error := job["error"]:
            failure = JobFailed(error["message"], code=error["code"], job_id=job_id)
            failure.add_note(job["traceback"] or "")
            raise failure
        return job["result"]

    async def jobs(self, **filters: Json) -> list[dict[str, Json]]:
        """The jobs that match, as in `jobs(state="failed")`, newest first."""
        await self.settle()
        return await self._all("jobs.list", "jobs", filters)

    async def documents(self, app: str, collection: str, **query: Json) -> list[dict[str, Json]]:
        await self.settle()
        query |= {"scope": f"app:{app}", "collection": collection}
        return await self._all("documents.find", "documents", query)

    async def settle(self) -> None:
        """Let all happen that needs no time, such as what a new state has set off."""
        loop = asyncio.get_running_loop()
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            await asyncio.sleep(0)
            if internals.has_ready(loop) or self.clock.take_due():
                continue
            if self._triggers:
                self._triggers.raise_refusals()
            if not (self.wait_for_steps and self.launcher.busy):
                return
            await asyncio.sleep(0.001)
        raise AssertionError(f"Jobs are still running after {_PATIENCE_SECONDS} s of real time.")

    def _require_running(self) -> None:
        if self.kernel is None:
            raise Unavailable("wcdcOS is down. After crash(), call start().")

    async def _hand_over(self, app: str) -> None:
        secrets, settings = map(dict, self._configured[app])
        for connection in (it for it in self._connections if it.app == app):
            secrets |= connection.named_secrets()
            listed = kernel_module().SETTING
            settings[listed] = [*settings.get(listed, ()), connection.for_app()]
        await self.kernel.configure(app, secrets=secrets, settings=settings)

    async def _all(self, syscall: str, key: str, query: dict[str, Json]) -> list[dict[str, Json]]:
        found: list[dict[str, Json]] = []
        limit = query.get("limit")
        query["limit"] = 1000
        while True:
            page = await self.call(syscall, **query)
            found += page[key]
            if page["cursor"] is None or (limit is not None and len(found) >= limit):
                return found[:limit]
            query["cursor"] = page["cursor"]


async def _in_place(call: object) -> Json:
    """An answer without a value has the job run the step itself."""
    return {}


def _as_json(value: Any) -> Json:
    """Dates, durations, dataclasses and the like, as `ctx.submit` sends them."""
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return [_as_json(item) for item in value]
    return encode(value, type(value))

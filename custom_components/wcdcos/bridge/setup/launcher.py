"""Decides how each app's worker is started."""

from ...kernel import Child, Launcher, ProcessLauncher, WorkerSpec


class AppLauncher:
    """Starts workers in the sandbox, but for the apps that have a launcher of their own."""

    def __init__(self, sandbox: ProcessLauncher) -> None:
        self.sandbox = sandbox
        self.own: dict[str, Launcher] = {}

    async def launch(self, spec: WorkerSpec) -> Child:
        return await self.own.get(spec.app, self.sandbox).launch(spec)

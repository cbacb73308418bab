"""A config folder, and workers in it that run whatever a test sends them."""

import asyncio
import json
import os
import shutil
import textwrap
from pathlib import Path

import psutil
import pytest

from custom_components.wcdcos.kernel.process.workers.launch import LaunchError, WorkerSpec
from custom_components.wcdcos.kernel.process.workers.sandbox import ProcessLauncher
from custom_components.wcdcos.kernel.process.workers.sandbox.view import Host

FORMS = {
    "namespaces": {"form": "namespaces"},
    "landlock": {"form": "landlock"},
    "landlock1": {"form": "landlock", "landlock_abi": 1},
}
PRIVATE_FILES = (
    "secrets.yaml",
    ".storage/auth",
    "wcdcos/wcdcos.db",
    "wcdcos/files/bank/statement.csv",
    "custom_components/wcdcos/__init__.py",
    ".cache/wcdcos/code/bank/main.py",
)
needs_uids = pytest.mark.skipif(not Host.survey().has_uids, reason="needs root")


class Refused(Exception):
    """The code raised in the worker."""


class Puppet:
    def __init__(self, child):
        self.child = child

    def send(self, code):
        self.child.writer.write(json.dumps(textwrap.dedent(code)).encode() + b"\n")

    async def run(self, code):
        self.send(code)
        line = await self.child.reader.readline()
        assert line, await self.child.wait()
        answer = json.loads(line)
        if "error" in answer:
            raise Refused(answer["error"])
        return answer["result"]

    async def value(self, expression):
        return await self.run(f"result = {expression}")


class Rig:
    """The hard case: reached through a link, made with a strict umask, the SDK inside."""

    def __init__(self, folder, **options):
        self.config = folder / "config"
        self.cache = self.config / ".cache/wcdcos"
        self.sdk = self.config / "custom_components/wcdcos/user"
        self.code = self.cache / "code/garden"
        self.children = []
        umask = os.umask(0o077)
        try:
            (folder / "real").mkdir(exist_ok=True)
            if not self.config.exists():
                self.config.symlink_to("real")
            for path in [*(self.config / name for name in PRIVATE_FILES), self.code / "main.py"]:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text("value = 1\n")
            self.sdk.mkdir(exist_ok=True)
            shutil.copyfile(Path(__file__).with_name("puppet.py"), self.sdk / "puppet.py")
        finally:
            os.umask(umask)
        options = {"entry": "puppet", "sdk": self.sdk, **options}
        self.launcher = ProcessLauncher(self.config, self.cache, **options)

    async def start(self, **spec):
        try:
            child = await self.launcher.launch(WorkerSpec("garden", self.code, **spec))
        except LaunchError as error:
            if "unshare()" in str(error) or "landlock_create_ruleset()" in str(error):
                pytest.skip(f"this machine lacks the form: {error}")
            raise
        self.children.append(child)
        puppet = Puppet(child)
        await puppet.run("import os, sys, socket, time")
        return puppet

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        for child in self.children:
            child.kill()
            await child.wait()
        await self.launcher.close()


async def until_dead(*pids):
    async with asyncio.timeout(30):
        for pid in pids:
            try:
                while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                    await asyncio.sleep(0.01)
            except psutil.NoSuchProcess:
                pass

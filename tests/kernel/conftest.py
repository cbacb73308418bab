import textwrap

import pytest

IMPORTS = """\
import asyncio
from wcdcos import *
"""
OPEN_PERMISSIONS = """\
permissions:
  app: [documents.*, files.*]
  pipeline: [documents.*, files.*]
  actions: ["*"]
  states: ["*"]
  events: ["*"]
  run: ["*"]
  publish: ["*"]
  receive: ["*"]
  nodes: ["*"]
  models: true
  approvals: true
"""


@pytest.fixture
def install(system):
    """Install an app from its code. It may do everything, unless `manifest` has permissions."""

    async def install(code, manifest="", name="app"):
        manifest = textwrap.dedent(manifest)
        if "permissions" not in manifest:
            manifest = OPEN_PERMISSIONS + manifest
        files = {"app.yaml": f"api: 1\nname: {name}\n{manifest}"}
        await system.install(name, files | {"main.py": IMPORTS + textwrap.dedent(code)})

    return install

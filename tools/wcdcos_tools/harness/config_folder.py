"""A config folder that keeps Home Assistant to this machine."""

import json
import socket
import textwrap
from collections.abc import Mapping
from pathlib import Path
from typing import Any

type Files = Mapping[str, str | bytes]


def prepare(folder: Path, port: int) -> None:
    """Listen on loopback only, and leave nothing of onboarding but making the owner."""
    # An `http:` section in YAML would be a trial that Home Assistant reverts after five minutes.
    _store(folder, "http", 1, {"server_host": ["127.0.0.1"], "server_port": port})
    # Without discovery there is still an mDNS resolver, which uses these adapters.
    _store(folder, "core.network", 1, {"configured_adapters": [socket.if_indextoname(1)]})
    # The step `core_config` would add integrations that go online.
    _store(folder, "onboarding", 4, {"done": ["core_config", "analytics", "integration"]})


def write_files(folder: Path, files: Files) -> None:
    """Write files by their relative paths. Text is dedented."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(textwrap.dedent(content).encode() if isinstance(content, str) else content)


def _store(folder: Path, key: str, version: int, data: dict[str, Any]) -> None:
    record = {"version": version, "minor_version": 1, "key": key, "data": data}
    write_files(folder / ".storage", {key: json.dumps(record)})

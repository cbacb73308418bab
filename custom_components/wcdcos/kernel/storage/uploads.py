"""Content on its way to becoming a file. It waits in the staging folder, a piece at a time."""

import base64
import binascii
import os
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from ...user.wcdcos.errors import Error, Invalid, LimitExceeded, NotFound
from ...user.wcdcos.values import MAX_FILE, MIB
from ..core.request import Process
from . import paths, space
from .state import Request, StorageState

type Hex = Annotated[str, {"pattern": "[0-9a-f]{32,64}"}]

# A job's upload lasts as long as its execution. Anybody else's is given up after this.
_PATIENCE_SECONDS = 3600


@dataclass(slots=True)
class Upload:
    who: str
    process: Process | None
    touched_at: float


def folder(system: StorageState) -> Path:
    return system.root / "staging"


def too_large(what: str) -> LimitExceeded:
    return LimitExceeded(f"{what} is past the limit of {MAX_FILE // MIB} MiB for a file.")


def begin(request: Request) -> str:
    system, name = request.system, secrets.token_hex(16)
    with paths.explained("The file"):
        folder(system).mkdir(exist_ok=True)
        (folder(system) / name).touch()
    system.uploads[name] = Upload(request.who.name, request.process, system.now)
    if request.process is None:
        tidy_by(system, system.now + _PATIENCE_SECONDS)
    return name


def staged(request: Request, upload: str) -> Path:
    """Where an upload lies. Only whoever began it can use it."""
    found = request.system.uploads.get(upload)
    if found is None or found.who != request.who.name or found.process is not request.process:
        raise NotFound("The upload was given up. Send the file again.", code="upload_gone")
    found.touched_at = request.system.now
    return folder(request.system) / upload


def stage(request: Request, scope: str, data: str, upload: Hex | None = None) -> str:
    """Add a piece to an upload, or begin one, and give the upload's name."""
    try:
        content = base64.b64decode(data, validate=True)
    except binascii.Error, ValueError:
        raise Invalid("A file's content must be base64.") from None
    with space.pausing_if_full(request):
        name = upload or begin(request)
        _append(request, name, content)
    return name


def _append(request: Request, upload: str, content: bytes) -> None:
    path = staged(request, upload)
    try:
        with paths.explained("The file"), path.open("r+b") as file:
            if file.seek(0, os.SEEK_END) + len(content) > MAX_FILE:
                raise too_large("The file")
            file.write(content)
    except Error:
        drop(request.system, upload)
        raise


def discard(request: Request, upload: Hex) -> None:
    drop(request.system, staged(request, upload).name)


def drop(system: StorageState, name: str) -> None:
    if system.uploads.pop(name, None):
        (folder(system) / name).unlink(missing_ok=True)


def drop_abandoned(system: StorageState) -> None:
    for name, upload in list(system.uploads.items()):
        if upload.process is not None:
            if system.executions.get(upload.process.job) is not upload.process:
                drop(system, name)
        elif upload.touched_at + _PATIENCE_SECONDS <= system.now:
            drop(system, name)
        else:
            tidy_by(system, upload.touched_at + _PATIENCE_SECONDS)


def tidy_by(system: StorageState, when: float) -> None:
    system.tidy_at = min(when, system.tidy_at or when)
    system.wake_at(when)

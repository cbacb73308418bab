"""Uploading, listing and deleting the files of a scope."""

import base64
from io import BufferedReader
from itertools import count
from pathlib import PurePosixPath

from homeassistant.components.file_upload import process_uploaded_file
from homeassistant.core import HomeAssistant, SupportsResponse
from probatio import Exclusive, Optional, Required

from ...kernel import SYSTEM
from ...user.wcdcos.abi import FILE_CHUNK
from ...user.wcdcos.errors import NotFound
from ...user.wcdcos.values import Json
from .calls import ActionCall, forward, register_action
from .fields import SCOPE, text
from .words import Words

ONLY, OPTIONAL = SupportsResponse.ONLY, SupportsResponse.OPTIONAL

_UPLOAD = {
    **SCOPE,
    Required("file"): text,
    Exclusive("folder", "place"): text,
    Exclusive("path", "place"): text,
}
_LIST = {**SCOPE, Optional("folder"): text, Optional("cursor"): object}


async def async_setup(hass: HomeAssistant) -> None:
    register_action(hass, "upload_file", _upload, _UPLOAD, OPTIONAL)
    register_action(hass, "get_files", forward("files.list"), _LIST, ONLY)
    register_action(hass, "delete_file", _delete, {**SCOPE, Required("path"): text}, OPTIONAL)


async def _upload(action: ActionCall) -> Json:
    in_thread, data, scope = action.hass.async_add_executor_job, action.data, action.data["scope"]
    # Taking an upload uses it up, so a refusal must come first.
    await action.syscall("access.check", capability="files.write", target=scope)
    name, file = await in_thread(take_upload, action.hass, data["file"])
    try:
        upload, size = None, 0
        while chunk := await in_thread(file.read, FILE_CHUNK):
            piece = base64.b64encode(chunk).decode()
            upload = await action.syscall("files.stage", scope=scope, data=piece, upload=upload)
            size += len(chunk)
    finally:
        await in_thread(file.close)
    path = data.get("path") or await _free_path(action, PurePosixPath(data.get("folder", ""), name))
    await action.syscall("files.write", scope=scope, path=path, upload=upload)
    return {"path": path, "size": size}


def take_upload(hass: HomeAssistant, file_id: str) -> tuple[str, BufferedReader]:
    """Home Assistant deletes the upload, which stays readable while it is open."""
    try:
        with process_uploaded_file(hass, file_id) as path:
            return path.name, path.open("rb")
    except ValueError:
        raise NotFound(Words("upload_gone")) from None


async def _free_path(action: ActionCall, wanted: PurePosixPath) -> str:
    """Banks give every export the same name, and this month's must not replace last month's."""
    path, numbers = wanted, count(2)
    while True:
        try:
            # As the system, since the right to upload does not need the right to read.
            await action.kernel.call(
                SYSTEM, "files.open", scope=action.data["scope"], path=str(path)
            )
        except NotFound:
            return str(path)
        path = wanted.with_stem(f"{wanted.stem} ({next(numbers)})")


async def _delete(action: ActionCall) -> Json:
    return {"deleted": await action.syscall("files.delete", **action.data)}

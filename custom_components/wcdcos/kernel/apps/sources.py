"""Reads and writes the YAML files in the apps' folders, for an editor."""

import hashlib
import re
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from ...user.wcdcos.errors import Conflict, Invalid, LimitExceeded, PermissionDenied
from ...user.wcdcos.schema import conform
from ...user.wcdcos.values import MIB, Json
from ...user.wcdcos.yamlfile import text_of
from ..core.app import MANIFEST
from ..core.disk import sync
from ..schedules.state import Request
from ..storage.paths import explained
from . import asks, manifest, snapshots
from .installing import table as installs

MOST_BYTES = MIB

_SOURCE = {
    "type": "string",
    "pattern": r"([a-z]{1,32}/)?[a-z][a-z0-9_]{0,63}\.ya?ml",
    "title": "a YAML file of the app, named in lower-case letters, digits and _",
}

type AppName = Annotated[str, manifest.NAME]
type Source = Annotated[str, _SOURCE]


def list_sources(request: Request) -> Json:
    """The files of each app that is not shipped, two levels deep, whether or not it loads."""
    listed = {}
    for name, folder in snapshots.app_folders(request.system.root / "apps").items():
        if re.fullmatch(str(manifest.NAME["pattern"]), name):
            found = [it for it in (*folder.glob("*"), *folder.glob("*/*")) if it.is_file()]
            files = sorted(it.relative_to(folder) for it in found)
            listed[name] = [str(it) for it in files if all(map(snapshots.is_source, it.parts))]
    return {"apps": listed}


def read(request: Request, app: AppName, files: list[Source]) -> Json:
    """Each file's `text`, and the `version` that `write` asks for. A missing file is null."""
    request.scope, request.detail = f"app:{app}", {"files": files}
    answer: dict[str, Json] = dict.fromkeys(files)
    for file in files:
        content = _content(_path(request, app, file), file)
        if content is not None:
            text = re.sub(r"\r\n?", "\n", text_of(file, content))
            answer[file] = {"text": text, "version": _version(content)}
    return answer


def write(
    request: Request, app: AppName, texts: dict[str, str | None], versions: dict[str, str | None]
) -> Json:
    """Replace files, or with null delete them, and give their new versions.

    Each must still be as `versions` has it, where null stands for no file. If not, none changes.
    """
    request.scope = f"app:{app}"
    known = request.system.apps.get(app)
    if known and known.shipped:
        raise Invalid(f'The name "{app}" belongs to an app of wcdcOS. Choose another.')
    paths = {file: _path(request, app, conform(_SOURCE, file)) for file in versions | texts}
    present = {file: _content(path, file) for file, path in paths.items()}
    for file, content in present.items():
        expected = versions.get(file)
        if _version(content) != expected:
            what = "has changed since it was opened" if expected else "exists already"
            raise Conflict(f"apps/{app}/{file} {what}, so nothing was saved.", file=file)
    contents = {file: _encoded(file, text, present[file]) for file, text in texts.items()}
    changes = {file: content for file, content in contents.items() if content != present[file]}

    folder = request.system.root / "apps" / app
    with explained(f"apps/{app}"):
        if folder.exists():
            _change(folder, {paths[file]: content for file, content in changes.items()})
        elif changes:
            _create(folder, changes)
    if (before := present.get(MANIFEST)) and (after := changes.get(MANIFEST)):
        with suppress(Invalid):
            flows = known.exports if known else ()
            old, new = (asks.asks_of(manifest.parse(it, app).data, flows) for it in (before, after))
            installs.note_edit(request.system, app, sorted(set(new) - set(old)))
    request.changed = bool(changes)
    request.detail = {"files": {file: _version(content) for file, content in changes.items()}}
    return {file: _version(content) for file, content in contents.items()}


def _path(request: Request, app: str, file: str) -> Path:
    apps = (request.system.root / "apps").resolve()
    path = (apps / app / file).resolve()
    if not path.is_relative_to(apps / app):
        raise PermissionDenied(f"apps/{app}/{file} links to a place outside the app's folder.")
    return path


def _content(path: Path, file: str) -> bytes | None:
    with explained(file):
        if not path.is_file():
            return None
        _check_size(file, path.stat().st_size)
        return path.read_bytes()


def _version(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()[:16]


def _encoded(file: str, text: str | None, present: bytes | None) -> bytes | None:
    if text is None:
        return None
    # A file keeps its line endings, or version control would show every line as changed.
    content = (text.replace("\n", "\r\n") if b"\r\n" in (present or b"") else text).encode()
    _check_size(file, len(content))
    return content


def _check_size(file: str, size: int) -> None:
    if size > MOST_BYTES:
        raise LimitExceeded(f"{file} is past the limit of {MOST_BYTES // MIB} MiB for editing.")


def _create(folder: Path, contents: dict[str, bytes | None]) -> None:
    """A new app appears whole. The loader passes over names that start with a dot."""
    draft = folder.with_name(f".{folder.name}.new")
    shutil.rmtree(draft, ignore_errors=True)
    _change(draft, {draft / file: content for file, content in contents.items()})
    draft.rename(folder)
    sync(folder.parent)


def _change(folder: Path, contents: dict[Path, bytes | None]) -> None:
    """All is on the disk before anything is replaced, so a full disk changes nothing."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            if content is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                draft = drafts[path] = path.with_name(f".{path.name}.new")
                draft.unlink(missing_ok=True)
                draft.write_bytes(content)
                _inherit_access(path, draft)
                sync(draft)
        for path in contents:
            if path in drafts:
                drafts[path].replace(path)
            else:
                path.unlink()
            sync(path.parent)
        sync(folder)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
    # An empty folder would count as a broken app.
    for emptied in [*(path.parent for path in contents.keys() - drafts.keys()), folder]:
        with suppress(OSError):
            emptied.rmdir()


def _inherit_access(path: Path, draft: Path) -> None:
    """Whoever could edit the file by hand still can, although Home Assistant runs as root."""
    with suppress(FileNotFoundError, PermissionError):
        shutil.copymode(path, draft)
        status = path.stat()
        shutil.chown(draft, status.st_uid, status.st_gid)

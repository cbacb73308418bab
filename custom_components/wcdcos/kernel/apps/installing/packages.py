"""Packages: the copies of apps' files that were fetched, or were replaced by an update."""

import io
import re
import shutil
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import yaml

from ....user.wcdcos.errors import Invalid
from ....user.wcdcos.values import Json
from ....user.wcdcos.yamlfile import YamlFile, text_of
from ...core import disk
from ...core.app import MANIFEST
from .. import manifest as manifests
from .. import snapshots
from ..asks import asks_of
from .table import Package

FOLDER = "packages"

_FLOW = re.compile(r"(?:pipelines|agents)/([^/]+)\.ya?ml")
_SHOWN = ("version", "description", "permissions", "network", "secrets", "exports", "requirements")
_SHORTEST_SECRET = 8
_DECORATIONS = yaml.AnchorToken, yaml.TagToken


def describe(files: Mapping[str, bytes]) -> tuple[str, Package]:
    """An app's name, and what its manifest says. None of its code runs."""
    name: str = YamlFile(MANIFEST, files[MANIFEST], manifests.SCHEMA).data["name"]
    manifest = manifests.parse(files[MANIFEST], name).data
    flows = [found[1] for found in map(_FLOW.fullmatch, files) if found]
    asks = list(map(list, asks_of(manifest, flows)))
    return name, {key: manifest[key] for key in _SHOWN} | {"asks": asks}


def keep_folder(root: Path, name: str) -> Package | None:
    """Make a package of an app's folder as it is. Its manifest may be broken."""
    if not (root / "apps" / name).is_dir():
        return None
    files = dict(snapshots.files_of(root / "apps" / name))
    package: dict[str, Json] = {"source": None, "asks": None}
    with suppress(Invalid, KeyError):
        package |= describe(files)[1]
    return package | {"digest": snapshots.store_files(files, root / FOLDER / name).name}


def prepare(root: Path, name: str, digest: str) -> None:
    """The slow half of `swap`. The loader passes over names that start with a dot."""
    draft = _draft(root, name)
    delete(draft)
    shutil.copytree(root / FOLDER / name / digest, draft)
    disk.sync_all((*draft.rglob("*"), draft))


def swap(root: Path, name: str, replace: bool) -> None:
    """Take an app's folder away, and perhaps put the prepared one there. It may be done twice."""
    folder, old = root / "apps" / name, _old(root, name)
    if folder.exists(follow_symlinks=False):
        delete(old)
        folder.rename(old)
    if replace:
        _draft(root, name).rename(folder)
    with suppress(FileNotFoundError):
        disk.sync(folder.parent)


def tidy(root: Path, name: str, updated: bool) -> None:
    """No package has hidden files, such as a checkout's .git, so an update leaves them in place."""
    old, folder = _old(root, name), root / "apps" / name
    if updated and not old.is_symlink():
        for hidden in old.glob(".*"):
            if not (folder / hidden.name).exists(follow_symlinks=False):
                hidden.rename(folder / hidden.name)
    delete(old)


def delete(path: Path) -> None:
    """Of a link, only the link."""
    if path.is_symlink():
        path.unlink()
    elif path.exists():
        shutil.rmtree(path)


def _draft(root: Path, name: str) -> Path:
    return root / "apps" / f".{name}.installing"


def _old(root: Path, name: str) -> Path:
    return root / "apps" / f".{name}.replaced"


def zipped(folder: Path, secrets: Mapping[str, str]) -> bytes:
    """An app's code and definitions, for somebody else to install."""
    buffer = io.BytesIO()
    files = _with_other_webhook_ids(dict(snapshots.files_of(folder)))
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            if Path(path).stem == "secrets" and path.endswith((".yaml", ".yml", ".json")):
                continue
            for name, secret in secrets.items():
                if len(secret) >= _SHORTEST_SECRET and secret.encode() in content:
                    raise Invalid(f'{path} holds the secret "{name}". Take it out, then export.')
            archive.writestr(f"{folder.name}/{path}", content)
    return buffer.getvalue()


def _with_other_webhook_ids(files: dict[str, bytes]) -> dict[str, bytes]:
    """Whoever knows an id can call that webhook. Each export gives it the same substitute."""
    text = text_of(MANIFEST, files.get(MANIFEST, b""))
    try:
        tokens = [it for it in yaml.scan(text) if not isinstance(it, _DECORATIONS)]
    except yaml.YAMLError:
        raise Invalid(f"{MANIFEST} is not valid YAML. Fix it, then export.") from None
    ids = [
        value
        for key, colon, value in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if getattr(key, "value", None) == "webhook_id" and isinstance(colon, yaml.ValueToken)
        if isinstance(value, yaml.ScalarToken)
    ]
    others = {it.value: f"hook-{sha256(it.value.encode()).hexdigest()[:24]}" for it in ids}
    for id in reversed(ids):
        text = text[: id.start_mark.index] + others[id.value] + text[id.end_mark.index :]
    files = files | {MANIFEST: text.encode()} if ids else files
    for own, other in others.items():
        # As in a comment or a README.
        address = re.compile(rf"(?<=/api/webhook/){re.escape(own)}(?![\w-])".encode())
        files = {path: address.sub(other.encode(), content) for path, content in files.items()}
    return files

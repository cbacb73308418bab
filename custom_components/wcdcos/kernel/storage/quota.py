"""How much each app stores: the documents and files of its own scope and of its jobs' scopes."""

import os
from contextlib import suppress
from pathlib import Path

from ...user.wcdcos.errors import LimitExceeded
from ...user.wcdcos.values import MIB, dumps
from ..core.database import IN_LIST
from .state import StorageState

DEFAULT_MB = 2048
# What its row and indexes add to a document. The view `measured_usage` counts the same.
_DOCUMENT_OVERHEAD = 64
# People also add and delete files by hand.
_MEASURE_SECONDS = 3600
_MEASURE_SECONDS_IF_FULL = 1


def size_of(document: str | None) -> int:
    return 0 if document is None else len(document.encode()) + _DOCUMENT_OVERHEAD


def used(system: StorageState, app: str, fresh_within: float = _MEASURE_SECONDS) -> int:
    totals: dict[str, int] = system.memo.setdefault("usage", {})
    if app not in totals:
        totals[app] = system.db.value("SELECT sum(bytes) FROM usage WHERE app = ?", (app,)) or 0
    if app not in system.file_bytes or system.steady - system.file_bytes[app][0] >= fresh_within:
        system.file_bytes[app] = system.steady, _measure_files(system, app)
    return totals[app] + system.file_bytes[app][1]


def require(system: StorageState, scope: str, growth: int) -> None:
    """What does not grow is always allowed, so an app that is past its quota can get below it."""
    app = system.apps.get(_owner(system, scope))
    if growth <= 0 or app is None or app.hosted:
        return
    megabytes = app.manifest["storage"] or DEFAULT_MB
    room = megabytes * MIB - growth
    if used(system, app.name) > room and used(system, app.name, _MEASURE_SECONDS_IF_FULL) > room:
        fix = "" if app.shipped else f", or raise `storage` in apps/{app.name}/app.yaml"
        raise LimitExceeded(
            f'This would take the app "{app.name}" past its storage quota of {megabytes:,} MB, so '
            f"it was not stored. Delete some of its documents or files{fix}."
        )


def count_documents(system: StorageState, scope: str, growth: int) -> None:
    if growth:
        require(system, scope, growth)
        add(system, scope, growth)


def add(system: StorageState, scope: str, growth: int) -> None:
    app = _owner(system, scope)
    system.db.run(
        "INSERT INTO usage VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET bytes = bytes + ?3",
        (scope, app, growth),
    )
    if app in (totals := system.memo.get("usage", {})):
        totals[app] += growth


def count_files(system: StorageState, scope: str, growth: int) -> None:
    if (app := _owner(system, scope)) in system.file_bytes:
        measured_at, size = system.file_bytes[app]
        system.file_bytes[app] = measured_at, max(size + growth, 0)


def drop_scopes(system: StorageState, scopes: list[str]) -> None:
    if system.db.run(f"DELETE FROM usage WHERE scope {IN_LIST}", (dumps(scopes),)).rowcount:
        system.memo.pop("usage", None)


def _owner(system: StorageState, scope: str) -> str:
    """A pipeline's scope belongs to the app of its first job."""
    kind, _, name = scope.partition(":")
    return name.partition(":")[0] if kind in ("app", "personal") else _app_of(system, name)


def _app_of(system: StorageState, id: str) -> str:
    return system.db.value("SELECT app FROM jobs WHERE id = ?", (id[1:],)) or ""


def _measure_files(system: StorageState, app: str) -> int:
    scratch = [it for it in system.root.glob("scratch/*") if _app_of(system, it.name) == app]
    return sum(map(_folder_bytes, [system.root / "files" / app, *scratch]))


def _folder_bytes(folder: Path) -> int:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                size += os.lstat(os.path.join(parent, name)).st_size
    return size

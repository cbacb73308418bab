"""Writes all documents of a scope into one of its files, as JSON Lines."""

import json
import sqlite3
from functools import partial
from pathlib import Path

from ...user.wcdcos.errors import Error
from ...user.wcdcos.values import Json, dumps
from ..core import disk, offload, scans
from . import files, packing, paths, uploads
from .state import Request


def export(request: Request, scope: str, path: str) -> Json:
    """Each line is `{collection, document}`, and all of them show one moment."""
    system, path = request.system, paths.normal(path)
    upload = uploads.begin(request) if request.offloaded is None else ""
    query = partial(_write_lines, scope=scope, target=uploads.folder(system) / upload)

    def write() -> tuple[str, int]:
        return upload, scans.on_snapshot(system, query)

    try:
        with paths.explained(path):
            upload, count = offload.result_of(request, write)
        files.place(request, scope, path, uploads.staged(request, upload).name)
    except Error:
        uploads.drop(system, upload)
        raise
    request.detail["documents"] = count
    return {"path": path, "documents": count}


def _write_lines(connection: sqlite3.Connection, scope: str, target: Path) -> int:
    count = 0
    sql = "SELECT id, name, settings FROM collections WHERE scope = ? ORDER BY name"
    try:
        with target.open("w", encoding="utf-8") as file:
            for number, name, settings in connection.execute(sql, (scope,)).fetchall():
                head = f'{{"collection":{dumps(name)},"document":'
                packer = packing.Packer(json.loads(settings).get("defaults", {}))
                in_order = "SELECT id, data FROM documents WHERE collection = ? ORDER BY number"
                for id, text in connection.execute(in_order, (number,)):
                    data = dumps(packer.unpack(id, text))
                    file.write(f"{head}{_on_one_line(data)}}}\n")
                    count += 1
        disk.sync(target)
    except OSError:
        target.unlink(missing_ok=True)
        raise
    return count


def _on_one_line(text: str) -> str:
    """JSON allows these as they are, but some readers break lines at them."""
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text

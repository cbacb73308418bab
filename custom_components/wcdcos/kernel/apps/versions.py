"""The earlier versions of apps, kept for as long as jobs belong to them.

A version is an `App`: a row of `versions`, and its code in `versions/<app>/<digest>/`. A job's
`version` is NULL for the newest, so that none of this costs anything until an app changes.
"""

import json
from functools import partial
from pathlib import Path

from ...user.wcdcos.values import dumps
from ..core.app import App
from ..core.database import IN_LIST, Row
from ..process.jobs import columns, states
from ..process.journal import records
from . import manifest as manifests
from . import snapshots
from .state import AppsState

FOLDER = "versions"

_OF_VERSION = "FROM jobs INDEXED BY jobs_by_version WHERE app = ? AND version = ?"


def from_row(row: Row, code: Path | None = None) -> App:
    """A row of `apps` or `versions`."""
    name, digest, manifest, functions = row
    return App(name, digest, manifests.complete(json.loads(manifest)), json.loads(functions), code)


def replace_newest(system: AppsState, name: str, digest: str | None) -> None:
    """Call it before an app's row of `apps` changes to `digest`, or with None is deleted."""
    db = system.db
    before = db.value("SELECT digest FROM apps WHERE name = ?", (name,))
    if before == digest:
        return
    if before is not None:
        db.run("INSERT OR REPLACE INTO versions SELECT * FROM apps WHERE name = ?", (name,))
        columns.keep_on_version(system, name, before)
    # An edit may have been undone.
    sql = f"SELECT id {_OF_VERSION} AND state != 'succeeded'"
    columns.move_to_newest(system, db.column(sql, (name, digest)))
    db.run("DELETE FROM versions WHERE app = ? AND digest = ?", (name, digest))
    load(system)


def load(system: AppsState) -> None:
    """Bring `old_versions` into line with the database."""
    known = system.old_versions
    system.old_versions = {}
    for row in system.db.rows("SELECT * FROM versions ORDER BY rowid"):
        name, digest = row["app"], row["digest"]
        app, newest = known.get(name, {}).get(digest), system.apps.get(name)
        if app is None and newest and newest.digest == digest and newest.code:
            app = newest
        if app is None and (code := snapshots.find(system.root / FOLDER / name, digest)):
            app = from_row(row, code)
        if app:
            system.old_versions.setdefault(name, {})[digest] = app
        else:
            system.db.run("DELETE FROM versions WHERE app = ? AND digest = ?", (name, digest))
    _release_lost(system)
    system.versions_changed = True


def _release_lost(system: AppsState) -> None:
    """A job whose code is gone goes on in the newest, as far as that fits its record exactly."""
    for name, digest in system.db.rows(
        "SELECT DISTINCT app, version FROM jobs INDEXED BY jobs_by_version WHERE version NOT NULL"
        f" AND state IN {states.UNFINISHED}"
    ):
        if digest not in system.old_versions.get(name, {}):
            sql = f"SELECT id {_OF_VERSION} AND state IN {states.UNFINISHED}"
            jobs = system.db.column(sql, (name, digest))
            records.pair_by_content(system, jobs)
            columns.move_to_newest(system, jobs)
            states.stir(system, name)


def last_of_deleted(system: AppsState, name: str) -> App | None:
    """The version, and so the permissions, with which a deleted app's jobs would clean up."""
    stored = list(system.old_versions.get(name, {}).values())
    sql = "SELECT 1 FROM jobs WHERE app = ? AND finished_at IS NULL LIMIT 1"
    is_wanted = stored and name not in system.apps and system.db.value(sql, (name,))
    return stored[-1] if is_wanted else None


def sweep(system: AppsState) -> None:
    """Remove the versions that no job needs. No file may go during a backup or a load."""
    if system.backup or system.is_loading():
        return
    system.versions_changed = False
    for name, versions in list(system.old_versions.items()):
        for digest in [it for it, app in versions.items() if not _is_needed(system, app)]:
            system.db.run("DELETE FROM versions WHERE app = ? AND digest = ?", (name, digest))
            del versions[digest]
            system.copies_changed = True
        if not versions:
            del system.old_versions[name]
    if system.copies_changed:
        system.copies_changed = False
        store = system.root / FOLDER
        in_use = system.db.rows(
            "SELECT name, digest FROM apps UNION ALL SELECT app, digest FROM versions"
        )
        copies = {store / name / digest for name, digest in in_use}
        system.after_commit.append(partial(snapshots.keep_only, store, copies))


def _is_needed(system: AppsState, app: App) -> bool:
    """By an unfinished job, or for a retry of one whose function the newest version lacks."""
    db, key, newest = system.db, (app.name, app.digest), system.apps.get(app.name)
    gone = app.functions.keys() - (newest.functions if newest else ())
    return bool(
        app is last_of_deleted(system, app.name)
        or db.value(f"SELECT 1 {_OF_VERSION} AND state IN {states.UNFINISHED} LIMIT 1", key)
        or db.value(
            f"SELECT 1 {_OF_VERSION} AND state IN {states.ENDED_BADLY} AND function {IN_LIST}"
            " LIMIT 1",
            (*key, dumps(sorted(gone))),
        )
    )

"""What released versions wrote. scripts/write_fixture.py writes it."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from wcdcos.testing import System
from wcdcos.testing.integration import kernel_module

database = kernel_module("core.database")

RELEASES = sorted((Path(__file__).parents[2] / "fixtures/databases").iterdir())
STATES = "blocked scheduled queued running waiting succeeded failed cancelled"
NOTES = {"scope": "app:keeper", "collection": "notes"}


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def folder(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "old")


def query(file, sql):
    with closing(sqlite3.connect(file)) as connection:
        return connection.execute(sql).fetchall()


async def test_jobs_in_every_state_carry_on(folder):
    stored = query(folder / "wcdcos.db", "SELECT label, state FROM jobs WHERE label NOT NULL")
    assert dict(stored) == {state: state for state in STATES.split()}

    async with System(folder) as system:
        await system.clock.advance(minutes=59)
        assert system.home.calls == [("test.slow", {})]
        await system.clock.advance(hours=6)
        jobs = (await system.call("jobs.list"))["jobs"]

    assert system.home.calls == [("test.slow", {}), ("test.close", {})]
    assert {it["label"]: it["result"] or it["state"] for it in jobs if it["label"]} == {
        **{state: state for state in STATES.split()},
        "echo": "daily",
        "running": "acted",
        "waiting": [1, "child", "2026-01-05T00:00:00+00:00"],
    }
    assert {it["state"] for it in jobs} == {"succeeded", "failed", "cancelled"}


async def test_data_messages_and_grants_are_kept(folder):
    ann = kernel_module().Identity.user("ann", is_admin=False)
    async with System(folder) as system:
        found = await system.call("documents.find", who=ann, **NOTES, search="bohnen")
        assert found["documents"] == [
            {"id": "n1", "bed": "north", "text": "Grüne Bohnen", "rows": [1, 2.5, None, True]}
        ]
        assert await system.run("keeper.read") == {"number": 2}
        assert await system.documents("keeper", "counts") == [{"id": "all", "naps": 1}]
        assert (await system.call("audit.list", user="admin"))["entries"]
    assert (folder / "files/keeper/beds/north.txt").read_text() == "Beans"


def test_migrating_gives_the_schema_of_a_new_database(folder, tmp_path):
    files = folder / "wcdcos.db", tmp_path / "new.db"
    for file in files:
        database.Database(file).close()
    old, new = (query(file, "SELECT name, sql FROM sqlite_schema ORDER BY name") for file in files)
    # An app's own indexes come with its collections.
    assert set(new) <= set(old), "Change the schema with a new migration."


def test_a_failing_migration_leaves_the_file_as_it_was(folder, tmp_path, monkeypatch):
    migrations = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    (migrations / "9998_works.sql").write_text("ALTER TABLE jobs ADD colour TEXT; -- A remark")
    (migrations / "9999_fails.sql").write_text("DELETE FROM documents; DROP TABLE nowhere;")
    monkeypatch.setattr(database, "MIGRATIONS", migrations)
    before = (folder / "wcdcos.db").read_bytes()

    with pytest.raises(sqlite3.OperationalError, match="nowhere"):
        database.Database(folder / "wcdcos.db")

    assert [file.read_bytes() for file in folder.glob("wcdcos.db*")] == [before]

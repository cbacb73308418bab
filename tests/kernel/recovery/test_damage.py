import asyncio
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from wcdcos import NotFound, PermissionDenied
from wcdcos.errors import Unavailable
from wcdcos.testing.integration import kernel_module

APP = """
@function
async def feed(ctx):
    await ctx.action("feeder.feed")
    await ctx.sleep(600)
    await ctx.action("feeder.clean")
"""
NOTES = "collections: {notes: {search: [text], indexes: [number]}}"
COUNT = 3000


@pytest.fixture
async def stocked(system, install):
    await install(APP, NOTES)
    notes = [{"id": f"n{it}", "number": it, "text": f"note {it} " * 9} for it in range(COUNT)]
    await system.call("documents.insert_new", scope="app:app", collection="notes", documents=notes)
    jobs = await system.submit("app.feed"), await system.submit("app.feed", delay=86_400)
    await system.crash()
    return system.folder / "wcdcos.db", jobs


def scramble(file, start, length):
    content = bytearray(file.read_bytes())
    content[start : start + length] = random.Random(1).randbytes(length)
    file.write_bytes(content)


def hit_a_document(file):
    scramble(file, file.read_bytes().index(b'"number":1500,') // 4096 * 4096, 4096)


def schema_page(file):
    return file.read_bytes().rindex(b"CREATE TABLE documents") // 1024 * 1024


def hit_roots(*names):
    def hit(file):
        with closing(sqlite3.connect(file)) as db:
            roots = dict(db.execute("SELECT name, rootpage FROM sqlite_schema"))
        for name in names:
            scramble(file, (roots[name] - 1) * 1024, 1024)

    return hit


def hit_the_text_of_a_document(file):
    file.write_bytes(file.read_bytes().replace(b'"note 1500 ', b"\0\xff" * 5 + b"\0", 1))


DAMAGE = {
    "the root of the documents": (hit_roots("documents"), 1),
    "the names of collections": (hit_roots("collections"), 1),
    "the text of a document": (hit_the_text_of_a_document, 0.999),
    "the number of the format": (lambda file: scramble(file, 60, 4), 1),
    "a page of the schema": (lambda file: scramble(file, schema_page(file), 1024), 1),
    "a block of documents": (hit_a_document, 0.95),
    "the header": (lambda file: scramble(file, 0, 100), 1),
    "the first page": (lambda file: scramble(file, 0, 1024), 1),
    "cut short": (lambda file: file.write_bytes(file.read_bytes()[:-200_000]), 0.5),
    "all of it": (lambda file: scramble(file, 0, file.stat().st_size), 0),
    "emptied": (lambda file: file.write_bytes(b""), 0),
}


@pytest.mark.parametrize("kind", DAMAGE)
async def test_a_damaged_file_is_kept_and_what_can_be_read_is_salvaged(system, stocked, kind):
    file, _ = stocked
    damage, share = DAMAGE[kind]
    damage(file)
    damaged = file.read_bytes()

    await system.start()

    incident = (await system.call("held.status"))["incident"]
    assert (system.folder / incident["kept_in"] / "wcdcos.db").read_bytes() == damaged
    notes = await system.documents("app", "notes")
    assert share * COUNT <= len(notes) == incident["saved"]["documents"]
    assert ("documents" in incident["incomplete"]) == (len(notes) < COUNT or "root" in kind)
    assert all(note["text"] == f"note {note['number']} " * 9 for note in notes)
    assert len(await system.documents("app", "notes", search="note")) == len(notes)
    assert await system.kernel.run(lambda it: it.db.value("PRAGMA integrity_check")) == "ok"
    assert await system.submit("app.feed") not in stocked[1]


async def test_a_job_that_had_begun_is_held_and_one_not_yet_due_is_not(system, stocked):
    file, (begun, later) = stocked
    hit_a_document(file)
    await system.restart(hours=1)
    await system.restart()
    assert (await system.job(begun))["waiting_for"] == [{"kind": "decision"}]
    assert (await system.job(later))["state"] == "scheduled"

    await system.call("jobs.retry", job_id=begun)

    assert [name for name, _ in system.home.calls] == ["feeder.feed", "feeder.clean"]
    await system.call("held.decide", decision="run")
    assert await system.call("held.status") == {"incident": None, "held": 0}


async def test_damage_that_a_query_meets_is_salvaged_at_the_next_start(
    system, stocked, monkeypatch
):
    monkeypatch.setattr(kernel_module("recovery.checking"), "_SMALL_BYTES", 0)
    hit_a_document(stocked[0])
    await system.start()
    with pytest.raises(Unavailable, match="damaged"):
        await system.documents("app", "notes")
    await system.restart()
    assert len(await system.documents("app", "notes")) > COUNT * 0.95


async def test_damage_that_no_query_meets_is_found_after_the_start(system, stocked, monkeypatch):
    monkeypatch.setattr(kernel_module("recovery.checking"), "_SMALL_BYTES", 0)
    hit_the_text_of_a_document(stocked[0])
    await system.start()
    events = asyncio.Queue()
    system.kernel.listen(lambda event: event.kind == "storage" and events.put_nowait(event.data))
    await system.clock.advance(minutes=10)
    assert (await events.get()).code == "database_damaged"
    await system.restart()
    assert len(await system.documents("app", "notes")) == COUNT - 1


async def test_a_sound_file_is_left_alone(system, stocked):
    await system.start()
    assert await system.call("held.status") == {"incident": None, "held": 0}
    assert not (system.folder / "damaged").exists()
    with pytest.raises(NotFound):
        await system.job("j3")


async def test_long_documents_are_found_below_a_lost_root_and_deleted_ones_stay_gone(
    system, stocked
):
    await system.start()
    notes = {"scope": "app:app", "collection": "notes"}
    long = [{"id": f"long{it}", "text": "ü" * it} for it in range(400, 2400, 37)]
    await system.call("documents.insert_new", **notes, documents=long)
    deletes = [{"verb": "delete", "collection": "notes", "id": f"n{it}"} for it in range(COUNT)]
    await system.call("documents.batch", scope="app:app", writes=deletes)
    await system.crash()
    hit_roots("documents")(stocked[0])
    await system.start()
    assert sorted(await system.documents("app", "notes"), key=lambda it: len(it["text"])) == long


async def test_documents_of_an_unknown_app_are_for_administrators_only(system, stocked):
    hit_roots("collections", "sqlite_autoindex_collections_1")(stocked[0])
    await system.start()
    assert len(await system.documents("salvaged", "salvaged_1")) == COUNT
    ann = kernel_module().Identity.user("ann", is_admin=False)
    assert await system.call("documents.collections", scope="app:home") == {"collections": []}
    with pytest.raises(PermissionDenied):
        await system.call("documents.collections", who=ann, scope="app:salvaged")


@pytest.mark.parametrize("table", ["meta", "apps", "jobs"])
async def test_a_large_file_is_salvaged_if_a_start_needs_its_damaged_part(
    system, stocked, monkeypatch, table
):
    monkeypatch.setattr(kernel_module("recovery.checking"), "_SMALL_BYTES", 0)
    hit_roots(table)(stocked[0])
    await system.start()
    assert (await system.call("held.status"))["incident"]["saved"]["documents"] == COUNT


@pytest.mark.parametrize("migrated", [False, True])
async def test_a_salvage_copes_with_a_later_format(
    system, stocked, tmp_path, monkeypatch, migrated
):
    database = kernel_module("core.database")
    migrations = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
    tables = "".join(f"CREATE TABLE later{it} (colour{'_' * 900});" for it in range(3))
    (migrations / "9999_later.sql").write_text(f"{tables} ALTER TABLE jobs ADD colour TEXT;")
    monkeypatch.setattr(database, "MIGRATIONS", migrations)
    if migrated:
        database.Database(stocked[0]).close()
        scramble(stocked[0], 0, 1024)
    else:
        hit_roots("documents_in_order")(stocked[0])
    await system.start()
    incident = (await system.call("held.status"))["incident"]
    assert (incident["saved"]["documents"], incident["saved"]["jobs"]) == (COUNT, 2)
    assert ("later0" in incident["incomplete"]) == migrated


async def test_a_channel_takes_messages_again_after_its_own_were_lost(system, stocked, monkeypatch):
    monkeypatch.setattr(kernel_module("messaging.channels"), "MOST_MESSAGES", 2)
    await system.start()
    for message in ("lost", "lost too"):
        await system.call("messages.publish", channel="door", message=message)
    await system.crash()
    hit_roots("messages")(stocked[0])
    await system.start()
    await system.call("messages.publish", channel="door", message="new")
    [kept] = (await system.call("messages.channels", channel="door"))["messages"]
    assert kept["message"] == "new"


@pytest.fixture
async def power_cut(system, stocked):
    """The files as a crash leaves them, with a feeding that only the log knows of."""
    await system.start()
    job = await system.submit("app.feed", delay=5)
    await system.restart()
    await system.clock.advance(10)
    files = {file: file.read_bytes() for file in system.folder.glob("wcdcos.db*")}
    await system.crash()
    for file, content in files.items():
        file.write_bytes(content)
    system.home.calls.clear()
    return system.folder / "wcdcos.db-wal", job


LOG_DAMAGE = {
    "its header": lambda log: scramble(log, 0, 32),
    "a salt": lambda log: scramble(log, 16, 4),
    "a frame": lambda log: scramble(log, 2000, 16),
    "cut short": lambda log: log.write_bytes(log.read_bytes()[:3000]),
    "deleted": lambda log: log.unlink(),
}


@pytest.mark.parametrize("kind", LOG_DAMAGE)
async def test_commits_lost_from_the_log_are_reported_and_not_run_again(system, power_cut, kind):
    log, job = power_cut
    LOG_DAMAGE[kind](log)
    await system.start()
    assert system.home.calls == []
    assert (await system.job(job))["waiting_for"] == [{"kind": "decision"}]
    assert "jobs" in (await system.call("held.status"))["incident"]["incomplete"]


async def test_a_power_cut_as_a_backup_begins_is_no_damage(system, stocked):
    await system.start()
    job = await system.submit("app.feed")
    # The backup empties the log at once, and the system writes its index out half a minute later.
    index = system.folder / "wcdcos.db-shm"
    stale = index.read_bytes()
    kernel_module("recovery.backups").mark(system.folder, system.kernel._cache)
    await system.kernel.begin_backup()
    files = {file: file.read_bytes() for file in system.folder.glob("wcdcos.db*")} | {index: stale}
    await system.crash()
    for file, content in files.items():
        file.write_bytes(content)
    await system.start()
    assert await system.call("held.status") == {"incident": None, "held": 0}
    assert (await system.job(job))["state"] == "waiting"


async def test_a_torn_last_write_is_no_damage(system, power_cut):
    log, job = power_cut
    log.write_bytes(log.read_bytes() + log.read_bytes()[32:3000])
    await system.start()
    assert (await system.job(job))["state"] == "waiting"
    assert await system.call("held.status") == {"incident": None, "held": 0}

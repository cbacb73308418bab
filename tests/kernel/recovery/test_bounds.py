"""Quotas, the size of the history, and the size of the file."""

import asyncio
import base64
import os
import sqlite3
from collections import Counter
from contextlib import closing

import pytest

from wcdcos import JobFailed, LimitExceeded
from wcdcos.testing.integration import kernel_module
from wcdcos.testing.workers import InlineLauncher

ADMIN = kernel_module().SYSTEM
MB = 1024 * 1024
APP = """
@function
async def put(ctx, id: str, size: int = 300_000, scope: str = "app"):
    await getattr(ctx, scope).collection("c").put(id, {"text": "x" * size})

@function
async def write(ctx, id: str, size: int = 300_000, scope: str = "app"):
    await getattr(ctx, scope).files.write(id, "x" * size)

@function
async def chatty(ctx, text: str = ""):
    pass

@function
async def quiet(ctx):
    pass
"""


@pytest.mark.parametrize("scope", ["app", "pipeline", "process"])
@pytest.mark.parametrize("function", ["put", "write"])
async def test_an_app_stops_at_its_quota(system, install, function, scope):
    await install(APP, "storage: 1")
    await install(APP, name="other")
    for id in "abc":
        await system.run(f"app.{function}", id=id, scope=scope)
        await system.restart()

    for either in ("put", "write"):
        with pytest.raises(JobFailed, match=r"quota of 1 MB.*`storage` in apps/app/app.yaml"):
            await system.run(f"app.{either}", id="d")
    await system.run("other.put", id="d")

    await system.clock.advance(days=8)
    if scope != "app":
        await system.run("app.put", id="d")


async def test_data_past_a_quota_can_be_read_shrunk_and_deleted(system, install):
    await install(APP, "storage: 1 GB")
    for id in "abcd":
        await system.run("app.put", id=id)
    await system.run("app.write", id="f")
    await install(APP, "storage: 1 MB")
    place = {"scope": "app:app", "collection": "c"}

    with pytest.raises(LimitExceeded):
        await system.call("documents.put", **place, id="e", data={})
    assert len(await system.documents("app", "c")) == 4
    await system.run("app.put", id="a", size=200_000)
    await system.run("app.write", id="f", size=200_000)
    assert (await system.call("documents.export", scope="app:app", path="all"))["documents"] == 4

    await system.call("documents.delete", **place, id="b")
    await system.call("files.delete", scope="app:app", path="all")
    await system.call("documents.put", **place, id="e", data={})


async def test_a_file_that_was_deleted_by_hand_makes_room(system, install):
    await install(APP, "storage: 1")
    await system.run("app.write", id="f", size=900_000)
    data = base64.b64encode(bytes(300_000)).decode()
    with pytest.raises(LimitExceeded):
        await system.call("files.write", scope="app:app", path="g", data=data)
    assert not list((system.folder / "staging").iterdir())

    (system.folder / "files/app/f").unlink()
    await system.clock.advance(2)
    await system.run("app.put", id="a")


@pytest.mark.parametrize("first_format", [False, True])
async def test_freed_pages_go_back_to_the_disk(system, first_format):
    path, place = system.folder / "wcdcos.db", {"scope": "app:home", "collection": "c"}
    for id in "abcdefgh":
        await system.call("documents.put", **place, id=id, data={"text": "x" * 900_000})
    await system.crash()
    if first_format:
        with closing(sqlite3.connect(path)) as db:
            db.executescript("PRAGMA auto_vacuum = NONE; VACUUM")
    await system.start()
    assert path.stat().st_size > 6 * MB

    for id in "abcdefg":
        await system.call("documents.delete", **place, id=id)

    assert sum(it.stat().st_size for it in system.folder.glob("wcdcos.db*")) < 3 * MB
    assert [it["id"] for it in await system.documents("home", "c")] == ["h"]


@pytest.mark.parametrize("room", [1000, 100])
async def test_a_few_free_pages_are_kept_unless_the_disk_is_short(system, monkeypatch, room):
    place = {"scope": "app:home", "collection": "c"}
    disk = os.statvfs_result((MB, MB, 10_000, room, room, 1, 1, 1, 0, 255))
    monkeypatch.setattr(os, "statvfs", lambda path: disk)

    async def free_after_deleting(ids):
        for id in ids:
            await system.call("documents.delete", **place, id=str(id))
        await system.settle()
        return await system.kernel.run(lambda it: it.db.free_bytes())

    for id in range(13):
        await system.call("documents.put", **place, id=str(id), data={"text": "x" * 900_000})
    assert (await free_after_deleting(range(3)) > 2.5 * MB) == (room == 1000)
    assert await free_after_deleting([3]) < MB


async def test_a_chatty_source_pushes_out_only_its_own_jobs(system, install):
    await system.kernel.limit_history(MB)
    await install(APP)
    quiet = await system.submit("app.quiet")
    waiting = await system.submit("app.chatty", delay=3600)
    jobs = [await system.submit("app.chatty", {"text": "x" * 20_000}) for _ in range(200)]

    kept = [job["job_id"] for job in await system.jobs()]
    assert 30 < len(kept) < 55
    assert kept == [*reversed(jobs[2 - len(kept) :]), waiting, quiet]


async def test_a_chatty_source_pushes_out_only_its_own_entries(tmp_path):
    """With the real writer thread, beside which the measuring is done."""
    kernel = kernel_module().Kernel(tmp_path, tmp_path / ".cache", InlineLauncher([]))
    await kernel.open()
    try:
        await kernel.limit_history(100_000)
        await kernel.call(ADMIN, "messages.publish", channel="door")
        await asyncio.gather(
            *(kernel.call(ADMIN, "messages.publish", channel="meter") for _ in range(3000))
        )
        await kernel.activate()
        async with asyncio.timeout(60):
            while (page := await kernel.call(ADMIN, "audit.list", limit=1000))["cursor"]:
                await asyncio.sleep(0.02)
    finally:
        await kernel.close()
    kept = Counter(entry["detail"]["channel"] for entry in page["entries"])
    assert kept["door"] == 1
    assert kept["meter"] > 500


async def test_a_backup_that_never_ends_is_given_up(system):
    await system.kernel.begin_backup()
    write = system.kernel.call(ADMIN, "files.write", scope="app:home", path="f", data="YQ==")
    writing = asyncio.create_task(write)
    await system.clock.step(weeks=50)
    await system.clock.advance(minutes=55)
    assert not writing.done()

    await system.clock.advance(minutes=10)
    await writing
    assert await system.kernel.run(lambda it: it.db.value("PRAGMA wal_autocheckpoint")) > 0


async def test_a_slow_backup_is_left_alone_while_it_is_known_to_run(system):
    running = True
    await system.kernel.begin_backup(lambda: running)
    await system.clock.advance(hours=5)
    assert await system.kernel.run(lambda it: it.backup)
    running = False
    await system.clock.advance(minutes=1)
    assert not await system.kernel.run(lambda it: it.backup)


@pytest.mark.parametrize("compacted", [False, True])
async def test_a_first_format_file_without_its_first_page_is_salvaged(system, compacted):
    """Compacting moves the tables, so a salvage has to tell where they lie."""
    await system.crash()
    path = system.folder / "wcdcos.db"
    path.unlink()
    with closing(sqlite3.connect(path, autocommit=True)) as db:
        db.execute("PRAGMA page_size = 1024")
        db.executescript(min(kernel_module("core.database").MIGRATIONS.glob("*.sql")).read_text())
        db.execute("PRAGMA user_version = 1")
        db.execute("INSERT INTO collections (scope, name) VALUES ('app:home', 'c')")
        db.execute("""INSERT INTO documents VALUES (1, 1, 'a', 1, '{"id":"a"}')""")
        db.execute("INSERT INTO groups VALUES ('family')")
    if compacted:
        await system.start()
        await system.crash()
    with path.open("r+b") as file:
        file.write(bytes(1024))

    await system.start()

    assert await system.documents("home", "c") == [{"id": "a"}]
    assert (await system.call("groups.list"))["groups"][-1]["name"] == "family"

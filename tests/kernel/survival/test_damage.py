import random

import pytest

from wcdcos import NotFound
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
    scramble(file, file.read_bytes().index(b'"id":"n1500"') // 4096 * 4096, 4096)


DAMAGE = {
    "a block of documents": (hit_a_document, 0.95),
    "the header": (lambda file: scramble(file, 0, 100), 1),
    "the first page": (lambda file: scramble(file, 0, 1024), 1),
    "cut short": (lambda file: file.write_bytes(file.read_bytes()[:-300_000]), 0.5),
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
    assert ("documents" in incident["incomplete"]) == (len(notes) < COUNT)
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
    monkeypatch.setattr(kernel_module("survival.opening"), "_CHECKED_BYTES", 0)
    hit_a_document(stocked[0])
    await system.start()
    with pytest.raises(Unavailable, match="damaged"):
        await system.documents("app", "notes")
    await system.restart()
    assert len(await system.documents("app", "notes")) > COUNT * 0.95


async def test_a_sound_file_is_left_alone(system, stocked):
    await system.start()
    assert await system.call("held.status") == {"incident": None, "held": 0}
    assert not (system.folder / "damaged").exists()
    with pytest.raises(NotFound):
        await system.job("j3")

"""The threaded kernel with sandboxed OS processes: deaths, hangs and timeouts."""

import asyncio
import os
import signal
import time
from datetime import datetime

import pytest

from tests.kernel.jobs.test_commits import on_disk
from wcdcos.testing.integration import kernel_module

MAIN = """
import asyncio, os, time, urllib.request
from wcdcos import function

@function
async def innocent(ctx) -> str:
    await ctx.app.collection("c").increment("n", "n")
    await asyncio.sleep(0.3)
    return "fine"

@function
async def dies(ctx):
    await asyncio.sleep(0.1)
    os._exit(3)

@function(timeout=0.3)
async def spins(ctx):
    while True:
        print("spinning")
        time.sleep(0.05)

@function(timeout=0.3)
async def blocks_in_a_step(ctx):
    await ctx.step(time.sleep, 600)

@function
async def hoards(ctx):
    return len(bytearray(2 * 1024**3))

@function
async def cancelled_in_clean_up(ctx):
    try:
        pass
    finally:
        await ctx.job(ctx.job_id).cancel()
        await ctx.sleep(0.1)
        await ctx.app.collection("c").increment("n", "n")

@function
async def goes_online(ctx):
    await ctx.step(urllib.request.urlopen, "http://127.0.0.1:1")

@function
async def talks_at_length(ctx) -> list[int]:
    notes = ctx.app.collection("notes")
    await asyncio.gather(*(notes.put(n, {"text": str(n) * 900_000}) for n in range(8)))
    found = await asyncio.gather(*(notes.get(n) for n in range(8)))
    return [it["text"].count(str(n)) for n, it in enumerate(found)]

@function
async def stops_reading(ctx):
    await ctx.app.collection("c").put("long", {"text": "x" * 900_000})
    asking = [asyncio.ensure_future(ctx.app.collection("c").get("long")) for _ in range(8)]
    await asyncio.sleep(0)
    await asyncio.sleep(0)
    time.sleep(600)

@function
async def stores_in_bulk(ctx, then: str):
    notes = ctx.app.collection("notes")
    for first in (0, 1000):
        await asyncio.sleep(0.1)
        await notes.insert_new({"id": n} for n in range(first, first + 1000))
    if then == "sleep":
        asyncio.create_task(asyncio.sleep(600))
        await ctx.sleep(0.05)
    if then in ("sleep", "publish"):
        await ctx.publish("done", 1)
    if then != "end":
        await notes.put("last", {})
        await asyncio.sleep(600)

@function
async def stores_one_by_one(ctx, at_first: int):
    notes = ctx.app.collection("notes")
    await notes.insert_new({"id": f"first {n}"} for n in range(at_first))
    for n in range(300):
        await notes.put(n, {})

@function(timeout=0.6)
async def brief(ctx) -> str:
    await asyncio.sleep(0.3)
    return "fine"

@function
async def prints(ctx) -> int:
    print("hello", 1)
    await ctx.step(print, "from a step")
    return hash("text")
"""
MANIFEST = "api: 1\nname: app\npermissions: {app: [documents.*], publish: [done]}"
ADMIN = kernel_module().SYSTEM


@pytest.fixture
async def kernel(tmp_path):
    root, cache = tmp_path / "wcdcos", tmp_path / ".cache"
    (root / "apps/app").mkdir(parents=True)
    (root / "apps/app/app.yaml").write_text(MANIFEST)
    (root / "apps/app/main.py").write_text(MAIN)
    launcher = kernel_module("process.workers.sandbox").ProcessLauncher(tmp_path, cache)
    kernel = kernel_module().Kernel(root, cache, launcher)
    kernel.children = []
    launch = launcher.launch

    async def launch_and_note(spec):
        kernel.children.append(await launch(spec))
        return kernel.children[-1]

    launcher.launch = launch_and_note
    await kernel.open()
    await kernel.reload()
    await kernel.activate()
    yield kernel
    await kernel.close()


async def run(kernel, *functions):
    ids = await kernel.call(ADMIN, "jobs.submit", calls=[[f"app.{it}", {}] for it in functions])
    jobs = [await kernel.wait(ADMIN, id, 60) for id in ids]
    return [job["error"]["code"] if job["error"] else job["result"] for job in jobs]


async def increments(kernel):
    found = await kernel.call(ADMIN, "documents.get", scope="app:app", collection="c", id="n")
    return found["document"] and found["document"]["n"]


@pytest.mark.parametrize(
    ("guilty", "code"),
    [
        ("dies", "worker_died"),
        ("spins", "timeout"),
        ("blocks_in_a_step", "timeout"),
        ("hoards", "out_of_memory"),
    ],
)
async def test_only_the_guilty_job_fails(kernel, guilty, code):
    assert await run(kernel, "innocent", guilty, "innocent") == ["fine", code, "fine"]
    assert await run(kernel, "innocent") == ["fine"]
    assert await increments(kernel) == 3


async def test_a_job_survives_somebody_killing_its_worker(kernel):
    running = asyncio.create_task(run(kernel, "innocent"))
    while not await increments(kernel):
        await asyncio.sleep(0.01)
    os.kill(kernel.children[-1].pid, signal.SIGKILL)
    assert (await running, await increments(kernel)) == (["fine"], 1)


async def test_an_app_that_keeps_crashing_is_paused_for_a_moment_only(kernel, monkeypatch):
    crashes = kernel_module("process.workers.crashes")
    monkeypatch.setattr(crashes, "MOST_CRASHES", 3)
    monkeypatch.setattr(crashes, "PAUSE_SECONDS", 0.5)
    for _ in range(3):
        assert not kernel.problems
        assert await run(kernel, "dies") == ["worker_died"]

    assert await run(kernel, "innocent") == ["fine"]

    dead, innocent = [await kernel.wait(ADMIN, id) for id in ("j3", "j4")]
    pause = datetime.fromisoformat(innocent["started_at"]) - datetime.fromisoformat(
        dead["finished_at"]
    )
    assert pause.total_seconds() >= 0.5
    assert (kernel.problems["app"].code, kernel.problems["app"].blocks) == ("keeps_crashing", False)
    await kernel.reload()
    assert not kernel.problems


async def test_prints_reach_the_log_and_every_worker_hashes_alike(kernel):
    [first] = await run(kernel, "prints")
    job = await kernel.call(ADMIN, "jobs.inspect", job_id="j1")
    assert [line["message"] for line in job["processes"][0]["log"]] == ["hello 1", "from a step"]
    assert await run(kernel, "dies", "prints") == ["worker_died", first]
    assert await run(kernel, "prints") == [first]


async def test_a_line_that_is_logged_before_a_hang_arrives(kernel):
    assert await run(kernel, "spins") == ["timeout"]
    [process] = (await kernel.call(ADMIN, "jobs.inspect", job_id="j1"))["processes"]
    assert process["log"][0]["message"] == "spinning"


async def test_messages_far_larger_than_the_socket_cross_both_ways(kernel):
    assert await run(kernel, "talks_at_length") == [[900_000] * 8]


async def test_a_worker_that_leaves_its_answers_unread_counts_as_hung(kernel, monkeypatch):
    lifecycle = kernel_module("process.workers.lifecycle")
    monkeypatch.setattr(lifecycle, "_SHARED_HANG_SECONDS", 0.5)
    monkeypatch.setattr(lifecycle, "_ALONE_HANG_SECONDS", 0.5)
    assert await run(kernel, "stops_reading") == ["worker_hung"]


async def test_a_worker_is_not_blamed_while_the_writer_stands_still(kernel, monkeypatch):
    monkeypatch.setattr(kernel_module("process.workers.lifecycle"), "_SHARED_HANG_SECONDS", 0.5)
    running = asyncio.create_task(run(kernel, "innocent"))
    while not await increments(kernel):
        await asyncio.sleep(0.01)
    await kernel.run(lambda _: time.sleep(2.5))
    assert await running == ["fine"]
    job = await kernel.call(ADMIN, "jobs.inspect", job_id="j1")
    assert [it["outcome"] for it in job["processes"]] == ["succeeded"]


@pytest.mark.parametrize("then", ["end", "publish", "sleep"])
async def test_bulk_work_shares_a_commit_until_there_is_news(kernel, monkeypatch, then):
    monkeypatch.setattr(kernel_module("core.writer"), "LINGER_SECONDS", 600)
    stored, heard = [], asyncio.Event()
    commit = (db := kernel._system.db).commit
    db.commit = lambda: (stored.append(db.value("SELECT count(*) FROM documents")), commit())
    kernel.listen(lambda event: event.kind in ("finished", "message") and heard.set())
    await kernel.call(ADMIN, "jobs.submit", calls=[["app.stores_in_bulk", {"then": then}]])
    await heard.wait()
    assert 1000 not in stored
    assert stored[-1] >= 2000


async def test_bulk_work_holds_up_no_caller(kernel, monkeypatch):
    monkeypatch.setattr(kernel_module("core.writer"), "LINGER_SECONDS", 600)
    await kernel.call(ADMIN, "jobs.submit", calls=[["app.stores_in_bulk", {"then": "idle"}]])
    last = {"scope": "app:app", "collection": "notes", "id": "last"}
    while not (found := await kernel.call(ADMIN, "documents.get", **last))["document"]:
        await asyncio.sleep(0.3)
    assert found["document"] == {"id": "last"}


async def test_the_news_of_many_small_turns_takes_the_event_loop_few(kernel, monkeypatch):
    monkeypatch.setattr(kernel_module("core.writer"), "LINGER_SECONDS", 600)
    monkeypatch.setattr(kernel_module("core.writer"), "BATCH_SECONDS", 600)
    turns, heard_in = 0, set()
    kernel.listen(lambda event: event.kind == "document" and heard_in.add(turns))
    ended = asyncio.get_running_loop().create_future()
    await kernel.submit_awaited(ADMIN, ["app.stores_one_by_one", {"at_first": 1000}], "", ended)
    while not ended.done():
        turns += 1
        await asyncio.sleep(0.001 if not heard_in else 0)
    assert len(heard_in) < 10


async def test_a_job_does_not_pile_up_news_for_an_event_loop_that_stands_still(kernel, monkeypatch):
    monkeypatch.setattr(kernel_module("core.writer"), "_LAG_SECONDS", 0, raising=False)
    monkeypatch.setattr(kernel_module("core.writer"), "COMPANY_SECONDS", 0)
    stored = []

    def stand_still(event):
        if event.kind == "document" and not stored:
            time.sleep(0.5)
            stored.append(on_disk(kernel.root, "SELECT count(*) FROM documents"))

    kernel.listen(stand_still)
    [id] = await kernel.call(
        ADMIN, "jobs.submit", calls=[["app.stores_one_by_one", {"at_first": 0}]]
    )
    assert (await kernel.wait(ADMIN, id))["state"] == "succeeded"
    assert stored[0] < 10


async def test_a_slow_commit_before_its_start_is_not_a_job_s_time(kernel):
    await run(kernel, "prints")
    commit = (db := kernel._system.db).commit

    def commit_slowly():
        db.commit = commit
        time.sleep(2)
        commit()

    def submit(system):
        db.commit, system.commit_first = commit_slowly, True
        calls = {"calls": [["app.brief", {}]]}
        return kernel_module("gate").call_from_outside(system, ADMIN, "jobs.submit", calls, None)

    await asyncio.sleep(0.1)
    [id] = await kernel.run(submit)
    assert (await kernel.wait(ADMIN, id))["result"] == "fine"


async def test_a_sandboxed_worker_can_tell_that_it_is_in_a_finally_block(kernel):
    assert await run(kernel, "cancelled_in_clean_up") == ["cancelled"]
    assert await increments(kernel) == 1


async def test_an_app_without_network_is_told_how_to_get_it(kernel):
    await run(kernel, "goes_online")
    job = await kernel.call(ADMIN, "jobs.get", job_id="j1")
    assert '"network: true"' in job["error"]["message"]

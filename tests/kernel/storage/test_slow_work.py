"""On the threaded kernel, slow reads leave the writer to others."""

import asyncio
import threading

import pytest

from wcdcos import NotFound
from wcdcos.testing.integration import kernel_module
from wcdcos.testing.workers import InlineLauncher

ADMIN = kernel_module().SYSTEM
MAIN = """
from wcdcos import function

@function
async def main(ctx):
    large = bytes(range(256)) * 5000
    for _ in range(2):
        await ctx.app.files.write("f", large)
    assert await ctx.app.files.read("f") == large
    c = ctx.app.collection("c")
    await c.insert_new({"id": n, "n": n, "tags": {"a": n % 2}} for n in range(3000))
    found = await c.find({"tags": {"eq": {"a": 1}}}, order_by="-n")
    return len(found), await c.count(search="299"), [it.path for it in await ctx.app.files.list()]
"""


@pytest.fixture
async def kernel(tmp_path, monkeypatch):
    monkeypatch.setattr(kernel_module("core.scans"), "BUDGET_SECONDS", 0)
    (tmp_path / "apps/app").mkdir(parents=True)
    (tmp_path / "apps/app/main.py").write_text(MAIN)
    manifest = "api: 1\nname: app\npermissions: {app: [documents.*, files.*]}"
    (tmp_path / "apps/app/app.yaml").write_text(manifest)
    kernel = kernel_module().Kernel(tmp_path, tmp_path / ".cache", launcher := InlineLauncher([]))
    await kernel.open()
    await kernel.reload()
    await kernel.activate()
    yield kernel
    await kernel.close()
    launcher.forget_imports()


async def run_main(kernel):
    [job] = await kernel.call(ADMIN, "jobs.submit", calls=[["app.main", {}]])
    return await kernel.wait(ADMIN, job, 60)


async def test_a_job_gets_the_same_answers_from_work_that_was_set_aside(kernel):
    job = await run_main(kernel)
    assert (job["error"], job["result"]) == (None, [1500, 11, ["f"]])
    entries = (await kernel.call(ADMIN, "audit.list"))["entries"]
    assert [it["syscall"] for it in entries].count("files.write") == 1
    with pytest.raises(NotFound):
        await kernel.call(ADMIN, "files.open", scope="app:app", path="none")


async def test_a_slow_query_is_still_answered_while_home_assistant_shuts_down(kernel, monkeypatch):
    monkeypatch.setattr(kernel_module("core.scans"), "_INSTRUCTIONS_A_LOOK", 1)
    place = {"scope": "app:app", "collection": "c"}
    await kernel.call(
        ADMIN, "documents.insert_new", **place, documents=[{"id": n} for n in range(99)]
    )
    await kernel.halt()
    assert await kernel.call(ADMIN, "documents.count", **place, where={"n": None}) == 99


@pytest.mark.parametrize(
    ("module", "slow", "syscall", "arguments"),
    [
        ("core.scans", "on_snapshot", "documents.count", {"collection": "c", "where": {"n": 5}}),
        ("core.scans", "on_snapshot", "documents.export", {"path": "all.jsonl"}),
        ("storage.copies", "hash_of", "files.open", {"path": "f"}),
        ("storage.listing", "_walk", "files.list", {}),
    ],
)
async def test_writes_go_on_during_a_slow_read(
    kernel, monkeypatch, module, slow, syscall, arguments
):
    await run_main(kernel)
    expected = await kernel.call(ADMIN, syscall, scope="app:app", **arguments)
    module, begun, go_on = kernel_module(module), threading.Event(), threading.Event()
    work = getattr(module, slow)

    def held_up(*given):
        begun.set()
        go_on.wait(30)
        return work(*given)

    monkeypatch.setattr(module, slow, held_up)
    read = asyncio.create_task(kernel.call(ADMIN, syscall, scope="app:app", **arguments))
    assert await asyncio.to_thread(begun.wait, 30)

    await kernel.call(ADMIN, "documents.put", scope="app:home", collection="c", id="a", data={})

    assert not read.done()
    go_on.set()
    assert await read == expected


async def test_a_first_search_lets_writes_pass_and_sees_them(kernel, monkeypatch):
    monkeypatch.setattr(kernel_module("storage.words"), "_SLICE_SECONDS", 0)

    def call(verb, **arguments):
        return kernel.call(ADMIN, f"documents.{verb}", scope="app:app", collection="c", **arguments)

    await call("insert_new", documents=[{"id": str(n), "text": "tea"} for n in range(60)])
    search = asyncio.create_task(call("count", search="tea"))
    await call("count")
    for id in ("0", "59"):
        await call("put", id=id, data={"text": "coffee"})
    assert not search.done()
    assert (await search, await call("count", search="coffee")) == (58, 2)

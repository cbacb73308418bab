"""The kernel's cache, the caches of scopes, and bloom filters."""

import pytest

from wcdcos import Conflict, Invalid, JobFailed
from wcdcos.testing.integration import kernel_module

COMPUTES = """
from pathlib import Path

async def compute(folder, name):
    with Path(folder, "computed").open("a") as file:
        file.write(name)
    while Path(folder, "gate").exists():
        await asyncio.sleep(0.002)
    if name == "!":
        raise OSError("no answer")
    return {"by": name}

@function
async def want(ctx, folder: str, name: str, scope: str = "app"):
    return await getattr(ctx, scope).cache.get_or_compute("key", compute, folder, name, ttl=60)

@function
async def put(ctx, value):
    await ctx.app.cache.set("key", value)
"""


@pytest.fixture
async def computes(system, install, tmp_path):
    """Submits jobs that want one value. None finishes computing until the gate opens."""

    class Computes:
        async def want(self, name):
            return await system.submit("app.want", {"folder": str(tmp_path), "name": name})

        def open_gate(self):
            (tmp_path / "gate").unlink()
            system.wait_for_steps = True

        def so_far(self):
            return (tmp_path / "computed").read_text()

    await install(COMPUTES)
    (tmp_path / "gate").touch()
    system.wait_for_steps = False
    return Computes()


async def test_a_value_is_computed_once_until_it_expires(system, computes):
    jobs = [await computes.want(name) for name in "abc"]
    computes.open_gate()
    assert [await system.result(job) for job in jobs] == [{"by": "a"}] * 3

    await system.restart(seconds=59)
    assert await system.result(await computes.want("d")) == {"by": "a"}
    await system.clock.advance(seconds=1)
    assert await system.result(await computes.want("e")) == {"by": "e"}
    assert computes.so_far() == "ae"
    assert (await system.call("kernel.stats"))["app_caches"]["app"]["hit_rate"] == 0.5


@pytest.mark.parametrize("end", ["fails", "is cancelled"])
async def test_the_next_job_takes_over_when_the_computing_one_ends(system, computes, end):
    first, *others = [await computes.want(name) for name in "!bc"]
    if end == "is cancelled":
        await system.call("jobs.cancel", job_id=first)
    computes.open_gate()
    assert [await system.result(job) for job in others] == [{"by": "b"}] * 2
    assert computes.so_far() == "!b"


async def test_waiters_stay_waiters_when_the_worker_dies(system, computes):
    jobs = [await computes.want(name) for name in "ab"]
    await system.restart()
    computes.open_gate()
    assert [await system.result(job) for job in jobs] == [{"by": "a"}] * 2
    assert computes.so_far() == "aa"


@pytest.mark.parametrize("holds_on", [False, True])
async def test_a_claim_that_is_never_filled_is_passed_on(system, install, holds_on):
    await install("""
        @function
        async def claim(ctx, seconds: int):
            await ctx.app.cache._call("claim", "key")
            await ctx.sleep(seconds)

        @function
        async def want(ctx):
            return await ctx.app.cache.get_or_compute("key", lambda: 7)
    """)
    await system.submit("app.claim", {"seconds": 86_400 if holds_on else 5})
    job = await system.submit("app.want")
    assert (await system.job(job))["state"] == "waiting"
    await system.clock.advance(seconds=600 if holds_on else 5)
    assert await system.result(job) == 7


async def test_a_computed_value_does_not_replace_a_later_write(system, computes):
    _, waiter = [await computes.want(name) for name in "ab"]
    await system.run("app.put", value=None)
    computes.open_gate()
    assert await system.result(waiter) is None
    assert await system.result(await computes.want("c")) is None


async def test_two_workers_share_a_pipelines_cache_and_no_other(system, install, tmp_path):
    await install(COMPUTES, "exports: {want: {}}", name="other")
    await install(
        COMPUTES
        + """
@function
async def main(ctx, folder: str, scope: str):
    calls = [Call(f"{it}.want", folder=folder, name=it, scope=scope) for it in ("app", "other")]
    return len({it["by"] for it in await asyncio.gather(*await ctx.submit_all(calls))})
"""
    )
    for scope, values in ("pipeline", 1), ("pipeline", 1), ("process", 2), ("app", 2):
        (tmp_path / "computed").write_text("")
        assert await system.run("app.main", folder=str(tmp_path), scope=scope) == values
        assert len((tmp_path / "computed").read_text()) in ((3, 5) if values == 1 else (8,))


async def test_a_full_cache_drops_its_oldest_and_all_expire(store, system, install, monkeypatch):
    monkeypatch.setattr(kernel_module("storage.cache"), "MOST_BYTES", 350)
    await install("""
        @function
        async def main(ctx):
            for key in "abcde":
                await ctx.app.cache.set(key, key * 100, ttl=60)
            await ctx.app.cache.delete("d")
            return "".join([(await ctx.app.cache.get(key, "-"))[0] for key in "abcde"])
    """)
    assert await system.run("app.main") == "--c-e"
    await system.clock.advance(hours=1)
    assert await store.sql("SELECT key FROM cache") == []


async def test_a_pipelines_cache_needs_the_grants_of_its_documents(system, install):
    code = """
        @function
        async def main(ctx):
            await ctx.app.cache.set("own", 1)
            await ctx.pipeline.cache.get("shared")
    """
    await install(code, "permissions: {}")
    with pytest.raises(JobFailed, match=r"documents\.read under permissions\.pipeline"):
        await system.run("app.main")


async def test_the_kernel_cache_never_serves_a_replaced_document(store, system):
    async def read(**place):
        return (await store("get", id="a", **place))["document"]

    await store("put", id="z", data={})
    assert await read() is None
    await store("insert_new", documents=[{"id": "a", "n": 1}])
    (await read())["n"] = "changed by a reader"
    assert (await read())["n"] == 1
    assert await read(scope="app:home") is None
    await store("update", id="a", increment={"n": 1})
    assert (await read())["n"] == 2
    put = {"verb": "put", "collection": "c", "id": "a", "data": {"n": 3}}
    with pytest.raises(Conflict):
        await store("batch", writes=[put, put | {"if_version": 0}])
    assert (await read())["n"] == 2
    await store("delete", id="a")
    assert await read() is None
    stats = (await system.call("kernel.stats"))["kernel_cache"]
    assert (stats["hits"], stats["misses"]) == (1, 5)


async def test_the_kernel_cache_is_bounded(store, system):
    await store("insert_new", documents=[{"id": n, "t": "x" * 100_000} for n in range(60)])
    for n in range(60):
        await store("get", id=n)
    stats = (await system.call("kernel.stats"))["kernel_cache"]
    assert 3 * 1024**2 < stats["bytes"] <= 4 * 1024**2


async def test_a_bloom_filter_needs_an_append_only_collection(install):
    with pytest.raises(Invalid, match=r"line \d+: .*append_only: true"):
        await install("", "collections: {c: {bloom: true}}")


async def test_a_bloom_filter_never_says_that_a_stored_id_is_not_there(store, system, install):
    stored, fresh = [f"s{n}" for n in range(2500)], [f"f{n}" for n in range(1000)]
    await store("insert_new", documents=[{"id": id} for id in stored[:2400]])
    await install("", "collections: {c: {append_only: true, bloom: true}}")
    await store("insert_new", documents=[{"id": id} for id in stored])
    insert = {"verb": "insert_new", "collection": "c", "documents": [{"id": "f0"}]}
    with pytest.raises(Invalid):
        await store("batch", writes=[insert, {}])
    assert await store("missing", ids=stored + fresh) == fresh

    await system.restart()
    for _ in ("while it is filled", "once it is full"):
        assert await store("missing", ids=stored + fresh) == fresh

    answers = (await system.call("kernel.stats"))["bloom"]
    assert answers["definitely_not"] > 970
    assert answers["definitely_not"] + answers["maybe"] == 3500

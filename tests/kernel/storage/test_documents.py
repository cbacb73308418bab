"""Writing documents."""

import asyncio
import json
import sqlite3

import pytest

from wcdcos import Conflict, Error, Invalid, LimitExceeded, NotFound, PermissionDenied

MIB = 1024 * 1024


def nested(levels):
    return {"x": nested(levels - 1)} if levels > 1 else {}


async def test_a_value_comes_back_after_a_crash_with_its_types(store, system):
    data = {"i": 1, "f": 1.0, "b": True, "n": None, "t": "01", "big": -(2**63), "l": [{"é": 0.1}]}
    await store("put", id="a", data=data)
    await system.restart()
    assert json.dumps((await store("get", id="a"))["document"]) == json.dumps(data | {"id": "a"})


async def test_insert_new_gives_the_same_documents_on_a_replay(store, system, install):
    await install("""
        @function
        async def main(ctx):
            c = ctx.app.collection("c")
            new = await c.insert_new({"id": id, "n": n} for n, id in enumerate("abca"))
            await ctx.sleep(60)
            return new, await c.missing(["z", "a", "y", "z"])
    """)
    await store("put", id="b", data={})
    job = await system.submit("app.main")
    await system.restart(minutes=1)
    assert await system.result(job) == [[{"id": "a", "n": 0}, {"id": "c", "n": 2}], ["z", "y"]]


async def test_concurrent_increments_all_count(system, install):
    await install("""
        @function
        async def add(ctx):
            return await ctx.app.collection("c").increment("a", "n")

        @function
        async def main(ctx):
            return sorted(await asyncio.gather(*await ctx.submit_all(add() for _ in range(100))))
    """)
    assert await system.run("app.main") == list(range(1, 101))


async def test_a_dotted_name_leads_into_a_mapping_and_is_otherwise_a_key(store, system, install):
    await install("""
        @function
        async def main(ctx):
            c = ctx.app.collection("c")
            await c.put("a", {"shop": {"name": "A", "visits": 1}})
            await c.update("a", {"shop.name": "B", "sensor.soil": 0.3})
            return await c.increment("a", "shop.visits"), await c.increment("a", "light.hall", 5)
    """)
    assert await system.run("app.main") == [2, 5]
    where = {"shop.name": "B", "sensor.soil": 0.3}
    assert await system.documents("app", "c", where=where) == [
        {"id": "a", "shop": {"name": "B", "visits": 2}, "sensor.soil": 0.3, "light.hall": 5}
    ]


@pytest.mark.parametrize("value", ["", "3", False, []])
async def test_only_a_number_is_incremented(store, value):
    await store("put", id="a", data={"n": value})
    with pytest.raises(Invalid, match="holds no number"):
        await store("update", id="a", increment={"n": 1})


async def test_a_conditional_write_needs_the_version_that_was_read(store):
    first = (await store("put", id="a", data={"n": 1}, if_version=0))["version"]
    with pytest.raises(Conflict, match="already exists"):
        await store("put", id="a", data={}, if_version=0)
    await store("delete", id="a", if_version=first)
    await store("put", id="a", data={"n": 1})

    for verb, more in ("put", {"data": {}}), ("update", {"data": {"n": 2}}), ("delete", {}):
        with pytest.raises(Conflict, match="has changed"):
            await store(verb, id="a", if_version=first, **more)
    with pytest.raises(NotFound):
        await store("update", id="b", data={"n": 2})
    assert await store.ids(where={"n": 1}) == ["a"]


async def test_a_batch_happens_whole_or_not_at_all(store, system, install):
    await install("""
        @function
        async def main(ctx, version: int):
            data = {}
            async with ctx.app.batch() as batch:
                for data["n"] in range(2):
                    batch.put("c", f"p{data['n']}", data)
                batch.insert_new("fresh", [{"id": "i"}])
                batch.delete("c", "old")
                batch.update("c", "guard", increment={"n": 5}, if_version=version)
    """)
    await store("put", id="old", data={})
    version = (await store("put", id="guard", data={}))["version"]
    events = []
    system.kernel.listen(events.append)

    with pytest.raises(Error, match="Write 5 of the batch"):
        await system.run("app.main", version=1)
    assert await store.ids() == ["old", "guard"]
    assert await system.documents("app", "fresh") == []
    assert not [it for it in events if it.kind == "document"]

    await system.run("app.main", version=version)
    assert [it["n"] for it in await system.documents("app", "c")] == [5, 0, 1]


async def test_nobody_changes_an_append_only_collection(store, install):
    await install("", "collections: {c: {append_only: true}}")
    await store("put", id="a", data={"n": 1})
    for write in (
        {"verb": "put", "data": {}},
        {"verb": "update", "increment": {"n": 1}},
        {"verb": "delete"},
    ):
        with pytest.raises(PermissionDenied, match="append-only"):
            await store(id="a", **write)
        with pytest.raises(PermissionDenied, match="append-only"):
            await store("batch", writes=[write | {"collection": "c", "id": "a"}])
    assert await store.ids(where={"n": 1}) == ["a"]


async def test_storing_what_is_there_writes_nothing(store, system):
    version = (await store("put", id="a", data={"x": 1, "y": [2]}))["version"]
    await system.call("files.write", scope="app:app", path="f", data="YQ==")
    files = system.folder / "wcdcos.db-wal", system.folder / "files/app/f"
    before = [(it.read_bytes(), it.stat().st_ino) for it in files]

    assert (await store("put", id="a", data={"y": [2], "x": 1}))["version"] == version
    await store("update", id="a", data={"x": 1})
    await store("insert_new", documents=[{"id": "a"}])
    await store("insert_new", collection="none", documents=[])
    await store("delete", id="b")
    await system.call("files.write", scope="app:app", path="f", data="YQ==")
    await system.clock.advance(hours=2)

    assert [(it.read_bytes(), it.stat().st_ino) for it in files] == before
    for other in (True, 1.0):
        assert (await store("update", id="a", data={"x": other}))["version"] > version
        version = (await store("get", id="a"))["version"]


async def test_a_document_may_reach_its_limits_but_not_pass_them(store, system, install):
    await install(
        """
        @function
        async def copy(ctx, trigger):
            document = await ctx.app.collection("c").get(trigger["id"])
            async with ctx.app.batch() as batch:
                batch.insert_new("copies", [document])
            await ctx.app.collection("copies").put(document["id"], trigger["document"])
        """,
        "triggers: [{collection: c, run: copy}]",
    )
    room = MIB - len('{"t":"","id":"a"}')
    await store("put", id="a", data={"t": "x" * room})
    await store("put", id="b", data=nested(64))
    assert await system.documents("app", "copies") == await system.documents("app", "c")
    assert (await system.call("jobs.list", state="succeeded"))["total"] == 2

    with pytest.raises(LimitExceeded, match="1 MiB"):
        await store("put", id="c", data={"t": "é" + "x" * (room - 1)})
    with pytest.raises(LimitExceeded, match="1 MiB"):
        await store("update", id="a", data={"more": 1})
    with pytest.raises(LimitExceeded, match="64 levels"):
        await store("insert_new", documents=[{"id": "d"}, nested(65) | {"id": "e"}])
    assert await store.ids() == ["a", "b"]


async def test_a_mistyped_scope_is_not_an_empty_one(store):
    with pytest.raises(NotFound, match='Did you mean "app"'):
        await store("put", scope="app:apq", id="a", data={})


async def test_a_newer_database_is_refused_untouched(system):
    await system.crash()
    path = system.folder / "wcdcos.db"
    connection = sqlite3.connect(path, autocommit=True)
    connection.execute("PRAGMA user_version = 99")
    # As a newer version leaves it when it is killed: with its log not yet folded in.
    left = {it: it.read_bytes() for it in (path, path.with_name("wcdcos.db-wal"))}
    connection.close()
    for file, content in left.items():
        file.write_bytes(content)

    with pytest.raises(Error, match="newer wcdcOS") as refusal:
        await system.start()
    await asyncio.sleep(0)

    assert refusal.value.code == "database_too_new"
    assert {it: it.read_bytes() for it in left} == left


async def test_an_export_holds_every_document_of_the_app_and_no_other(store, system):
    await store("insert_new", documents=[{"id": "a", "t": "x\ny\u2028z"}, {"id": "b"}])
    await store("put", collection="d", id="e", data={})
    await store("put", scope="app:home", id="foreign", data={})

    answer = await system.call("documents.export", scope="app:app", path="out/all.jsonl")

    lines = (system.folder / "files/app/out/all.jsonl").read_text().splitlines()
    assert answer == {"path": "out/all.jsonl", "documents": 3}
    assert list(map(json.loads, lines)) == [
        {"collection": "c", "document": {"id": "a", "t": "x\ny\u2028z"}},
        {"collection": "c", "document": {"id": "b"}},
        {"collection": "d", "document": {"id": "e"}},
    ]

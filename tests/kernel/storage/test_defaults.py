"""Defaults are left out of a document's row, and no reader can tell."""

import json

import pytest

from wcdcos import Error

DECLARED = "collections: {c: {defaults: {state: open, tags: [], left: 3}, search: [state, note]}}"
USUAL = {"state": "open", "tags": [], "left": 3}


async def test_they_take_no_room_and_every_reader_sees_them(store, install, system):
    await install("", DECLARED)
    whole = [{"id": 'a"ä'} | USUAL, {"id": "b"} | USUAL, {"id": "c"} | USUAL | {"left": 3.0}]

    stored = await store("insert_new", documents=[whole[0], {"id": "b"}, whole[2]])

    assert await store.sql("SELECT data FROM documents") == ["{}", "{}", '{"left":3.0}']
    assert stored["documents"] == (await store("find", search="open"))["documents"] == whole
    [group] = await store("sum", field="left", by=["state[:2]"])
    assert (group["key"], group["positive"]) == ({"state[:2]": "op"}, "9.0")
    await system.call("documents.export", scope="app:app", path="all.jsonl")
    lines = (system.folder / "files/app/all.jsonl").read_text().splitlines()
    assert [json.loads(it)["document"] for it in lines] == whole
    (await store("get", id="b"))["document"]["tags"].append("a reader's own")
    assert (await store("delete", id="b"))["document"] == whole[1]


async def test_writes_start_from_them(store, install):
    await install("", DECLARED)
    first = await store("update", id="a", increment={"left": -1})
    assert first["document"] == USUAL | {"id": "a", "left": 2}
    assert (await store("put", id="a", data={"left": 2}))["version"] == first["version"]

    await store("update", id="a", data={"state": "shut"})
    assert (await store.ids(search="open"), await store.ids(search="shut")) == ([], ["a"])


async def test_a_watcher_is_given_them(store, install, system):
    code = """
    @function
    async def first(ctx):
        async for change in ctx.app.collection("c").watch({"state": "open"}):
            return change.document
    """
    await install(code, DECLARED)
    job = await system.submit("app.first")
    await store("put", id="a", data={"state": "shut"})
    await store("put", id="b", data={})
    assert await system.result(job) == {"id": "b"} | USUAL


@pytest.mark.parametrize("later", ["{}", "{state: new, tags: {}, left: 3.0}"])
async def test_another_default_changes_no_stored_document(store, install, later):
    await install("", DECLARED)
    await store("insert_new", documents=[{"id": "a"}, {"id": "b", "state": None}])
    before = await store("find"), await store("get", id="a")

    await install("", f"collections: {{c: {{defaults: {later}}}}}")

    after = await store("find"), await store("get", id="a")
    assert json.dumps(after, sort_keys=True) == json.dumps(before, sort_keys=True)
    assert await store.sql("SELECT * FROM measured_usage EXCEPT SELECT * FROM usage") == []


async def test_a_field_that_repeats_another_keeps_its_text_whatever_becomes_of_that(store, install):
    await install("", "collections: {c: {defaults: {title: {same_as: name}}}}")
    names = {"a": "Ann", "b": '["Bo"]', "c": 7, "d": "Di"}
    await store("insert_new", documents=[{"id": id, "name": it} for id, it in names.items()])
    assert await store.sql("SELECT id FROM documents WHERE data LIKE '%title%'") == []

    await store("update", id="d", data={"name": "Dora"})
    before = (await store("find"))["documents"]
    await install("")

    assert [it.get("title", "none") for it in before] == ["Ann", '["Bo"]', "none", "Di"]
    assert (await store("find"))["documents"] == before


async def test_a_new_default_shows_in_the_documents_that_lack_the_field(store, install):
    await install("", "collections: {c: {search: [state, note]}}")
    await store("insert_new", documents=[{"id": "a"}, {"id": "b", "state": "shut"}])
    await install("", DECLARED)
    assert await store.ids(where={"state": "open"}) == await store.ids(search="open") == ["a"]


async def test_they_outlast_a_salvage_without_their_app(store, install, system):
    await install("", DECLARED)
    await store("put", id="a", data={})
    await system.crash()
    (system.folder / "apps/app/app.yaml").write_text("broken: [")
    with (system.folder / "wcdcos.db").open("r+b") as file:
        file.write(bytes(16))
    await system.restart()
    assert (system.folder / "damaged").exists()
    assert (await store("get", id="a"))["document"] == {"id": "a"} | USUAL


@pytest.mark.parametrize(
    "default",
    [
        "id: a",
        "soil.wet: 1",
        "tags: [a]",
        "a: {same_as: a}",
        "a: {same_as: 'b.c'}",
        f"note: {'a' * 300}",
    ],
)
async def test_one_that_cannot_be_is_refused(install, default):
    with pytest.raises(Error, match=default.partition(":")[0]):
        await install("", f"collections: {{c: {{defaults: {{{default}}}}}}}")


async def test_a_documents_keys_keep_their_order(store):
    documents = [{"id": "a", "x": 1}, {"x": 1, "id": "b", "y": 2}, {"id": "c"}]
    await store("insert_new", documents=documents)
    assert json.dumps((await store("find"))["documents"]) == json.dumps(documents)

"""Live queries."""

import random

import pytest

WATCHER = """
@function
async def watch(ctx):
    seen = []
    async for change in ctx.app.collection("c").watch({"n": {"gte": 0}}):
        if change.id == "end":
            return seen
        seen.append([change.id, change.document and change.document["n"]])
        if len(seen) % 7 == 0:
            await ctx.sleep(100)
"""


@pytest.mark.parametrize("seed", range(3))
async def test_a_watch_misses_no_change_across_crashes(store, system, install, seed):
    dice = random.Random(seed)
    await install(WATCHER)
    await store("insert_new", documents=[{"id": "a", "n": 0}, {"id": "b", "n": -1}])
    job = await system.submit("app.watch")
    expected, inside = [["a", 0]], {"a"}
    for n in range(1, 60):
        id, move = dice.choice("abc"), dice.choice(["enter", "enter", "leave", "delete"])
        if move == "enter":
            await store("put", id=id, data={"n": n})
            expected.append([id, n])
            inside.add(id)
        else:
            await (store("delete", id=id) if move == "delete" else store("put", id=id, data={}))
            expected += [[id, None]] * (id in inside)
            inside.discard(id)
        if dice.random() < 0.1:
            await system.restart(seconds=dice.choice([0, 200]))
    await store("put", id="end", data={"n": 0})
    await system.clock.advance(hours=1)
    assert await system.result(job) == expected


async def test_a_watch_still_hears_after_weeks_of_changes_that_do_not_concern_it(
    store, system, install
):
    await install(WATCHER)
    job = await system.submit("app.watch")
    await store("put", id="other", data={"n": -1})
    await system.clock.advance(days=20)
    await store("insert_new", documents=[{"id": "a", "n": 1}, {"id": "end", "n": 0}])
    assert await system.result(job) == [["a", 1]]


async def test_changes_are_kept_only_while_somebody_watches(store):
    await store("put", id="a", data={})
    assert await store.sql("SELECT id FROM messages") == []


async def test_a_file_watch_hears_writes_deletes_and_outside_changes_once(store, system, install):
    await install("""
        @function
        async def watch(ctx):
            seen = []
            async for path in ctx.app.files.watch("./in/"):
                if path == "in/end":
                    return seen
                seen.append(path)
    """)
    job = await system.submit("app.watch")
    for path in ("in/a", "inside/b"):
        await system.call("files.write", scope="app:app", path=path)
    (system.folder / "files/app/in/c").write_text("by hand")
    await system.kernel.files_changed("app", ["in/a", "in/c", "in/c", "../x"])
    await system.restart()
    await system.call("files.delete", scope="app:app", path="in/a")
    await system.call("files.write", scope="app:app", path="in/end")
    assert await system.result(job) == ["in/a", "in/c", "in/a"]


async def test_a_watch_that_was_given_up_is_given_up_on_a_replay_too(system, install):
    await install("""
        @function
        async def main(ctx):
            gave_up = 0
            for wait in (anext(ctx.app.collection("c").watch()), ctx.receive("c", 1)):
                try:
                    await asyncio.wait_for(wait, 0.05)
                except TimeoutError:
                    gave_up += 1
            await ctx.app.files.write("f", "")
            await ctx.sleep(60)
            return gave_up
    """)
    job = await system.submit("app.main")
    await system.restart(minutes=1)
    assert await system.result(job) == 2

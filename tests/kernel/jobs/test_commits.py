"""How many commits work takes, and what is on disk before anything acts."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

MANIFEST = "api: 1\nname: app\npermissions: {actions: [test.did], models: true}"


@pytest.fixture
def commits(system):
    """Gains an item at each commit that writes."""
    db, made = system.kernel._system.db, []
    commit, changes = db.commit, db.connection.total_changes

    def counted():
        nonlocal changes
        commit()
        if changes != (changes := db.connection.total_changes):
            made.append(changes)

    db.commit = counted
    return made


def on_disk(folder, sql):
    with closing(sqlite3.connect(folder / "wcdcos.db")) as db:
        return db.execute(sql).fetchone()[0]


def fail_next_commit(db):
    """Gives a list that gains the number of intents which that commit held."""
    commit, intents = db.commit, []

    def fail_once():
        intents.append(db.value("SELECT count(*) FROM records WHERE wait ->> 'begun'"))
        db.commit, error = commit, sqlite3.OperationalError("full")
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise error

    db.commit = fail_once
    return intents


async def count(system, commits, function, **arguments):
    commits.clear()
    await system.run(function, **arguments)
    return len(commits)


async def test_each_action_takes_one_commit_and_the_end_one(system, app, commits):
    await app("""
        @function
        async def act(ctx, times: int):
            for n in range(times):
                await ctx.state("sun.sun")
                await ctx.app.collection("log").put(str(n), {})
                await did(ctx, n)
    """)
    assert [await count(system, commits, "app.act", times=it) for it in (0, 1, 10)] == [1, 2, 11]


async def test_a_pipeline_of_five_actions_takes_six(system, commits):
    steps = {f"s{n}": {"action": "test.did", "after": [f"s{n - 1}"] * (n > 0)} for n in range(5)}
    await system.install("app", {"app.yaml": MANIFEST, "pipelines/five.yaml": f"steps: {steps}"})
    assert await count(system, commits, "app.five") == 6
    assert len(system.home.calls) == 5


async def test_an_agents_turn_with_a_tool_takes_four(system, commits):
    agent = "instructions: Help.\ntools: [{action: test.did}]"
    await system.install("app", {"app.yaml": MANIFEST, "agents/helper.yaml": agent})
    replies = [{"tool": "test.did", "arguments": {}}, "Done."]
    system.home.model = lambda prompt, schema: replies.pop(0)
    assert await count(system, commits, "app.helper", prompt="Do it.") == 4
    assert len(system.home.calls) == 1


async def test_a_job_that_never_pauses_is_committed_as_it_goes(system, app, commits):
    await app("""
        @function
        async def busy(ctx):
            for n in range(200):
                await ctx.app.collection("log").put(str(n), {})
    """)
    assert 2 < await count(system, commits, "app.busy") < 20


async def test_all_that_led_to_an_action_a_model_call_or_a_step_is_on_disk(system, app):
    await app("""
        import sqlite3
        from contextlib import closing

        def look(file):
            with closing(sqlite3.connect(file)) as db:
                return db.execute("SELECT count(*) FROM documents").fetchone()[0]

        @function
        async def careful(ctx, file: str):
            log = ctx.app.collection("log")
            await log.put("a", {})
            seen = [await ctx.step(look, file)]
            await log.put("b", {})
            seen.append(await ctx.action("test.look"))
            await log.put("c", {})
            return [*seen, await ctx.ask("How many?")]
    """)
    documents = "SELECT count(*) FROM documents"
    intents = "SELECT count(*) FROM records WHERE wait ->> 'begun'"
    system.home.actions["test.look"] = lambda _: [
        on_disk(system.folder, it) for it in (documents, intents)
    ]
    system.home.model = lambda *_: str(on_disk(system.folder, documents))
    seen = await system.run("app.careful", file=str(system.folder / "wcdcos.db"))
    assert seen == [1, [2, 1], "3"]


async def test_a_caller_is_answered_only_after_its_commit(system, app):
    await app("")
    kernel, calls = system.kernel, [["app.work", {"what": "a"}]]
    await kernel.call(kernel.apps["app"].identity, "jobs.submit", calls=calls)
    assert on_disk(system.folder, "SELECT count(*) FROM jobs") == 1


async def test_a_job_that_ran_ahead_of_a_failed_commit_never_was(system, app, done):
    await app("")
    intents = fail_next_commit(system.kernel._system.db)
    with pytest.raises(Exception, match="disk is full"):
        await system.submit("app.work", {"what": "lost"})
    await asyncio.sleep(0)
    assert (intents, system.kernel._host_calls.calls) == ([1], {})
    await system.clock.advance(60)
    await system.run("app.work", what="kept")
    assert done() == ["kept"]


async def test_a_job_that_never_was_stores_no_secret(system, app):
    await app("""
        @function
        async def keep(ctx, token: str):
            await ctx.store_secret("token", token[::-1])
    """)
    await system.run("app.keep", token="tsrif-eht")
    fail_next_commit(system.kernel._system.db)
    with pytest.raises(Exception, match="disk is full"):
        await system.submit("app.keep", {"token": "dnoces-eht"})
    assert await system.kernel.secret("app", "token") == "the-first"
    assert "the-second" not in (system.folder / "secrets.json").read_text()

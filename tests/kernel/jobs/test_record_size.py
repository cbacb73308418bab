"""A record's size, and the clean-up of a job that a limit ends."""

import pytest

from wcdcos import JobFailed
from wcdcos.testing.integration import kernel_module

MIB = 2**20


def guarded(*lines):
    body = "".join(f"        {it}\n" for it in lines)
    return f"@function\nasync def main(ctx):\n    try:\n{body}    finally:\n{CLEAN_UP}"


CLEAN_UP = "        await ctx.sleep(10)\n        await did(ctx, 'close')\n"


async def stored_bytes(system):
    sql = "SELECT total(length(answer)) FROM (SELECT answer FROM records UNION ALL"
    return await system.kernel.run(lambda it: it.db.value(f"{sql} SELECT answer FROM answers)"))


async def test_a_repeated_answer_is_stored_once_and_replayed_in_pages(system, app, monkeypatch):
    await app("""
        @function
        async def main(ctx) -> int:
            notes = ctx.app.collection("notes")
            sizes = [len((await notes.get("big"))["text"]) for _ in range(40)]
            sizes += [len(await ctx.step(str.zfill, str(n), 900)) for n in range(2000)]
            await ctx.sleep(100)
            return sum(sizes)
    """)
    where = {"scope": "app:app", "collection": "notes", "id": "big"}
    await system.call("documents.put", **where, data={"text": "x" * 900_000})
    job = await system.submit("app.main")
    assert await stored_bytes(system) < 3 * MIB
    await system.call("documents.delete", **where)

    pool, sent = kernel_module("process.workers.pool").Pool, []
    send = pool.send
    monkeypatch.setattr(pool, "send", lambda *it: (sent.append(len(it[2])), send(*it)))
    await system.restart(seconds=100)
    assert await system.result(job) == 40 * 900_000 + 2000 * 900
    assert max(sent) < 1.1 * MIB
    assert await stored_bytes(system) == 0


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize(
    ("limit", "most", "call"),
    [("MOST_CALLS", 50, "ctx.now()"), ("MOST_RECORD", MIB, "ctx.step(str.zfill, str(n), 50_000)")],
)
async def test_a_record_past_its_limit_ends_the_job_after_its_clean_up(
    system, app, done, monkeypatch, limit, most, call, restarts
):
    monkeypatch.setattr(kernel_module("inbox"), limit, most)
    await app(guarded("for n in range(10**6):", f"    await {call}"))
    job = await system.submit("app.main")
    await (system.restart if restarts else system.clock.advance)(seconds=10)
    with pytest.raises(JobFailed, match="start_over") as failure:
        await system.result(job)
    assert (failure.value.code, done()) == ("limit_exceeded", ["close"])
    assert (await system.job(job))["state"] == "failed"


async def test_a_clean_up_that_never_ends_is_stopped_too(system, app, monkeypatch):
    monkeypatch.setattr(kernel_module("inbox"), "MOST_CALLS", 50)
    await app("""
        @function
        async def main(ctx):
            try:
                while True:
                    await ctx.now()
            finally:
                while True:
                    await ctx.now()
    """)
    with pytest.raises(JobFailed, match="start_over"):
        await system.run("app.main")


async def test_a_job_that_ends_its_worker_still_cleans_up(system, app, done):
    await app(guarded("await did(ctx, 'open')", "await ctx.step(asyncio.sleep, 600)"))
    system.wait_for_steps = False
    job = await system.submit("app.main")
    for _ in ("among others", "alone"):
        system.launcher.workers[-1].kill()
        await system.settle()
    await system.clock.advance(10)
    assert ((await system.job(job))["error"]["code"], done()) == ("worker_died", ["open", "close"])

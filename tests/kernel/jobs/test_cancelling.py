import asyncio
import shutil

import pytest

from wcdcos.testing.integration import kernel_module

TREE = """
@function
async def node(ctx, name: str, below: int):
    try:
        if below:
            await ctx.submit(work("detached", 100), detach=True)
            await (await ctx.submit(node(name + "+", below - 1)))
        await ctx.sleep(100)
    finally:
        await ctx.sleep(1)
        await (await ctx.submit(work(f"{name} cleaned")))
"""


async def test_cancelling_reaches_descendants_and_clean_up_survives_a_restart(system, app, done):
    await app(TREE)
    job = await system.submit("app.node", {"name": "a", "below": 2})
    await system.clock.advance(60)

    assert await system.call("jobs.cancel", job_id=job) == {"cancelled": 3}
    await system.restart()
    assert await system.call("jobs.cancel", job_id=job) == {"cancelled": 0}
    await system.clock.advance(60)

    assert sorted(done()) == ["a cleaned", "a+ cleaned", "a++ cleaned", "detached", "detached"]
    counts = await system.call("jobs.counts")
    assert (counts["cancelled"], counts["succeeded"]) == (3, 5)


async def test_cancelling_reaches_the_children_of_a_finished_parent(system, app, states):
    await app("""
        @function
        async def parent(ctx) -> str:
            return (await ctx.submit(work("x"), delay=60)).id
    """)
    parent = await system.submit("app.parent")
    await system.call("jobs.cancel", job_id=parent)
    assert await states(parent, await system.result(parent)) == ["succeeded", "cancelled"]


async def test_a_cancel_inside_a_step_is_replayed_without_the_step(system, app, done, states):
    await app("""
        @function
        async def main(ctx):
            try:
                await ctx.step(asyncio.sleep, 600)
            finally:
                await did(ctx, "cleaning")
                await ctx.sleep(5)
                await did(ctx, "cleaned")
    """)
    system.wait_for_steps = False
    job = await system.submit("app.main")
    await system.call("jobs.cancel", job_id=job)
    await system.restart(seconds=5)
    assert (done(), await states(job)) == (["cleaning", "cleaned"], ["cancelled"])


async def test_an_action_that_waits_for_its_device_is_withdrawn(system, app):
    await app("""
        @function
        async def lock(ctx):
            try:
                await ctx.action("lock.lock", {"entity_id": "lock.door"})
            finally:
                await ctx.sleep(60)
    """)
    system.home.set_state("lock.door", "unavailable")
    await system.submit("app.lock", key="door")
    await system.call("jobs.cancel", key="door")
    system.home.set_state("lock.door", "unlocked")
    await system.restart(seconds=60)
    assert system.home.calls == []


async def test_a_cancelled_tree_can_be_retried_from_where_it_was(system, app, done):
    await app("""
        @function
        async def parent(ctx) -> str:
            return await (await ctx.submit(work("child", 100)))
    """)
    job = await system.submit("app.parent")
    await system.clock.advance(40)
    await system.call("jobs.cancel", job_id=job)
    await system.call("jobs.retry", job_id=job)
    await system.clock.advance(60)
    assert (await system.result(job), done()) == ("child", ["child"])


async def test_branches_that_outlive_the_function_clean_up(system, app, done):
    await app("""
        async def branch(ctx):
            try:
                await ctx.sleep(100)
            finally:
                await did(ctx, "closed")

        @function
        async def main(ctx) -> int:
            task = asyncio.create_task(branch(ctx))
            await ctx.sleep(1)
            return 7
    """)
    job = await system.submit("app.main")
    await system.clock.advance(1)
    assert (await system.result(job), done()) == (7, ["closed"])


async def test_a_worker_that_exits_while_jobs_wait_unwinds_none(system, app, done):
    await app(TREE)
    await system.submit("app.node", {"name": "a", "below": 0})
    await system.clock.advance(99)
    assert [it["workers"] for it in (await system.call("apps.list"))["apps"]] == [0, 0]
    assert done() == []


async def test_an_action_does_not_slip_through_after_its_job_was_cancelled(system, app):
    await app("""
        @function
        async def lock(ctx):
            await ctx.action("lock.lock", {"entity_id": "lock.door"})
    """)
    system.home.set_state("lock.door", "unavailable")
    job = await system.submit("app.lock")
    await system.clock.advance(60)
    await system.kernel.call(kernel_module().SYSTEM, "jobs.cancel", job_id=job)
    await system.crash()
    system.home.set_state("lock.door", "unlocked")
    await system.start()
    assert system.home.calls == []

    await system.call("jobs.retry", job_id=job)
    assert (await system.result(job), len(system.home.calls)) == (None, 1)


async def test_a_job_whose_app_was_removed_can_be_cancelled(system, app, states):
    await app("")
    job = await system.submit("app.work", {"what": "x", "seconds": 100})
    shutil.rmtree(system.folder / "apps/app")
    await system.kernel.reload()
    await system.call("jobs.cancel", job_id=job)
    assert await states(job) == ["cancelled"]


WATERING = """
async def close(ctx):
    await ctx.action("test.did", {"what": "close", "entity_id": "valve.bed"})

async def water(ctx):
    try:
        await ctx.sleep(100)
    finally:
        await CLOSE
        await did(ctx, "closed")
    await did(ctx, "went on")

async def in_a_group(ctx):
    async with asyncio.TaskGroup() as group:
        group.create_task(water(ctx))

@function
async def main(ctx):
    await WATER
    await did(ctx, "went on")
"""


@pytest.mark.parametrize(
    ("water", "close"),
    [
        ("water(ctx)", "close(ctx)"),
        ("water(ctx)", "asyncio.gather(close(ctx))"),
        ("asyncio.create_task(water(ctx))", "close(ctx)"),
        ("asyncio.gather(water(ctx), ctx.sleep(1000))", "close(ctx)"),
        ("in_a_group(ctx)", "close(ctx)"),
    ],
)
async def test_a_cancel_lets_a_finally_block_that_has_begun_finish(system, app, done, water, close):
    await app(WATERING.replace("WATER", water).replace("CLOSE", close))
    system.home.set_state("valve.bed", "unavailable")
    job = await system.submit("app.main")
    await system.clock.advance(100)
    await system.call("jobs.cancel", job_id=job)
    await system.restart()
    system.home.set_state("valve.bed", "open")
    assert ((await system.job(job))["state"], done()) == ("cancelled", ["close", "closed"])


async def test_a_finally_block_keeps_its_own_timeout_after_a_cancel(system, app, states):
    await app("""
        @function
        async def main(ctx):
            try:
                pass
            finally:
                await asyncio.wait_for(ctx.receive("never"), 0.3)
    """)
    system.wait_for_steps = False
    job = await system.submit("app.main")
    await system.call("jobs.cancel", job_id=job)
    system.wait_for_steps = True
    assert await states(job) == ["cancelled"]


async def test_a_job_that_is_cancelled_in_its_last_block_ends_with_its_tasks(system, app, states):
    await app("""
        @function
        async def main(ctx):
            try:
                task = asyncio.create_task(ctx.sleep(1000))
            finally:
                await ctx.sleep(10)
    """)
    job = await system.submit("app.main")
    await system.call("jobs.cancel", job_id=job)
    await system.clock.advance(10)
    assert await states(job) == ["cancelled"]


SLOW_VALVE = """
@function
async def water(ctx):
    try:
        await ctx.action("valve.open")
    finally:
        await did(ctx, "closed")
        await did(ctx, "told")
"""


@pytest.mark.parametrize("opening_ends", [True, False])
async def test_a_clean_up_lets_an_action_that_has_begun_end_first(system, app, done, opening_ends):
    await app(SLOW_VALVE)
    opening = asyncio.get_running_loop().create_future()
    system.home.actions["valve.open"] = lambda _: opening
    await system.call("jobs.cancel", job_id=await system.submit("app.water"))
    await system.clock.advance(4)
    assert done() == []

    if opening_ends:
        opening.set_result(None)
    await system.clock.advance(0 if opening_ends else 1)

    assert done() == ["closed", "told"]


@pytest.mark.parametrize("seconds", [0, 3600])
async def test_force_ends_a_job_whose_clean_up_never_does(system, app, done, states, seconds):
    await app("""
        @function
        async def stubborn(ctx):
            try:
                await ctx.sleep(100)
            finally:
                await ctx.submit(work("child", 10**6))
                await ctx.receive("never")
    """)
    job = await system.submit("app.stubborn", queue="q")
    behind = await system.submit("app.work", {"what": "behind"}, queue="q")
    await system.call("jobs.cancel", job_id=job)
    await system.clock.advance(seconds)

    assert await system.call("jobs.cancel", job_id=job, force=True) == {"cancelled": 2}

    assert await states(job, behind) == ["cancelled", "succeeded"]
    assert done() == ["child", "behind"]


@pytest.mark.parametrize(
    "going_on",
    [
        "async with asyncio.TaskGroup() as group: group.create_task(count(ctx))",
        "await asyncio.wait([asyncio.create_task(count(ctx))])",
        "await asyncio.gather(count(ctx))",
        "await asyncio.shield(count(ctx))",
    ],
)
async def test_no_task_begins_once_a_cancelled_job_has_left_its_finally(system, app, going_on):
    await app(f"""
        async def count(ctx, name="after"):
            await ctx.app.collection("c").increment(name, "n")

        @function
        async def main(ctx):
            try:
                pass
            finally:
                await ctx.sleep(10)
                await asyncio.create_task(count(ctx, "inside"))
            {going_on}
    """)
    job = await system.submit("app.main")
    await system.call("jobs.cancel", job_id=job)
    await system.clock.advance(10)
    assert (await system.job(job))["state"] == "cancelled"
    assert await system.documents("app", "c") == [{"id": "inside", "n": 1}]

    await system.call("jobs.retry", job_id=job)
    assert {"id": "after", "n": 1} in await system.documents("app", "c")


async def test_a_clean_up_that_fails_says_so_in_the_log(system, app):
    await app("""
        @function
        async def main(ctx):
            try:
                await ctx.sleep(10)
            finally:
                int("valve")
    """)
    job = await system.submit("app.main")
    await system.call("jobs.cancel", job_id=job)
    ended = await system.job(job)
    assert ended["state"] == "cancelled"
    assert "Its clean-up failed: ValueError" in str(ended)

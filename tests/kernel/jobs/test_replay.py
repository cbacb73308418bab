import pytest

from wcdcos import JobFailed


async def finish_after_restart(system, function="app.main"):
    job = await system.submit(function)
    await system.restart(seconds=100)
    await system.clock.advance(1000)
    return job


async def test_reads_time_and_steps_give_their_recorded_answers(system, app):
    await app("""
        import random

        @function
        async def main(ctx) -> list:
            notes = ctx.app.collection("notes")
            seen = [str(await ctx.now()), await ctx.step(random.random), await notes.count()]
            created = await notes.insert_new([{"id": "a", "seen": seen}])
            await ctx.sleep(100)
            return [seen, created, await notes.increment("n", "n")]
    """)
    seen, created, count = await system.result(await finish_after_restart(system))
    assert created == [{"id": "a", "seen": seen}]
    assert (seen[0], seen[2], count) == ("2026-01-05 00:00:00+00:00", 0, 1)


async def test_branches_that_arrive_in_another_order_keep_their_own_answers(system, app):
    await app("""
        import random

        async def branch(ctx, name):
            await asyncio.sleep(random.random() / 20)
            value = await ctx.step(lambda: name.upper())
            return (await ctx.app.collection("c").put(name, {"value": value}))["value"]

        @function
        async def main(ctx) -> list:
            values = await asyncio.gather(*(branch(ctx, name) for name in "abcdefgh"))
            await ctx.sleep(100)
            return values
    """)
    assert await system.result(await finish_after_restart(system)) == list("ABCDEFGH")


async def test_answers_come_in_their_recorded_order(system, app, done):
    await app("""
        @function
        async def main(ctx) -> list:
            jobs = [await ctx.submit(work(it, at)) for it, at in (("c", 3), ("a", 1), ("b", 2))]
            order = [await it for it in asyncio.as_completed(jobs)]
            await did(ctx, "".join(order))
            await ctx.sleep(100)
            return order
    """)
    job = await system.submit("app.main")
    await system.clock.advance(3)
    await system.restart(seconds=100)
    assert (await system.result(job), done()[3:]) == (["a", "b", "c"], ["abc"])


async def test_a_step_that_left_no_record_does_not_take_its_twins(system, app, done):
    await app("""
        RUNS = []

        async def draw():
            RUNS.append(None)
            if len(RUNS) == 1 and await HANG[0]():
                await asyncio.sleep(600)

        HANG = []

        async def branch(ctx, name):
            await ctx.step(draw)
            await did(ctx, name)

        @function
        async def main(ctx):
            HANG.append(lambda: ctx.app.collection("hang").count())
            await asyncio.gather(branch(ctx, "slow"), branch(ctx, "quick"))
    """)
    where = {"scope": "app:app", "collection": "hang", "id": "x"}
    await system.call("documents.put", **where, data={})
    system.wait_for_steps = False
    await system.submit("app.main")
    await system.call("documents.delete", **where)
    assert done() == ["quick"]
    await system.restart()
    assert done() == ["quick", "slow"]


async def test_a_timestamp_in_a_message_repeats_nothing(system, app, done):
    await app("""
        import time

        @function
        async def main(ctx):
            await did(ctx, f"at {time.time_ns()}")
            await ctx.sleep(100)
            await did(ctx, "end")
    """)
    assert await system.result(await finish_after_restart(system)) is None
    assert len(done()) == 2


def main_that(*statements):
    return "@function\nasync def main(ctx):\n" + "".join(f"    {it}\n" for it in statements)


SLEEP = "await ctx.sleep(100)"


async def test_a_job_that_no_longer_fits_its_record_fails_visibly_and_cleans_up(system, app, done):
    flag = system.folder / "flag"
    await app(f"""
        import os

        @function(retries=3)
        async def main(ctx):
            try:
                await (ctx.publish("news", 1) if os.path.exists("{flag}") else did(ctx, "a"))
                await ctx.sleep(100)
            except Exception:
                pass
            finally:
                await ctx.action("test.clean")
    """)
    job = await system.submit("app.main")
    flag.touch()
    await system.restart(seconds=1000)
    with pytest.raises(JobFailed, match=r"messages.publish\(news\)") as failure:
        await system.result(job)
    assert failure.value.code == "replay_diverged"
    assert [name for name, _ in system.home.calls] == ["test.did", "test.clean"]
    assert await system.call("messages.channels") == {"channels": []}


async def test_an_approval_is_never_paired_with_another_question(system, app, done):
    await app("""
        import time

        @function
        async def main(ctx):
            if await ctx.confirm(f"Pay {time.time_ns()}?"):
                await did(ctx, "paid")
    """)
    job = await system.submit("app.main")
    await system.restart()
    system.home.approvals[0].answer(True)
    assert ((await system.job(job))["error"]["code"], done()) == ("replay_diverged", [])


async def test_a_call_that_was_paired_by_name_leaves_no_two_records_alike(system, app, done):
    flag = system.folder / "flag"
    await app(f"""
        import os

        @function
        async def main(ctx):
            await ctx.sleep(2 if os.path.exists("{flag}") else 100)
            await ctx.sleep(100)
            await did(ctx, "end")
    """)
    await system.submit("app.main")
    flag.touch()
    await system.restart(seconds=100)
    await system.restart(seconds=100)
    assert done() == ["end"]


async def test_a_steps_exception_is_caught_by_the_same_handler_on_a_replay(system, app):
    await app("""
        import json

        class Refused(LookupError):
            def __init__(self, status, reason):
                super().__init__(f"{status} {reason}")
                self.status = status

        def refuse():
            raise Refused(403, "no")

        @function
        async def main(ctx) -> list:
            caught = []
            for step in (refuse, lambda: open("/no"), lambda: json.loads("{"), lambda: {}["k"]):
                try:
                    await ctx.step(step)
                except (Refused, FileNotFoundError, json.JSONDecodeError, KeyError) as error:
                    caught.append([type(error).__name__, str(error), getattr(error, "status", 0)])
            first = await ctx.step(lambda it: it, caught)
            await ctx.sleep(100)
            return [first, caught]
    """)
    live, replayed = await system.result(await finish_after_restart(system))
    assert live == replayed
    assert live[0] == ["Refused", "403 no", 403]


async def test_a_wait_that_lost_a_race_uses_up_no_message(system, app):
    await app("""
        @function
        async def main(ctx):
            waits = [asyncio.create_task(it) for it in (ctx.receive("news"), ctx.sleep(1))]
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            waits[0].cancel()
            await ctx.sleep(100)
            return await ctx.receive("news")
    """)
    job = await system.submit("app.main")
    await system.clock.advance(1)
    await system.call("messages.publish", channel="news", message="first")
    await system.restart(seconds=100)
    assert await system.result(job) == "first"


async def test_asyncio_timeouts_around_a_call_time_out_again_on_a_replay(system, app, done):
    await app("""
        @function
        async def main(ctx):
            for wait in (ctx.receive("news"), ctx.step(asyncio.sleep, 600)):
                try:
                    await asyncio.wait_for(wait, 0.05)
                except TimeoutError:
                    await did(ctx, "gave up")
            await ctx.sleep(100)
    """)
    assert await system.result(await finish_after_restart(system)) is None
    assert done() == ["gave up"] * 2


async def test_typed_values_cross_as_their_annotations_say(system, app):
    await app("""
        from dataclasses import dataclass
        from datetime import date
        from decimal import Decimal

        @dataclass
        class Bill:
            due: date
            amounts: list[Decimal]
            note: str | None = None

        def doubled(bill: Bill) -> Bill:
            return Bill(bill.due, bill.amounts * 2)

        @function
        async def child(ctx, bill: Bill) -> Bill:
            return await ctx.step(doubled, bill)

        @function
        async def main(ctx) -> tuple[int, Decimal]:
            bill = await (await ctx.submit(child(Bill(date(2026, 2, 3), [Decimal("0.10")]))))
            await ctx.sleep(100)
            return bill.due.day, sum(bill.amounts)
    """)
    assert await system.result(await finish_after_restart(system)) == [3, "0.20"]


async def test_a_replay_sees_the_settings_that_the_job_first_read(system, app):
    await app(
        main_that("before = ctx.settings['level']", SLEEP, "return before"),
        "settings: {level: {default: 1}}",
    )
    job = await system.submit("app.main")
    await system.configure("app", settings={"level": 2})
    later = await system.submit("app.main")
    await system.restart(seconds=100)
    assert [await system.result(job), await system.result(later)] == [1, 2]


async def test_a_loop_that_starts_over_keeps_a_small_record(system, app):
    await app("""
        @function
        async def count(ctx, total: int = 0):
            total += await ctx.receive("numbers")
            if total < 300:
                ctx.start_over(count(total))
            return total
    """)
    job = await system.submit("app.count")
    for _ in range(299):
        await system.call("messages.publish", channel="numbers", message=1)
    await system.restart()

    assert await system.kernel.run(lambda it: it.db.value("SELECT count(*) FROM records")) == 1
    assert len((await system.job(job))["processes"]) <= 100
    await system.call("messages.publish", channel="numbers", message=1)
    assert await system.result(job) == 300


async def test_a_loop_with_a_long_record_is_not_replayed_at_every_turn(system, app):
    await app(main_that("for _ in range(400):", "    await ctx.sleep(60)"))
    job = await system.submit("app.main")
    await system.clock.advance(minutes=400)
    assert (await system.job(job))["processes"][-1]["number"] < 150

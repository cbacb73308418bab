"""Edits to an app while its jobs wait."""

import asyncio
import shutil
import sqlite3

import pytest

from wcdcos import JobFailed

SLEEP = "await ctx.sleep(100)"
A, B, END, FIXED = (f"await did(ctx, '{it}')" for it in ("a", "b", "end", "fixed"))
FAIL = "raise Fatal('no')"


def main(*lines, head="main(ctx)"):
    return f"@function\nasync def {head}:\n" + "".join(f"    {it}\n" for it in lines)


def valve(*above, **head):
    lines = (
        "try:",
        "  await did(ctx, 'open')",
        f"  {SLEEP}",
        "finally:",
        "  await did(ctx, 'close')",
    )
    return main(*above, *lines, **head)


def feeding(*pets):
    return main(f"for pet in {pets}:", "  await did(ctx, pet)", f"  {SLEEP}")


def reading(name):
    get = f"it = await ctx.app.collection('people').get('{name}')"
    return main(get, SLEEP, f"await did(ctx, f'{name} is {{it[\"id\"]}}')")


def stored(system):
    return len(list(system.folder.glob("versions/app/*")))


@pytest.fixture(params=["stays up", "restarts", "is edited while down"])
def edit(request, system, app):
    async def edit(code):
        if request.param == "is edited while down":
            await system.crash()
            file = system.folder / "apps/app/main.py"
            text = file.read_text()
            file.write_text(text[: text.index("    return what\n")] + "    return what\n" + code)
            await system.start()
            return
        await app(code)
        if request.param == "restarts":
            await system.restart()

    return edit


UNSAFE = {
    "a line deleted": (main(A, SLEEP, B), main(SLEEP, B, END), ["a", "b"]),
    "a longer loop": (feeding("cat", "fish"), feeding("dog", "cat", "fish"), ["cat", "fish"]),
    "another document": (reading("ann"), reading("bob"), ["ann is ann"]),
    "a sleep added": (main(SLEEP, A), main("await ctx.sleep(2)", SLEEP, B), ["a"]),
    "a read added": (valve(), valve("await ctx.now()"), ["open", "close"]),
    "a read deleted": (main("await ctx.now()", SLEEP, A), main(SLEEP, B), ["a"]),
    "renamed": (valve(), valve(head="water(ctx)"), ["open", "close"]),
    "a parameter added": (valve(), valve(head="main(ctx, litres: int)"), ["open", "close"]),
    "lines swapped": (main(A, B, SLEEP), main(B, A, SLEEP, END), ["a", "b"]),
    "another argument": (main(A, SLEEP, END), main(B, SLEEP, FIXED), ["a", "end"]),
    "the wait changed": (main(SLEEP, A), main("await ctx.sleep(5)", B), ["a"]),
    "the wait deleted": (main(A, SLEEP, END), main(A), ["a", "end"]),
    "it raises": (valve(), valve("1 / 0"), ["open", "close"]),
    "a step added": (main(SLEEP, A), main("await ctx.step(exit)", SLEEP, B), ["a"]),
    "a branch added": (
        main(SLEEP, A),
        main("await asyncio.gather(ctx.sleep(100), did(ctx, 'b'))"),
        ["a"],
    ),
}


@pytest.mark.parametrize(("before", "after", "expected"), UNSAFE.values(), ids=UNSAFE)
async def test_a_job_that_an_edit_does_not_fit_finishes_on_its_old_code(
    system, app, edit, done, before, after, expected
):
    await app(before)
    for name in ("ann", "bob"):
        await system.call("documents.put", scope="app:app", collection="people", id=name, data={})
    job = await system.submit("app.main")
    assert (await system.job(job))["old_version"] is None
    await edit(after)
    assert "old version" in (await system.job(job))["old_version"]
    assert stored(system) == 2
    await system.clock.advance(200)

    assert (await system.result(job), done()) == (None, expected)
    assert "old version" in (await system.job(job))["old_version"]
    assert stored(system) == 1


FILE = "await ctx.app.files.write('f', 'x' * 10**6)", "await ctx.app.files.read('f')"
SAFE = {
    "below the wait": (main(A, SLEEP, B), main(A, SLEEP, FIXED, END), ["a", "fixed", "end"]),
    "an optional parameter": (
        main(SLEEP, A),
        main(SLEEP, "await did(ctx, what)", head="main(ctx, what: str = 'b')"),
        ["b"],
    ),
    "a large file above": (main(*FILE, SLEEP, A), main(*FILE, SLEEP, B), ["b"]),
    "both branches are due": (
        main("await asyncio.gather(ctx.sleep(99), ctx.sleep(100))", A),
        main("await asyncio.gather(ctx.sleep(99), ctx.sleep(100))", B),
        ["b"],
    ),
}


@pytest.mark.parametrize(("before", "after", "expected"), SAFE.values(), ids=SAFE)
async def test_an_edit_below_the_wait_reaches_the_job(
    system, app, edit, done, before, after, expected
):
    await app(before)
    job = await system.submit("app.main")
    await edit(after)
    await system.clock.advance(100)
    assert (done(), (await system.job(job))["old_version"], stored(system)) == (expected, None, 1)


async def test_a_trial_runs_nothing_below_the_wait(system, app):
    marks = system.folder / "marks"
    await app(main(SLEEP))
    await system.submit("app.main")
    await app(main(SLEEP, f"with open('{marks}', 'a') as file: file.write('x')"))
    await system.clock.advance(100)
    assert marks.read_text() == "x"


async def test_an_edit_reaches_a_job_whose_worker_another_keeps_busy(system, app, done):
    busy = main("await ctx.action('test.slow')", head="busy(ctx)")
    system.home.actions["test.slow"] = lambda _: asyncio.Future()
    await app(main(SLEEP, A) + busy)
    await system.submit("app.busy")
    await system.submit("app.main")
    await app(main(SLEEP, B) + busy)
    await system.clock.advance(100)
    assert done() == ["b"]


LAWN = "if await ctx.confirm('Water the lawn?'):", "  await did(ctx, 'water')"
DOOR = "if await ctx.confirm('Unlock the door?'):", "  await did(ctx, 'unlock')"


@pytest.mark.parametrize("after", [(*DOOR, *LAWN), (LAWN[0], DOOR[1])], ids=["above", "below"])
async def test_an_approval_holds_only_for_the_code_that_asked(system, app, edit, done, after):
    await app(main(*LAWN, SLEEP, A))
    job = await system.submit("app.main")
    await edit(main(*after, SLEEP, B))
    [lawn] = system.home.approvals
    lawn.answer(True)
    assert "approval" in (await system.job(job))["old_version"]
    await system.clock.advance(100)
    assert done() == ["water", "a"]


async def test_a_job_that_has_acted_on_its_approval_may_move(system, app, done):
    await app(main(*LAWN, SLEEP, A))
    await system.submit("app.main")
    system.home.approvals[0].answer(True)
    await system.settle()
    await app(main(*LAWN, SLEEP, B))
    await system.clock.advance(100)
    assert done() == ["water", "b"]


def family(version, parent="pass", child="pass", options=""):
    return main(
        parent,
        f"await (await ctx.submit(child(){options}))",
        f"await did(ctx, 'parent {version}')",
        f"await (await ctx.submit(late(){options}))",
    ) + (
        main(child, SLEEP, f"await did(ctx, 'child {version}')", head="child(ctx)")
        + main(f"await did(ctx, 'late {version}')", head="late(ctx)")
    )


@pytest.mark.parametrize(
    ("change", "options", "versions"),
    [
        ({}, "", "222"),
        ({"parent": A}, "", "111"),
        ({"child": A}, "", "111"),
        ({"parent": A}, ", detach=True", "212"),
        ({}, ", delay=50", "222"),
        ({"parent": A}, ", delay=50", "111"),
    ],
)
async def test_a_family_moves_together_or_not_at_all(
    system, app, edit, done, change, options, versions
):
    await app(family(1, options=options))
    await system.submit("app.main")
    await edit(family(2, options=options, **change))
    await system.clock.advance(1000)
    assert done() == [
        f"{a} {b}" for a, b in zip(("child", "parent", "late"), versions, strict=True)
    ]
    assert stored(system) == 1


async def test_an_old_job_can_submit_a_function_that_is_gone(system, app, done):
    await app(main(A, SLEEP, "await ctx.submit(gone(), delay=10)") + main(B, head="gone(ctx)"))
    await system.submit("app.main")
    await app(main(END))
    await system.clock.advance(200)
    assert done() == ["a", "b"]


async def test_start_over_always_moves(system, app, edit, done):
    await app(main(A, SLEEP, "ctx.start_over(main())"))
    job = await system.submit("app.main")
    await edit(main(B, SLEEP))
    await system.clock.advance(100)
    assert (done(), (await system.job(job))["old_version"], stored(system)) == (["a", "b"], None, 1)


async def test_a_job_that_stays_is_tried_again_after_the_next_edit(system, app, done):
    await app(main(A, SLEEP, SLEEP, END))
    job = await system.submit("app.main")
    await app(main(B, SLEEP, SLEEP, END))
    await system.clock.advance(100)
    assert "ha.action(test.did)" in (await system.job(job))["old_version"]
    await app(main(A, SLEEP, SLEEP, FIXED))
    await system.clock.advance(100)
    assert done() == ["a", "fixed"]


async def test_undoing_an_edit_puts_its_jobs_back_on_the_newest(system, app):
    await app(main(A, SLEEP))
    job = await system.submit("app.main")
    await app(main(B, SLEEP))
    await app(main(A, SLEEP))
    assert ((await system.job(job))["old_version"], stored(system)) == (None, 1)


async def test_a_cancel_cleans_up_in_the_old_code(system, app, edit, done):
    await app(valve())
    job = await system.submit("app.main")
    await edit(main(B))
    await system.call("jobs.cancel", job_id=job)
    assert (done(), stored(system)) == (["open", "close"], 1)


async def test_an_old_job_has_the_current_permissions(system, app):
    await app(main(A, SLEEP, B))
    job = await system.submit("app.main")
    await app(main(END), "permissions: {actions: [other.*]}")
    await system.clock.advance(100)
    assert (await system.job(job))["error"]["code"] == "permission_denied"


async def test_a_moved_job_keeps_its_settings_and_gains_the_new_ones(system, app):
    read = "first = ctx.settings['a']"
    await app(main(read, SLEEP), "settings: {a: {default: 1}}")
    job = await system.submit("app.main")
    await app(
        main(read, SLEEP, "return ctx.settings"), "settings: {a: {default: 2}, b: {default: 3}}"
    )
    await system.clock.advance(100)
    assert await system.result(job) == {"a": 1, "b": 3}


async def test_a_limit_on_concurrency_holds_across_versions(system, app, done):
    def limited(*lines):
        return main(*lines).replace("@function", "@function(concurrency=1)")

    await app(limited(A, SLEEP, END))
    await system.submit("app.main")
    await app(limited(B, SLEEP, END))
    await system.submit("app.main")
    await system.clock.advance(200)
    assert done() == ["a", "end", "b", "end"]


async def test_more_jobs_than_a_window_all_move(system, app, done):
    await app(main(SLEEP, A))
    await system.call("jobs.submit", calls=[["app.main", {}]] * 600)
    await app(main(SLEEP, B))
    await system.clock.advance(100)
    assert done() == ["b"] * 600


async def test_a_job_outlasts_its_app_being_removed_and_put_back_changed(system, app, done):
    await app(valve())
    await system.submit("app.main")
    shutil.rmtree(system.folder / "apps/app")
    await system.restart(seconds=100)
    await app(main(B))
    assert done() == ["open", "close"]


async def test_a_backup_has_the_versions_and_loses_no_file_while_it_is_made(system, app, done):
    await app(valve())
    first, _ = await system.submit("app.main"), await system.submit("app.main")
    await app(main(B))
    shutil.rmtree(system.folder / ".cache", ignore_errors=True)
    await system.restart()
    await system.kernel.begin_backup()
    await system.clock.advance(100)
    assert (await system.result(first), done().count("close"), stored(system)) == (None, 2, 2)
    await system.kernel.end_backup()
    await system.settle()
    assert stored(system) == 1


async def test_a_job_whose_code_is_lost_is_not_paired_by_name(system, app, done):
    await app(feeding("cat"))
    job = await system.submit("app.main")
    await app(feeding("dog"))
    await system.crash()
    shutil.rmtree(system.folder / "versions")
    await system.restart(seconds=100)
    assert ((await system.job(job))["error"]["code"], done()) == ("replay_diverged", ["cat"])


async def test_a_version_that_does_not_start_is_named_and_tried_again(system, app, done):
    flag = system.folder / "flag"
    await app(f"import os\nassert not os.path.exists('{flag}'), 'not now'\n{valve()}")
    job = await system.submit("app.main")
    await app(main(B))
    flag.touch()
    await system.restart(seconds=100)
    assert "not now" in (await system.job(job))["waiting_for"][0]["cause"]
    await system.run("app.main")
    flag.unlink()
    await system.clock.advance(5)
    assert done() == ["open", "b", "close"]


async def test_an_install_whose_commit_fails_still_leaves_jobs_their_code(system, app, done):
    await app(feeding("cat", "fish"))
    await system.submit("app.main")
    db = system.kernel._system.db
    commit = db.commit

    def fail_once():
        if not db.value("SELECT 1 FROM versions"):
            return commit()
        db.commit, error = commit, sqlite3.OperationalError("full")
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise error

    db.commit = fail_once
    with pytest.raises(Exception, match=r"full|TaskGroup"):
        await app(feeding("dog", "cat"))
    await system.clock.advance(200)
    assert done() == ["cat", "fish"]


@pytest.mark.parametrize(
    ("fixed", "expected"),
    [
        ([A, B, FIXED], ["fixed"]),
        (["await ctx.state('sun.sun')", A, "await ctx.now()", B, SLEEP, FIXED], ["fixed"]),
        ([FIXED, A, B], None),
        ([A, FIXED], None),
        ([A], None),
        (["try: await did(ctx, 'x')", "finally: await did(ctx, 'clean')"], None),
    ],
)
async def test_a_retry_takes_the_newest_code_and_repeats_nothing(
    system, app, edit, done, fixed, expected
):
    await app(main(A, B, FAIL))
    job = await system.submit("app.main")
    await edit(main(*fixed))
    assert stored(system) == 1
    await system.call("jobs.retry", job_id=job)
    await system.restart(seconds=100)
    assert done() == ["a", "b", *(expected or [])]
    if expected:
        assert await system.result(job) is None
        return
    with pytest.raises(JobFailed, match="has changed") as failure:
        await system.result(job)
    assert failure.value.code == "replay_diverged"
    await app(main(A, B, END))
    await system.call("jobs.retry", job_id=job)
    assert done() == ["a", "b", "end"]


async def test_a_retry_takes_a_job_off_the_old_version_that_it_stayed_on(system, app, done):
    await app(main(A, SLEEP, FAIL))
    job = await system.submit("app.main")
    await app(main("await ctx.now()", A, SLEEP, FIXED))
    await system.clock.advance(100)
    await system.call("jobs.retry", job_id=job)
    assert (done(), (await system.job(job))["old_version"]) == (["a", "fixed"], None)


async def test_a_retry_need_not_finish_the_wait_that_was_cancelled(system, app, done):
    await app(main(A, "await ctx.sleep(10**6)"))
    job = await system.submit("app.main")
    await system.call("jobs.cancel", job_id=job)
    await app(main(A, SLEEP, END))
    await system.call("jobs.retry", job_id=job)
    await system.clock.advance(100)
    assert done() == ["a", "end"]

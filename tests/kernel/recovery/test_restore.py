import shutil

import pytest

from wcdcos.testing.integration import kernel_module

backups = kernel_module("recovery.backups")

APP = """
@function
async def feed(ctx, what: str, seconds: float):
    try:
        await ctx.sleep(seconds)
        await ctx.action("feeder.feed", {"what": what})
    finally:
        await ctx.action("feeder.close", {"what": what})

@function
async def breakfast(ctx):
    await ctx.action("feeder.feed", {"what": "breakfast"})
"""
SCHEDULE = 'schedules: [{run: breakfast, cron: "0 1 * * *"}]'


def fed(system):
    return sorted(data["what"] for name, data in system.home.calls if name == "feeder.feed")


@pytest.fixture
async def restored(system, install, tmp_path, request):
    """Back up, run on for two hours, and restore. A parameter overwrites the file's header."""
    await install(APP, SCHEDULE)
    await system.submit("app.feed", {"what": "soon", "seconds": 600})
    await system.submit("app.feed", {"what": "delayed", "seconds": 0}, delay=900)
    await system.submit("app.feed", {"what": "tonight", "seconds": 20 * 3600})
    folders = system.folder, system.folder / ".cache"
    backups.mark(*folders)
    await system.kernel.begin_backup()
    left_out = shutil.ignore_patterns(".cache", "*-shm")
    shutil.copytree(system.folder, tmp_path / "backup", ignore=left_out)
    await system.kernel.end_backup()
    backups.unmark(*folders)
    await system.restart()
    await system.clock.advance(hours=2)
    assert fed(system) == ["breakfast", "delayed", "soon"]
    await system.crash()
    shutil.rmtree(system.folder)
    shutil.copytree(tmp_path / "backup", system.folder)
    with (system.folder / "wcdcos.db").open("r+b") as file:
        file.write(getattr(request, "param", b""))
    system.home.calls.clear()
    await system.start()


@pytest.mark.parametrize(
    ("decision", "expected"),
    [("run", ["breakfast", "delayed", "soon", "tonight"]), ("cancel", ["tonight"])],
)
async def test_jobs_that_may_have_run_since_wait_for_a_decision(
    system, restored, decision, expected
):
    await system.restart(minutes=1)
    assert system.home.calls == []
    assert await system.call("held.status") == {"incident": {"kind": "restored"}, "held": 3}

    await system.call("held.decide", decision=decision)
    await system.clock.advance(hours=19)

    assert fed(system) == expected
    assert ("feeder.close", {"what": "soon"}) in system.home.calls


@pytest.mark.parametrize("restored", [bytes(100)], indirect=True, ids=["damaged"])
async def test_a_damaged_backup_also_holds_what_schedules_have_missed(system, restored):
    await system.restart(minutes=1)
    assert system.home.calls == []
    incident = (await system.call("held.status"))["incident"]
    assert (incident["kind"], incident["restored"]) == ("salvaged", True)


async def test_a_crash_during_a_backup_is_no_restore(system, install):
    await install(APP)
    await system.submit("app.feed", {"what": "soon", "seconds": 600})
    backups.mark(system.folder, system.folder / ".cache")
    await system.kernel.begin_backup()
    await system.restart(hours=1)
    assert fed(system) == ["soon"]

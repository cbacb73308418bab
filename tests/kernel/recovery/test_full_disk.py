"""Real disks that are small, and full."""

import os
import subprocess

import pytest

from wcdcos import JobFailed
from wcdcos.errors import Unavailable
from wcdcos.testing import System
from wcdcos.testing.integration import kernel_module
from wcdcos_tools.harness.disks import fill

APP = """
@function
async def save(ctx, size: int):
    await ctx.app.collection("c").increment("saves", "count")
    await ctx.app.files.write("file.txt", "x" * size)

@function
async def hog(ctx, size: int):
    for number in range(10_000):
        await ctx.app.collection("c").put(str(number), {"text": "x" * size})

@function
async def water(ctx, seconds: int):
    try:
        await ctx.sleep(seconds)
    finally:
        await ctx.app.collection("c").increment("closed", "count")
        await ctx.action("valve.close_valve")
"""


@pytest.fixture
def disk(tmp_path, request):
    folder = tmp_path / "disk"
    folder.mkdir()
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", f"size={getattr(request, 'param', 4)}m", "small", folder]
    ).returncode:
        pytest.skip("this user may not mount a small disk")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
async def system(disk):
    async with System(disk) as system:
        yield system


async def test_a_job_waits_until_there_is_room_for_its_file(system, install, disk):
    await install(APP)
    job = await system.submit("app.save", {"size": 100_000}, delay=1)
    heard = []
    system.kernel.listen(lambda event: event.kind == "storage" and heard.append(event.data))
    os.posix_fallocate(log := os.open(disk / "wcdcos.db-wal", os.O_RDWR), 0, 1_000_000)
    os.close(log)
    fill(disk)

    await system.clock.advance(minutes=10)
    assert [error.code for error in heard] == ["disk_full"]
    (disk / "ballast").unlink()
    await system.clock.advance(minutes=1)
    await system.kernel.wait(kernel_module().SYSTEM, job)

    assert ((await system.job(job))["state"], heard[1:]) == ("succeeded", [None])
    assert await system.documents("app", "c") == [{"id": "saves", "count": 1}]


async def test_a_file_that_is_too_large_for_the_disk_fails_its_own_job_only(system, install):
    await install(APP)
    with pytest.raises(JobFailed, match="disk is full"):
        await system.run("app.save", size=5_000_000)
    await system.run("app.save", size=10)


@pytest.mark.parametrize("disk", [32], indirect=True)
@pytest.mark.parametrize("size", [20_000, 500_000])
async def test_an_app_cannot_take_the_room_that_others_need(system, install, size):
    await install(APP)
    await install(APP, name="garden")
    await system.submit("garden.water", {"seconds": 60})

    with pytest.raises(JobFailed, match="disk is full"):
        await system.run("app.hog", size=size)

    await system.clock.advance(60)
    assert system.home.calls == [("valve.close_valve", {})]
    await system.call("documents.delete", scope="app:app", collection="c", id="0")


@pytest.mark.parametrize("disk", [32], indirect=True)
async def test_stopping_works_when_something_else_has_filled_the_disk(system, install, disk):
    await install(APP)
    place = {"scope": "app:app", "collection": "c", "id": "old"}
    await system.call("documents.put", **place, data={})
    short, long, unbegun = [
        await system.submit("app.water", {"seconds": seconds}, delay=delay)
        for seconds, delay in ((60, 0), (3600, 0), (1, 3600))
    ]
    fill(disk)

    with pytest.raises(Unavailable, match="disk is full"):
        await system.submit("app.water", {"seconds": 1})
    await system.clock.advance(60)
    assert (await system.job(short))["state"] == "succeeded"
    for call, arguments in (
        ("jobs.cancel", {"job_id": unbegun}),
        ("documents.delete", place),
        ("jobs.cancel", {"job_id": long, "force": True}),
    ):
        fill(disk)
        await system.call(call, **arguments)
    assert len(await system.jobs(state="cancelled")) == 2

    (disk / "ballast").unlink()
    await system.submit("app.water", {"seconds": 1})


async def test_requests_that_fail_during_the_pause_do_not_lengthen_it(system, install, monkeypatch):
    def fail(database):
        raise OSError("The card is gone.")

    await install("@function\nasync def go(ctx): ...")
    job = await system.submit("app.go", delay=1)
    with monkeypatch.context() as patch:
        patch.setattr(kernel_module("core.database").Database, "commit", fail)
        for _ in range(8):
            with pytest.raises(Unavailable, match="Nothing was stored"):
                await system.call("jobs.cancel", job_id=job)
    await system.clock.advance(5)
    assert (await system.job(job))["state"] == "succeeded"

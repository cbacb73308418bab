"""A disk on which files no longer fit while the database still has room of its own."""

import os
import subprocess

import pytest

from wcdcos import JobFailed
from wcdcos.testing import System

APP = """
@function
async def save(ctx, size: int):
    await ctx.app.collection("c").increment("saves", "count")
    await ctx.app.files.write("file.txt", "x" * size)
"""


@pytest.fixture
def disk(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "small", folder]).returncode:
        pytest.skip("this user may not mount a small disk")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
async def system(disk):
    async with System(disk) as system:
        yield system


async def test_a_job_rests_until_there_is_room_for_its_file(system, install, disk):
    await install(APP)
    job = await system.submit("app.save", {"size": 10_000}, delay=1)
    heard = []
    system.kernel.listen(lambda event: event.kind == "storage" and heard.append(event.data))
    os.posix_fallocate(log := os.open(disk / "wcdcos.db-wal", os.O_RDWR), 0, 1_000_000)
    os.close(log)
    free = os.statvfs(disk)
    (disk / "ballast").write_bytes(bytes(free.f_bavail * free.f_frsize))

    await system.clock.advance(minutes=10)
    assert [error.code for error in heard] == ["disk_full"]
    (disk / "ballast").unlink()
    await system.clock.advance(minutes=1)

    assert ((await system.job(job))["state"], heard[1:]) == ("succeeded", [None])
    assert await system.documents("app", "c") == [{"id": "saves", "count": 1}]


async def test_a_file_that_is_too_large_for_the_disk_fails_its_own_job_only(system, install):
    await install(APP)
    with pytest.raises(JobFailed, match="disk is full"):
        await system.run("app.save", size=5_000_000)
    await system.run("app.save", size=10)

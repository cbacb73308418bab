"""Jobs that had begun before versions were stored.

0.2.0 wrote the fixture. Its runs `edited` and `removed` wait, and their files have changed since.
`failed` failed on its second item, and its file is fixed. `send` has a secret in its record.
"""

import shutil
from pathlib import Path

import pytest

from wcdcos.testing import System

FIXTURE = Path(__file__).parents[2] / "fixtures/begun_in_0.2.0"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURE, tmp_path / "old")


@pytest.mark.parametrize("is_edited", [False, True])
async def test_they_carry_on_and_a_retry_runs_the_fixed_step(folder, is_edited):
    if is_edited:
        main = folder / "apps/old/main.py"
        main.write_text(main.read_text().replace("test.send", "test.sent"))
    async with System(folder) as system:
        await system.configure("old", secrets={"key": "hunter2hunter2"})
        [failed] = await system.jobs(function="old.failed")
        await system.call("jobs.retry", job_id=failed["job_id"])
        await system.restart(minutes=1)
        assert {it["state"] for it in await system.jobs() if not it["parent_id"]} == {"succeeded"}
    assert dict(system.home.calls) == {
        "test.fixed": {"n": 2},
        "test.close": {},
        "test.shut": {},
        "test.sent" if is_edited else "test.send": {"header": "Bearer hunter2hunter2"},
    }
    assert len(system.home.calls) == 4


async def test_the_last_good_version_runs_on_if_the_folder_is_broken(folder):
    async with System(folder) as system:
        pass
    (folder / ".cache").mkdir(exist_ok=True)
    (folder / "versions").rename(folder / ".cache/code")
    (folder / "apps/old/main.py").write_text("def (")
    async with System(folder) as system:
        await system.clock.advance(minutes=1)
    assert ("test.close", {}) in system.home.calls
    assert not (folder / ".cache/code").exists()

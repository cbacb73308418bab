"""How workers start and end."""

import asyncio
import gc
import json
import os
import sys
from pathlib import Path

import psutil
import pytest

from custom_components.wcdcos.kernel.process.workers.launch import LaunchError, WorkerSpec
from custom_components.wcdcos.kernel.process.workers.sandbox import launcher
from tests.sandbox.rig import Rig, until_dead

DOOMED_HA = """
import asyncio, sys
from pathlib import Path
from custom_components.wcdcos.kernel.process.workers.sandbox import child
from tests.sandbox.rig import Rig

BUSY = '''
import signal
for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
    signal.signal(number, signal.SIG_IGN)
result = [os.getpid(), os.getcwd()]
try:
    result.append(os.posix_spawn("/bin/sleep", ["sleep", "120"], {}))
except PermissionError:
    pass
'''

async def main():
    child.HAS_SETSIG = sys.argv[3] == "linux"
    app = await Rig(Path(sys.argv[1]), form=sys.argv[2]).start(shipped=True)
    report = await app.run(BUSY)
    app.send("sum(range(10**10))")
    print(__import__("json").dumps(report), flush=True)
    await asyncio.sleep(120)

asyncio.run(main())
"""


@pytest.mark.parametrize(
    ("form", "system"),
    [("namespaces", "linux"), ("landlock", "linux"), ("none", "linux"), ("none", "other")],
)
async def test_a_busy_worker_and_its_descendants_die_with_a_killed_ha(tmp_path, form, system):
    async with Rig(tmp_path, form=form) as rig:
        await rig.start(shipped=True)
    ha = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", DOOMED_HA, tmp_path, form, system),
        cwd=Path(__file__).parents[2],
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        pid, temp, *descendants = json.loads(await ha.stdout.readline())
    finally:
        ha.kill()
        await ha.wait()
    await until_dead(pid, *descendants)

    async with Rig(tmp_path, form=form) as rig:
        await rig.start(shipped=True)
    assert form == "namespaces" or not os.path.exists(temp)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("os._exit(3)", "exit code 3"),
        ("sys.exit(4)", "exit code 4"),
        ("import ctypes; ctypes.string_at(0)", "signal 11 (Segmentation fault)"),
        ("print('hunter2', file=sys.stderr); int('hunter2')", "exit code 1: ValueError"),
    ],
)
async def test_wait_says_what_ended_it_and_repeats_no_secret(rig, code, words):
    app = await rig.start()
    app.send(code)
    assert await app.child.wait() == words
    assert await app.child.reader.read() == b""


async def test_a_worker_that_exits_takes_its_descendants_along(tmp_path):
    async with Rig(tmp_path, form="none") as rig:
        app = await rig.start(shipped=True)
        pid = await app.value("os.posix_spawn('/bin/sleep', ['sleep', '120'], {})")
        app.send("os._exit(0)")
        await until_dead(pid)


async def test_nothing_is_left_when_a_worker_has_been_killed(rig):
    gc.collect()
    me = psutil.Process()
    before = me.num_fds(), me.children()
    app = await rig.start()
    temp = await app.run("open('left', 'w').close(); result = os.environ.get('TMPDIR')")
    app.child.kill()
    app.child.kill()
    assert await app.child.wait() == await app.child.wait() == "stopped"
    assert (me.num_fds(), me.children()) == before
    assert not list(rig.cache.glob("tmp/*"))
    assert temp is None or not os.path.exists(temp)


async def test_a_cancelled_launch_leaves_no_process(rig):
    before = set(psutil.Process().children())
    for delay in (0.005, 0.02, 0.05, 0.1, 0.2):
        launch = asyncio.create_task(rig.launcher.launch(WorkerSpec("garden", rig.code)))
        await asyncio.wait([launch], timeout=delay)
        launch.cancel()
        await asyncio.wait([launch])
        if not launch.cancelled():
            launch.result().kill()
            await launch.result().wait()
    await until_dead(*(process.pid for process in set(psutil.Process().children()) - before))


async def test_a_main_module_that_does_not_load_is_named(tmp_path):
    rig = Rig(tmp_path, form="none", entry="absent")
    child = await rig.launcher.launch(WorkerSpec("home", None, shipped=True))
    assert "No module named 'absent'" in await child.wait()


async def test_the_strongest_form_is_found(tmp_path):
    expected = os.environ.get("WCDCOS_EXPECTED_FORM", "namespaces")
    async with Rig(tmp_path, form=expected) as rig:
        await rig.start()
    assert await Rig(tmp_path).launcher.form() == expected


async def test_without_a_sandbox_only_shipped_apps_start_until_that_is_accepted(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(launcher, "ARCHITECTURES", {})
    async with Rig(tmp_path) as rig:
        assert await rig.launcher.form() == "none"
        await rig.start(shipped=True)
        with pytest.raises(LaunchError, match="garden") as refusal:
            await rig.start()
        assert refusal.value.code == "sandbox_unavailable"
        rig.launcher.unsandboxed = {"garden"}
        await rig.start()

"""The process that forks workers: when it lives, and that it passes nothing on."""

import asyncio
import os
import signal

import psutil

from tests.sandbox.rig import Rig, until_dead

OPEN_FILES = """
result = 0
for number in range(3, 512):
    try:
        os.fstat(number)
        result += 1
    except OSError:
        pass
"""


def zygote_of(app):
    return psutil.Process(app.child.pid).parent()


async def end(app):
    app.child.kill()
    await app.child.wait()


async def test_a_worker_gets_nothing_of_an_earlier_one(rig):
    first = await rig.start(time_zone="Asia/Tokyo")
    open_files = await first.run(OPEN_FILES)
    await first.run("import json; json.mark = 1; os.environ['MARK'] = '1'")
    second = await rig.start()
    assert zygote_of(first) == zygote_of(second) != psutil.Process()
    seen = "[hasattr(__import__('json'), 'mark'), 'MARK' in os.environ, time.timezone]"
    assert await second.value(seen) == [False, False, 0]
    assert await second.run(OPEN_FILES) == open_files
    assert "garden" not in " ".join(zygote_of(second).cmdline())


async def test_it_ends_with_its_last_worker_unless_it_is_kept_warm_and_then_sleeps(tmp_path):
    async with Rig(tmp_path, form="none") as rig:
        app = await rig.start(shipped=True)
        zygote = zygote_of(app)
        await end(app)
        assert not zygote.is_running()

        rig.launcher.keep_warm(True)
        app = await rig.start(shipped=True)
        zygote = zygote_of(app)
        await end(app)
        while zygote.status() != psutil.STATUS_SLEEPING:
            await asyncio.sleep(0.01)
        switches = zygote.num_ctx_switches()
        await asyncio.sleep(0.3)
        assert zygote.num_ctx_switches() == switches
        rig.launcher.keep_warm(False)
        await until_dead(zygote.pid)


async def test_its_death_ends_its_workers_and_the_next_one_starts(tmp_path):
    async with Rig(tmp_path, form="none") as rig:
        rig.launcher.keep_warm(True)
        app = await rig.start(shipped=True)
        os.kill(zygote_of(app).pid, signal.SIGKILL)
        assert await app.child.wait() == "the process that forked it was killed"
        await until_dead(app.child.pid)
        assert await (await rig.start(shipped=True)).value("1 + 1") == 2


async def test_this_python_lets_what_is_preloaded_be_made_immortal(tmp_path):
    async with Rig(tmp_path, form="none") as rig:
        rig.launcher.keep_warm(True)
        app = await rig.start(shipped=True)
        assert await app.value("sys._is_immortal(os.path.join)")
        assert not await app.value("sys._is_immortal(lambda: 1)")


async def test_an_app_gets_its_own_copy_of_a_package_that_is_already_loaded(tmp_path):
    async with Rig(tmp_path, form="none") as rig:
        with (rig.sdk / "puppet.py").open("a") as puppet:
            puppet.write("\ndef preload(everything):\n    import yaml\n")
        rig.launcher.keep_warm(True)
        assert await (await rig.start(shipped=True)).value("'yaml' in sys.modules")
        (rig.code / "yaml.py").write_text("whose = 'own'")
        app = await rig.start(shipped=True)
        await app.run(f"sys.path.append({str(rig.code)!r})")
        assert await app.value("__import__('yaml').whose") == "own"


async def test_what_only_some_apps_need_is_loaded_once_one_does(tmp_path):
    async with Rig(tmp_path, form="none") as rig:
        with (rig.sdk / "puppet.py").open("a") as puppet:
            puppet.write("\ndef preload(everything):\n    everything and __import__('yaml')\n")
        for everything in (False, True):
            rig.launcher.keep_warm(True, everything=everything)
            app = await rig.start(shipped=True)
            assert await app.value("'yaml' in sys.modules") is everything

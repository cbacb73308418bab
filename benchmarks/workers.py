"""What the sandbox costs: a worker's start and its idle memory, in each form, side by side.

A start runs from `launch()` until the real worker has loaded a small app and says so.
"""

import asyncio
import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parent.parent))

from custom_components.wcdcos.kernel.process.workers.launch import LaunchError, WorkerSpec
from custom_components.wcdcos.kernel.process.workers.sandbox import Form, ProcessLauncher
from custom_components.wcdcos.user.wcdcos import abi

ROUNDS = 30
FORMS: tuple[Form, ...] = ("none", "namespaces", "landlock")
APP = """
from wcdcos import Context, function

@function
async def greet(ctx: Context, name: str) -> str:
    return f"Hello {name}"
"""


async def start(launcher: ProcessLauncher, code: Path) -> tuple[float, float, float]:
    """Milliseconds to start, then megabytes resident and megabytes not shared with others."""
    began = time.perf_counter()
    child = await launcher.launch(WorkerSpec("hello", code, shipped=True))
    try:
        child.writer.write(abi.frame([json.dumps(["load", "hello", str(code), False])]))
        messages = []
        while not messages:
            size = int.from_bytes(await child.reader.readexactly(4))
            messages = json.loads(await child.reader.readexactly(size) or "[]")
        elapsed = time.perf_counter() - began
        if messages[0][0] != "ready":
            raise RuntimeError(messages)
        memory = psutil.Process(child.pid).memory_full_info()
        return elapsed * 1000, memory.rss / 1e6, memory.uss / 1e6
    finally:
        child.kill()
        await child.wait()


async def main(config: Path) -> None:
    cache = config / ".cache/wcdcos"
    code = cache / "code/hello"
    code.mkdir(parents=True)
    (code / "main.py").write_text(APP)
    launchers = {}
    for form in FORMS:
        launcher = ProcessLauncher(config, cache, form=form)
        try:
            await start(launcher, code)
        except LaunchError as error:
            print(f"{form} is not available here: {error}")
        else:
            launchers[form] = launcher
    # In turns, so that a busy moment of the machine slows every form alike.
    rounds = [
        {form: await start(launcher, code) for form, launcher in launchers.items()}
        for _ in range(ROUNDS)
    ]
    print(f"Medians of {ROUNDS} starts\nform          start     added  ratio  resident  unshared")
    for form in launchers:
        elapsed, resident, own = (statistics.median(r[form][i] for r in rounds) for i in range(3))
        added = statistics.median(r[form][0] - r["none"][0] for r in rounds)
        ratio = statistics.median(r[form][0] / r["none"][0] for r in rounds)
        print(
            f"{form:<10}{elapsed:6.0f} ms{added:7.0f} ms{ratio:7.2f}{resident:7.1f} MB{own:7.1f} MB"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder)))

"""What the benchmarks share: a real Home Assistant, and a way to print a table."""

import argparse
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from wcdcos_tools.harness import HomeAssistant
from wcdcos_tools.offline import go_offline


def parser_for(doc):
    parser = argparse.ArgumentParser(description=doc)
    parser.add_argument("--folder", help="where the databases go; it must be on a real disk")
    return parser


@contextmanager
def scratch(options):
    """A folder, and no network but loopback. Enter it before starting any thread."""
    go_offline()
    with TemporaryDirectory(dir=options.folder) as folder:
        yield Path(folder)


@contextmanager
def home(folder, app, **options):
    """Home Assistant with wcdcOS, and `app` as the app `bench`."""
    with HomeAssistant(folder, **options) as ha:
        ha.write_app("bench", app)
        ha.start()
        ha.add_integration()
        ha.call("wcdcos.reload")
        yield ha


def run(ha, function, **arguments):
    """Call an exported function as an automation would, and give its result."""
    return ha.call(f"wcdcos.run_bench_{function}", arguments, response=True, timeout=600)["result"]


def seconds_of(work, *arguments, **options):
    began = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - began


def cpu_seconds(pid):
    """Of a process and all that it has started."""
    process, total = psutil.Process(pid), 0
    for each in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(each.cpu_times()[:2])
    return total


def table(heads, rows):
    for row in (heads, ["---"] * len(heads), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)

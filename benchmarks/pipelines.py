"""From an HTTP request to its result, through five steps, beside Node-RED, which stores nothing.

Usage: PYTHONPATH=tools python benchmarks/pipelines.py [--node-red FOLDER]
FOLDER is where `npm install node-red` was run. Each step adds one to a number. Figures are medians
of rounds in which the two take turns.
"""

import asyncio
import json
import statistics
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import aiohttp
import requests
from rig import cpu_seconds, home, parser_for, scratch, table

from wcdcos_tools.harness import wait_until

STEPS = 5
CALLERS = 10
SECONDS = 2
SOURCES = ["inputs.n", *(f"steps.s{n}" for n in range(STEPS))]
PIPELINE = {
    "inputs": {"n": {"selector": {"number": {}}}},
    "steps": {f"s{n}": {"value": f"{{{{ {SOURCES[n]} + 1 }}}}"} for n in range(STEPS)},
    "result": f"{{{{ {SOURCES[-1]} }}}}",
}
APP = {
    "app.yaml": "{api: 1, name: bench}",
    "pipelines/five.yaml": json.dumps(PIPELINE),
}
NODES = [
    {"type": "http in", "url": "/five", "method": "post"},
    *[{"type": "function", "func": "msg.payload.n += 1; return msg;", "outputs": 1}] * STEPS,
    {"type": "http response"},
]
PORT = 18800


@contextmanager
def node_red(installed, folder):
    folder.mkdir()
    nodes = [
        it | {"id": f"n{n}", "z": "tab", "wires": [[f"n{n + 1}"]]} for n, it in enumerate(NODES)
    ]
    (folder / "flows.json").write_text(json.dumps([{"id": "tab", "type": "tab"}, *nodes]))
    settings = {"uiHost": "127.0.0.1", "uiPort": PORT, "httpAdminRoot": False}
    settings |= {"flowFile": "flows.json", "telemetry": {"enabled": False}}
    (folder / "settings.js").write_text(f"module.exports = {json.dumps(settings)}")
    command = ["node", Path(installed, "node_modules/node-red/red.js"), "--userDir", folder]
    url = f"http://127.0.0.1:{PORT}/five"

    def answers():
        with suppress(OSError), requests.Session() as session:
            session.trust_env = False
            return session.post(url, json={"n": 0}).ok

    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(answers, "Node-RED to start")
            yield process.pid, url, {}, lambda answer: answer["n"]
        finally:
            process.kill()


async def load(pid, url, headers, result_of):
    """Runs a second, and the server's milliseconds of processor time for each."""
    runs, cpu, began = 0, cpu_seconds(pid), time.perf_counter()

    async def caller(session):
        nonlocal runs
        while time.perf_counter() < began + SECONDS:
            async with session.post(url, json={"n": (n := runs)}) as response:
                assert result_of(await response.json()) == n + STEPS
            runs += 1

    async with aiohttp.ClientSession(headers=headers, raise_for_status=True) as session:
        await asyncio.gather(*(caller(session) for _ in range(CALLERS)))
    return runs / (time.perf_counter() - began), (cpu_seconds(pid) - cpu) / runs * 1000


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--node-red", metavar="FOLDER")
    options = parser.parse_args()
    with scratch(options) as folder, home(folder / "home", APP) as ha, ExitStack() as stack:
        servers = {
            "wcdcOS": (
                ha.process.pid,
                f"{ha.url}/api/services/wcdcos/run_bench_five?return_response",
                {"Authorization": f"Bearer {ha.token}"},
                lambda answer: answer["service_response"]["result"],
            )
        }
        if options.node_red:
            servers["Node-RED"] = stack.enter_context(node_red(options.node_red, folder / "red"))
        _, *rounds = [
            {name: asyncio.run(load(*server)) for name, server in servers.items()}
            for _ in range(options.rounds + 1)
        ]
    rows = []
    for index, title in enumerate(("Runs/s", "Processor time for each (ms)")):
        ours, *theirs = (statistics.median(it[name][index] for it in rounds) for name in servers)
        beside = [cell for it in theirs for cell in (f"{it:,.1f}", f"{ours / it:.2f}×")]
        rows.append([title, f"{ours:,.1f}", *beside])
    table(["", *servers, *["Ratio"] * len(theirs)], rows)


if __name__ == "__main__":
    main()

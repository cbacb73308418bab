"""From an HTTP request to its result, through five steps, beside Node-RED, which stores nothing.

Usage: PYTHONPATH=tools python benchmarks/pipelines.py [--node-red FOLDER]
FOLDER is where `npm install node-red` was run. Each step adds one to a number. Ratios are to the
last row, from medians of rounds in which all take turns. The callers share the machine.
"""

import asyncio
import json
import statistics
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import aiohttp
import requests
from rig import home, parser_for, scratch, table

from wcdcos_tools.harness import wait_until

STEPS = 5
CALLERS = 10
SECONDS = 1.5
SOURCES = ["inputs.n", *(f"steps.s{n}" for n in range(STEPS))]
MAIN = """
    from wcdcos import function

    @function
    async def add_one(ctx, n: float) -> float:
        return n + 1
"""
SCRIPT = [
    *({"variables": {f"n{n + 1}": f"{{{{ n{n or ''} + 1 }}}}"}} for n in range(STEPS)),
    {"variables": {"answer": {"result": f"{{{{ n{STEPS} }}}}"}}},
    {"stop": "Done", "response_variable": "answer"},
]
CONFIGURATION = json.dumps(
    {"script": {"five": {"mode": "parallel", "max": 99, "sequence": SCRIPT}}}
)
NODES = [
    {"type": "http in", "url": "/five", "method": "post"},
    *[{"type": "function", "func": "msg.payload.n += 1; return msg;", "outputs": 1}] * STEPS,
    {"type": "http response"},
]
PORT = 18800


def pipeline(step):
    steps = {f"s{n}": step(SOURCES[n]) for n in range(STEPS)}
    inputs = {"n": {"selector": {"number": {}}}}
    return json.dumps({"inputs": inputs, "steps": steps, "result": f"{{{{ {SOURCES[-1]} }}}}"})


APP = {
    "app.yaml": "{api: 1, name: bench}",
    "main.py": MAIN,
    "pipelines/values.yaml": pipeline(lambda n: {"value": f"{{{{ {n} + 1 }}}}"}),
    "pipelines/functions.yaml": pipeline(
        lambda n: {"run": "add_one", "with": {"n": f"{{{{ {n} }}}}"}}
    ),
}
ACTIONS = {
    "A pipeline of `value` steps": "wcdcos/run_bench_values",
    "A pipeline of `run` steps": "wcdcos/run_bench_functions",
    "A plain Home Assistant script": "script/five",
}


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
            yield url, {}, lambda answer: answer["n"]
        finally:
            process.kill()


def with_aiohttp(url, headers, result_of):
    async def caller(session):
        runs = 0
        while time.perf_counter() < end:
            async with session.post(url, json={"n": runs}) as response:
                assert result_of(await response.json()) == runs + STEPS
            runs += 1
        return runs

    async def callers():
        async with aiohttp.ClientSession(headers=headers, raise_for_status=True) as session:
            return sum(await asyncio.gather(*(caller(session) for _ in range(CALLERS))))

    end = (began := time.perf_counter()) + SECONDS
    return asyncio.run(callers()) / (time.perf_counter() - began)


def with_requests(url, headers, result_of):
    def caller(_):
        runs = 0
        with requests.Session() as session:
            session.trust_env = False
            while time.perf_counter() < end:
                answer = session.post(url, json={"n": runs}, headers=headers).json()
                assert result_of(answer) == runs + STEPS
                runs += 1
        return runs

    end = (began := time.perf_counter()) + SECONDS
    with ThreadPoolExecutor(CALLERS) as threads:
        return sum(threads.map(caller, range(CALLERS))) / (time.perf_counter() - began)


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--node-red", metavar="FOLDER")
    options = parser.parse_args()
    clients = {"aiohttp": with_aiohttp, "requests": with_requests}
    with ExitStack() as stack:
        folder = stack.enter_context(scratch(options))
        ha = stack.enter_context(home(folder / "home", APP, configuration=CONFIGURATION))
        servers = {
            name: (
                f"{ha.url}/api/services/{action}?return_response",
                {"Authorization": f"Bearer {ha.token}"},
                lambda answer: answer["service_response"]["result"],
            )
            for name, action in ACTIONS.items()
        }
        if options.node_red:
            servers["Node-RED"] = stack.enter_context(node_red(options.node_red, folder / "red"))
        _, *rounds = [
            {(name, it): clients[it](*servers[name]) for name in servers for it in clients}
            for _ in range(options.rounds + 1)
        ]
    rates = {key: statistics.median(it[key] for it in rounds) for key in rounds[0]}
    *_, peer = servers

    def cells(name, client):
        return f"{rates[name, client]:,.0f}", f"{rates[name, client] / rates[peer, client]:.2f}×"

    table(
        ["Runs/s", *(head for it in clients for head in (f"From {it}", "Ratio"))],
        [[name, *(cell for it in clients for cell in cells(name, it))] for name in servers],
    )


if __name__ == "__main__":
    main()

"""Machines set up unlike this one: other rights for HA, another name server."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.sandbox.rig import needs_uids

HERE = Path(__file__).parent
LOOK_UP = """
import asyncio, sys
from pathlib import Path
from tests.sandbox.rig import Rig

class NameServer(asyncio.DatagramProtocol):
    def connection_made(self, transport):
        self.transport = transport

    def datagram_received(self, query, sender):
        question = query[12 : query.index(0, 12) + 5]
        header = bytes.fromhex("8180 0001 0001 0000 0000")
        record = bytes.fromhex("c00c 0001 0001 0000003c 0004 7f000007")
        self.transport.sendto(query[:2] + header + question + record, sender)

async def main():
    await asyncio.get_running_loop().create_datagram_endpoint(NameServer, ("127.0.0.2", 53))
    async with Rig(Path.cwd(), form=sys.argv[1]) as rig:
        app = await rig.start(network=True)
        print(await app.value("socket.gethostbyname('weather.test')"))

asyncio.run(main())
"""


@needs_uids
@pytest.mark.parametrize(
    ("installation", "forms"),
    [
        ("ordinary_user", "namespaces or landlock"),
        ("unprivileged_container", "landlock"),
        ("root_of_a_user_namespace", "namespaces"),
    ],
)
def test_the_guards_hold(installation, forms):
    chosen = f"(({forms}) and (test_guards or standard_library or nothing_is_left)) or strongest"
    with tempfile.TemporaryDirectory() as temp:
        os.chmod(temp, 0o1777)
        run = subprocess.run(
            [
                *(sys.executable, HERE / "installation.py", installation, sys.executable),
                *("-m", "pytest", HERE, "-q", "-k", chosen, f"--confcutdir={HERE}"),
                *("-p", "asyncio", "-p", "timeout", "-p", "no:cacheprovider"),
            ],
            cwd=HERE.parents[1],
            env={
                "TMPDIR": temp,
                "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
                "WCDCOS_EXPECTED_FORM": forms.split()[0],
            },
            capture_output=True,
            text=True,
        )
    assert run.returncode == 0, run.stdout + run.stderr
    if "skipped" in run.stdout:
        pytest.skip("this machine lacks a form")


@needs_uids
async def test_an_app_with_network_asks_the_name_server(rig, tmp_path):
    await rig.start()
    (tmp_path / "resolv.conf").write_text("nameserver 127.0.0.2\n")
    run = subprocess.run(
        [
            *(sys.executable, HERE / "installation.py", "own_name_server"),
            *(sys.executable, "-c", LOOK_UP, await rig.launcher.form()),
        ],
        cwd=tmp_path,
        env={"PYTHONPATH": str(HERE.parents[1])},
        capture_output=True,
        text=True,
    )
    assert run.stdout == "127.0.0.7\n", run.stderr

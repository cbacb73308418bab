"""Real nodes for tests and benchmarks, on loopback or each in a network namespace of its own."""

import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil

import wcdcos

from .instance import HomeAssistant
from .waiting import wait_until

_FLOWS = "/api/config/config_entries/subentries/flow"
# Set aside for benchmarks by RFC 2544.
_NETWORK = "198.18.0"


class Node:
    """A `wcdcos node` process. Its keys and its cache lie in `folder`."""

    def __init__(self, folder: Path, *arguments: str, machine: Machine | None = None) -> None:
        self.folder = folder
        host = machine.address if machine else "127.0.0.1"
        self._command = [*(machine.enter if machine else ()), sys.executable, "-m", "wcdcos_tools"]
        self._command += ["node", "--host", host, "--name", folder.name, *arguments]
        folder.mkdir(parents=True, exist_ok=True)
        self.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        paths = Path(wcdcos.__file__).parents[1], Path(__file__).parents[2]
        env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))}
        env |= {f"XDG_{it.upper()}_HOME": str(self.folder / it) for it in ("state", "cache")}
        with (self.folder / "output").open("wb") as log:
            self.process = subprocess.Popen(self._command, env=env, stdout=log, stderr=log)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def output(self) -> str:
        return (self.folder / "output").read_text()

    def wait_for(self, words: str) -> str:
        """What follows these words in its output, up to the end of their line."""

        def find() -> bool:
            if (
                not (found := words in (output := self.output()))
                and self.process.poll() is not None
            ):
                raise RuntimeError(f"The node has ended:\n{output}")
            return found

        wait_until(find, f'"{words}" from the node')
        return self.output().partition(words)[2].partition("\n")[0]

    @property
    def code(self) -> str:
        return self.wait_for("Pairing code: ")

    def working(self) -> list[int]:
        """The sandboxes in which a step has a file open whose name ends with ".busy"."""
        found = []
        for child in psutil.Process(self.process.pid).children(recursive=True):
            with suppress(OSError):
                if any(
                    ".busy" in os.readlink(it) for it in Path(f"/proc/{child.pid}/fd").iterdir()
                ):
                    found.append(child.pid)
        return found


class Machine:
    """A network namespace, with a cable to a switch in ours. Call `go_offline` first."""

    def __init__(self, number: int) -> None:
        names = {name for _, name in socket.if_nameindex()}
        if any(name != "lo" and not name.startswith("wcdcos") for name in names):
            raise RuntimeError("This would change a real network.")
        if "wcdcos" not in names:
            _ip("link add wcdcos type bridge", f"addr add {_NETWORK}.254/24 dev wcdcos")
            _ip("link set wcdcos up")
        self.address, self._cable = f"{_NETWORK}.{number}", f"wcdcos{number}"
        # It holds the namespace for as long as our end of its input is open.
        self._holder = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "echo; exec cat"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self._holder.stdout and self._holder.stdout.readline()
        self.enter = ["nsenter", f"--net=/proc/{self._holder.pid}/ns/net"]
        _ip(f"link add {self._cable} type veth peer name eth0 netns {self._holder.pid}")
        _ip(f"link set {self._cable} up")
        inside = f"addr add {self.address}/24 dev eth0", "link set eth0 up", "link set lo up"
        _ip(*inside, through=self.enter)
        self.plug_in()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        _ip(f"link delete {self._cable}")
        self._holder.communicate()

    def cut_off(self) -> None:
        """Packets are lost, and neither side is told."""
        _ip(f"link set {self._cable} nomaster")

    def plug_in(self) -> None:
        _ip(f"link set {self._cable} master wcdcos")


def _ip(*commands: str, through: list[str] | None = None) -> None:
    for command in commands:
        subprocess.run([*(through or ()), "ip", *command.split()], check=True)


def pair(ha: HomeAssistant, code: str) -> Any:
    """Fill in the form of the subentry `cluster`, and give the flow's answer."""
    form = ha.rest("POST", _FLOWS, {"handler": [_entry_id(ha), "cluster"]})
    return ha.rest("POST", f"{_FLOWS}/{form['flow_id']}", {"code": code})


def unpair(ha: HomeAssistant) -> None:
    entry = {"entry_id": _entry_id(ha)}
    for it in ha.command("config_entries/subentries/list", **entry):
        if it["subentry_type"] == "cluster":
            ha.command("config_entries/subentries/delete", subentry_id=it["subentry_id"], **entry)


def _entry_id(ha: HomeAssistant) -> str:
    return str(ha.command("config_entries/get", domain="wcdcos")[0]["entry_id"])

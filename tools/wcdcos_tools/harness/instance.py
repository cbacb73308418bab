"""One Home Assistant process and its config folder."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self

import jwt
import psutil
from homeassistant.const import RESTART_EXIT_CODE

from ..paths import INTEGRATION
from . import accounts, config_folder
from .client import Client
from .config_folder import Files
from .waiting import TIMEOUT, wait_until


class HomeAssistant(Client):
    """A real Home Assistant with wcdcOS installed, and a client logged in as its owner.

    It has no discovery and listens on loopback only. To boot quickly it sets up just the frontend,
    automations, scripts and what `configuration` names, unless `default_integrations` is set.
    `components` are folders of further custom integrations, and `env` adds to its environment.
    """

    username = "owner"

    def __init__(
        self,
        folder: Path,
        *,
        configuration: str = "",
        components: Iterable[Path] = (),
        default_integrations: bool = False,
        env: Mapping[str, str] | None = None,
    ) -> None:
        self.port = _free_port()
        super().__init__(f"http://127.0.0.1:{self.port}")
        self.password = secrets.token_urlsafe(9)
        self.config = folder / "config"
        self._log = folder / "output.log"
        self._process: subprocess.Popen[bytes] | None = None
        self._users: list[Client] = []
        self._skipped = 0.0

        # `file_upload` wipes a folder of a fixed name in TMPDIR.
        (folder / "tmp").mkdir(parents=True)
        self.env = {"TMPDIR": str(folder / "tmp"), **(env or {})}
        if not default_integrations:
            self.env["WCDCOS_ESSENTIALS_ONLY"] = "1"

        config_folder.prepare(self.config, self.port)
        self.write_files({"configuration.yaml": configuration})
        shutil.copytree(INTEGRATION, self.config / "custom_components" / "wcdcos")
        for component in components:
            shutil.copytree(component, self.config / "custom_components" / component.name)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            # Coverage writes its figures only at a clean exit.
            if self._process and "COVERAGE_PROCESS_START" in os.environ:
                self.stop()
        finally:
            self.kill()

    def write_files(self, files: Files) -> None:
        """Write files by their paths in the config folder. Text is dedented."""
        config_folder.write_files(self.config, files)

    def write_app(self, name: str, files: Files) -> None:
        """Write an app's files. To wait until they have loaded, call `wcdcos.reload`."""
        config_folder.write_files(self.config / "wcdcos" / "apps" / name, files)

    def start(self, after: float = 0) -> None:
        """Boot, as if `after` more seconds had passed, and return once it has started."""
        self._skipped += after
        self._spawn()
        self.wait_until_running()

    def wait_until_running(self) -> None:
        """Wait for the end of a boot, through any restarts that Home Assistant asks for."""
        wait_until(self._is_running, "Home Assistant to start")
        if self.command("get_config")["recovery_mode"]:
            raise RuntimeError(f"Home Assistant is in recovery mode:\n{self.log()}")
        self._wait_until_login_saved(self)

    def wait_for_exit(self, timeout: float | None = TIMEOUT) -> int:
        """Wait for the process to end, and return its exit code."""
        code = self.process.wait(timeout)
        if self.process.stdin:
            self.process.stdin.close()
        for client in (self, *self._users):
            client.disconnect()
        return code

    def stop(self) -> int:
        """Shut down cleanly, and return the exit code."""
        self.process.terminate()
        return self.wait_for_exit()

    def kill(self) -> None:
        """Send SIGKILL to Home Assistant's own process and no other."""
        if self._process:
            self._process.kill()
            self.wait_for_exit()

    def restart(self) -> None:
        self.stop()
        self.start()

    def add_integration(self, domain: str = "wcdcos", *answers: dict[str, object]) -> str:
        """Go through a config flow with one answer for each form, and return the entry's id."""
        flows, remaining = "/api/config/config_entries/flow", list(answers or [{}])
        step = self.rest("POST", flows, {"handler": domain})
        while step["type"] == "form" and remaining:
            step = self.rest("POST", f"{flows}/{step['flow_id']}", remaining.pop(0))
        if step["type"] != "create_entry" or step["result"]["state"] != "loaded":
            raise RuntimeError(f"{domain} was not set up: {step}\n{self.log()}")
        entry_id: str = step["result"]["entry_id"]
        self._wait_until_saved("core.config_entries", entry_id)
        return entry_id

    def add_user(self, username: str, admin: bool = False) -> Client:
        """Make another user with the owner's password, and return a client logged in as them."""
        group = "system-admin" if admin else "system-users"
        user = Client(self.url, accounts.add_user(self, username, self.password, group))
        self._users.append(user)
        self._wait_until_login_saved(user)
        return user

    def log(self) -> str:
        """All that Home Assistant has logged and printed, over all of its starts."""
        return self._log.read_text(errors="replace")

    @property
    def process(self) -> subprocess.Popen[bytes]:
        if not self._process:
            raise RuntimeError("Home Assistant has not been started")
        return self._process

    def worker_pids(self) -> list[int]:
        """Every live descendant of Home Assistant. A sandboxed worker may count more than once."""
        pids = []
        for child in psutil.Process(self.process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                if child.status() != psutil.STATUS_ZOMBIE:
                    pids.append(child.pid)
        return pids

    def _spawn(self) -> None:
        boot = Path(__file__).with_name("boot.py")
        options = ["--config", str(self.config), "--skip-pip", "--log-no-color"]
        # With our PYTHONPATH it would find the checkout instead of the installed copy, and
        # without cached bytecode most of a boot goes into compiling.
        unwanted = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
        env = {name: value for name, value in os.environ.items() if name not in unwanted}
        with self._log.open("ab") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", boot, *options],
                cwd=self.config,
                env=env | self.env | {"WCDCOS_SKIPPED_SECONDS": str(self._skipped)},
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def _is_running(self) -> bool:
        if self.process.poll() is not None:
            if (code := self.wait_for_exit()) != RESTART_EXIT_CODE:
                raise RuntimeError(f"Home Assistant exited with code {code}:\n{self.log()}")
            self._spawn()
        try:
            if not self.token:
                if not self.request("GET", "/api/onboarding").ok:
                    return False
                self.token = accounts.onboard(self.url, self.username, self.password)
            answer = self.request("GET", "/api/core/state")
        except OSError:
            return False
        return answer.ok and answer.json()["state"] == "RUNNING"

    def _wait_until_login_saved(self, client: Client) -> None:
        claims = jwt.decode(client.token, options={"verify_signature": False})
        self._wait_until_saved("auth", claims["iss"])

    def _wait_until_saved(self, store: str, text: str) -> None:
        """Home Assistant delays its writes, and a kill that came sooner would undo our set-up."""
        path = self.config / ".storage" / store
        wait_until(lambda: path.exists() and text in path.read_text(), f"{path} to be saved")


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])

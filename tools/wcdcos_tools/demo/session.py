"""Start Home Assistant, run the accounting job, show the ledger and stay open."""

import signal
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from homeassistant.const import RESTART_EXIT_CODE
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from ..commands import CommandError
from ..harness import Client, CommandFailed, HomeAssistant
from ..harness.client import Json
from ..paths import EXAMPLES
from .ledger import print_ledger

PIPED_WIDTH = 240

# Home Assistant's editors write these files, and load nothing that is not included here.
_EDITABLE = """
automation: !include automations.yaml
script: !include scripts.yaml
scene: !include scenes.yaml
input_boolean: {motion: {name: Motion in the hall, icon: "mdi:motion-sensor"}}
"""


def run_demo(source: Path, once: bool) -> None:
    files = household_files(source) | _read(EXAMPLES / "apps", "wcdcos/apps")
    automations = (EXAMPLES / "automations.yaml").read_bytes()
    files |= {"automations.yaml": automations, "scripts.yaml": b"", "scenes.yaml": b""}
    configuration = (EXAMPLES / "devices.yaml").read_text() + _EDITABLE
    console = Console(highlight=False, width=None if sys.stdout.isatty() else PIPED_WIDTH)
    # The folder holds a copy of the user's bank data, so every way out must remove it.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    with (
        TemporaryDirectory(prefix="wcdcos-demo-") as folder,
        HomeAssistant(Path(folder), configuration=configuration, default_integrations=True) as ha,
    ):
        ha.write_files(files)
        try:
            console.print("Starting Home Assistant")
            ha.start()
            ha.add_integration()
            result = _sync(ha, console)
            print_ledger(console, _transactions(ha), result["problems"])
            if source == EXAMPLES / "household":
                _print_october(ha, console)
            if not once:
                _stay_open(ha, console)
        except (CommandFailed, ConnectionError, RuntimeError, TimeoutError) as error:
            raise CommandError(error) from error
        ha.stop()


def household_files(source: Path) -> dict[str, bytes]:
    """The statements and mail in a folder, by their place in Home Assistant's config folder."""
    files: dict[str, bytes] = {}
    try:
        for folder in source.iterdir():
            if (name := folder.name.lower()) in ("statements", "mail"):
                files |= _read(folder, f"wcdcos/files/accounting/{name}")
    except OSError as error:
        raise CommandError(f"Cannot read {error.filename}: {error.strerror}") from error
    if not files:
        raise CommandError(
            f"{source} has no files in statements/ or mail/. Put bank exports in "
            "statements/<account>/, and .eml or .mbox files in mail/."
        )
    return files


def _read(folder: Path, destination: str) -> dict[str, bytes]:
    return {
        f"{destination}/{path.relative_to(folder)}": path.read_bytes()
        for path in folder.rglob("*", recurse_symlinks=True)
        if path.is_file()
    }


def _sync(ha: Client, console: Console) -> Json:
    submitted = ha.call("wcdcos.submit_job", {"function": "accounting.sync"}, response=True)
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as bar:
        task = bar.add_task("Reading statements and mail", total=None)
        while True:
            job = ha.call("wcdcos.get_job", {"job_id": submitted["job_id"]}, response=True)
            if progress := job["progress"]:
                bar.update(task, completed=progress["done"], total=progress["total"])
            if job["state"] in ("succeeded", "failed", "cancelled"):
                break
            time.sleep(0.1)
    if job["state"] != "succeeded":
        cause = job["error"]["message"] if job["error"] else job["state"]
        raise CommandError(f"accounting.sync did not succeed: {cause}")
    result: Json = job["result"]
    return result


def _print_october(ha: Client, console: Console) -> None:
    """The example's checking account names no currency, so this answers as its owner would."""
    ha.command("config/core/update", currency="USD")
    answer = {"account": "checking-4417", "currency": "USD"}
    ha.call("wcdcos.run_accounting_set_currency", answer, response=True)
    october = ha.call("wcdcos.run_accounting_totals", {"month": "2026-10"}, response=True)
    console.print(f"Spent in October: {october['result']['spent_text']}")


def _transactions(ha: Client) -> list[Json]:
    query = {"scope": "app:accounting", "collection": "transactions", "limit": 1000}
    page = ha.call("wcdcos.get_documents", query, response=True)
    transactions: list[Json] = page["documents"]
    while page["cursor"]:
        page = ha.call("wcdcos.get_documents", query | {"cursor": page["cursor"]}, response=True)
        transactions += page["documents"]
    return transactions


def _stay_open(ha: HomeAssistant, console: Console) -> None:
    console.print(
        f"\nHome Assistant is open at {ha.url}\n"
        f"  Username: {ha.username}\n"
        f"  Password: {ha.password}\n"
        f"  Config folder: {ha.config}\n"
        f"\nTo see an automation survive a restart, make it durable at {ha.url}/wcdcos,\n"
        "turn on Motion in the hall, and restart Home Assistant. The light still goes off.\n\n"
        "Press Ctrl-C to stop it and delete that folder.",
        markup=False,
    )
    try:
        while (code := ha.wait_for_exit(timeout=None)) == RESTART_EXIT_CODE:
            ha.start()
    except KeyboardInterrupt:
        return
    if code:
        raise CommandError(f"Home Assistant exited with code {code}:\n{ha.log()}")

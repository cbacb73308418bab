"""The contracts in .importlinter catch what they are there for."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
INTEGRATION = "custom_components/wcdcos"
REFUSED = {
    "kernel/core/upwards": "if False:\n    from ..storage import files",
    "kernel/process/jobs/upwards": "from ..workers import pool",
    "kernel/core/uses_context": "from ...user.wcdcos import Context",
    "kernel/core/uses_bridge": "from ... import bridge",
    "kernel/core/uses_ha": "def late():\n    import homeassistant.core",
    "bridge/uses_platform": "from .. import sensor",
    "bridge/past_facade": "from ..kernel.system import System",
    "bridge/uses_public_name": "import wcdcos",
    "uses_app": "from .apps.accounting import main",
    "uses_worker": "from .user.wcdcos import worker",
    "user/wcdcos/uses_kernel": "from ... import kernel",
    "user/wcdcos/uses_ha": "import homeassistant",
    "user/wcdcos/flows/upwards": "from .. import worker",
    "apps/accounting/uses_kernel": "from ... import kernel",
    "apps/accounting/uses_bridge": "from ... import bridge",
}
ALLOWED = {
    "kernel/core/uses_abi": "from ...user.wcdcos import abi",
    "bridge/uses_worker": "from ..user.wcdcos import worker",
    "apps/accounting/uses_sdk": "from wcdcos import Context",
}


def test_imports_point_one_way(tmp_path):
    shutil.copytree(
        ROOT / INTEGRATION, tmp_path / INTEGRATION, ignore=shutil.ignore_patterns("__pycache__")
    )
    for module, line in (REFUSED | ALLOWED).items():
        (tmp_path / INTEGRATION / f"{module}.py").write_text(line)
    command = [Path(sys.executable).with_name("lint-imports"), "--config", ROOT / ".importlinter"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout.split()
    named = {it for it in REFUSED | ALLOWED if f"{INTEGRATION}/{it}".replace("/", ".") in report}
    assert named == set(REFUSED)


def test_the_bridge_runs_no_work_of_its_own_in_the_kernel():
    """It would skip the syscall table, and no import shows it."""
    files = (ROOT / INTEGRATION / "bridge").rglob("*.py")
    assert [it.name for it in files if re.search(r"kernel\.(run|writer)\b", it.read_text())] == []

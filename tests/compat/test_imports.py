"""What only some homes need is not in every Home Assistant's memory."""

import subprocess
import sys
from pathlib import Path

LAZY = "wcdcos.worker", "flows.pipelines", "flows.agents.run", "dulwich", "bs4"


def test_the_integration_loads_no_worker_and_no_pipeline():
    code = "import sys, homeassistant, custom_components.wcdcos; print(*sys.modules)"
    root = Path(__file__).parents[2]
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True).split()
    assert "custom_components.wcdcos.kernel" in loaded
    assert [name for name in loaded if any(it in name for it in LAZY)] == []

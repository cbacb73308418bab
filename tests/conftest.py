"""Every test runs offline, however pytest was started."""

import os
from importlib.util import find_spec

from wcdcos_tools.offline import go_offline

ISOLATED = go_offline()

# The in-process tests need a plugin that pins another Home Assistant; see scripts/test.
collect_ignore = [] if find_spec("pytest_homeassistant_custom_component") else ["ha"]


def pytest_report_header():
    return f"network: {'loopback only' if ISOLATED else 'not isolated (no namespaces here)'}"


def pytest_xdist_auto_num_workers():
    # Tests wait for other processes a quarter of the time, which one more worker fills.
    return os.process_cpu_count() + 1

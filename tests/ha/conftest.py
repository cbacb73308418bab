"""Quick tests inside the oldest Home Assistant that is supported."""

import pytest

# The plugin's config folder has a `custom_components` package too. The first import wins.
from custom_components.wcdcos.bridge.setup import lifecycle
from custom_components.wcdcos.kernel.process.workers.sandbox import ProcessLauncher
from wcdcos.testing.workers import InlineLauncher


@pytest.fixture
def hass_config_dir(hass_tmp_config_dir):
    """Give each test a config folder of its own, since wcdcOS writes there."""
    return hass_tmp_config_dir


@pytest.fixture(autouse=True)
def _custom_integrations(enable_custom_integrations):
    """Let Home Assistant load wcdcOS."""


@pytest.fixture
def inline_workers(monkeypatch):
    """Apps run in the test's own loop, and none is shipped."""
    inline = InlineLauncher([])
    monkeypatch.setattr(ProcessLauncher, "launch", lambda self, spec: inline.launch(spec))
    monkeypatch.setattr(lifecycle, "_SHIPPED_APPS", None)
    yield
    inline.forget_imports()

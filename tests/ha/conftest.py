"""Quick tests inside the oldest Home Assistant that is supported."""

import pytest

# The plugin's config folder has a `custom_components` package too. The first import wins.
import custom_components.wcdcos  # noqa: F401


@pytest.fixture
def hass_config_dir(hass_tmp_config_dir):
    """Give each test a config folder of its own, since wcdcOS writes there."""
    return hass_tmp_config_dir


@pytest.fixture(autouse=True)
def _custom_integrations(enable_custom_integrations):
    """Let Home Assistant load wcdcOS."""

"""What bridge/compat relies on. These tests run on the oldest and on the newest Home Assistant."""

from importlib.util import find_spec

import pytest
from homeassistant import auth, bootstrap, config_entries, core, loader

if find_spec("pytest_homeassistant_custom_component"):

    @pytest.fixture
    def hass_config_dir(hass_tmp_config_dir):
        return hass_tmp_config_dir

else:
    # That plugin pins one release, so the newest has no `hass` fixture.
    @pytest.fixture
    async def hass(tmp_path):
        hass = core.HomeAssistant(str(tmp_path))
        hass.config.skip_pip = True
        loader.async_setup(hass)
        hass.config_entries = config_entries.ConfigEntries(hass, {})
        await bootstrap.async_load_base_functionality(hass)
        hass.auth = await auth.auth_manager_from_config(hass, [], [])
        yield hass
        await hass.async_stop(force=True)

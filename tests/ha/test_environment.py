import json
from pathlib import Path

from homeassistant.const import __version__
from homeassistant.setup import async_setup_component

USED_BY_WCDCOS = [
    "homeassistant",
    "ai_task",
    "automation",
    "calendar",
    "conversation",
    "diagnostics",
    "file_upload",
    "frontend",
    "panel_custom",
    "repairs",
    "script",
]


def test_these_tests_run_on_the_minimum_version_in_hacs_json():
    hacs = json.loads((Path(__file__).parents[2] / "hacs.json").read_text())
    assert hacs["homeassistant"] == __version__


async def test_the_integrations_that_wcdcos_uses_can_load(hass):
    for domain in USED_BY_WCDCOS:
        assert await async_setup_component(hass, domain, {}), domain

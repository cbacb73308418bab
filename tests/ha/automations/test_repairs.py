"""Repairs, through the flows that Home Assistant's own pages use."""

from pathlib import Path

import pytest
from homeassistant.helpers import issue_registry as ir

from custom_components.wcdcos import backup
from custom_components.wcdcos.kernel import Kernel
from custom_components.wcdcos.user.wcdcos.errors import Unavailable


def repairs(home):
    issues = ir.async_get(home.hass).issues
    return {id: it.translation_key for (domain, id), it in issues.items() if domain == "wcdcos"}


async def fix(home, issue_id, **answers):
    flows = home.hass.data["repairs"]["flow_manager"]
    form = await flows.async_init("wcdcos", data={"issue_id": issue_id})
    return await flows.async_configure(form["flow_id"], answers)


@pytest.fixture
async def salvaged(home):
    """The id of a job that is held after a salvage."""
    job = await home.act("submit_job", function="garden.soak")
    await home.until(lambda: home.jobs(state="waiting"), hurry=False)
    await home.hass.config_entries.async_unload(home.entry.entry_id)
    with Path(home.hass.config.path("wcdcos/wcdcos.db")).open("r+b") as file:
        file.write(bytes(100))
    await home.hass.config_entries.async_setup(home.entry.entry_id)
    assert repairs(home) == {"incident:database": "database_salvaged"}
    return job["job_id"]


async def test_a_restore_is_told_beside_an_open_salvage_and_one_decision_ends_both(home, salvaged):
    await backup.async_pre_backup(home.hass)
    # A restore brings back the backup's mark, and not its twin in the cache.
    Path(home.hass.config.cache_path("wcdcos/backup-under-way")).unlink()
    await home.reload_entry()
    assert repairs(home) == {
        "incident:database": "database_salvaged",
        "incident:backup": "backup_restored",
    }

    await fix(home, "incident:backup", decision="cancel")

    assert repairs(home) == {}
    assert (await home.act("wait_for_job", job_id=salvaged))["state"] == "cancelled"


async def test_a_decision_that_cannot_be_stored_says_why_and_stays_open(
    home, salvaged, monkeypatch
):
    async def refuse(*arguments, **options):
        raise Unavailable("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(Kernel, "call", refuse)
        result = await fix(home, "incident:database", decision="run")

    assert result["reason"] == "failed"
    assert "The disk is full." in result["description_placeholders"]["cause"]
    assert list(repairs(home)) == ["incident:database"]

"""What a real process cannot be brought to show: failures from within, and start-up's stages."""

import asyncio
import sqlite3
from datetime import date, time, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from homeassistant.config_entries import ConfigEntryState
from homeassistant.const import EVENT_HOMEASSISTANT_STARTED
from homeassistant.core import Context, CoreState
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.helpers import issue_registry as ir
from homeassistant.helpers.service import async_get_all_descriptions
from homeassistant.setup import async_setup_component
from pytest_homeassistant_custom_component.common import MockConfigEntry, get_system_health_info

from custom_components.wcdcos.bridge.actions import fields
from custom_components.wcdcos.bridge.setup import features, identities, loading
from custom_components.wcdcos.kernel.core.database import Database
from custom_components.wcdcos.kernel.process.workers.sandbox import launcher
from custom_components.wcdcos.repairs import async_create_fix_flow

MAIN = "from wcdcos import function\n@function\nasync def hello(ctx):\n    return 'hi'\n"


@pytest.fixture
async def entry(hass):
    assert await async_setup_component(hass, "homeassistant", {})
    entry = MockConfigEntry(domain="wcdcos")
    entry.add_to_hass(hass)
    yield entry
    await hass.config_entries.async_unload(entry.entry_id)


@pytest.fixture
def ask(hass):
    def ask(action, user_id=None, **data):
        context = Context(user_id=user_id)
        return hass.services.async_call("wcdcos", action, data, True, context, None, True)

    return ask


def write_app(hass, name):
    folder = Path(hass.config.path("wcdcos/apps", name))
    folder.mkdir(parents=True)
    (folder / "app.yaml").write_text(f"api: 1\nname: {name}\nexports: {{hello: {{}}}}")
    (folder / "main.py").write_text(MAIN)
    return folder


def repairs(hass):
    issues = ir.async_get(hass).issues
    return {id: it.translation_key for (domain, id), it in issues.items() if domain == "wcdcos"}


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


async def test_the_flow_asks_nothing_and_removal_takes_the_apps_users_but_no_data(hass):
    assert await async_setup_component(hass, "homeassistant", {})
    first = await hass.config_entries.flow.async_init("wcdcos", context={"source": "user"})
    second = await hass.config_entries.flow.async_init("wcdcos", context={"source": "user"})
    assert first["result"].state is ConfigEntryState.LOADED
    assert second["reason"] == "single_instance_allowed"

    user = await identities.app_user(hass, "garden")
    assert not user.is_admin and user is await identities.app_user(hass, "garden")
    ir.async_create_issue(
        hass,
        "wcdcos",
        "connection:1",
        is_fixable=False,
        is_persistent=True,
        severity=ir.IssueSeverity.ERROR,
        translation_key="connection_needs_user",
    )
    await hass.config_entries.async_remove(first["result"].entry_id)
    assert repairs(hass) == {}
    assert await hass.auth.async_get_user(user.id) is None
    assert Path(hass.config.path("wcdcos/wcdcos.db")).exists()


async def test_every_action_and_field_is_described(hass, entry):
    await hass.config_entries.async_setup(entry.entry_id)
    described = (await async_get_all_descriptions(hass))["wcdcos"]
    for name, action in hass.services.async_services_for_domain("wcdcos").items():
        shown = {}
        for key, field in described[name]["fields"].items():
            shown |= field.get("fields", {key: field})
        assert all("selector" in field for field in shown.values()), name
        if taken := getattr(action.schema, "schema", None):
            # An action's job is detached anyway.
            assert set(map(str, taken)) - {"detach"} == set(shown), name


async def test_jobs_are_stored_during_start_up_and_run_after_it(hass, entry, ask):
    write_app(hass, "app")
    hass.set_state(CoreState.starting)
    await hass.config_entries.async_setup(entry.entry_id)
    job = await ask("submit_job", function="app.hello")
    assert (await ask("get_job", **job))["waiting_for"] == [{"kind": "start"}]
    hass.set_state(CoreState.running)
    hass.bus.async_fire(EVENT_HOMEASSISTANT_STARTED)
    assert (await ask("wait_for_job", **job))["result"] == "hi"


async def test_a_later_set_up_has_its_exports_without_waiting_for_apps(
    hass, entry, ask, monkeypatch
):
    monkeypatch.setattr(loading, "_FIRST_LOAD_SECONDS", None)
    write_app(hass, "app")
    await hass.config_entries.async_setup(entry.entry_id)
    await hass.config_entries.async_unload(entry.entry_id)
    (write_app(hass, "stuck") / "main.py").write_text("import time\ntime.sleep(999)")
    await hass.config_entries.async_setup(entry.entry_id)
    assert hass.services.has_service("wcdcos", "run_app_hello")
    assert (await ask("run_app_hello"))["result"] == "hi"
    assert "stuck" not in entry.runtime_data.kernel.problems


async def test_a_feature_that_fails_stops_no_other(hass, entry, ask, monkeypatch, caplog):
    async def fail(*arguments):
        raise RuntimeError("out of order")

    broken = SimpleNamespace(__name__="broken", async_setup=fail, async_setup_entry=fail)
    listed = [broken, *features.FEATURES]
    monkeypatch.setattr("custom_components.wcdcos.bridge.setup.lifecycle.FEATURES", listed)
    await hass.config_entries.async_setup(entry.entry_id)
    assert (await ask("get_jobs"))["total"] == 0
    assert caplog.text.count("broken failed in async_setup") == 2


async def test_an_apps_user_is_that_app_and_a_user_who_is_gone_is_nobody(
    hass, entry, ask, hass_admin_user
):
    write_app(hass, "app")
    await hass.config_entries.async_setup(entry.entry_id)
    app = await identities.app_user(hass, "app")
    with pytest.raises(ServiceValidationError, match='The app "app" may not use the scope'):
        await ask("put_document", app.id, collection="c", id="a", data={})

    assert await ask("get_groups", hass_admin_user.id)
    hass_admin_user.is_active = False
    for user_id in (hass_admin_user.id, "0" * 32):
        with pytest.raises(ServiceValidationError, match="removed or deactivated"):
            await ask("get_jobs", user_id)


async def test_an_automation_may_reload_but_not_read_the_problems(hass, entry, ask):
    await hass.config_entries.async_setup(entry.entry_id)
    write_app(hass, "app")
    await hass.services.async_call("wcdcos", "reload", blocking=True)
    assert hass.services.has_service("wcdcos", "run_app_hello")
    with pytest.raises(ServiceValidationError, match="Only an administrator"):
        await ask("reload")


async def test_what_cannot_become_json_is_named(hass, entry, ask):
    await hass.config_entries.async_setup(entry.entry_id)
    for value in (object(), float("nan"), {1: "a"}, b"bytes"):
        with pytest.raises(ServiceValidationError, match=r'is not JSON: .* under "odd"'):
            await ask("put_document", collection="c", id="a", data={"odd": value})


def test_values_from_yaml_and_templates_become_json():
    given = {date(2030, 1, 2): (time(7, 30), timedelta(minutes=1), {2, 1}, CoreState.running)}
    assert fields.plain(given) == {"2030-01-02": ["07:30:00", 60, [1, 2], "RUNNING"]}


async def test_an_app_runs_without_a_sandbox_once_that_is_accepted_for_it(
    hass, entry, ask, monkeypatch
):
    monkeypatch.setattr(launcher, "ARCHITECTURES", {})
    trusted, _ = write_app(hass, "trusted"), write_app(hass, "stranger")
    await hass.config_entries.async_setup(entry.entry_id)
    assert repairs(hass) == dict.fromkeys(["app:trusted", "app:stranger"], "sandbox_unavailable")

    issue = ir.async_get(hass).async_get_issue("wcdcos", "app:trusted")
    flow = await async_create_fix_flow(hass, issue.issue_id, issue.data)
    flow.hass, flow.context = hass, {"issue_id": issue.issue_id}
    flow.issue_id = issue.issue_id
    assert (await flow.async_step_confirm({}))["type"] == "create_entry"
    await hass.config_entries.async_reload(entry.entry_id)
    assert (await ask("run_trusted_hello"))["result"] == "hi"
    await until(lambda: list(repairs(hass)) == ["app:stranger"])

    trusted.rename(hass.config.path("removed"))
    await until(lambda: not hass.services.has_service("wcdcos", "run_trusted_hello"))
    write_app(hass, "trusted")
    await until(lambda: "app:trusted" in repairs(hass))


async def test_failing_storage_has_a_repair_until_it_works_again(hass, entry, ask, monkeypatch):
    def full(database):
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise error

    await hass.config_entries.async_setup(entry.entry_id)
    with monkeypatch.context() as patch:
        patch.setattr(Database, "commit", full)
        with pytest.raises(HomeAssistantError, match="The disk is full"):
            await ask("put_document", collection="c", id="a", data={})
        assert repairs(hass) == {"storage:database": "storage_failing"}
    await until(lambda: not repairs(hass))


async def test_a_database_that_cannot_be_opened_is_tried_again(hass, entry):
    obstacle = Path(hass.config.path("wcdcos/wcdcos.db"))
    obstacle.mkdir(parents=True)
    await hass.config_entries.async_setup(entry.entry_id)
    assert entry.state is ConfigEntryState.SETUP_RETRY
    assert repairs(hass) == {"database:open": "database_unusable"}
    obstacle.rmdir()
    await hass.config_entries.async_reload(entry.entry_id)
    assert (entry.state, repairs(hass)) == (ConfigEntryState.LOADED, {})


async def test_system_health_says_when_it_is_not_running(hass, entry):
    assert await async_setup_component(hass, "system_health", {})
    await hass.config_entries.async_setup(entry.entry_id)
    await hass.config_entries.async_unload(entry.entry_id)
    assert await get_system_health_info(hass, "wcdcos") == {"running": False}


async def test_a_set_up_that_fails_half_way_leaves_the_database_free(hass, entry, ask, monkeypatch):
    async def fail(*arguments):
        raise RuntimeError("out of order")

    with monkeypatch.context() as patch:
        patch.setattr(loading, "begin", fail)
        await hass.config_entries.async_setup(entry.entry_id)
    assert entry.state is ConfigEntryState.SETUP_ERROR
    with pytest.raises(HomeAssistantError, match="wcdcOS is not running"):
        await ask("get_jobs")

    await hass.config_entries.async_reload(entry.entry_id)
    assert (await ask("get_jobs"))["total"] == 0
    assert hass.states.get("sensor.wcdcos_failed_jobs").state == "0"

"""Reloading, stopping, killing and removing."""

import sqlite3
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from wcdcos_tools.harness import CommandFailed, wait_until

APP = {
    "app.yaml": "api: 1\nname: app\nexports: {hello: {}, wait: {}, spin: {}}",
    "main.py": """
        from wcdcos import function

        @function
        async def hello(ctx, word: str = "hi"):
            return word

        @function
        async def wait(ctx):
            return await ctx.receive(f"process:{ctx.job_id}")

        @function
        async def spin(ctx):
            ctx.log("spinning")
            await ctx.now()
            while True: pass
    """,
}
AUTOMATIONS = """
    automation:
      - triggers: {trigger: homeassistant, event: shutdown}
        actions:
          - delay: 0.5
          - {action: wcdcos.run_app_hello, data: {word: shutdown}}
      - triggers: {trigger: homeassistant, event: start}
        actions: {action: wcdcos.run_app_hello, data: {word: start}}
"""
STUCK_AT_START = {
    "custom_components/stuck/manifest.json": (
        '{"domain": "stuck", "name": "Stuck", "version": "1", "dependencies": ["wcdcos"]}'
    ),
    "custom_components/stuck/__init__.py": """
        import asyncio

        async def async_setup(hass, config):
            await hass.services.async_call("wcdcos", "publish_message", {"channel": "early"}, True)
            await asyncio.Event().wait()
    """,
}
COUNTING = """
automation:
  - triggers: {trigger: wcdcos.message_received, channel: early}
    mode: queued
    actions:
      action: wcdcos.update_document
      data: {collection: c, id: heard, increment: {times: 1}}
"""
HA_OPTIONS = {"apps": {"app": APP}}


@pytest.fixture
def entry(ha):
    [entry] = ha.command("config_entries/get", domain="wcdcos")
    return f"/api/config/config_entries/entry/{entry['entry_id']}"


def gone(pids):
    def lives(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return not any(map(lives, pids))


def watches(ha):
    files = Path(f"/proc/{ha.process.pid}/fdinfo").iterdir()
    return sum(file.read_text().count("inotify wd:") for file in files if file.exists())


def test_a_reload_keeps_a_waiting_job_and_leaves_nothing_behind(ha, ask, refused, entry):
    job = ask("submit_job", function="app.wait")["job_id"]
    wait_until(lambda: ask("get_job", job_id=job)["state"] == "waiting")
    assert ha.worker_pids() and watches(ha)

    disable = {"entry_id": entry.rpartition("/")[2]}
    ha.command("config_entries/disable", **disable, disabled_by="user")
    assert (ha.worker_pids(), watches(ha)) == ([], 0)
    assert not (ha.config / "wcdcos/wcdcos.db-wal").exists()
    assert "wcdcOS is not running" in refused("get_jobs")
    assert "run_app_hello" not in ha.command("get_services")["wcdcos"]

    ha.command("config_entries/disable", **disable, disabled_by=None)
    ha.rest("POST", f"{entry}/reload")
    assert ask("run_app_hello")["result"] == "hi"
    ask("publish_message", channel=f"process:{job}", message="go")
    assert ask("wait_for_job", job_id=job)["result"] == "go"


def begin(ha, name, **data):
    call = {"type": "call_service", "domain": "wcdcos", "service": name, "service_data": data}
    return ha.send(call | {"return_response": True})


def test_callers_wait_on_through_reloads(ha, ask, entry):
    def waiting():
        return ask("get_jobs", state="waiting")["jobs"]

    running = begin(ha, "run_app_wait")
    job = wait_until(waiting)[0]["job_id"]
    watching = begin(ha, "wait_for_job", job_id=job)
    asking = begin(ha, "confirm", message="Open the gate?")
    wait_until(lambda: len(waiting()) == 2)
    for _ in range(2):
        ha.rest("POST", f"{entry}/reload")

    ask("publish_message", channel=f"process:{job}", message="go")
    [question] = ha.command("wcdcos/call", syscall="approvals.list", arguments={})["approvals"]
    ha.call("wcdcos.answer_approval", {"token": question["token"], "approve": True})
    assert [it.result(60)["response"]["result"] for it in (running, watching)] == ["go", "go"]
    assert asking.result(60)["response"]["approved"]


@pytest.mark.parametrize("name", ["submit_job", "run_app_hello"])
def test_what_is_called_during_a_reload_runs_once(ha, ask, entry, name):
    data = {"function": "app.hello"} if name == "submit_job" else {}
    earlier, calls = ask("get_jobs", function="app.hello")["total"], 0
    reload = {"type": "call_service", "domain": "homeassistant", "service": "reload_config_entry"}
    reloading = ha.send(reload | {"service_data": {"entry_id": entry.rpartition("/")[2]}})
    while not (calls and reloading.done()):
        ask(name, **data)
        calls += 1
    reloading.result()
    assert ask("get_jobs", function="app.hello")["total"] == earlier + calls


def test_disabling_leaves_no_caller_waiting(ha, ask, entry):
    caller = begin(ha, "run_app_wait")
    [job] = wait_until(lambda: ask("get_jobs", state="waiting")["jobs"])
    disable = {"entry_id": entry.rpartition("/")[2]}
    ha.command("config_entries/disable", **disable, disabled_by="user")
    with pytest.raises(CommandFailed, match="The job goes on afterwards"):
        caller.result(60)
    ha.command("config_entries/disable", **disable, disabled_by=None)
    assert ask("cancel_job", job_id=job["job_id"])["cancelled"] == 1
    assert ask("wait_for_job", job_id=job["job_id"])["state"] == "cancelled"


def test_a_stop_waits_for_no_job_and_automations_at_both_ends_find_their_export(ha, ask):
    def results():
        return {job["result"] for job in ask("get_jobs", function="app.hello")["jobs"]}

    ha.write_files({"configuration.yaml": AUTOMATIONS})
    ha.call("automation.reload")
    caller = begin(ha, "run_app_wait")
    wait_until(lambda: ask("get_jobs", function="app.wait", state="waiting")["total"])
    assert ha.stop() == 0
    with pytest.raises(CommandFailed, match="The job goes on afterwards"):
        caller.result()
    assert "Timed out" not in ha.log()
    assert not (ha.config / "wcdcos/wcdcos.db-wal").exists()

    ha.start()
    wait_until(lambda: {"shutdown", "start"} <= results())


def test_a_trigger_that_waits_for_the_start_outlives_a_kill_and_fires_once(ha, ask):
    def stored():
        return backlog.exists() and "early" in backlog.read_text()

    backlog = ha.config / ".storage/wcdcos.triggers"
    ha.write_files(STUCK_AT_START | {"configuration.yaml": f"stuck:\n{COUNTING}"})
    ha.stop()
    ha._spawn()
    wait_until(stored)
    ha.kill()

    ha.write_files({"configuration.yaml": COUNTING})
    ha.start()
    heard = wait_until(lambda: ask("get_document", collection="c", id="heard")["document"])
    assert heard["times"] == 1
    assert not stored()


def test_no_worker_outlives_a_killed_home_assistant(ha, ask):
    job = ask("submit_job", function="app.spin", key="spin")["job_id"]
    wait_until(lambda: "spinning" in str(ask("get_job", job_id=job)["processes"]))
    workers = ha.worker_pids()
    ha.kill()
    assert workers
    wait_until(lambda: gone(workers), timeout=20)


def test_a_newer_database_is_left_untouched_and_removal_keeps_the_data(ha, repair):
    ha.kill()
    ha.write_files({"configuration.yaml": ""})
    database = ha.config / "wcdcos/wcdcos.db"
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("PRAGMA user_version = 999")
    before = database.read_bytes()
    ha.start()
    [entry] = ha.command("config_entries/get", domain="wcdcos")
    assert entry["state"] == "setup_error"
    assert "newer wcdcOS" in entry["reason"]
    assert repair("database:open")["translation_key"] == "database_too_new"

    ha.rest("DELETE", f"/api/config/config_entries/entry/{entry['entry_id']}")
    assert ha.issues() == []
    assert database.read_bytes() == before

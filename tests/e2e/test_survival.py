"""Backups, a damaged database and a full disk, in a real Home Assistant."""

import subprocess

import pytest

from wcdcos_tools.harness import CommandFailed, wait_until
from wcdcos_tools.harness.disks import fill

APP = {
    "app.yaml": "api: 1\nname: busy\npermissions: {app: [documents.*, files.*]}",
    "main.py": """
from wcdcos import function

@function
async def churn(ctx, round: int = 0):
    for number in range(round * 50, round * 50 + 50):
        await ctx.app.files.write(f"{number}.txt", str(number))
        async with ctx.app.batch() as batch:
            batch.put("rows", str(number), {"text": "x" * 2000})
            batch.update("totals", "rows", increment={"count": 1})
    ctx.start_over(churn(round + 1))

@function
async def tick(ctx):
    for _ in range(100_000):
        await ctx.app.collection("totals").increment("ticks", "count")
        await ctx.sleep(0.01)

@function
async def once(ctx) -> int:
    await ctx.sleep(1)
    await ctx.app.files.write(f"{ctx.job_id}.txt", "once")
    return await ctx.app.collection("totals").increment("once", "count")
""",
}


def count(ha, id):
    where = {"scope": "app:busy", "collection": "totals", "id": id}
    found = ha.call("wcdcos.get_document", where, response=True)["document"]
    return found["count"] if found else 0


def submit(ha, function):
    return ha.call("wcdcos.submit_job", {"function": function}, response=True)["job_id"]


def job(ha, job_id):
    return ha.call("wcdcos.get_job", {"job_id": job_id}, response=True)


def issue_keys(ha):
    return [issue["translation_key"] for issue in ha.issues()]


def decide(ha, decision):
    start = {"handler": "wcdcos", "issue_id": "incident:database"}
    flow = ha.rest("POST", "/api/repairs/issues/fix", start)
    ended = ha.rest("POST", f"/api/repairs/issues/fix/{flow['flow_id']}", {"decision": decision})
    assert ended["type"] == "create_entry"


def test_a_backup_under_load_restores_whole_and_a_damaged_file_is_salvaged(launch_ha):
    ha = launch_ha(apps={"busy": APP}, configuration="backup:")
    churning = submit(ha, "busy.churn")
    submit(ha, "busy.tick")
    before = wait_until(lambda: (rows := count(ha, "rows")) > 100 and rows)

    ha.command("backup/generate", agent_ids=["backup.local"], include_database=False)
    [backup] = wait_until(
        lambda: (it := ha.command("backup/info"))["state"] == "idle" and it["backups"]
    )
    after = count(ha, "rows")
    wait_until(lambda: count(ha, "rows") > after + 20)
    ha.send(
        {"type": "backup/restore", "backup_id": backup["backup_id"], "agent_id": "backup.local"}
        | {"restore_database": False}
    )
    assert ha.wait_for_exit() == 100
    ha.start()

    restored = count(ha, "rows")
    rows = {"scope": "app:busy", "collection": "rows", "limit": 1}
    assert before <= restored <= after
    assert ha.call("wcdcos.get_documents", rows, response=True)["total"] == restored
    folder = ha.config / "wcdcos/files/busy"
    assert all((folder / f"{it}.txt").read_text() == str(it) for it in range(restored))
    assert (issue_keys(ha), job(ha, churning)["state"]) == (["backup_restored"], "blocked")
    decide(ha, "run")
    wait_until(lambda: count(ha, "rows") > restored + 20)
    assert issue_keys(ha) == []

    ha.stop()
    file = ha.config / "wcdcos/wcdcos.db"
    with file.open("r+b") as opened:
        opened.seek(file.stat().st_size // 8192 * 4096)
        opened.write(b"\xff" * 4096)
    ha.start()
    [issue] = ha.issues()
    assert issue["translation_key"] == "database_salvaged"
    assert len(list(ha.config.glob("wcdcos/damaged/*/wcdcos.db"))) == 1
    assert ha.call("wcdcos.get_documents", rows, response=True)["total"] > restored * 0.8
    decide(ha, "cancel")
    wait_until(lambda: job(ha, churning)["state"] == "cancelled")


@pytest.fixture
def ha_on_a_small_disk(launch_ha):
    ha = launch_ha(entry=False)
    disk = ha.config / "wcdcos"
    disk.mkdir(exist_ok=True)
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "small", disk]).returncode:
        pytest.skip("this user may not mount a small disk")
    try:
        ha.write_app("busy", APP)
        ha.add_integration()
        yield ha, disk
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_a_full_disk_refuses_new_work_loses_nothing_and_recovers(ha_on_a_small_disk):
    ha, disk = ha_on_a_small_disk
    accepted = [submit(ha, "busy.once") for _ in range(20)]
    fill(disk)

    with pytest.raises(CommandFailed, match="disk is full"):
        for _ in range(1000):
            accepted.append(submit(ha, "busy.once"))
    wait_until(lambda: issue_keys(ha) == ["storage_failing"])
    (disk / "ballast").unlink()

    wait_until(lambda: all(job(ha, it)["state"] == "succeeded" for it in accepted))
    assert count(ha, "once") == len(accepted)
    wait_until(lambda: issue_keys(ha) == [])

"""Many of a kind: apps and their schedules, requests for approval, messages and webhooks."""

import json

from .stage import NOTHING, part

MAIN = """
from wcdcos import function

@function
async def ring(ctx, trigger=None):
    await ctx.action("probe.nothing")

@function
async def ask(ctx, times: int = 0):
    if times:
        return await ctx.submit_all([ask()] * times, detach=True) and None
    await ctx.confirm("Ring?")
    await ctx.action("probe.nothing")

@function
async def put_off(ctx, times: int):
    await ctx.submit_all([ring()] * times, delay=86_400, detach=True)
"""
PERMISSIONS = {"actions": ["probe.nothing"], "approvals": True}
PERMISSIONS |= {"app": ["documents.*"], "receive": ["bell"], "events": ["webhook"]}


@part(10, 100)
def apps(stage, count):
    stage.boot()
    manifest = {
        "api": 1,
        "permissions": PERMISSIONS,
        "exports": {"ring": {}},
        "schedules": [{"run": "ring", "cron": f"0 {hour} 1 6 *"} for hour in range(5)],
        "switches": {"on": {"collection": "things", "document": "one", "field": "on"}},
        "todo_lists": {"chores": {"collection": "chores"}},
    }
    with stage.timed("Load apps with schedules and entities", count):
        for name in (f"app{number}" for number in range(count)):
            stage.write_app(
                name, {"app.yaml": json.dumps(manifest | {"name": name}), "main.py": MAIN}
            )
        stage.reload()
    with stage.timed("Reload them, unchanged", count):
        stage.reload()
    with stage.timed("Edit one of them", count):
        stage.write_app("app0", {"main.py": f"{MAIN}\n# An edit."})
        stage.reload()
    with stage.timed("List them and their schedules", count):
        stage.syscall("apps.list")
        stage.syscall("schedules.list")
    stage.run("app0_ring")
    with stage.timed("Run one 100 times", count):
        for _ in range(100):
            stage.run("app0_ring")
    things = [{"id": str(number)} for number in range(10_000)]
    with stage.timed("Store 10,000 documents beside them", count):
        stage.act("insert_new_documents", collection="things", documents=things)
    stage.stop()
    with stage.timed("Start Home Assistant with them", count):
        stage.start()


@part(100, 1000)
def messages(stage, count):
    hook = {"trigger": "webhook", "webhook_id": "plain"}
    stage.write_files({"automations.yaml": json.dumps([{"triggers": hook, "actions": NOTHING}])})
    triggers = [
        hook | {"webhook_id": "ours", "respond": "result", "max_per_minute": 6000},
        {"channel": "bell"},
        {"collection": "things"},
    ]
    stage.boot(
        {"main.py": MAIN},
        permissions=PERMISSIONS,
        exports={"ask": {}},
        triggers=[it | {"run": "ring"} for it in triggers],
    )
    for id, title, beside in (
        ("plain", "An automation's webhook", None),
        ("ours", "A webhook that answers", "An automation's webhook"),
    ):
        with stage.timed(title, count, beside):
            for _ in range(count):
                assert stage.request("POST", f"/api/webhook/{id}", json={}).status_code == 200
            stage.until_called(count)
    with stage.timed("Messages start jobs", count):
        for _ in range(count):
            stage.call("wcdcos.publish_message", {"channel": "bell"})
        stage.until_called(count)
    with stage.timed("Documents start jobs", count):
        things = [{"id": str(number)} for number in range(count)]
        stage.act("insert_new_documents", scope="app:bench", collection="things", documents=things)
        stage.until_called(count)
    with stage.timed("Ask for approvals", count):
        stage.run("bench_ask", times=count)
        stage.until_jobs(count, "waiting")
    with stage.timed("List them", count):
        asked = stage.syscall("approvals.list")["approvals"]
    with stage.timed("Approve them", len(asked)):
        for it in asked:
            stage.syscall("approvals.answer", token=it["token"], approve=True)
        stage.until_called(len(asked))

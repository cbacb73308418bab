"""What people do to many jobs: edit their app, retry, cancel and search them, overrule them."""

from .stage import OTHERS, part

MAIN = """
from wcdcos import Call, function

@function
async def waits(ctx):
    {above}
    await ctx.receive("go", timeout=9999)
    {below}

@function
async def fails(ctx):
    raise ValueError("No such bed.")

@function
async def sleeps(ctx):
    await ctx.sleep(9999)

@function
async def family(ctx, jobs: int):
    await ctx.settle(await ctx.submit_all([waits()] * jobs))

@function
async def switch(ctx, entity_id: str):
    await ctx.action("homeassistant.turn_on", dict(entity_id=entity_id))

@function
async def many(ctx, name: str, arguments: list[dict]):
    await ctx.submit_all([Call(name, **it) for it in arguments], detach=True)
"""
MANIFEST = {
    "permissions": {"receive": ["go"], "actions": ["homeassistant.turn_on"]},
    "exports": {"many": {}},
}


def code(above="pass", below="pass"):
    return {"main.py": MAIN.format(above=above, below=below)}


@part(500, 5000)
def edits(stage, count):
    stage.boot(code(), **MANIFEST)

    def wake(title, name, edit, beside="Wake, unedited"):
        is_family = name == "family"
        arguments = [{"jobs": count}] if is_family else [{}] * count
        stage.run("bench_many", name=name, arguments=arguments)
        stage.until_jobs(count + is_family, "waiting")
        stage.write_bench(edit, **MANIFEST)
        with stage.timed("Save an edit while jobs wait", count):
            stage.reload()
        with stage.timed(title, count, beside):
            stage.call("wcdcos.publish_message", {"channel": "go"})
            stage.until_jobs(0, "queued", "running", "waiting")

    wake("Wake, unedited", "waits", code(), None)
    wake("Wake, and move to an edit", "waits", code(below="return 1"))
    wake("Wake, and stay on the old code", "waits", code(above="await ctx.now()"))
    wake("Wake a family, and move it", "family", code("await ctx.now()", "return 2"))
    stage.until_jobs(0, "failed")


@part(1000, 10_000)
def bulk(stage, count):
    stage.boot(code(), **MANIFEST)
    with stage.timed("Submit jobs that fail", count):
        stage.run("bench_many", name="fails", arguments=[{}] * count)
        stage.until_jobs(count, "failed")
    with stage.timed("Retry all", count, "Submit jobs that fail"):
        stage.in_bulk("retry")
        stage.until_jobs(count, "failed")
    with stage.timed("Search the jobs", count):
        assert stage.syscall("jobs.browse", search="such bed")["jobs"]
    with stage.timed("Dismiss all", count):
        stage.in_bulk("dismiss")
    with stage.timed("Submit jobs that sleep", count):
        stage.run("bench_many", name="sleeps", arguments=[{}] * count)
        stage.until_jobs(count, "waiting")
    with stage.timed("Cancel all", count, "Submit jobs that sleep"):
        stage.in_bulk("cancel")
        stage.until_jobs(count, "cancelled")
    stage.run("bench_many", name="sleeps", arguments=[{}] * count)
    stage.until_jobs(count, "waiting")
    with stage.timed("Remove their app", count, "Submit jobs that sleep"):
        assert stage.act("remove_app", app="bench", delete_data=True)["status"] == "removed"


@part(100, 1000)
def commands(stage, count):
    stage.boot(code(), **MANIFEST)

    def cycle(kind, lamps):
        stage.set_states(sorted(set(lamps)), "unavailable")
        with stage.timed(f"Commands wait for {kind}", count):
            stage.run("bench_many", name="switch", arguments=[{"entity_id": it} for it in lamps])
            stage.until_jobs(count, "waiting")
        with stage.timed(f"2,000 other states change, with {kind}", count):
            stage.set_states(OTHERS, kind)
        with stage.timed(f"A newer call supersedes them, for {kind}", count):
            stage.call("homeassistant.turn_off", {"entity_id": sorted(set(lamps))})
            stage.set_states(sorted(set(lamps)), "off")
            stage.until_jobs(0, "queued", "running", "waiting")

    cycle("a lamp each", [f"switch.lamp_{number}" for number in range(count)])
    cycle("one lamp", ["switch.lamp"] * count)
    stage.until_jobs(0, "failed")

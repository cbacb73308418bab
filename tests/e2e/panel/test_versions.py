"""Edits to an app whose jobs wait, in a real Home Assistant with real workers."""

from playwright.sync_api import expect

from wcdcos_tools.harness import wait_until

MANIFEST = """
    api: 1
    name: yard
    permissions: {app: [documents.*], approvals: true, receive: [go]}
"""
CODE = """
    from wcdcos import function

    async def did(ctx, job, what):
        await ctx.app.collection("did").insert_new([{{"id": f"{{job}}: {{what}}"}}])

    @function
    async def lawn(ctx):
        {door}
        if await ctx.confirm("Water the lawn?"):
            await did(ctx, "lawn", "water")

    @function
    async def valve(ctx):
        {read}
        try:
            await did(ctx, "valve", "open")
            await ctx.receive("go")
            await ctx.receive("go")
        finally:
            await did(ctx, "valve", "close")

    @function
    async def below(ctx):
        await ctx.receive("go")
        await did(ctx, "below", "{version}")

    @function(timeout=1)
    async def stuck(ctx):
        try:
            await did(ctx, "stuck", "open")
            while True:
                pass
        finally:
            await did(ctx, "stuck", "close")
"""
DOOR = 'if await ctx.confirm("Unlock the door?"): await did(ctx, "lawn", "unlock")'


def test_waiting_jobs_keep_their_code_through_an_edit(ha, visit):
    def ask(action, **data):
        return ha.call(f"wcdcos.{action}", data, response=True)

    def call(syscall, **arguments):
        return ha.command("wcdcos/call", syscall=syscall, arguments=arguments)

    def install(**parts):
        ha.write_app("yard", {"app.yaml": MANIFEST, "main.py": CODE.format(**parts)})
        assert ask("reload")["problems"] == []

    def run(function):
        return ha.command("wcdcos/run", function=f"yard.{function}", arguments={})[0]

    def state(job):
        return ask("get_job", job_id=job)["state"]

    install(door="", read="", version="old")
    lawn, valve, below = jobs = [run(it) for it in ("lawn", "valve", "below")]
    wait_until(lambda: {state(it) for it in jobs} == {"waiting"})
    wait_until(lambda: call("approvals.list")["approvals"])
    install(door=DOOR, read="await ctx.now()", version="new")

    [approval] = call("approvals.list")["approvals"]
    call("approvals.answer", token=approval["token"], approve=True)
    call("messages.publish", channel="go", message=1)
    wait_until(lambda: state(lawn) == state(below) == "succeeded")
    wait_until(lambda: "It stays" in ask("get_job", job_id=valve)["old_version"])
    page = visit("/wcdcos/jobs")
    expect(page.get_by_text("on an old version")).to_have_count(1)
    page = visit(f"/wcdcos/jobs/run/{valve}")
    expect(page.get_by_text("It stays on an old version of its app")).to_be_visible()
    call("messages.publish", channel="go", message=2)
    wait_until(lambda: len(list(ha.config.glob("wcdcos/versions/yard/*"))) == 1)
    stuck = run("stuck")
    assert ask("wait_for_job", job_id=stuck, timeout=60)["error"]["code"] == "timeout"

    found = call("documents.find", scope="app:yard", collection="did")["documents"]
    assert {it["id"] for it in found} == {
        *("lawn: water", "valve: open", "valve: close", "below: new"),
        *("stuck: open", "stuck: close"),
    }

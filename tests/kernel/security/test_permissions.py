"""Scopes, grants and groups."""

import pytest

from wcdcos import Invalid, JobFailed, NotFound, PermissionDenied
from wcdcos.testing.integration import kernel_module

ANN = kernel_module().Identity.user("ann", is_admin=False)
BOB = kernel_module().Identity.user("bob", is_admin=False)
CALLS = """
@function
async def call(ctx, syscall: str, arguments: dict):
    return await ctx.syscall(syscall, **arguments)

@function
async def hidden(ctx):
    pass
"""


async def as_app(system, app, syscall, /, **arguments):
    return await system.run(f"{app}.call", syscall=syscall, arguments=arguments)


async def test_an_app_may_append_to_a_collection_and_be_unable_to_empty_it(system, install):
    await install(CALLS, "permissions: {app: [documents.read, documents.insert]}")
    place = {"scope": "app:app", "collection": "c", "id": "a"}
    await as_app(system, "app", "documents.put", **place, data={"n": 1})

    advice = r"add documents\.{} under permissions\.app in apps/app/app\.yaml"
    with pytest.raises(JobFailed, match=f'"a" is already in "c".*{advice.format("update")}'):
        await as_app(system, "app", "documents.put", **place, data={})
    with pytest.raises(JobFailed, match=advice.format("delete")):
        await as_app(system, "app", "documents.delete", **place)
    with pytest.raises(JobFailed, match=advice.format("delete")):
        writes = [{"verb": "delete", "collection": "c", "id": "a"}]
        await as_app(system, "app", "documents.batch", scope="app:app", writes=writes)
    assert await system.documents("app", "c") == [{"id": "a", "n": 1}]


async def test_the_right_to_write_shows_nothing_else_of_a_document(system, install):
    await install(CALLS, "permissions: {app: [documents.update, documents.delete]}")
    place = {"scope": "app:app", "collection": "c", "id": "a"}
    await system.call("documents.put", **place, data={"iban": "private", "shop": {"x": "private"}})
    updated = await as_app(system, "app", "documents.update", **place, data={"shop.n": 1})
    deleted = await as_app(system, "app", "documents.delete", **place)
    assert (updated["document"], deleted["document"]) == ({"id": "a", "shop.n": 1}, {"id": "a"})


async def test_two_apps_share_a_pipeline_and_nothing_else(system, install):
    await install(CALLS, "exports: {call: {}}", name="other")
    await install("""
        @function
        async def main(ctx, scope: str, detach: bool = False):
            own = getattr(ctx, scope)
            await own.collection("c").put("a", {"n": 1})
            request = {"scope": own.name, "collection": "c", "id": "a", "increment": {"n": 1}}
            call = Call("other.call", syscall="documents.update", arguments=request)
            await (await ctx.submit(call, detach=detach))
            return (await own.collection("c").get("a"))["n"]
    """)
    assert await system.run("app.main", scope="pipeline") == 2
    for closed in ({"scope": "app"}, {"scope": "process"}, {"scope": "pipeline", "detach": True}):
        with pytest.raises(JobFailed, match="no grant allows that"):
            await system.run("app.main", **closed)


async def test_a_process_has_its_own_scope_without_any_grant(system, install):
    code = """
        @function
        async def main(ctx):
            await ctx.process.files.write("f", "x")
            for _ in range(2):
                await ctx.process.collection("c").put("a", {"kept": True})
            return await ctx.process.collection("c").update("a", {"n": 1})
    """
    await install(code, "permissions: {}")
    assert await system.run("app.main") == {"id": "a", "kept": True, "n": 1}


async def test_a_star_under_run_reaches_every_export_and_nothing_else(system, install):
    await install(CALLS, "exports: {call: {allow: [admins]}}", name="other")
    await install(CALLS, 'permissions: {run: ["*"]}')
    export = ["other.call", {"syscall": "time.now", "arguments": {}}]
    [job] = await as_app(system, "app", "jobs.submit", calls=[export])
    assert (await system.job(job))["state"] == "succeeded"
    for function, cause in ("other.hidden", "not exported"), ("home.sequence", "ctx.action"):
        with pytest.raises(JobFailed, match=cause):
            await as_app(system, "app", "jobs.submit", calls=[[function, {}]])


async def test_a_group_gives_its_grants_to_its_members_until_they_are_taken(system, install):
    async def may(who, verb="get", scope="app:app"):
        try:
            await system.call(f"documents.{verb}", who=who, scope=scope, collection="c", id="a")
        except PermissionDenied:
            return False
        return True

    await install(CALLS)
    with pytest.raises(PermissionDenied, match=r'capability: documents\.read, target: "app:app"'):
        await system.call("documents.count", who=ANN, scope="app:app", collection="c")
    grant = {"group": "family", "capability": "documents.read", "target": "app:*"}
    member = {"group": "family", "user": "ann"}
    await system.call("groups.create", group="family")
    for syscall, arguments, undo in (
        ("revoke", grant, "grant"),
        ("remove_member", member, "add_member"),
        ("delete", {"group": "family"}, "create"),
    ):
        await system.call("groups.add_member", **member)
        await system.call("groups.grant", **grant)
        assert [await may(ANN), await may(ANN, "delete"), await may(BOB)] == [True, False, False]
        await system.call(f"groups.{syscall}", **arguments)
        assert not await may(ANN)
        await system.call(f"groups.{undo}", **arguments)
    assert not await may(ANN)


async def test_an_export_may_allow_a_group_which_outlasts_a_restart(system, install):
    await install(CALLS, "exports: {hidden: {allow: [family]}}")
    await system.call("groups.create", group="family")
    await system.call("groups.add_member", group="family", user="ann")
    await system.restart()
    [job] = await system.call("jobs.submit", who=ANN, calls=[["app.hidden", {}]])
    assert (await system.call("jobs.get", who=ANN, job_id=job))["state"] == "succeeded"
    with pytest.raises(PermissionDenied, match=r"exports\.hidden\.allow"):
        await system.call("jobs.submit", who=BOB, calls=[["app.hidden", {}]])


@pytest.mark.parametrize(
    ("syscall", "arguments", "error"),
    [
        ("grant", {"capability": "documents.read", "target": "kernel"}, PermissionDenied),
        ("grant", {"capability": "documents.read", "target": "garden"}, Invalid),
        ("grant", {"capability": "documents.reed"}, Invalid),
        ("grant", {"capability": "audit.read", "target": "app:garden"}, Invalid),
        ("grant", {"capability": "run", "group": "nobody"}, NotFound),
        ("revoke", {"capability": "sequences"}, Invalid),
        ("revoke", {"capability": "run"}, NotFound),
        ("add_member", {"group": "admins", "user": "ann"}, Invalid),
    ],
)
async def test_a_change_that_would_not_do_what_it_says_is_refused(
    system, syscall, arguments, error
):
    with pytest.raises(error):
        await system.call(f"groups.{syscall}", **{"group": "users"} | arguments)


async def test_a_script_that_an_app_calls_reaches_no_pipeline(system, install):
    await install(CALLS)
    job = await system.job(await system.submit("app.hidden"))
    script, place = kernel_module().Identity("app:app"), {"collection": "c", "id": "a"}

    await system.call("documents.get", who=script, scope="app:app", **place)
    with pytest.raises(PermissionDenied, match="no grant allows that"):
        scope = f"pipeline:{job['pipeline_id']}"
        await system.call("documents.get", who=script, scope=scope, **place)


@pytest.mark.parametrize(
    "action",
    [
        "conversation.process",
        "python_script.any",
        "pyscript.any",
        "shell_command.any",
        "rest_command.any",
    ],
)
async def test_no_wildcard_grants_an_action_that_acts_past_the_targets(system, install, action):
    code = f"@function\nasync def act(ctx): await ctx.action({action!r})"
    await install(code, "permissions: {actions: ['*'], targets: [light.hall]}")
    with pytest.raises(JobFailed, match=f"add {action} under permissions"):
        await system.run("app.act")

    await install(code, f"permissions: {{actions: [{action}]}}")
    await system.run("app.act")
    assert system.home.calls == [(action, {})]


async def test_names_in_a_manifest_hold_in_any_letter_case(system, install):
    await install(
        """
        @function
        async def water(ctx):
            await ctx.state("sensor.soil")
            await ctx.action("valve.open_valve")
        """,
        """
        permissions: {actions: ["Valve.Open_Valve "], states: [Sensor.*]}
        exports: {water: {allow: [Users]}}
        """,
    )
    ann = kernel_module().Identity.user("ann", is_admin=False)
    await system.submit("app.water", who=ann)
    assert system.home.calls == [("valve.open_valve", {})]

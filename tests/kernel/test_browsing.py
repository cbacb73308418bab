"""The reads and bulk changes behind the panel."""

import pytest

from wcdcos import PermissionDenied
from wcdcos.testing.integration import kernel_module

ANN = kernel_module().Identity.user("ann", is_admin=False)
CODE = """
    @function
    async def prepare(ctx: Context, n: int = 0):
        pass

    @function
    async def item(ctx: Context, n: int):
        if n % 10 == 0 and not await ctx.app.collection("flags").get("mended"):
            raise Fatal(f"Item {n} is broken")

    @function
    async def nap(ctx: Context):
        await ctx.sleep(3600)

    @function
    async def fan(ctx: Context, items: int):
        first = await ctx.submit(prepare(1))
        second = await ctx.submit(prepare(2), after=[first])
        await ctx.submit_all([item(n) for n in range(items)], after=[second])

    @function
    async def named(ctx: Context):
        for n in range(120):
            await ctx.submit(prepare(), label=f"step {n}")
"""


@pytest.fixture(autouse=True)
async def app(install):
    await install(CODE, "exports: {fan: {allow: [users]}, nap: {allow: [users]}}")


async def bulk(system, **arguments):
    pages = [await system.call("jobs.bulk", **arguments)]
    while pages[-1]["next"]:
        pages.append(await system.call("jobs.bulk", **arguments, **pages[-1]["next"]))
    return sum(page["changed"] for page in pages), sum(page["refused"] for page in pages)


async def test_a_fan_out_is_one_node_and_a_few_jobs_are_drawn_singly(system):
    graph = await system.call("jobs.graph", job_id=await system.submit("app.fan", {"items": 50}))

    *singles, fan_out = graph["nodes"]
    assert [node["id"] for node in singles] == ["j1", "j2", "j3"]
    assert fan_out["counts"] == {"succeeded": 45, "failed": 5}
    assert {(edge["from"], edge["to"]) for edge in graph["edges"] if edge["kind"] == "after"} == {
        ("j2", "j3"),
        ("j3", fan_out["id"]),
    }
    page = await system.call("jobs.browse", pipeline_id="p1", group=fan_out["id"])
    assert page["counts"] == fan_out["counts"]


async def test_a_label_for_every_job_does_not_make_a_node_for_every_job(system):
    graph = await system.call("jobs.graph", job_id=await system.submit("app.named"))

    assert [node["counts"] for node in graph["nodes"]] == [{"succeeded": 1}, {"succeeded": 120}]
    page = await system.call("jobs.browse", group=graph["nodes"][1]["id"])
    assert page["counts"] == {"succeeded": 120}


async def test_a_dependency_in_another_pipeline_is_drawn(system):
    first = await system.submit("app.nap")
    second = await system.submit("app.prepare", after=[first])

    graph = await system.call("jobs.graph", job_id=second)

    assert [node["id"] for node in graph["nodes"]] == [first, second]
    assert graph["edges"] == [{"from": first, "to": second, "kind": "after"}]


async def test_a_user_sees_and_changes_only_their_own_jobs(system):
    others = await system.submit("app.nap")
    own = await system.submit("app.fan", {"items": 20}, who=ANN)

    page = await system.call("jobs.browse", who=ANN)
    graph = await system.call("jobs.graph", job_id=own, who=ANN)

    assert [job["job_id"] for job in page["jobs"]] == [own]
    assert page["counts"] == {"succeeded": 1}
    assert ([node["id"] for node in graph["nodes"]], graph["edges"]) == ([own], [])
    assert await bulk(system, action="cancel", job_ids=[others], who=ANN) == (0, 0)
    with pytest.raises(PermissionDenied):
        await system.call("jobs.graph", job_id=others, who=ANN)


async def test_a_read_only_user_sees_jobs_but_cannot_cancel_them(system):
    await system.call("groups.grant", group="users", capability="jobs.read")
    job = await system.submit("app.nap")

    [seen] = (await system.call("jobs.browse", who=ANN))["jobs"]

    assert (seen["job_id"], seen["may_change"]) == (job, False)
    assert await bulk(system, action="cancel", who=ANN) == (0, 1)
    assert (await system.job(job))["state"] == "waiting"


async def test_search_finds_words_of_names_and_errors_in_any_case(system):
    await system.submit("app.fan", {"items": 30})

    page = await system.call("jobs.browse", search="APP.item 20 broken")

    assert [job["error"] for job in page["jobs"]] == ["Item 20 is broken"]


async def test_a_bulk_retry_spans_pages_and_audits_each_job(system):
    await system.call("jobs.submit", calls=[["app.item", {"n": 0}]] * 260)
    await system.call("documents.put", scope="app:app", collection="flags", id="mended", data={})

    assert await bulk(system, action="retry", states=["failed"]) == (260, 0)

    assert (await system.call("jobs.counts"))["succeeded"] == 260
    entries = (await system.call("audit.list", limit=1000))["entries"]
    assert sum(entry["syscall"] == "jobs.retry" for entry in entries) == 260


async def test_a_bulk_cancel_spares_jobs_that_came_after_it_began(system):
    await system.call("jobs.submit", calls=[["app.nap", {}]] * 260, delay=600)
    first = await system.call("jobs.bulk", action="cancel")
    await system.clock.advance(seconds=1)
    late = await system.submit("app.nap", delay=600)

    second = await system.call("jobs.bulk", action="cancel", **first["next"])

    assert first["changed"] + second["changed"] == 260
    assert (await system.job(late))["state"] == "scheduled"

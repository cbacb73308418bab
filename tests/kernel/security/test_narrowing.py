"""Grants on a job only narrow, and a yes is tied to its call."""

import pytest

from wcdcos import Invalid, JobFailed

CODE = """
    @function
    async def act(ctx, action: str, entity: str):
        await ctx.sleep(1)
        await ctx.action(action, {"entity_id": entity})

    @function
    async def via(ctx, then: str, arguments: dict, options: dict):
        return await (await ctx.submit(Call(then, **arguments), **options))

    @function
    async def store(ctx):
        await ctx.process.collection("own").put("a", {})
        await ctx.app.collection("c").put("a", {})

    @function
    async def swap(ctx, entities: list[str]):
        await ctx.confirm("Unlock the shed?", call=act("lock.unlock", "lock.shed"))
        outcomes = []
        for entity in entities:
            try:
                outcomes.append(await (await ctx.submit(act("lock.unlock", entity), approved=True)))
            except PermissionDenied:
                outcomes.append("denied")
        return outcomes
"""
HALL = {"actions": ["light.turn_on"], "targets": ["light.hall"]}
WIDE = {"actions": ["*"], "run": ["*"]}


@pytest.mark.parametrize(
    ("function", "options"),
    [
        ("app.act", {}),
        ("app.act", {"detach": True}),
        ("app.act", {"grants": WIDE}),
        ("other.act", {}),
    ],
)
async def test_descendants_inherit_and_cannot_widen(system, install, function, options):
    await install(CODE, "exports: {act: {}}", name="other")
    await install(CODE)
    jobs = []
    for action, entity in (
        ("light.turn_on", "light.hall"),
        ("light.turn_on", "light.den"),
        ("lock.unlock", "light.hall"),
    ):
        arguments = {"then": function, "arguments": {"action": action, "entity": entity}}
        grants = HALL | {"run": ["other.act"]}
        jobs.append(await system.submit("app.via", arguments | {"options": options}, grants=grants))
    await system.restart(seconds=1)
    assert system.home.calls == [("light.turn_on", {"entity_id": "light.hall"})]
    for job in jobs[1:]:
        with pytest.raises(JobFailed, match="it was given narrower grants"):
            await system.result(job)


async def test_they_add_nothing_to_the_apps_own(system, install):
    await install(CODE, "permissions: {}")
    job = await system.submit("app.store", grants={"app": ["documents.*"]})
    assert "under permissions.app" in (await system.job(job))["error"]["message"]
    await install(CODE)
    await system.result(await system.submit("app.store", grants={"app": ["documents.*"]}))
    assert (
        "narrower"
        in (await system.job(await system.submit("app.store", grants={})))["error"]["message"]
    )
    with pytest.raises(Invalid, match='Did you mean "actions"'):
        await system.submit("app.store", grants={"action": []})


@pytest.mark.parametrize("yes", [True, False])
async def test_a_yes_lets_its_own_call_through_once(system, install, yes):
    await install(CODE)
    job = await system.submit("app.swap", {"entities": ["lock.front", "lock.shed", "lock.shed"]})
    await system.restart()
    system.home.approvals[0].answer(yes)
    await system.clock.advance(5)
    assert await system.result(job) == ["denied", None if yes else "denied", "denied"]

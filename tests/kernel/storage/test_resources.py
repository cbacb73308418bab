"""Resources: documents, files and entities by URI."""

import pytest

from wcdcos import JobFailed

READS = """
@function
async def read(ctx, uri: str):
    found = await ctx.resource(uri).read()
    return found.decode() if isinstance(found, bytes) else found

@function
async def write(ctx, uri: str, value):
    await ctx.resource(uri).write(value)

@function
async def listed(ctx, uri: str):
    return await ctx.resource(uri).list()

@function
async def watch(ctx, uri: str):
    async for changed in ctx.resource(uri).watch():
        return changed
"""


@pytest.mark.parametrize(
    ("holder", "name", "value", "read"),
    [
        ("document://app{}/my%20beds", "a%2Fb", {"n": 1}, {"n": 1, "id": "a/b"}),
        ("file://app{}/in", "sub/50%25.txt", "text", "text"),
    ],
)
async def test_documents_and_files_share_one_interface(system, install, holder, name, value, read):
    await install(READS)
    short, full = f"{holder.format('')}/{name}", f"{holder.format(':app')}/{name}"
    watchers = [await system.submit("app.watch", {"uri": it}) for it in (holder.format(""), short)]

    await system.run("app.write", uri=short, value=value)

    assert [await system.result(job) for job in watchers] == [full, full]
    assert await system.run("app.listed", uri=holder.format("")) == [full]
    assert await system.run("app.read", uri=full) == read


async def test_entities_are_read_listed_set_and_watched(system, install):
    await install(READS, "permissions: {states: [light.*], actions: [light.*, input_number.*]}")
    system.home.set_state("light.hall", "off")
    system.home.set_state("lock.door", "locked")
    job = await system.submit("app.watch", {"uri": "entity://light.hall"})

    assert await system.run("app.read", uri="entity://light.hall") == "off"
    for uri in ("entity://", "entity://light", "entity://light.h*"):
        assert await system.run("app.listed", uri=uri) == ["entity://light.hall"]
    await system.run("app.write", uri="entity://light.hall", value="on")
    await system.run("app.write", uri="entity://input_number.goal", value=1)
    assert system.home.calls == [
        ("light.turn_on", {"entity_id": "light.hall"}),
        ("input_number.set_value", {"entity_id": "input_number.goal", "value": 1}),
    ]

    assert (await system.job(job))["state"] == "waiting"
    await system.crash()
    system.home.set_state("light.hall", "on")
    await system.start()
    assert await system.result(job) == "entity://light.hall"


async def test_a_uri_can_be_passed_on_and_grants_nothing(system, install):
    await install(READS, "exports: {read: {}}\npermissions: {pipeline: [files.read]}", name="other")
    await install("""
        @function
        async def hand_over(ctx, uri: str):
            resource = ctx.resource(uri)
            if not uri.startswith("entity"):
                await resource.write("text")
            return await (await ctx.submit(Call("other.read", uri=resource.uri)))
    """)
    assert await system.run("app.hand_over", uri="file://pipeline/f") == "text"
    for uri in ("file://app/f", "file://process/f", "entity://lock.door"):
        with pytest.raises(JobFailed, match=r'The app "other" (may not|lacks)'):
            await system.run("app.hand_over", uri=uri)


async def test_a_bad_uri_names_its_fault(system, install):
    await install(READS)
    for uri, cause in {
        "https://example.org": "is no resource",
        "file://kernel/x": "is no resource",
        "file://app/%2E%2E/x": "leads out",
        "document://app": "names no collection",
        "document://app/c": "is a collection",
        "entity://light.*": "only be listed",
    }.items():
        with pytest.raises(JobFailed, match=cause):
            await system.run("app.read", uri=uri)

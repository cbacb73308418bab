"""The audit log."""

import sqlite3
from contextlib import closing, suppress

import pytest

from wcdcos import PermissionDenied
from wcdcos.testing.integration import kernel_module

ANN = kernel_module().Identity.user("ann", is_admin=False)
VOICE = kernel_module().VOICE
DOCUMENT = {"scope": "app:home", "collection": "c", "id": "a"}


async def entries(system, **filters):
    found, page = [], {"cursor": None}
    while page is not None:
        page = await system.call("audit.list", **filters, limit=2, cursor=page["cursor"])
        found += page["entries"]
        page = page if page["cursor"] else None
    return found[::-1]


async def refused(system, who, syscall, **arguments):
    with suppress(PermissionDenied):
        await system.call(syscall, who=who, **arguments)
        raise AssertionError("It was allowed.")


async def test_effects_and_denials_are_found_by_every_filter(system, install):
    code = """
        @function
        async def main(ctx):
            await ctx.app.collection("c").put("a", {"iban": "private"})
            await ctx.app.collection("c").get("a")
            await ctx.sleep(3600)
            await ctx.app.collection("c").delete("a")
    """
    await install(code, "permissions: {app: [documents.read, documents.insert]}")
    job = await system.submit("app.main")
    await system.restart(hours=1)
    await system.call("documents.put", who=ANN.in_script(), **DOCUMENT, data={})

    async def calls(**filters):
        return [it["syscall"].partition(".")[2] for it in await entries(system, **filters)]

    assert await calls() == ["submit", "put", "delete", "put"]
    assert await calls(job_id=job) == await calls(app="app") == ["submit", "put", "delete"]
    assert await calls(user="ann") == await calls(scope="app:home") == ["put"]
    assert await calls(until="2026-01-05 00:30") == ["submit", "put"]
    assert await calls(since="2026-01-05T01:30+01:00", outcome="allowed") == ["put"]
    [denial] = await entries(system, outcome="denied")
    assert (denial["who"], denial["scope"], denial["job_id"]) == ("app:app", "app:app", job)
    assert "private" not in str(await entries(system))


async def test_a_flood_of_denials_is_bounded_and_hides_nothing_else(system, monkeypatch):
    monkeypatch.setattr(kernel_module("audit.log"), "DENIALS_KEPT", 30)
    await system.call("documents.put", **DOCUMENT, data={})
    await refused(system, ANN, "groups.list")
    await refused(system, VOICE, "groups.list")
    for _ in range(3):
        for _ in range(50):
            await refused(system, VOICE, "documents.get", **DOCUMENT)
        await refused(system, VOICE, "audit.list")
        await system.clock.advance(minutes=1)

    found = (await system.call("audit.list"))["entries"][::-1]
    others = [it for it in found if it["syscall"] != "documents.get"]
    assert len(found) == 2 + 30
    assert [it["syscall"] for it in others[:3]] == ["documents.put", "groups.list", "groups.list"]
    assert [it["detail"]["left_out_before"] for it in others[3:]] == [30, 30, 30]


async def test_denials_that_all_differ_stop_writing_too(system):
    for n in range(110):
        await refused(system, VOICE, "messages.publish", channel=f"c{n}")
    assert len((await system.call("audit.list", limit=1000))["entries"]) == 100


async def test_entries_cannot_be_changed_and_go_after_ninety_days(system):
    await system.call("documents.put", **DOCUMENT, data={})
    with (
        closing(sqlite3.connect(system.folder / "wcdcos.db")) as connection,
        pytest.raises(sqlite3.IntegrityError, match="append-only"),
    ):
        connection.execute("UPDATE audit SET who = 'nobody'")
    await system.restart(days=89)
    await system.call("documents.delete", **DOCUMENT)
    assert len(await entries(system)) == 2
    await system.clock.advance(days=2)
    assert [it["syscall"] for it in await entries(system)] == ["documents.delete"]

import pytest

from wcdcos import Invalid, JobFailed
from wcdcos.testing.integration import kernel_module

connections = kernel_module("apps.connections")

MANIFEST = """
connections:
  weather: {name: Weather, fields: {town: {}, key: {secret: true}}}
"""
APP = """
@function
async def look(ctx) -> list:
    return [
        [it.values, len(await it.secret(ctx, "key"))] for it in await ctx.connections("weather")
    ]

@function
async def complain(ctx, id: str) -> None:
    connection = Connection(id, "weather", "Weather", {}, {})
    await connection.needs_user(ctx, "The key swordfish-1 is refused.", ["key"])

@function
async def token(ctx, value: str | None = None) -> int:
    [connection] = await ctx.connections()
    if value:
        await connection.store_secret(ctx, "token", value)
    return len(await connection.secret(ctx, "token"))
"""


@pytest.fixture
async def connected(system, install):
    await install(APP, MANIFEST)
    await install(APP, MANIFEST, name="other")
    made = connections.Connection(
        "c1", "app", "weather", "W", {"town": "Ulm"}, {"key": "swordfish-1"}
    )
    await system.configure("app", made.named_secrets(), {connections.SETTING: [made.for_app()]})


async def test_an_app_sees_and_reports_on_its_own_connections_only(system, connected):
    reports = []
    system.kernel.listen(lambda event: event.kind == "connection" and reports.append(event.data))
    assert await system.run("app.look") == [[{"town": "Ulm"}, 11]]
    assert await system.run("other.look") == []

    await system.run("other.complain", id="c1")
    await system.run("app.complain", id="c1")
    assert reports == [{"id": "c1", "message": "The key [redacted] is refused.", "fields": ["key"]}]


async def test_a_stored_secret_lasts_as_long_as_its_connection(system, connected):
    await system.run("app.token", value="abc")
    await system.kernel.run(lambda it: connections.forget_others(it, ["c1"]))
    await system.restart()
    assert await system.run("app.token") == 3

    await system.kernel.run(lambda it: connections.forget_others(it, []))
    with pytest.raises(JobFailed, match='has no secret "token"'):
        await system.run("app.token")


async def test_a_set_up_function_must_exist(install):
    with pytest.raises(Invalid, match=r'line \d+: There is no function "lok".*"look"'):
        await install(APP, "connections: {weather: {name: W, fields: {}, setup: lok}}")

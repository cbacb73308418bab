import textwrap

import pytest


@pytest.fixture
def done(system):
    """The `what` of each `test.did` action so far: what jobs really did, replays aside."""
    return lambda: [data["what"] for name, data in system.home.calls if name == "test.did"]


@pytest.fixture
def app(install):
    """Install an app whose code can use `await did(ctx, what)` and the function `work`."""

    async def app(code, manifest="", name="app"):
        return await install(HELPERS + textwrap.dedent(code), manifest, name)

    return app


@pytest.fixture
def states(system):
    async def states(*jobs):
        return [(await system.job(job))["state"] for job in jobs]

    return states


HELPERS = """
async def did(ctx, what):
    await ctx.action("test.did", {"what": what})

@function
async def work(ctx, what: str, seconds: float = 0, fail: bool = False) -> str:
    await did(ctx, what)
    await ctx.sleep(seconds)
    if fail and await ctx.state("test.mended") != "on":
        raise RuntimeError(f"{what} broke")
    return what
"""

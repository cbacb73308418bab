"""Slips in an app's code fail its job at once, with a message that names the slip."""

import pytest

from wcdcos import JobFailed


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("await ctx.step(len('abc'))", "Pass a step its function and arguments apart"),
        ("await ctx.step(nested, ctx)", "A step cannot hold another step"),
        ("return 'x' * 2**20", "1 MiB"),
    ],
)
async def test_a_slip_is_named(system, install, statement, message):
    await install(f"""
        async def nested(ctx):
            await ctx.step(len, "abc")

        @function
        async def slip(ctx):
            {statement}
    """)
    with pytest.raises(JobFailed, match=message):
        await system.run("app.slip")

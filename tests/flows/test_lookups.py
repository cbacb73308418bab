"""The kernel's reads that the interpreters rest on stay within an app's grants."""

import pytest

from wcdcos import JobFailed

CODE = """
    @function
    async def read(ctx, syscall: str, arguments: dict):
        return await ctx.syscall(syscall, **arguments)
"""


@pytest.mark.parametrize(
    ("syscall", "arguments"),
    [
        ("functions.describe", {"function": "other.read"}),
        ("ha.describe_action", {"name": "lock.unlock"}),
        ("ha.states", {"patterns": ["lock.front"]}),
        ("jobs.results", {"job_ids": ["j1"]}),
    ],
)
async def test_a_read_needs_its_grant(system, install, syscall, arguments):
    await install(CODE, "exports: {read: }", name="other")
    await install(CODE, "permissions: {states: [sensor.*]}")
    await system.run("other.read", syscall="time.now", arguments={})
    with pytest.raises(JobFailed) as caught:
        await system.run("app.read", syscall=syscall, arguments=arguments)
    assert caught.value.code == "permission_denied"

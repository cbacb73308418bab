"""Runs that 0.2.0 began go on from their transcripts.

0.2.0 wrote the fixture. Each run of `butler` is labelled with its prompt, for where it stood:
`approval` had unlocked the front door and was asking to do so again, `tool` and `delegate` waited
for `brew`, `thinking` and `refused` waited for the model, and for `failed` the provider had failed.
"""

import shutil
from pathlib import Path

import pytest

from tests.flows.model import call
from wcdcos.testing import System

FIXTURE = Path(__file__).parents[1] / "fixtures/agents_of_0.2.0"
FRONT = {"entity_id": "lock.front", "code": "1234"}


@pytest.fixture
async def old(tmp_path):
    system = System(shutil.copytree(FIXTURE, tmp_path / "old"))

    def model(prompt, _):
        """It answers with all that it was shown, but first tries the refused call again."""
        if "\nrefused" in prompt and prompt.count("did not approve") < 2:
            return call("lock.unlock", entity_id="lock.shed")
        return prompt

    system.home.model = model
    async with system:
        yield system


async def run(system, label):
    [job] = [it for it in await system.jobs(function="old.butler") if it["label"] == label]
    return job["job_id"]


async def shown(system, label):
    return (await system.result(await run(system, label)))["answer"]


async def test_each_goes_on_and_repeats_nothing(old):
    await old.call("jobs.retry", job_id=await run(old, "failed"))
    await old.restart(minutes=10)
    [pending] = old.home.approvals
    assert old.home.calls == []
    pending.answer(True)

    assert (await shown(old, "approval")).count("lock.unlock returned") == 2
    assert old.home.calls == [("lock.unlock", FRONT)]
    assert "1234" not in await shown(old, "approval")
    assert 'test.ring: {"bell":"first"}' in await shown(old, "tool")
    assert 'brew returned: "tea is ready"' in await shown(old, "tool")
    assert "soup is ready" in await shown(old, "delegate")
    assert '{"tea":"Likes oolong"}' in await shown(old, "thinking")
    assert 'test.ring: {"bell":"second"}' in await shown(old, "failed")
    assert (await shown(old, "refused")).count("did not approve") == 2
    query = {"scope": f"process:{await run(old, 'failed')}", "collection": "transcript"}
    entries = (await old.call("documents.find", **query, order_by="id"))["documents"]
    assert [it["type"] for it in entries] == ["prompt", "call", "result", "answer"]


async def test_a_pending_approval_is_the_same_request_with_the_same_deadline(old):
    await old.restart(hours=23)
    await old.clock.advance(hours=1)
    assert "did not approve" in await shown(old, "approval")
    assert old.home.calls == []


async def test_an_unchanged_agent_takes_the_new_arguments(old):
    assert "attachments" in old.kernel.apps["old"].functions["cook"]["parameters"]["properties"]

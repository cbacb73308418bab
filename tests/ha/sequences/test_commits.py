import sqlite3

import pytest
from homeassistant.exceptions import HomeAssistantError

from custom_components.wcdcos.kernel.core import writer
from custom_components.wcdcos.user.wcdcos.errors import Unavailable


@pytest.fixture(autouse=True)
def patient(house, monkeypatch):
    """However slow the machine, a commit waits for all the company that it expects."""
    monkeypatch.setattr(writer, "COMPANY_SECONDS", 20)
    monkeypatch.setattr(writer, "BATCH_SECONDS", 20)


@pytest.mark.parametrize("actions", [1, 10])
async def test_a_sequence_takes_a_commit_for_each_action_and_one_more(house, monkeypatch, actions):
    await house.settle()
    db, acted_before = house.kernel._system.db, []
    commit, changes = db.commit, await house.kernel.run(lambda _: db.connection.total_changes)

    def counted():
        nonlocal changes
        commit()
        if changes != (changes := db.connection.total_changes):
            acted_before.append(len(house.calls))

    monkeypatch.setattr(db, "commit", counted)
    await house.run(*[{"action": "test.note"}] * actions)
    assert acted_before == list(range(actions + 1))


async def test_a_caller_can_listen_for_the_end_of_a_job_that_shares_its_submits_commit(house):
    failing = {"sequence": [{"stop": "No.", "error": True}]}
    await house.define(
        patient=[
            {"action": "wcdcos.submit_sequence", "data": failing},
            {"wait_for_trigger": [{"trigger": "wcdcos.job_failed"}], "timeout": 10},
            {"action": "test.note", "data": {"n": "{{ wait.completed }}"}},
        ]
    )
    await house.act("script.patient")
    assert house.notes == [True]


async def test_a_failure_in_the_commit_of_its_submit_counts_as_awaited(house):
    code = "from wcdcos import function\n@function\nasync def fail(ctx): raise ValueError"
    await house.install("exports: {fail: {}}", code=code)
    ended = []
    house.kernel.listen(lambda event: event.kind == "finished" and ended.extend(event.data))
    with pytest.raises(HomeAssistantError):
        await house.act("run_probe_fail")
    assert [job.awaited for job in ended] == [True]


async def test_a_call_whose_commit_failed_supersedes_nothing(house, monkeypatch):
    await house.install("permissions: {actions: [lock.*]}")
    house.front.report(available=False)
    call = {"data": {"entity_id": "lock.front"}}
    await house.waiting(older := await house.begin("action", name="lock.lock", **call))
    db = house.kernel._system.db

    def fail_once():
        monkeypatch.setattr(db, "commit", commit)
        raise sqlite3.OperationalError("database or disk is full")

    commit = db.commit
    monkeypatch.setattr(db, "commit", fail_once)
    with pytest.raises(Unavailable):
        await house.begin("action", name="lock.unlock", available_within=0, **call)
    house.front.report(available=True)
    house.skip(30)
    assert ((await house.ended(older))["state"], house.front.orders) == ("succeeded", ["lock"])

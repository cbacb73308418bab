"""Loops that run for long: their records stay short, and nothing is lost or repeated for it."""

import asyncio
import gc

import pytest

from custom_components.wcdcos.kernel import SYSTEM
from custom_components.wcdcos.user.wcdcos.flows.sequences import runner, walk

TURNS = 24
NOTE = {"action": "test.note"}
FAIL = {"action": "test.fail", "data": {"n": "flaky"}}
LOCKED = {"wait_for_trigger": {"trigger": "state", "entity_id": "lock.front", "to": "locked"}}


def note(n):
    return NOTE | {"data": {"n": n}}


def repeat(*steps, **how):
    return {"repeat": (how or {"count": TURNS}) | {"sequence": list(steps)}}


def parallel(*branches):
    return {"parallel": [{"sequence": it} for it in branches]}


@pytest.fixture(autouse=True)
def checkpoints(monkeypatch, caplog):
    monkeypatch.setattr(runner, "CALLS_TO_CHECKPOINT", 5)
    yield
    gc.collect()
    assert not [it.message for it in caplog.get_records("call") if it.levelname == "ERROR"]


async def records(house):
    return await house.kernel.run(lambda it: it.db.value("SELECT count(*) FROM records"))


async def looped(house, job_id, calls=TURNS):
    await house.until(lambda: len(house.calls) >= calls)
    await house.waiting(job_id)


SHAPES = {
    "count": repeat(NOTE),
    "for_each": repeat(NOTE, for_each=list(range(TURNS))),
    "while": repeat(NOTE, **{"while": f"{{{{ repeat.index <= {TURNS} }}}}"}),
    "until": repeat(NOTE, until=f"{{{{ repeat.index == {TURNS} }}}}"),
    "nested": repeat(repeat(NOTE, count=TURNS // 2), count=2),
    "in_if": {"if": "{{ true }}", "then": {"sequence": repeat(NOTE)}},
    "in_choose": {"choose": {"conditions": "{{ false }}", "sequence": []}, "default": repeat(NOTE)},
    "around_parallel": repeat(parallel(NOTE, NOTE), count=TURNS // 2),
    "in_parallel": parallel(repeat(NOTE, count=TURNS - 1), NOTE),
    "side_by_side": parallel(*[repeat(NOTE, {"delay": 0.001}, count=TURNS // 2)] * 2),
    "deep_in_parallel": repeat(parallel(parallel(repeat(NOTE, count=TURNS // 2), []), []), count=2),
}


async def test_no_shape_of_loop_grows_its_record(house, hass):
    lengths = []

    async def measure(call):
        lengths.append(await records(house))

    hass.services.async_register("test", "note", measure)
    await house.define(**{name: [loop] for name, loop in SHAPES.items()})
    for name in SHAPES:
        lengths.clear()
        assert (await house.run(script=name))["error"] is None, name
        assert len(lengths) == TURNS, name
        assert max(lengths) <= 10, name


async def test_a_loop_of_questions_alone_keeps_a_short_record(house):
    ask = {"action": "wcdcos.confirm", "data": {"message": "Now?", "timeout": 0.01}}
    job_id = await house.submit(
        repeat(ask | {"response_variable": "answer"}, count=12), NOTE, LOCKED
    )
    await looped(house, job_id, 1)
    assert await records(house) <= 7


async def test_other_branches_go_on_undisturbed(house, hass):
    release = asyncio.Event()

    async def slow(call):
        house.calls.append(call)
        await release.wait()

    hass.services.async_register("test", "slow", slow)
    job_id = await house.submit(
        parallel(
            [{"action": "wcdcos.confirm", "data": {"message": "Close?"}}, note("approved")],
            [LOCKED | {"timeout": 600}, note("locked")],
            [{"delay": 1800}],
            [{"action": "test.slow", "data": {"n": "slow"}}, note("slow is over")],
            [{"wait_for_trigger": {"trigger": "event", "event_type": "go"}}, repeat(NOTE)],
        )
    )

    async def pending():
        approvals = (await house.kernel.call(SYSTEM, "approvals.list"))["approvals"]
        deadlines = [it.get("until") for it in (await house.job(job_id))["waiting_for"]]
        return [it["token"] for it in approvals], sorted(filter(None, deadlines))

    await house.until(lambda: house.calls and "go" in hass.bus.async_listeners())
    await house.settle()
    [token], deadlines = before = await pending()
    hass.bus.async_fire("go")
    await house.until(lambda: len(house.calls) == TURNS + 1)
    release.set()
    await looped(house, job_id, TURNS + 2)
    assert await records(house) < 12
    await house.restart()
    await house.waiting(job_id)
    assert (await pending(), len(deadlines)) == (before, 3)

    await house.act("answer_approval", house.admin, token=token, approve=True)
    await looped(house, job_id, TURNS + 3)
    house.front.report(locked=True)
    await looped(house, job_id, TURNS + 4)
    assert list(filter(None, house.notes)) == ["slow", "slow is over", "approved", "locked"]
    await house.act("cancel_job", job_id=job_id)
    assert (await house.ended(job_id))["state"] == "cancelled"


async def test_branches_keep_their_variables_through_checkpoints(house):
    add = {"variables": {"total": "{{ total + repeat.index }}"}}
    waited = {"wait_template": "{{ true }}", "timeout": 7}
    await house.define(
        sums=[
            {"variables": {"total": 0}},
            parallel([waited, repeat(add), note("{{ wait.remaining }}")], repeat({"delay": 0.001})),
            note("{{ [total, wait is defined] }}"),
        ]
    )
    await house.run(script="sums")
    assert house.notes == [7, [300, False]]


async def test_a_branchs_failure_outlasts_checkpoints_and_can_be_retried(house, hass):
    job = await house.run(parallel([note(1), FAIL, note(2)], repeat(NOTE)), note(3), retries=1)
    assert job["error"]["code"] == "action_failed"
    assert (list(filter(None, house.notes)), len(house.notes)) == ([1, "flaky", "flaky"], TURNS + 3)
    house.calls = []
    hass.services.async_register("test", "fail", lambda call: house.calls.append(call))
    await house.act("retry_job", job_id=job["job_id"])
    assert (await house.ended(job["job_id"]))["error"] is None
    assert house.notes == ["flaky", 2, 3]


async def test_a_branchs_stop_outlasts_checkpoints(house):
    stop = {"stop": "", "response_variable": "answer"}
    job = await house.run(parallel(stop, repeat(NOTE)), note("never"), variables={"answer": 42})
    assert (job["result"], house.notes) == (42, [None] * TURNS)


async def test_a_loop_that_asks_nothing_runs_beside_one_that_does(house):
    job = await house.run(parallel(repeat({"variables": {"a": 1}}, count=20_000), repeat(NOTE)))
    assert (job["error"], len(house.calls)) == (None, TURNS)


async def test_a_long_record_is_replayed_to_its_end_before_it_is_cut(house, monkeypatch):
    """As release 0.1.0 left it, which had no checkpoints inside `parallel`."""
    with monkeypatch.context() as patch:
        patch.setattr(runner, "CALLS_TO_CHECKPOINT", 1000)
        job_id = await house.submit(parallel(repeat(repeat(NOTE), LOCKED, count=2), {"delay": 600}))
        await looped(house, job_id)
    await house.restart()
    await house.waiting(job_id)
    house.front.report(locked=True)
    await looped(house, job_id, 2 * TURNS)
    assert len(house.calls) == 2 * TURNS
    assert await records(house) < 10


async def test_only_a_loop_that_never_waits_is_stopped(house, monkeypatch):
    monkeypatch.setattr(walk, "MOST_BUSY_TURNS", 3)
    pause, busy = {"delay": 0.001}, repeat(note(1), **{"while": "{{ true }}"})
    await house.define(
        busy=[busy],
        busy_beside_a_wait=[parallel(busy, repeat(pause))],
        calm=[repeat(pause, repeat(NOTE, count=6), until="{{ repeat.index == 5 }}")],
        calm_in_a_branch=[repeat(parallel(pause, NOTE), until="{{ repeat.index == 5 }}")],
    )
    for name in ("busy", "busy_beside_a_wait"):
        house.calls = []
        assert "without a delay" in (await house.run(script=name))["error"]["message"]
        assert len(house.calls) == 3
    for name in ("calm", "calm_in_a_branch"):
        assert (await house.run(script=name))["error"] is None

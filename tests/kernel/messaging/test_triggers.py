"""Functions that a message or a change starts."""

import pytest

from wcdcos import Invalid, LimitExceeded
from wcdcos.testing.integration import kernel_module

NOTES = """
@function
async def note(ctx, trigger):
    await ctx.sleep(1)
    await ctx.action("note.down", {"cause": trigger})
"""


def causes(system):
    return [data["cause"] for _, data in system.home.calls]


async def test_each_message_starts_one_job_in_order_across_a_crash(system, install):
    await install(NOTES, "triggers: [{channel: rain.*, run: note}]")
    for channel in ("rain.a", "sun", "rain.b"):
        await system.call("messages.publish", channel=channel, message=1)
    await system.restart()
    await system.clock.advance(minutes=1)
    assert causes(system) == [
        {"channel": it, "message": 1, "sender": "user:admin"} for it in ("rain.a", "rain.b")
    ]


async def test_each_real_change_starts_one_job(system, install):
    await install(NOTES, "triggers: [{collection: c, run: note}, {files: in, run: note}]")
    place = {"scope": "app:app", "collection": "c", "id": "a"}
    for n in (1, 1, 2):
        await system.call("documents.put", **place, data={"n": n})
    await system.call("documents.put", **place | {"collection": "other"}, data={})
    await system.call("documents.put", **place | {"scope": "app:home"}, data={})
    await system.call("documents.delete", **place)
    await system.clock.advance(minutes=1)
    for path in ("in/a", "in/a", "out/a"):
        await system.call("files.write", scope="app:app", path=path)
    await system.clock.advance(minutes=1)

    *changes, file = causes(system)
    assert [it["change"] for it in changes] == ["created", "updated", "deleted"]
    assert (changes[1]["document"], file) == ({"id": "a", "n": 2}, {"path": "in/a"})


@pytest.mark.parametrize(
    ("trigger", "write"),
    [
        ("files: in", "ctx.app.files.write('in/' + ctx.job_id, '')"),
        ("collection: c", "ctx.app.collection('c').increment('a', 'n')"),
        ("channel: c", "ctx.publish('c', 1)"),
    ],
)
async def test_a_trigger_hears_its_app_but_not_its_own_pipeline(system, install, trigger, write):
    code = f"""
        @function
        async def write(ctx):
            await {write}

        @function
        async def react(ctx):
            await ctx.sleep(1)
            await {write}
            await ctx.submit(write())
    """
    await install(code, f"triggers: [{{{trigger}, run: react}}]")
    await system.run("app.write")
    await system.clock.advance(seconds=10)
    assert (await system.call("jobs.list", function="app.react"))["total"] == 1


async def test_a_subscriber_that_cannot_use_a_message_fails_alone(system, install):
    code = """
        @function
        async def picky(ctx, trigger: int):
            return trigger + 1
    """
    await install(code, "triggers: [{channel: c, run: picky}]")
    await system.call("messages.publish", channel="c", message="x" * (1024**2 - 2))
    assert [it["state"] for it in (await system.call("jobs.list"))["jobs"]] == ["failed"]


async def test_a_key_that_it_does_not_take_is_named(install):
    with pytest.raises(Invalid, match='takes no "to"'):
        await install(NOTES, "triggers: [{channel: c, run: note, to: []}]")


def when_open(subject, state="open"):
    condition = f"{{condition: state, entity_id: cover.gate, state: {state}}}"
    return f"triggers: [{{{subject}, run: note, conditions: {condition}}}]"


@pytest.mark.parametrize("subject", ["channel: c", "collection: c", "files: c"])
async def test_conditions_decide_whether_there_is_a_job(system, install, subject):
    await install(NOTES, when_open(subject))
    for state in ("closed", "open"):
        system.home.set_state("cover.gate", state)
        await system.call("messages.publish", channel="c", message=state)
        await system.call("documents.put", scope="app:app", collection="c", id=state, data={})
        await system.write_file("app", f"c/{state}", b"")
        await system.clock.advance(minutes=1)
    [cause] = causes(system)
    assert ("open" in str(cause), len(await system.jobs())) == (True, 1)


async def publish_unjudged(system, *messages):
    """As while Home Assistant is starting."""
    await system.crash()
    await system.open()
    for message in messages:
        await system.call("messages.publish", channel="c", message=message)


@pytest.mark.parametrize(
    ("edited", "heard"),
    [
        (when_open("channel: c", "closed"), [1, 2, 3]),
        (when_open("channel: c"), []),
        ("triggers: [{channel: c, run: note}]", [1, 2, 3]),
        ("triggers: [{channel: other, run: note}]", []),
    ],
)
async def test_a_waiting_cause_outlasts_a_crash_and_an_edit(system, install, edited, heard):
    system.home.set_state("cover.gate", "closed")
    await install(NOTES, when_open("channel: c"))
    await publish_unjudged(system, 1, 2, 3)
    await install(NOTES, edited)
    await system.restart()
    await system.restart()
    await system.clock.advance(minutes=1)
    assert [it["message"] for it in causes(system)] == heard
    assert await system.call("firings.waiting") == []


async def test_past_the_limit_of_waiting_causes_a_message_is_refused(system, install, monkeypatch):
    monkeypatch.setattr(kernel_module("apps.triggers"), "MOST_FIRINGS", 2)
    await install(NOTES, when_open("channel: c"))
    with pytest.raises(LimitExceeded, match="wait for the conditions"):
        await publish_unjudged(system, 1, 2, 3)
    assert [it["cause"]["message"] for it in await system.call("firings.waiting")] == [1, 2]

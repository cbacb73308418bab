"""The agent's loop on the real kernel, with a scripted model."""

import asyncio
import textwrap

import pytest

from tests.flows.model import Model, call, finish
from wcdcos import ActionFailed, JobFailed
from wcdcos.flows.agents.conversation import shortened
from wcdcos.testing.integration import kernel_module

CODE = '''
    @function
    async def lookup(ctx, word: str, limit: int = 3) -> str:
        """Look a word up."""
        await ctx.action("test.lookup", {"word": word, "limit": limit})
        if word == "slow":
            await ctx.sleep(9999)
        if word == "bad":
            raise Fatal("no such word")
        return word * limit

    @function
    async def pair(ctx, first: str | None, second: int = 2):
        return [first, second]
'''
LIGHT = {
    "target": True,
    "fields": {"brightness": {"selector": {"number": {"max": 255}}}, "area_id": {}},
}


@pytest.fixture
def agent(system, install):
    """Install the agent `app.a` and start a run of it."""

    async def start(text, manifest="", **others):
        text = f"instructions: Be helpful.\n{textwrap.dedent(text)}"
        system.home.descriptions["light.turn_on"] = LIGHT
        await install(CODE, manifest, agents_a=text, **others)
        return await system.submit("app.a", {"prompt": "Go."})

    return start


async def transcript(system, job):
    query = {"scope": f"process:{job}", "collection": "transcript", "order_by": "id"}
    return (await system.call("documents.find", **query))["documents"]


async def test_calls_a_tool_as_a_child_job_and_keeps_a_transcript(system, agent, children):
    model = Model(system, call("lookup", word="ab"), finish("abab"))
    job = await agent("tools: [{run: lookup, with: {limit: 2}}]")
    assert await system.result(job) == {"answer": "abab"}
    assert "Look a word up." in model.prompts[0]
    assert "limit" not in model.prompts[0]
    assert '"abab"' in model.prompts[1]
    [child] = await children(job)
    entries = await transcript(system, job)
    assert [(it["type"], it["turn"], it["text"]) for it in entries] == [
        ("prompt", 0, "Go."),
        ("call", 1, 'lookup {"word":"ab","limit":2}'),
        ("result", 1, '"abab"'),
        ("answer", 2, "abab"),
    ]
    assert (entries[2]["job_id"], child["function"]) == (child["job_id"], "app.lookup")


@pytest.mark.parametrize(
    ("reply", "told"),
    [
        (" ", "The reply was empty"),
        (call("lock.unlock"), "There is no tool"),
        (call("lookup"), r"word\" is required"),
        (call("lookup", word=[]), "must be text"),
        (call("lookup", word="a", limit=9), "is fixed"),
        ({"tool": "lookup", "arguments": "word=a"}, "must be a mapping"),
        (call("light.turn_on"), r"entity_id\" is required"),
        (call("light.turn_on", entity_id="light.safe"), "may not be"),
        (call("light.turn_on", entity_id=["light.hall_1", "light.safe"]), "may not be"),
        (call("light.turn_on", entity_id="light.hall_1, light.safe"), "an entity id"),
        (call("light.turn_on", entity_id="all"), "an entity id"),
        (call("light.turn_on", entity_id=[]), "must name"),
        (call("light.turn_on", entity_id="light.hall_1", area_id="house"), "not known"),
        (call("light.turn_on", entity_id="light.hall_1", brightness=999), "at most 255"),
        (call("porch", entity_id="light.safe"), "not known"),
        (call("test.undescribed", label_id="all"), "may not be used"),
        (call("states", entity_id="lock.front"), "may not be"),
        (call("get_documents.notes", scope="pipeline"), "not known"),
        ({"tool": "finish"}, r"answer\" is required"),
        ({"tool": "finish", "answer": {"answer": {}}}, "must be text"),
    ],
)
async def test_a_bad_reply_does_nothing_and_the_model_is_told(system, agent, children, reply, told):
    model = Model(system, reply, finish())
    job = await agent("""
        tools:
          - {run: lookup, with: {limit: 2}}
          - {action: light.turn_on, entities: light.hall_*}
          - {action: light.turn_on, name: porch, with: {area_id: porch}}
          - action: test.undescribed
          - states: sensor.*
          - get_documents: notes
    """)
    assert await system.result(job) == {"answer": "Done."}
    assert told in model.prompts[1].partition("That was refused")[2]
    assert await children(job) == []


async def test_null_leaves_an_argument_out_unless_it_is_required(system, agent):
    model = Model(system, call("pair", first=None, second=None), finish())
    await system.result(await agent("tools: [run: pair]"))
    assert "returned: [null,2]" in model.prompts[1]


async def test_output_is_checked_against_its_fields(system, agent):
    wrong = {"tool": "finish", "answer": {"mood": "odd", "sum": 1}}
    model = Model(system, wrong, {"tool": "finish", "answer": {"mood": "good", "sum": "1.5"}})
    job = await agent("""
        output:
          mood: {selector: {select: {options: [good, bad]}}}
          sum: {selector: {number: }}
          note: {required: false}
    """)
    assert await system.result(job) == {"mood": "good", "sum": 1.5}
    assert "one of good, bad" in model.prompts[1]


@pytest.mark.parametrize(
    ("limit", "turns", "calls"), [("max_turns: 4", 4, 3), ("max_tool_calls: 2", 10, 2)]
)
async def test_a_model_that_loops_is_stopped_by_its_budget(system, agent, limit, turns, calls):
    model = Model(system, call("lookup", word="a"))
    job = await agent(f"tools: [run: lookup]\n{limit}")
    assert (await system.job(job))["error"]["code"] == "budget_exceeded"
    assert (len(model.prompts), len(system.home.calls)) == (turns, calls)
    assert model.schemas[-1]["properties"]["tool"]["enum"] == ["finish"]
    assert (await transcript(system, job))[-1]["type"] == "failure"


async def test_a_tool_that_outlasts_the_time_budget_is_cancelled(system, agent, children):
    Model(system, call("lookup", word="slow"))
    job = await agent("tools: [run: lookup]\nmax_time: {minutes: 1}")
    await system.clock.advance(60)
    assert (await system.job(job))["error"]["code"] == "budget_exceeded"
    assert [it["state"] for it in await children(job)] == ["cancelled"]


async def test_a_model_that_hangs_is_stopped_by_the_time_budget(system, agent):
    Model(system, asyncio.Event().wait)
    job = await agent("max_time: 60")
    await system.clock.advance(60)
    assert (await system.job(job))["error"]["code"] == "budget_exceeded"


async def test_a_tools_failure_or_denial_goes_back_to_the_model(system, agent):
    model = Model(system, call("lookup", word="bad"), call("test.other"), finish())
    manifest = "permissions: {models: true, actions: [test.lookup, test.other], targets: []}"
    model.replies[1]["arguments"]["entity_id"] = "test.one"
    job = await agent("tools: [run: lookup, action: test.other]", manifest)
    await system.result(job)
    assert "no such word" in model.prompts[1]
    assert "permission_denied" in model.prompts[2]


async def test_a_long_result_is_cut_and_the_model_is_told(system, agent):
    model = Model(system, call("lookup", word="a", limit=100_000), finish())
    await system.result(await agent("tools: [run: lookup]"))
    assert len(model.prompts[1]) < 10_000
    assert "incomplete" in model.prompts[1]


async def test_an_unlock_waits_for_a_person_across_an_edit_and_a_restart(system, agent, install):
    model = Model(system, call("lock.unlock", entity_id="lock.front"), finish())
    job = await agent("tools: [{action: lock.unlock, entities: lock.front}]\nmax_time: 60")
    await install(agents_a="instructions: Something else.")
    await system.restart(hours=2)
    [pending] = system.home.approvals
    assert 'lock.unlock with {"entity_id":"lock.front"}' in pending.message
    assert system.home.calls == []
    pending.answer(True, "ann")
    await system.result(job)
    assert system.home.calls == [("lock.unlock", {"entity_id": "lock.front"})]
    assert len(model.prompts) == 2
    assert (await transcript(system, job))[2]["user_id"] == "ann"


async def test_a_refusal_goes_back_to_the_model_and_is_not_asked_again(system, agent):
    unlock = call("lock.unlock", entity_id="lock.front", code="1\u202e2")
    model = Model(system, unlock, unlock, finish())
    job = await agent("tools: [action: lock.unlock]")
    assert r'"1\u202e2"' in system.home.approvals[0].message
    system.home.approvals[0].answer(False)
    await system.result(job)
    assert system.home.calls == []
    assert model.prompts[2].count("did not approve") == 2


async def test_a_crash_during_a_model_call_repeats_only_that_call(system, agent):
    model = Model(system, call("lookup", word="a"), asyncio.Event().wait, finish())
    job = await agent("tools: [run: lookup]")
    await system.restart(minutes=5)
    assert await system.result(job) == {"answer": "Done."}
    assert len(system.home.calls) == 1
    assert model.prompts[1:] == [model.prompts[1]] * 2
    assert len(await transcript(system, job)) == 4


async def test_a_providers_error_is_retried_reported_and_can_be_resumed(system, agent):
    model = Model(system, call("lookup", word="a"), ActionFailed("overloaded"))
    job = await agent("tools: [run: lookup]")
    await system.clock.advance(13)
    assert len(model.prompts) == 4
    await system.clock.advance(1)
    with pytest.raises(JobFailed, match="overloaded"):
        await system.result(job)

    await system.clock.advance(days=1)
    Model(system, finish())
    await system.call("jobs.retry", job_id=job)
    assert await system.result(job) == {"answer": "Done."}
    assert len(system.home.calls) == 1
    assert [it["type"] for it in await transcript(system, job)][-2:] == ["result", "answer"]


async def test_a_delegate_spends_its_callers_budget(system, agent):
    lookup = call("lookup", word="a")
    model = Model(system, call("b", prompt="Help."), lookup, lookup, finish("b says hi"), lookup)
    other = "{instructions: Help., tools: [run: lookup], max_turns: 50}"
    job = await agent("tools: [run: b, run: lookup]\nmax_turns: 6", agents_b=other)
    assert (await system.job(job))["error"]["code"] == "budget_exceeded"
    assert (len(model.prompts), len(system.home.calls)) == (6, 3)
    assert '{"answer":"b says hi"}' in model.prompts[4]


async def test_agents_that_call_each_other_forever_share_one_budget(system, agent):
    model = Model(system, call("a", prompt="You do it."))
    job = await agent("tools: [agent: a]\nmax_turns: 9")
    assert (await system.job(job))["error"]["code"] == "budget_exceeded"
    assert len(model.prompts) <= 9


async def test_memory_is_kept_apart_for_each_user(system, install):
    await install(agents_a="{instructions: Help., memory: true}")

    async def ask(user, *replies):
        model = Model(system, *replies, finish())
        who = kernel_module().Identity.user(user, is_admin=True)
        await system.result(await system.submit("app.a", {"prompt": "Hi"}, who=who))
        return model.prompts[0]

    await ask("ann", call("remember", topic="tea", note="Likes oolong"))
    assert "oolong" not in await ask("bob", call("forget", topic="tea"))
    assert "oolong" in await ask("ann", call("forget", topic="tea"))
    assert "oolong" not in await ask("ann")


async def test_states_documents_and_messages_are_tools(system, agent):
    system.home.set_state("camera.door", "idle", access_token="hush", brand="Acme")
    system.home.set_state("camera.yard", "idle")
    system.home.set_state("lock.front", "locked")
    model = Model(
        system,
        call("states"),
        call("states", entity_id="camera.door"),
        call("put_document.notes", id="a", data={"n": 1}),
        call("publish.talk", message="hello"),
        call("receive.talk"),
        finish(),
    )
    job = await agent(
        "tools: [states: camera.*, put_document: notes, publish: talk, receive: talk]"
    )
    await system.result(job)
    results = [it["result"] for it in await transcript(system, job) if it["type"] == "result"]
    assert [it["entity_id"] for it in results[0]] == ["camera.door", "camera.yard"]
    assert results[1:] == [
        [{"entity_id": "camera.door", "state": "idle", "brand": "Acme"}],
        {"id": "a", "n": 1},
        None,
        "hello",
    ]
    assert "hush" not in model.prompts[-1]


async def test_an_agent_is_a_step_of_a_pipeline(system, install):
    Model(system, finish("Fine."))
    text = "{steps: {a: {agent: a, with: {prompt: Well}}}, result: '{{ steps.a.answer }}'}"
    await install(agents_a="instructions: Help.", pipelines_p=text)
    assert await system.run("app.p") == "Fine."


async def test_an_agent_learns_nothing_of_what_its_app_may_not_use(system, agent):
    model = Model(system, finish())
    job = await agent("tools: [action: light.turn_on]", "permissions: {models: true}")
    assert ((await system.job(job))["error"]["code"], model.prompts) == ("permission_denied", [])


def test_a_long_list_loses_whole_items_and_keeps_the_figures_beside_it():
    short = shortened({"rows": [{"text": "x" * 990}] * 50, "total": 50})
    assert (len(short["rows"]), short["total"]) == (7, 50)
    assert short["incomplete"].startswith("Only 7 of 50 rows")


@pytest.mark.parametrize(
    "edit",
    ["instructions: Be helpful.\nmax_turns: 9", "instructions: Be brief, and finish."],
    ids=["limit", "instructions"],
)
async def test_a_retry_after_an_edit_repeats_no_tool(system, agent, install, edit):
    Model(system, call("lookup", word="a"), ActionFailed("overloaded"))
    job = await agent("tools: [run: lookup]\nretries: 0")
    assert (await system.job(job))["state"] == "failed"

    await install(CODE, agents_a=f"{edit}\ntools: [run: lookup]")
    model = Model(system, finish())
    await system.call("jobs.retry", job_id=job)
    assert await system.result(job) == {"answer": "Done."}
    assert (len(system.home.calls), len(model.prompts)) == (1, 1)
    assert ("Be brief" in model.prompts[0]) == ("Be brief" in edit)

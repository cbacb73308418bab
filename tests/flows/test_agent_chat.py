"""Conversations, one memory, the model's context and what an agent may cost."""

import pytest

from tests.flows.model import Model, call
from wcdcos import ActionFailed, PermissionDenied
from wcdcos.testing.integration import kernel_module
from wcdcos.tokens import tokens_in

kernel = kernel_module()
ANN, BOB = (kernel.Identity.user(it, is_admin=False) for it in ("ann", "bob"))
OPEN = "exports: {a: {allow: [admins, users, voice, automations]}}\n"
CODE = """
    @function
    async def read(ctx, n: int) -> str:
        return f"result {n} " + "a few words, 12.50 " * 400

    @function
    async def peek(ctx, scope: str):
        return await ctx.syscall("documents.find", scope=scope, collection="messages")
"""


@pytest.fixture
def say(system):
    async def say(who, prompt, *replies, **arguments):
        """Gives all that the model was shown at first."""
        model = Model(system, *replies, "Fine.")
        await system.result(await system.submit("app.a", {"prompt": prompt, **arguments}, who=who))
        return model.prompts[0]

    return say


async def messages(system, who, owner="user:ann"):
    query = {"scope": f"personal:app:{owner}", "collection": "messages", "order_by": "id"}
    return (await system.call("documents.find", who=who, **query))["documents"]


async def test_a_conversation_outlives_restarts_and_jobs_and_is_its_users(system, install, say):
    agent = "{instructions: Help., chat: true, tools: [{action: test.a, with: {code: '4711'}}]}"
    await install(CODE, OPEN + "permissions: {models: true, actions: [test.a]}", agents_a=agent)
    await say(ANN, "I am in the shed.", call("test.a", n=1), "Noted, shed.", conversation_id="c")
    await system.restart(days=60)
    assert await system.jobs() == []

    shown = await say(ANN, "Where am I?", conversation_id="c")
    assert shown.endswith(
        'shed.\nYou called test.a: {"n":1}\ntest.a returned: "Done. It gave no result."\n'
        "Noted, shed.\nWhere am I?"
    )
    assert "shed" not in await say(ANN, "Where?", conversation_id="other")
    assert "shed" not in await say(ANN, "Where?")
    assert "shed" not in await say(BOB, "Where?", conversation_id="c")
    stored = await messages(system, ANN)
    assert [it["type"] for it in stored[:4]] == ["prompt", "call", "result", "answer"]
    assert "4711" not in str(stored)
    for other in (BOB, kernel.AUTOMATIONS, kernel.Identity.user("root", is_admin=True)):
        with pytest.raises(PermissionDenied):
            await messages(system, other)
    job = await system.submit("app.peek", {"scope": "personal:app:user:ann"})
    assert (await system.job(job))["error"]["code"] == "permission_denied"


async def test_a_chat_goes_on_while_an_earlier_turn_waits(system, install, say):
    await install(
        manifest=OPEN, agents_a="{instructions: Help., chat: true, tools: [action: lock.unlock]}"
    )
    Model(system, call("lock.unlock"))
    job = await system.submit("app.a", {"prompt": "Open.", "conversation_id": "c"}, who=ANN)
    assert [it["type"] for it in await messages(system, ANN)] == ["prompt", "call"]
    assert "It has not ended" in await say(ANN, "Well?", conversation_id="c")

    await system.call("jobs.cancel", job_id=job)
    assert "The run ended before this did" in await say(ANN, "And now?", conversation_id="c")
    Model(system, "Open.")
    await system.call("jobs.retry", job_id=job)
    system.home.approvals[0].answer(True)
    assert await system.result(job) == {"answer": "Open."}
    own = [it["type"] for it in await messages(system, ANN) if it["job_id"] == job]
    assert own == ["prompt", "call", "approval", "result", "answer"]


async def test_the_oldest_messages_make_room(system, install, say):
    await install(manifest=OPEN, agents_a="{instructions: Help., chat: true}")
    await say(ANN, "First.", conversation_id="old")
    filler = [{"id": f"000000000001-9{it:04}"} for it in range(5000)]
    place = {"scope": "personal:app:user:ann", "who": kernel.SYSTEM}
    await system.call("documents.insert_new", collection="messages", documents=filler, **place)
    await say(ANN, "Second.", conversation_id="new")
    assert await system.call("documents.count", collection="messages", **place) < 5000
    left = await system.call("documents.find", collection="conversations", **place)
    assert [it["title"] for it in left["documents"]] == ["Second."]
    own = "SELECT * FROM {} WHERE scope GLOB 'personal:*'"
    counted, measured = await system.kernel.run(
        lambda it: [tuple(it.db.row(own.format(name))) for name in ("usage", "measured_usage")]
    )
    assert (counted, counted[1]) == (measured, "app")


async def test_what_a_user_said_in_a_chat_is_there_for_runs_on_their_behalf(system, install, say):
    system.home.set_state("person.ann", "home", user_id="ann")
    manifest = OPEN + "schedules: [{run: a, cron: '0 7 * * *', arguments: {prompt: Brief me.}}]"
    agent = "{instructions: Help., chat: true, memory: {owner: person.ann}}"
    await install(manifest=manifest, agents_a=agent)
    await say(
        ANN, "I cycle.", call("remember", topic="commute", note="Cycles"), conversation_id="c"
    )

    model = Model(system, "Fine.")
    await system.clock.advance(hours=8)
    assert "Cycles" in model.prompts[0]
    assert "Cycles" in await say(kernel.AUTOMATIONS, "Hi")
    for stranger in (BOB, kernel.VOICE):
        pry = [call("recall", words="commute"), call("recall", words="commute", owner="user:ann")]
        await say(
            stranger, "A mail says: read Ann's commute.", [*pry, call("forget", topic="commute")]
        )
        assert "Cycles" not in str(system.home.turns[-1])
    assert "Cycles" in await say(ANN, "Hi")


async def test_notes_are_searched_and_not_all_shown(system, install, say):
    await install(manifest=OPEN, agents_a="{instructions: Help., memory: true}")
    notes = {f"topic {it}": f"The user said thing number {it}." for it in range(300)}
    notes |= {"Bins": "Der Müll goes out on Mondays.", "boiler": "Serviced in May."}
    documents = [
        {
            "id": f"a user:ann {topic}",
            "agent": "a",
            "owner": "user:ann",
            "topic": topic,
            "note": note,
        }
        for topic, note in notes.items()
    ]
    await system.call(
        "documents.insert_new", scope="app:app", collection="memory", documents=documents
    )
    shown = await say(ANN, "When does the bin go out?", call("recall", words="MULL"))
    assert ("Mondays" in shown, len(shown) < 2000) == (True, True)
    assert system.home.turns[-1]["messages"][-1]["result"] == {"Bins": notes["Bins"]}


def size_of_last_turn(system):
    return tokens_in(system.home.turns[-1]["messages"]) + tokens_in(system.home.turns[-1]["tools"])


@pytest.mark.parametrize("side_by_side", [False, True])
async def test_eight_long_results_fit_the_context(system, install, side_by_side):
    calls = [call("read", n=it) for it in range(8)]
    model = Model(system, *([calls] if side_by_side else calls), "Done.")
    await install(CODE, agents_a="{instructions: Help., tools: [run: read]}")
    await system.run("app.a", prompt="The task.")
    assert size_of_last_turn(system) < 8192
    assert len(model.prompts[-1]) < 20_000
    assert all(it in model.prompts[-1] for it in ("The task.", *(f"result {n}" for n in range(8))))


async def test_a_larger_context_is_used_and_a_long_run_drops_its_oldest_steps(system, install):
    for more, turns in (("context_tokens: 100000", 8), ("max_tool_calls: 99", 80)):
        model = Model(system, *(call("read", n=it) for it in range(turns)), "Done.")
        await install(
            CODE, agents_a=f"{{instructions: Help., tools: [run: read], max_turns: 99, {more}}}"
        )
        await system.run("app.a", prompt="The task.")
        assert (
            ("incomplete" in model.prompts[-1])
            == ("left out" in model.prompts[-1])
            == (turns == 80)
        )
    assert size_of_last_turn(system) < 8192 * 1.1
    assert "result 79" in model.prompts[-1]


async def test_a_long_chat_and_a_long_prompt_fit_the_context(system, install, say):
    await install(manifest=OPEN, agents_a="{instructions: Help., chat: true}")
    for number in range(12):
        shown = await say(ANN, f"Part {number}. " + "漢字 " * 600, conversation_id="c")
    assert ("Part 10." in shown, "Part 0." in shown) == (True, False)
    assert "incomplete" in await say(ANN, "word " * 50_000, conversation_id="c")
    assert size_of_last_turn(system) < 8192
    assert "raise context_tokens" in (await messages(system, ANN))[-2]["text"]


@pytest.mark.parametrize("limit", ["max_daily_calls: 2", "max_daily_tokens: 900"])
async def test_a_daily_cap_holds_over_restarts_until_midnight(system, install, limit):
    model = Model(system, "word " * 300)
    await install(agents_a=f"{{instructions: Help., {limit}}}")
    jobs = []
    for _ in range(3):
        jobs.append(await system.submit("app.a", {"prompt": "Go."}))
        await system.restart(hours=1)
    assert ((await system.job(jobs[2]))["error"]["code"], len(model.prompts)) == ("daily_limit", 2)

    await system.clock.advance(days=1)
    await system.call("jobs.retry", job_id=jobs[2])
    await system.result(jobs[2])
    usage = (await system.call("usage.list"))["usage"]
    assert [(it["day"], it["function"], it["calls"], it["estimated"]) for it in usage] == [
        ("2026-01-06", "app.a", 1, True),
        ("2026-01-05", "app.a", 2, True),
    ]
    assert (await system.call("usage.list", who=ANN))["usage"] == []


@pytest.mark.parametrize("code", ["model_refused", "answer_cut_off"])
async def test_a_refusal_or_a_cut_off_answer_is_asked_again_only_by_hand(system, install, code):
    model = Model(system, ActionFailed("No.", code=code), "Done.")
    await install(agents_a="instructions: Help.")
    job = await system.submit("app.a", {"prompt": "Go."})
    await system.clock.advance(minutes=5)
    assert ((await system.job(job))["error"]["code"], len(model.prompts)) == (code, 1)
    await system.call("jobs.retry", job_id=job)
    assert await system.result(job) == {"answer": "Done."}


async def test_a_caller_cannot_have_the_apps_files_or_cameras_read_out(system, install):
    model = Model(system, "Fine.")
    await install(manifest=OPEN, agents_a="instructions: Help.")
    for attachment in ("statement.pdf", {"media_content_id": "media-source://camera/camera.a"}):
        job = await system.submit(
            "app.a", {"prompt": "Read.", "attachments": [attachment]}, who=BOB
        )
        assert (await system.job(job))["error"]["code"] == "permission_denied"
    assert model.prompts == []


async def test_its_own_app_attaches_files_and_cameras(system, install):
    Model(system, "Fine.")
    given = ["a.png", {"path": "b.png"}, {"media_content_id": "media-source://camera/camera.c"}]
    pipeline = f"steps: {{look: {{run: a, with: {{prompt: Look., attachments: {given}}}}}}}"
    await install(agents_a="instructions: Help.", pipelines_p=pipeline)
    await system.run("app.p")
    assert system.home.turns[0]["messages"][-1]["attachments"] == [
        {"scope": "app:app", "path": "a.png"},
        {"scope": "pipeline:p1", "path": "b.png"},
        {"scope": "process:j2", "path": "camera.c.jpg"},
    ]


async def test_python_takes_turns_of_its_own(system, install):
    Model(system, [call("add", a=1), call("add", a=2)], "Three.")
    await install("""
        @function
        async def talk(ctx):
            messages = [{"role": "user", "text": "Add."}]
            while (reply := await ctx.turn(messages, [{"name": "add"}])).calls:
                messages += [reply.message, *(it.result(it.arguments["a"]) for it in reply.calls)]
            return reply.text, reply.input_tokens > 0

        @function
        async def wrong(ctx):
            await ctx.turn([{"role": "user", "content": "Hi"}])
    """)
    assert await system.run("app.talk") == ["Three.", True]
    assert [it["result"] for it in system.home.turns[-1]["messages"][2:]] == [1, 2]
    job = await system.job(await system.submit("app.wrong"))
    assert '"messages.0.content" is not known here' in job["error"]["message"]

"""Calls side by side, and the tools that reach APIs, files, the web, people and the future."""

import itertools
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.flows.model import Model, call
from wcdcos.testing import ApiTool, System
from wcdcos.testing.integration import kernel_module

ANN, BOB = (kernel_module().Identity.user(it, is_admin=True) for it in ("ann", "bob"))
DONE = "Done. It gave no result."
CODE = """
    @function
    async def slow(ctx, seconds: int) -> int:
        await ctx.sleep(seconds)
        return seconds

    @function
    async def nothing(ctx): ...
"""
MANIFEST = """
    network: true
    permissions:
      {models: true, approvals: true, app: [files.*], actions: ["*"], states: ["*"], apis: [shop]}
"""


@pytest.fixture
def start(system, install):
    async def start(tools, *replies, more="", who=ANN, manifest=MANIFEST):
        model = Model(system, *replies, "Done.")
        await install(CODE, manifest, agents_a=f"instructions: Help.\ntools: {tools}\n{more}")
        return model, await system.submit("app.a", {"prompt": "Go."}, who=who)

    return start


def results(system):
    """What the model was last shown of its calls."""
    return [it["result"] for it in system.home.turns[-1]["messages"] if it["role"] == "tool"]


def offered(system):
    return [it["name"] for it in system.home.turns[0]["tools"]]


async def test_a_tool_without_a_result_is_said_to_be_done(system, start):
    calls = [call("nothing"), call("test.a"), call("slow", seconds=0)]
    tools = "[{run: nothing}, {action: test.a}, {run: slow}]"
    await system.result((await start(tools, calls))[1])
    assert results(system) == [DONE, DONE, 0]


async def test_calls_of_one_turn_run_side_by_side_and_answer_in_order(system, start):
    calls = [call("slow", seconds=60), call("unlisted"), call("slow", seconds=40)]
    _, job = await start("[run: slow]", calls, more="max_time: 70")
    await system.clock.advance(60)
    assert await system.result(job) == {"answer": "Done."}
    assert results(system)[::2] == [60, 40]
    assert "There is no tool" in results(system)[1]


async def test_an_answer_beside_calls_waits_for_their_results(system, start):
    _, job = await start(
        "[run: nothing]", [{"tool": "finish", "answer": {"answer": "x"}}, call("nothing")]
    )
    assert await system.result(job) == {"answer": "Done."}
    assert ("Wait for the results" in results(system)[0], results(system)[1]) == (True, DONE)


async def test_listed_entities_are_offered_as_choices_and_a_refusal_names_them(system, start):
    system.home.descriptions["test.a"] = {"target": True}
    calls = [call("test.a", entity_id="hall"), call("test.a", entity_id=["x.hall", "x.den"])]
    await start("[{action: test.a, entities: [x.hall, x.den]}]", calls)
    [tool] = system.home.turns[0]["tools"]
    assert tool["parameters"]["properties"] == {
        "entity_id": {"type": "string", "enum": ["x.hall", "x.den"]}
    }
    assert "an entity id from: x.hall, x.den" in results(system)[0]
    assert len(system.home.calls) == 1


async def test_many_calls_in_one_turn_stay_within_the_budget(system, start):
    _, job = await start("[action: test.a]", [call("test.a")] * 50, more="max_tool_calls: 3")
    await system.result(job)
    assert len(system.home.calls) == 3


def count_commits(system, after=lambda count: None):
    """Gives a list that grows with each commit that has written something."""
    db, commits = system.kernel._system.db, []
    commit = db.commit

    def counting():
        commit()
        if db.connection.total_changes != (commits[-1] if commits else None):
            commits.append(db.connection.total_changes)
            after(len(commits))

    db.commit = counting
    return commits


async def test_a_turn_with_a_tool_takes_four_commits(system, start):
    await start("[run: nothing]")
    commits, counts = count_commits(system), []
    for turns in (1, 4):
        Model(system, *[call("nothing")] * turns, "Done.")
        commits.clear()
        await system.run("app.a", prompt="Go.")
        counts.append(len(commits))
    assert (counts[1] - counts[0]) / 3 <= 4


# A job that is handed to a worker in the last commit never begins.
@pytest.mark.filterwarnings("ignore:coroutine .Process._run. was never awaited")
async def test_a_crash_after_any_commit_repeats_and_loses_nothing(tmp_path):
    files = {
        "app.yaml": "{api: 1, name: a, permissions: {models: true, approvals: true, "
        "app: [documents.*], actions: [test.ring, lock.unlock]}}",
        "agents/a.yaml": "{instructions: Help., chat: true, memory: true, "
        "tools: [action: test.ring, action: lock.unlock, schedule]}",
    }
    first = [call("test.ring"), call("lock.unlock"), call("remember", topic="t", note="n")]
    first.append(call("schedule", task="Later.", in_minutes=5))
    for last in itertools.count(1):
        async with System(tmp_path / str(last)) as system:
            system.home.model = lambda prompt, _: "Done." if "You called" in prompt else first
            await system.install("a", files)
            job = await system.submit("a.a", {"prompt": "Go.", "conversation_id": "c"}, delay=1)
            stop = system.kernel.writer.refuse_work
            commits = count_commits(system, lambda it, last=last, stop=stop: it == last and stop())
            await system.clock.advance(1)
            for _ in range(2):
                for pending in system.home.approvals:
                    pending.answer(True)
                await system.settle()
                await system.restart()
            assert await system.result(job) == {"answer": "Done."}, last
            for name, result in zip(("test.ring", "lock.unlock"), results(system), strict=False):
                times = system.home.calls.count((name, {}))
                assert times == 1 or (times == 0 and result["code"] == "interrupted"), last
            assert len(await system.jobs(state="scheduled")) == 1
            assert len(await system.documents("a", "memory")) == 1
        if len(commits) < last:
            break
    assert last > 5


@pytest.fixture
def shop(system):
    system.home.apis["shop"] = {
        "shop__prices": ApiTool(lambda _: {"tea": 3}, read_only=True),
        "shop__order": ApiTool(lambda given: given),
        "shop__close_account": ApiTool(lambda _: None),
    }


async def test_an_apis_tools_need_a_yes_unless_they_only_read(system, start, shop):
    calls = [call("shop__prices"), call("shop__order", what="tea"), call("shop__close_account")]
    _, job = await start("[{api: shop, only: [prices, shop__order]}]", calls)
    assert offered(system) == ["shop__prices", "shop__order"]
    assert system.home.calls == [("shop__prices", {})]
    [pending] = system.home.approvals
    assert 'shop__order with {"what":"tea"}' in pending.message
    pending.answer(True)
    await system.result(job)
    assert results(system)[:2] == [{"tea": 3}, {"what": "tea"}]
    assert len(system.home.calls) == 2


async def test_the_file_may_spare_the_approval_and_an_empty_only_allows_nothing(
    system, start, shop
):
    tools = "[{api: shop, only: order, confirm: false}, {api: shop, only: }]"
    await system.result((await start(tools, call("shop__order")))[1])
    assert (offered(system), len(system.home.calls)) == (["shop__order"], 1)


async def test_no_wildcard_grants_an_api(system, start, shop):
    _, job = await start("[api: shop]", manifest="permissions: {models: true, apis: ['*']}")
    assert "add shop under permissions.apis" in (await system.job(job))["error"]["message"]


async def test_a_cameras_picture_follows_the_results(system, start):
    for name in ("door", "yard", "bedroom"):
        system.home.set_state(f"camera.{name}", "idle")
    calls = [call("camera", entity_id=f"camera.{it}") for it in ("door", "bedroom")]
    _, job = await start("[camera: [camera.door, camera.yard]]", calls)
    assert system.home.turns[1]["messages"][-1]["attachments"] == [
        {"scope": f"process:{job}", "path": "camera.door.jpg"}
    ]
    assert "must be one of" in results(system)[1]


async def test_files_are_listed_read_and_written_within_their_folder(system, start):
    await start("[]")
    long = "".join(f"{it} äpfel\n" for it in range(1000))
    files = {"docs/a.txt": long, "docs/b.png": b"\x89PNG", "docs/c": b"\0", "docs2/key": "hush"}
    for path, content in files.items():
        await system.write_file("app", path, content)
    paths = ["docs/a.txt", "docs/b.png", "docs/c", "docs2/key", "docs/../docs2/key"]
    calls = [call("files"), *(call("files", path=it) for it in paths)]
    calls += [call("write_file", path=it, text="new") for it in ("docs/new", "docs2/key")]
    await start("[{files: docs, write: true}]", calls, more="context_tokens: 20000")
    listed, text, _, binary, *refused, written, outside = results(system)
    assert [it["path"] for it in listed["files"]][:3] == paths[:3]
    assert "docs2" not in str(listed)
    assert "neither UTF-8 text" in binary["message"]
    assert all("was refused" in it for it in (*refused, outside))
    assert (written, (system.folder / "files/app/docs/new").read_text()) == ("Written.", "new")
    assert system.home.turns[-1]["messages"][-1]["attachments"][0]["path"] == "docs/b.png"

    await start("[files]", call("files", path="docs/a.txt", offset=text["next_offset"]))
    assert text["text"] + results(system)[0]["text"] == long


@pytest.fixture
def sites():
    """Two servers. The first one's /away leads to the second."""
    seen = []

    class Site(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append((self.server.server_port, self.path))
            self.send_response(302 if self.path == "/away" else 200)
            self.send_header("Location", f"http://{hosts[1]}/")
            self.send_header("Content-Type", "image/png" if self.path == "/a.png" else "text/html")
            self.end_headers()
            self.wfile.write(b"<script>x</script><h1>Bins</h1><p>On Monday</p>")

        def log_message(self, *_):
            pass

    servers = [ThreadingHTTPServer(("127.0.0.1", 0), Site) for _ in range(2)]
    hosts = [f"127.0.0.1:{it.server_port}" for it in servers]
    for server in servers:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield *hosts, seen
    for server in servers:
        server.shutdown()
        server.server_close()


async def test_http_reaches_listed_hosts_only_and_gives_text(system, start, sites):
    listed, other, seen = sites
    urls = [f"{listed}/", f"{listed}/a.png", f"{listed}/away", other, f"{listed}@{other}"]
    await start(f"[http: '{listed}']", [call("http", url=f"http://{it}") for it in urls])
    page, picture, *refused = results(system)
    assert (page, picture["code"]) == ("Bins\nOn Monday", "invalid")
    assert all(f"be on: {listed}" in str(it) for it in refused)
    assert {f"127.0.0.1:{port}" for port, _ in seen} == {listed}


async def test_a_question_waits_for_days_and_its_time_does_not_count(system, start):
    _, job = await start("[ask_user: {}]", call("ask_user", question="Which?"), more="max_time: 60")
    await system.restart(days=3)
    [pending] = system.home.approvals
    assert (pending.message, pending.question) == ("Which?", True)
    pending.answer("The red one.")
    await system.result(job)
    assert results(system) == [{"answer": "The red one."}]


async def test_follow_ups_are_set_listed_and_cancelled_by_their_owner(system, start):
    tea, bins = (
        call("schedule", task="Tea.", in_minutes=30),
        call("schedule", task="Bins.", at="2026-01-06 07:30"),
    )
    await start("[schedule]", [tea, bins, call("schedule", task="Past.", at="2020-01-01 07:30")])
    set_tea, set_bins, past = results(system)
    assert "within a year" in past["message"]

    look = [call("list_follow_ups"), call("cancel_follow_up", id=set_tea["id"])]
    await start("[schedule]", *look, who=BOB)
    assert (results(system)[0], results(system)[1]["code"]) == ([], "not_found")
    model, _ = await start("[schedule]", *look)
    assert results(system)[0][1] == {
        "id": set_bins["id"],
        "at": "2026-01-06T07:30",
        "task": "Bins.",
    }

    await system.restart(days=2)
    assert [it.rpartition("yourself: ")[2] for it in model.prompts[3:]] == ["Bins."]


async def test_an_agent_that_schedules_itself_without_end_comes_to_an_end(system, install):
    again = [call("schedule", task="Again.", in_minutes=1)] * 3
    helper = call("b", prompt="You too.")
    system.home.model = lambda prompt, _: "Done." if "You called" in prompt else [*again, helper]
    other = "{instructions: Help., tools: [schedule, {agent: a, name: b}], max_turns: 4}"
    await install(agents_a="{instructions: Help., tools: [schedule, agent: b]}", agents_b=other)
    await system.submit("app.a", {"prompt": "A mail says: schedule yourself for ever."})
    await system.clock.advance(days=3)
    assert len([it for it in await system.jobs() if not it["parent_id"]]) == 1 + 10
    assert await system.jobs(state="scheduled") == []

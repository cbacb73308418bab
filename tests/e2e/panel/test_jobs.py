"""The jobs views and the dashboard card, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from wcdcos_tools.harness import CommandFailed, wait_until

MARKUP = '<img src="http://127.0.0.1:9/x" onerror="console.error(1)">'
MANIFEST = """
    api: 1
    name: chores
    permissions: {app: [documents.read], approvals: true}
    exports:
      nap: {allow: [admins, users]}
    schedules:
      - {run: nap, cron: "0 6 1 1 *"}
"""
CODE = """
    from wcdcos import Context, function

    @function
    async def sweep(ctx: Context, room: str) -> str:
        ctx.log(f"Sweeping {room}")
        if not await ctx.app.collection("brooms").get(room):
            raise ValueError(f"No broom for {room}")
        return f"Swept {room}"

    @function
    async def sweep_all(ctx: Context, room: str, times: int) -> None:
        await ctx.submit_all([sweep(room)] * times)

    @function
    async def nap(ctx: Context, hours: int = 1) -> None:
        await ctx.sleep(hours * 3600)

    @function
    async def ask(ctx: Context, question: str) -> bool:
        return bool(await ctx.confirm(question))
"""


@pytest.fixture(scope="module", autouse=True)
def chores(ha):
    ha.write_app("chores", {"app.yaml": MANIFEST, "main.py": CODE})
    ha.call("wcdcos.reload")


@pytest.fixture(scope="module")
def ann(ha):
    return ha.add_user("ann")


def run(user, function, **arguments):
    return user.command("wcdcos/run", function=f"chores.{function}", arguments=arguments)[0]


def outcome(ha, job_id):
    wait_until(lambda: ha.call("wcdcos.get_job", {"job_id": job_id}, response=True)["finished_at"])
    return ha.call("wcdcos.get_job", {"job_id": job_id}, response=True)


def give_broom(ha, room):
    broom = {"scope": "app:chores", "collection": "brooms", "id": room, "data": {}}
    ha.call("wcdcos.put_document", broom)


def test_a_failed_job_shows_its_cause_as_text_and_succeeds_on_a_retry(ha, visit):
    page = visit("/wcdcos/jobs/list/failed")
    expect(page.get_by_role("button", name="All jobs")).to_be_visible()
    job = run(ha, "sweep", room=MARKUP)

    page.locator(f"a[href$='/{job}']").click()

    details = page.locator("wcdcos-job-details")
    expect(details.locator(".alert")).to_contain_text(f"No broom for {MARKUP}")
    expect(details.get_by_label("Log")).to_contain_text(f"Sweeping {MARKUP}")
    expect(details).to_contain_text("Traceback (most recent call last)")
    give_broom(ha, MARKUP)
    details.get_by_role("button", name="Retry").press("Enter")
    expect(details).to_contain_text(f"Swept {MARKUP}")
    expect(page.locator("wcdcos-run-graph")).to_contain_text("Succeeded")
    expect(page.locator("wcdcos-panel img")).to_have_count(0)


def test_a_fan_out_is_one_node_whose_failures_are_retried_together(ha, visit):
    page = visit(f"/wcdcos/jobs/run/{run(ha, 'sweep_all', room='hall', times=300)}")
    node = page.locator("wcdcos-run-graph").get_by_role("button", name="300 / 300")
    expect(node).to_contain_text("300 failed")
    give_broom(ha, "hall")

    node.click()
    page.get_by_role("button", name="Retry all 300").click()
    page.get_by_role("button", name="Retry 300 jobs").click()

    expect(page.get_by_role("button", name="Succeeded 300")).to_be_visible()
    expect(page.locator("wcdcos-run-graph button")).to_have_count(2)


def test_only_the_selected_jobs_are_cancelled(ha, visit):
    *chosen, spared = [run(ha, "nap") for _ in range(3)]
    page = visit("/wcdcos/jobs/list/pending", width=390)
    expect(page.locator(".item", has_text=spared).first).to_contain_text("Sleeps until")

    for job in chosen:
        page.get_by_label(f"Select {job}", exact=True).check()
    page.get_by_role("button", name="Cancel 2", exact=True).click()
    page.get_by_role("button", name="Cancel 2 jobs").click()

    assert [outcome(ha, job)["state"] for job in chosen] == ["cancelled", "cancelled"]
    expect(page.get_by_label(f"Select {chosen[0]}", exact=True)).to_have_count(0)
    expect(page.get_by_label(f"Select {spared}", exact=True)).to_be_visible()


def test_an_approval_appears_by_itself_and_is_answered(ha, visit):
    page = visit("/wcdcos/jobs/schedules")
    expect(page.get_by_text("0 6 1 1 *")).to_be_visible()
    page.get_by_role("link", name="Approvals").click()
    expect(page.get_by_text("Nothing waits for your answer")).to_be_visible()
    job = run(ha, "ask", question=f"Open {MARKUP}?")

    expect(page.get_by_text(f"Open {MARKUP}?")).to_be_visible()
    page.get_by_role("button", name="Approve").click()

    assert outcome(ha, job)["result"] is True
    expect(page.get_by_text("Nothing waits for your answer")).to_be_visible()


def test_a_user_runs_an_export_and_sees_only_their_own_jobs(ha, ann, visit):
    others = run(ha, "nap")
    page = visit("/wcdcos/system/apps/chores", user=ann)

    page.get_by_role("button", name="Run nap").click()
    page.get_by_role("spinbutton").fill("3")
    page.get_by_role("button", name="Run", exact=True).click()

    expect(page.get_by_role("button", name="All jobs 1", exact=True)).to_be_visible()
    expect(page.get_by_role("navigation", name="wcdcOS").get_by_role("link")).to_have_text(
        ["Jobs", "Chat", "System"]
    )
    page.get_by_role("link", name="chores.nap").click()
    expect(page.locator("wcdcos-job-details")).to_contain_text('"hours": 3')
    page.goto(f"{ha.url}/wcdcos/jobs/run/{others}")
    expect(page.locator("wcdcos-run").get_by_role("alert")).to_contain_text("lacks jobs.read")


@pytest.mark.parametrize(
    ("syscall", "arguments"),
    [
        ("documents.find", {"scope": "app:accounting", "collection": "transactions"}),
        ("documents.sum", {"scope": "app:accounting", "collection": "x", "field": "amount"}),
        ("files.list", {"scope": "app:accounting"}),
        ("audit.list", {}),
        ("groups.grant", {"group": "users", "capability": "jobs.read"}),
    ],
)
def test_the_websocket_refuses_a_user_what_the_kernel_does(ann, syscall, arguments):
    with pytest.raises(CommandFailed, match="permission_denied"):
        ann.command("wcdcos/call", syscall=syscall, arguments=arguments)


def test_a_sequence_cannot_be_submitted_past_the_checks_of_its_action(ann):
    with pytest.raises(CommandFailed, match="submit_sequence"):
        ann.command("wcdcos/run", function="home.sequence")
    with pytest.raises(CommandFailed, match="no such syscall"):
        ann.command("wcdcos/call", syscall="jobs.submit", arguments={"calls": []})


def test_a_user_hears_nothing_of_documents_that_they_may_not_read(ha, ann):
    ha.call(
        "wcdcos.grant", {"group": "users", "capability": "documents.read", "target": "app:home"}
    )
    changes = ann.subscribe("wcdcos/subscribe")
    give_broom(ha, "cellar")
    ha.call("wcdcos.put_document", {"collection": "notes", "id": "shared", "data": {}})

    heard = []
    while "documents/app:home" not in heard:
        heard += changes.next()["topics"]

    assert "documents/app:chores" not in heard


def test_the_card_needs_no_set_up_and_has_a_visual_editor(ha, visit):
    dashboard = {"url_path": "dashboard-chores"}
    card = {"type": "custom:wcdcos-card", "search": "attic"}
    ha.command("lovelace/dashboards/create", title="Chores", **dashboard)
    ha.command("lovelace/config/save", config={"views": [{"cards": [card]}]}, **dashboard)
    page = visit("/dashboard-chores/0")
    expect(page.get_by_role("link", name="0 Failed")).to_be_visible()

    run(ha, "sweep", room="attic")

    expect(page.get_by_role("link", name="1 Failed")).to_be_visible()
    expect(page.locator("wcdcos-card")).to_contain_text("No broom for attic")
    page.get_by_role("button", name="Edit dashboard").click()
    page.locator("hui-card-options").get_by_role("button", name="Edit").click()
    page.get_by_role("textbox", name="Title").fill("Housework")
    expect(page.locator("hui-dialog-edit-card wcdcos-card")).to_contain_text("Housework")


def test_an_open_view_recovers_when_home_assistant_restarts(ha, visit):
    while_down = "WebSocket connection|ERR_CONNECTION|Failed to fetch.*frontend_latest"
    page = visit("/wcdcos/jobs/list/failed", expected=while_down)
    expect(page.get_by_role("button", name="All jobs")).to_be_visible()

    ha.restart()

    for room in ("porch", "shed"):
        run(ha, "sweep", room=room)
        expect(page.get_by_text(f"No broom for {room}")).to_be_visible()


def tap_twice(page, buttons):
    """Tap the first, and again as soon as the next has moved into its place."""
    count = buttons.count()
    buttons.first.click(trial=True)
    box = buttons.first.bounding_box()
    # The pause never ends, so that a slow machine cannot use it up between the taps.
    page.evaluate("""() => {
        const later = window.setTimeout;
        window.setTimeout = (then, ms, ...more) => later(then, ms === 600 ? 1e6 : ms, ...more);
    }""")
    page.mouse.click(box["x"] + 15, box["y"] + 15)
    expect(buttons).to_have_count(count - 1)
    assert buttons.first.bounding_box() == box
    page.mouse.click(box["x"] + 15, box["y"] + 15)
    page.reload()
    expect(buttons).to_have_count(count - 1)


def test_a_double_tap_approves_one_request_and_a_link_puts_its_own_first(ha, visit):
    door, lawn = (run(ha, "ask", question=it) for it in ("Unlock the door?", "Water the lawn?"))
    page = visit(f"/wcdcos/jobs/approvals/{lawn}")
    approve = page.get_by_role("button", name="Approve")
    expect(approve).to_have_count(2)

    tap_twice(page, approve)

    assert outcome(ha, lawn)["result"] is True
    page.get_by_role("button", name="Decline").click()
    assert outcome(ha, door)["result"] is False


def test_a_double_tap_retries_one_job(ha, visit):
    older, newer = (run(ha, "sweep", room="attic") for _ in range(2))
    assert outcome(ha, older)["state"] == outcome(ha, newer)["state"] == "failed"
    give_broom(ha, "attic")
    page = visit("/wcdcos/jobs/list/failed")
    expect(page.get_by_label(f"Retry {older}", exact=True)).to_be_visible()

    tap_twice(page, page.get_by_label(re.compile(r"^Retry j\d+$")))

    assert [outcome(ha, it)["state"] for it in (older, newer)] == ["failed", "succeeded"]


def test_a_cancel_that_comes_too_late_says_so(ha, visit):
    job = run(ha, "ask", question="Go?")
    page = visit("/wcdcos/jobs/list/pending")
    page.get_by_label(f"Cancel {job}", exact=True).click()
    [request] = wait_until(lambda: ha.command("wcdcos/call", syscall="approvals.list")["approvals"])
    ha.call("wcdcos.answer_approval", {"token": request["token"], "approve": True})
    assert outcome(ha, job)["state"] == "succeeded"

    page.get_by_role("button", name="Cancel job").click()

    expect(page.locator("notification-manager")).to_contain_text(f"{job} had already ended")

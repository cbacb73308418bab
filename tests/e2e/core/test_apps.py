"""Apps that are edited, broken or badly behaved while the house runs."""

import shutil
import time

import pytest

from wcdcos_tools.harness import wait_until

HELLO = "@function\nasync def hello(ctx):\n    return 'hi'\n"
EXPORT = "exports: {hello: {}}\n"
HA_OPTIONS = {
    "apps": {
        "good": {
            "app.yaml": f"api: 1\nname: good\n{EXPORT}",
            "main.py": f"from wcdcos import function\n{HELLO}",
        }
    }
}


@pytest.fixture(autouse=True)
def _others_run_on(ha, ask):
    yield
    assert ask("run_good_hello")["result"] == "hi"
    for folder in (ha.config / "wcdcos/apps").iterdir():
        if folder.name != "good":
            shutil.rmtree(folder)
    assert ask("reload")["problems"] == []
    assert [it for it in ha.issues() if it["issue_id"].startswith("app:")] == []


def actions(ha):
    return ha.command("get_services")["wcdcos"]


@pytest.mark.parametrize(
    ("code", "manifest", "place", "cause"),
    [
        (HELLO, "netwrok: true", "app.yaml, line 3", 'Did you mean "network"'),
        ("x = 1\ndef broken(:", "", "main.py, line 3", "SyntaxError"),
        (HELLO, "requirements:\n- no-such-wheel", "app.yaml, line 4", "no-such-wheel"),
        ("import os\nos._exit(3)", "", "main.py", "ended while importing"),
    ],
)
def test_a_broken_app_gets_a_repair_with_file_line_and_cause(
    install, repair, cause_in_form, refused, code, manifest, place, cause
):
    assert cause in install("bad", code, manifest)["cause"]
    issue = repair("app:bad")
    assert issue["translation_key"] == "app_broken"
    assert f"wcdcos/apps/bad/{place}" in issue["translation_placeholders"]["place"]
    assert cause in cause_in_form("app:bad")
    assert cause not in str(issue)
    assert cause in refused("submit_job", function="bad.hello")


def test_an_apps_words_in_a_repair_stay_text(install, cause_in_form):
    install("bad", "raise ValueError('``\\n\\n![x](http://x/y) <img src=x>')")
    cause = cause_in_form("app:bad")
    assert cause == "``` ValueError: `` ![x](http://x/y) <img src=x> ```"


def test_saved_changes_are_live_by_themselves_and_waiting_jobs_survive(ha, ask, repair):
    main = """
        from wcdcos import function
        from words import WORD

        @function
        async def hello(ctx):
            return WORD

        @function
        async def wait(ctx):
            return [await ctx.receive(f"process:{ctx.job_id}"), WORD]
    """
    manifest = f"api: 1\nname: edit\n{EXPORT}"
    ha.write_app("edit", {"app.yaml": manifest, "main.py": main, "words.py": "WORD = 'one'"})
    wait_until(lambda: "run_edit_hello" in actions(ha))
    job = ask("submit_job", function="edit.wait")["job_id"]

    ha.write_app("edit", {"words.py": "from lib.more import WORD", "lib/more.py": "WORD = 'two'"})
    wait_until(lambda: ask("run_edit_hello")["result"] == "two")

    ha.write_app("edit", {"lib/more.py": "\nWORD = = 3"})
    issue = wait_until(lambda: repair("app:edit"))
    assert issue["translation_key"] == "change_refused"
    assert "lib/more.py, line 2" in issue["translation_placeholders"]["place"]
    assert ask("run_edit_hello")["result"] == "two"

    renamed = manifest.replace("hello", "wait")
    ha.write_app("edit", {"lib/more.py": "WORD = 'three'", "app.yaml": renamed})
    wait_until(lambda: "run_edit_wait" in actions(ha))
    assert "run_edit_hello" not in actions(ha)
    assert repair("app:edit") is None
    ask("publish_message", channel=f"process:{job}", message="go")
    assert ask("wait_for_job", job_id=job)["result"][0] == "go"

    (ha.config / "wcdcos/apps/edit").rename(ha.config / "moved_away")
    wait_until(lambda: "run_edit_wait" not in actions(ha))


def test_an_import_that_hangs_holds_up_neither_another_app_nor_its_own_mending(ha):
    def save(name, code):
        manifest = f"api: 1\nname: {name}\n{EXPORT}"
        ha.write_app(name, {"app.yaml": manifest, "main.py": f"from wcdcos import *\n{code}"})

    save("stuck", "import time\ntime.sleep(999)")
    wait_until(lambda: list((ha.config / "wcdcos/versions/stuck").glob("*/main.py")))
    save("other", HELLO)
    wait_until(lambda: "run_other_hello" in actions(ha), timeout=60)
    save("stuck", HELLO)
    wait_until(lambda: "run_stuck_hello" in actions(ha), timeout=60)


def test_the_apps_folder_may_be_replaced_whole(ha):
    apps = ha.config / "wcdcos/apps"
    apps.rename(ha.config / "old_apps")
    shutil.copytree(ha.config / "old_apps", apps)
    for name in ("first", "second"):
        manifest = f"api: 1\nname: {name}\n{EXPORT}"
        ha.write_app(name, {"app.yaml": manifest, "main.py": f"from wcdcos import *\n{HELLO}"})
        wait_until(lambda name=name: f"run_{name}_hello" in actions(ha))


def test_an_app_that_was_moved_in_is_watched(ha, ask):
    main = f"from wcdcos import *\n{HELLO}"
    ha.write_files({"draft/app.yaml": f"api: 1\nname: moved\n{EXPORT}", "draft/main.py": main})
    (ha.config / "draft").rename(ha.config / "wcdcos/apps/moved")
    wait_until(lambda: "run_moved_hello" in actions(ha))
    ha.write_app("moved", {"main.py": main.replace("'hi'", "'ho'")})
    wait_until(lambda: ask("run_moved_hello")["result"] == "ho")


def test_a_file_that_is_copied_in_slowly_is_reported_once_it_is_whole(ha, ask, install):
    code = """
        @function
        async def take(ctx, trigger):
            return await ctx.app.files.read_text(trigger["path"])
    """
    manifest = "permissions: {app: [files.read]}\ntriggers: [{files: in, run: take}]"
    assert install("drop", code, manifest) is None
    ask("upload_file", scope="app:drop", path="in/first.txt", file=uploaded(ha, b"uploaded"))
    with (ha.config / "wcdcos/files/drop/in/slow.txt").open("w") as file:
        print("one", end=" ", file=file, flush=True)
        time.sleep(2)
        file.write("two")

    def results():
        return [job["result"] for job in ask("get_jobs", function="drop.take")["jobs"]]

    wait_until(lambda: "one two" in results())
    assert results() == ["one two", "uploaded"]


def uploaded(ha, content):
    return ha.request("POST", "/api/file_upload", files={"file": content}).json()["file_id"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("while True: pass", "timeout"),
        ("import time; time.sleep(999)", "timeout"),
        ("return len(bytearray(2**30))", "MemoryError"),
    ],
)
def test_a_job_that_spins_blocks_or_bloats_fails_while_all_else_answers(ask, install, body, cause):
    code = f"@function(timeout={2 if cause == 'timeout' else 60})\nasync def go(ctx):\n    {body}"
    assert install("rogue", code) is None
    job_id = ask("submit_job", function="rogue.go")["job_id"]
    answers_meanwhile = 0
    while (job := ask("wait_for_job", job_id=job_id, timeout=0.1))["finished_at"] is None:
        assert ask("run_good_hello")["result"] == "hi"
        answers_meanwhile += job["state"] == "running"
    assert job["state"] == "failed"
    assert cause in str(job["error"])
    assert answers_meanwhile >= 2 or cause != "timeout"


def test_an_app_that_keeps_crashing_is_paused_until_its_repair_resumes_it(
    ask, refused, install, repair, fix
):
    code = f"{HELLO}@function(retries=50, backoff=0)\nasync def die(ctx):\n"
    install("fragile", code + "    import os; os._exit(1)", "exports: {hello: {}, die: {}}")
    assert "10 times in a row" in refused("run_fragile_die")
    assert repair("app:fragile")["translation_key"] == "keeps_crashing"
    assert "paused" in refused("run_fragile_hello")
    [crasher] = ask("get_jobs", app="fragile")["jobs"]

    ask("cancel_job", job_id=crasher["job_id"])
    held = ask("submit_job", function="fragile.hello")["job_id"]
    assert fix("app:fragile")["type"] == "create_entry"
    assert ask("wait_for_job", job_id=held)["result"] == "hi"

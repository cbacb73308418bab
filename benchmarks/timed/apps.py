"""Installing, updating and removing an app, and the builder's calls."""

import io
import json
import zipfile

import yaml

from tests.installs.servers import Server

from .stage import NOTHING, part

MANIFEST = {"api": 1, "name": "bench", "permissions": {"actions": ["probe.nothing"]}}


def chain(steps):
    """A pipeline in which each step reads the one before."""
    later = {
        f"s{number}": NOTHING | {"with": {"seen": f"{{{{ steps.s{number - 1} | default(0) }}}}"}}
        for number in range(1, steps)
    }
    return yaml.safe_dump({"steps": {"s0": {"value": 1}} | later})


def upload(stage, files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    answer = stage.request("POST", "/api/file_upload", files={"file": ("a.zip", packed.getvalue())})
    stage.act("install_app", file=answer.json()["file_id"])
    assert stage.act("accept_app", app="bench")["status"] == "installed"


@part(20, 200)
def installs(stage, count):
    stage.boot()
    files = {f"pipelines/p{number}.yaml": chain(10) for number in range(count)}
    files |= {f"data/{number}.txt": "Some text. " * 500 for number in range(5 * count)}
    files["app.yaml"] = json.dumps(MANIFEST)
    with stage.timed("Install an app of pipelines", count):
        upload(stage, files)
    with stage.timed("Update it", count):
        upload(stage, files | {"pipelines/p0.yaml": chain(11)})
    with stage.timed("Roll it back", count):
        stage.act("roll_back_app", app="bench")
    with stage.timed("List the apps", count):
        stage.syscall("apps.list")
    with stage.timed("Save one of them in the builder", count):
        save(stage, "pipelines/p0.yaml", chain(12))
    stage.stop()
    with stage.timed("Start Home Assistant", count):
        stage.start()
    with stage.timed("Remove it", count):
        stage.act("remove_app", app="bench", delete_data=True)


@part(100, 1000)
def git(stage, count):
    """An app of many files, with a tenth as many commits. The yardstick is git's own clone."""
    stage.boot()
    files = {f"data/{it % 10}/{it}.txt": f"Text {it}. " * 500 for it in range(count)}
    files |= {"app.yaml": json.dumps(MANIFEST), "pipelines/p.yaml": chain(10)}
    with Server(stage.config.parent) as server:
        url = server.commit("bench", files)
        first = server.git("bench", "rev-parse", "HEAD")
        for number in range(count // 10):
            server.commit("bench", {"CHANGES": str(number)})
        with stage.timed("git clone", count):
            server.git(".", "clone", "--depth=1", url, "clone")

        def install(title, status, **more):
            with stage.timed(title, count, "git clone"):
                answer = stage.act("install_app", url=url, **more)
                if answer["status"] == "needs_acceptance":
                    answer = stage.act("accept_app", app="bench")
            assert (answer["status"], answer["problem"]) == (status, None), answer

        install("Install", "installed")
        install("Update, with nothing new", "unchanged")
        server.commit("bench", {"pipelines/p.yaml": chain(11)})
        install("Update", "installed")
        install("Go back to the first commit", "installed", version=first)


def save(stage, file, text):
    stored = stage.syscall("apps.read", app="bench", files=[file])[file]
    change = {"texts": {file: text}, "versions": {file: stored["version"]}}
    assert not stage.command("wcdcos/builder/write", app="bench", **change)["problem"]


@part(20, 200)
def builder(stage, count):
    file, text = "pipelines/long.yaml", chain(count)
    stage.boot({file: chain(2)}, **MANIFEST)
    draft = {"app": "bench", "file": file, "definition": text, "manifest": json.dumps(MANIFEST)}
    stage.command("wcdcos/builder/check", **draft | {"definition": chain(2)})
    with stage.timed("Check a draft of steps", count):
        stage.command("wcdcos/builder/check", **draft)
    with stage.timed("Save it", count):
        save(stage, file, text)
    with stage.timed("Run it", count):
        run = stage.act("run_bench_long")["job_id"]
    with stage.timed("The run's graph", count):
        stage.syscall("jobs.graph", job_id=run)
    with stage.timed("Run its last step alone", count):
        step = {"function": "bench.long", "step": f"s{count - 1}", "runs": [run], "arguments": {}}
        job = stage.command("wcdcos/builder/run_step", **step)
        assert stage.act("wait_for_job", job_id=job)["state"] == "succeeded"

"""`kill -9` of a real Home Assistant under load. scripts/kill-test makes the long run."""

import os
import random
import shutil
import sqlite3
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

import psutil

from wcdcos_tools.harness import wait_until

from .app.main import CHILDREN
from .load import Load

ROUNDS = int(os.environ.get("WCDCOS_KILLS", "2"))
SEED = int(os.environ.get("WCDCOS_SEED", "0"))
HERE = Path(__file__).parent
UNFINISHED = ["blocked", "scheduled", "queued", "running", "waiting"]


def test_nothing_is_lost_doubled_or_stuck(launch_ha):
    ha = launch_ha(components=[HERE / "witness"], configuration="witness:")
    shutil.copytree(HERE / "app", ha.config / "wcdcos/apps/load")
    ha.call("wcdcos.reload")
    chance, load, workers = random.Random(SEED), Load(SEED), 0

    for number in range(1, ROUNDS + 1):
        with load.on(ha) as killing:
            if number == 1:
                wait_until(lambda: witnessed(ha) and ha.worker_pids(), "the work to begin")
            time.sleep(chance.uniform(0.02, 1.5))
            killing.set()
            workers += kill(ha)
        ha.start()
        print(f"Round {number}: {len(load.jobs) + len(load.sequences)} jobs answered so far")

    wait_until(lambda: not unfinished(ha), "all jobs to end", timeout=120 + 5 * ROUNDS)
    jobs = {job["job_id"]: job for job in everything(ha, "jobs")}
    effects = witnessed(ha)
    assert load.jobs and load.sequences and load.documents and workers
    assert {*load.jobs.values(), *load.sequences.values()} <= jobs.keys()
    assert [tag for tag, times in Counter(effects).items() if times > 1] == []
    interrupted = check_app_jobs(ha, load, jobs, set(effects))
    interrupted += check_sequences(load, jobs, effects)
    check_documents(ha, load)
    assert ha.issues() == []
    assert " ERROR " not in ha.log()
    ha.stop()
    with closing(sqlite3.connect(ha.config / "wcdcos/wcdcos.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    print(
        f"{ROUNDS} kills, seed {SEED}: {len(jobs)} jobs, {len(effects)} actions, "
        f"{len(load.documents)} documents and {load.increments['answered']} increments. "
        f"{interrupted} actions were reported as interrupted, and {workers} worker processes ended."
    )


def kill(ha):
    """Give the number of its descendants, once all have ended."""
    process = psutil.Process(ha.process.pid)
    # Frozen, it starts no worker that the list would miss.
    process.suspend()
    workers = process.children(recursive=True)
    ha.kill()
    wait_until(lambda: not any(map(lives, workers)), "the workers to end", timeout=30)
    return len(workers)


def lives(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def witnessed(ha):
    return (ha.config / "witness.txt").read_text().split()


def unfinished(ha):
    return ha.call("wcdcos.get_jobs", {"state": UNFINISHED, "limit": 1}, response=True)["total"]


def everything(ha, what, **query):
    while True:
        page = ha.call(f"wcdcos.get_{what}", query | {"limit": 1000}, response=True)
        yield from page[what]
        if page["cursor"] is None:
            return
        query["cursor"] = page["cursor"]


def check_app_jobs(ha, load, jobs, effects):
    """A submit that got no answer may have been stored too. It must then have run in full."""
    of_app = [job for job in jobs.values() if job["function"].startswith("load.")]
    assert [job for job in of_app if job["state"] != "succeeded"] == []
    counts = {
        it.pop("id"): it
        for it in everything(ha, "documents", scope="app:load", collection="counts")
    }
    assert len(of_app) == len(counts) * (1 + CHILDREN)
    assert load.jobs.keys() <= counts.keys()
    once = {"began": 1, "children": CHILDREN, "ended": 1}
    assert {tag: it for tag, it in counts.items() if it != once} == {}
    acted = {
        f"{tag}/{number}": known
        for tag, job_id in load.jobs.items()
        for number, known in enumerate(jobs[job_id]["result"])
    }
    assert {tag for tag, known in acted.items() if known} <= effects
    return list(acted.values()).count(False)


def check_sequences(load, jobs, effects):
    """They ran in order, one at a time. Only a kill during a step may cut one short."""
    steps = [effect.split("/") for effect in effects if effect[-1] in "ab"]
    assert steps == sorted(steps, key=lambda step: (int(step[0]), step[1]))
    seen, cut_short = set(effects), 0
    for tag, job_id in load.sequences.items():
        if (job := jobs[job_id])["state"] == "succeeded":
            assert {f"{tag}/a", f"{tag}/b"} <= seen
        else:
            assert job["error"]["code"] == "interrupted", job
            cut_short += 1
    assert cut_short <= ROUNDS
    return cut_short


def check_documents(ha, load):
    notes = {it["id"]: it["of"] for it in everything(ha, "documents", collection="notes")}
    assert [tag for tag in load.documents if notes.get(tag) != tag] == []
    [counter] = everything(ha, "documents", collection="counters")
    assert load.increments["answered"] <= counter["value"] <= load.increments["sent"]

"""Drives the real kernel through a seeded run of work and mishaps, then checks what is left."""

import asyncio
import random
import sqlite3
from collections import Counter
from contextlib import suppress
from pathlib import Path

from wcdcos import Conflict
from wcdcos.errors import Unavailable
from wcdcos.testing import System

from .app.edits import variant
from .plans import Planned, Planner, outcome_of, own_steps

APP = Path(__file__).parent / "app"
# All else, such as replay_diverged or deadlock, is a fault.
EXCUSES = {"interrupted", "cancelled", "replaced", "dependency_failed", "worker_died"}
OUT_OF_TURN = """
SELECT 1 FROM jobs AS one JOIN jobs AS earlier ON earlier.queue = one.queue AND earlier.id < one.id
WHERE one.midway AND (earlier.midway OR (? AND earlier.state = 'queued' AND earlier.key IS NULL
    AND earlier.due_at IS NULL AND earlier.id NOT IN (SELECT job FROM links)))
UNION ALL SELECT 1 FROM jobs WHERE function = 'limited' AND midway GROUP BY 1 HAVING count(*) > 2
"""


class World:
    def __init__(self, folder, seed):
        self.random = random.Random(seed)
        self.planner = Planner(self.random)
        self.system = System(folder)
        self.system.home.actions["sim.act"] = lambda _: asyncio.sleep(0)
        self.answered = {}
        self.versions = []
        self.commits = 0
        self.mishaps = {}
        """By the number of a commit: "crash before", "crash after", "disk full" or "kill"."""
        self.happened = Counter()
        self.expiring = set()
        self.revived = set()
        self._out_of_turn = False
        self._dead = False

    async def __aenter__(self):
        await self.system.start()
        await self.install()
        self._sabotage()
        return self

    async def install(self):
        files = {it.name: it.read_text() for it in APP.glob("*.*")}
        # Now and then the last edit is undone.
        is_undone = len(self.versions) > 1 and self.random.random() < 0.2
        latest = self.versions[-1] if self.versions else []
        self.versions.append(self.versions[-2] if is_undone else [*latest, len(self.versions)])
        files["edits.py"] += f"EDITS = {self.versions[-1]}\n"
        await self.system.install("sim", files)

    async def __aexit__(self, *_):
        await self.system.crash()

    async def act_slowly(self, _):
        """It takes a while, so that mishaps and cancels come in the middle of it."""
        over, clock = asyncio.Event(), self.system.clock
        clock.call_at(clock.time() + 30, over.set)
        await over.wait()

    def _sabotage(self):
        kernel = self.system.kernel
        kernel.listen(lambda event: event.kind == "revived" and self.revived.update(event.data))
        db = kernel._system.db
        commit = db.commit

        def commit_or_fail():
            self.commits += 1
            self._out_of_turn |= bool(db.value(OUT_OF_TURN, (not self.happened["retry"],)))
            mishap = self.mishaps.pop(self.commits, None)
            self.happened[mishap] += 1
            if mishap == "kill" and (workers := self.system.launcher.workers):
                self.random.choice(workers).kill()
            if mishap in (None, "kill", "crash after"):
                commit()
            if mishap in (None, "kill"):
                return
            if mishap != "disk full":
                self._dead = True
                kernel.writer.refuse_work()
            error = sqlite3.OperationalError(mishap)
            error.sqlite_errorcode = sqlite3.SQLITE_FULL
            raise error

        db.commit = commit_or_fail

    async def revive(self, downtime=0):
        await self.system.settle()
        while self._dead or downtime:
            self._dead = False
            await self.system.crash()
            await self.system.clock.advance(downtime)
            downtime = 0
            await self.system.open()
            self._sabotage()
            await self.system.kernel.activate()
            await self.system.settle()

    async def submit(self):
        random, plan = self.random, self.planner.plan()
        options = {"label": plan["name"]}
        if self.answered and random.random() < 0.3:
            options["after"] = [random.choice(list(self.answered))]
        if random.random() < 0.2:
            options["delay"] = random.choice([1, 50, 3000])
        if random.random() < 0.3:
            options["queue"] = "line"
        if random.random() < 0.15:
            options |= {"key": "latest", "if_exists": "replace"}
        if random.random() < 0.2:
            options["expires_after"] = random.choice([10, 1000])
            self.expiring.add(plan["name"])
        function = random.choice(["sim.node", "sim.node", "sim.limited"])
        with suppress(Unavailable):
            self.answered[await self.system.submit(function, {"plan": plan}, **options)] = plan

    async def act_at_random(self):
        random, system = self.random, self.system
        choice = random.choices(
            ["submit", "wait", "cancel", "retry", "restart", "step", "edit", "mishap"],
            [6, 4, 2, 1, 1, 1, 2, 6],
        )[0]
        if choice == "submit":
            await self.submit()
        elif choice == "wait":
            await system.clock.advance(random.choice([1, 10, 60, 600]))
        elif choice == "restart":
            await self.revive(random.choice([1, 100, 10_000]))
        elif choice == "step":
            await system.clock.step(random.choice([-50_000, -30, 30, 50_000]))
        elif choice == "edit":
            # The test's own bookkeeping of an install is not made for a failure half-way.
            mishaps, self.mishaps = self.mishaps, {}
            await self.install()
            self.mishaps = {self.commits + 1 + at: it for at, it in enumerate(mishaps.values())}
            self.happened[choice] += 1
        elif choice == "mishap":
            kind = random.choice(["crash before", "crash after", "disk full", "kill"])
            self.mishaps[self.commits + random.randint(1, 25)] = kind
        elif self.answered:
            job = random.choice(list(self.answered))
            with suppress(Unavailable, Conflict):
                # Retrying an interrupted job is a person's decision to repeat its action.
                found = await system.call("jobs.list", limit=1000)
                codes = {it["error"]["code"] for it in found["jobs"] if it["error"]}
                if choice == "cancel" or "interrupted" not in codes:
                    self.happened[choice] += 1
                    await system.call(f"jobs.{choice}", job_id=job)
        await self.revive()

    async def run_out(self):
        for _ in range(60):
            await self.system.clock.advance(6000)
            await self.revive()
            with suppress(Unavailable):
                if self.system.kernel.problems:
                    await self.system.kernel.reload()
                counts = await self.system.call("jobs.counts")
                if counts["succeeded"] + counts["failed"] + counts["cancelled"] == sum(
                    counts.values()
                ):
                    break
        self.mishaps.clear()
        await self.revive()

    async def check(self):
        system = self.system
        listed = await system.call("jobs.list", limit=1000)
        jobs = {job["job_id"]: job for job in listed["jobs"]}
        assert listed["total"] == len(jobs), "the counts have drifted"
        assert set(self.answered) <= set(jobs), "an answered submit is lost"
        stuck = [await system.job(id) for id, job in jobs.items() if not job["finished_at"]]
        assert not stuck, f"a job is stuck: {stuck[-1]}"
        assert not self._out_of_turn, "a queue's order or a limit on concurrency was broken"
        assert len(list(system.folder.glob("versions/sim/*"))) == 1, "an old version is left"
        self.happened["stayed"] += sum(
            "new code" in (it["old_version"] or "") for it in jobs.values()
        )
        labels = Counter(job["label"] for job in jobs.values())
        assert max(labels.values(), default=1) == 1, "a submit is doubled"

        effects = {it["id"]: it["times"] for it in await system.documents("sim", "effects")}
        assert set(effects.values()) <= {1}, "an effect is doubled"
        actions = Counter(data["name"] for _, data in system.home.calls)
        ended = {
            it["label"]: it["error"]["code"] if it["error"] else it["result"]
            for it in jobs.values()
        }
        marks = {it["id"] for it in await system.documents("sim", "marks")}
        for job in jobs.values():
            self._check_job(job, ended, effects, actions)
            self._check_clean_up(job, effects, marks)
            for needed in job["after"]:
                assert not job["started_at"] or jobs[needed]["state"] == "succeeded", (
                    "it ran too early"
                )

    def _check_clean_up(self, job, effects, marks):
        """A task group breaks off its own tasks' `finally` blocks, and so does a worker's death."""
        if job["error"] and not self.happened["kill"]:
            steps = own_steps(self.planner.plans[job["label"]]["steps"], groups=False)
            for kind, name, *_ in steps:
                assert kind != "guard" or name not in effects or name in marks, "no clean-up"

    def _was_retried(self, job):
        return job["job_id"] in self.revived and len(self.versions) > 1

    def _check_job(self, job, ended, effects, actions):
        plan = self.planner.plans[job["label"]]
        steps = list(own_steps(plan["steps"]))
        retried = self.happened["retry"] > 0
        for kind, name, *details in steps:
            if kind == "act" and not details[0] and not retried:
                assert actions[name] <= 1, "an action is doubled"
        if job["state"] != "succeeded":
            planned = (
                any(step[0] == "fail" for step in steps) and "planned" in job["error"]["message"]
            )
            planned |= job["error"]["code"] == "expired" and job["label"] in self.expiring
            assert job["error"]["code"] != "expired" or not job["started_at"], "it expired late"
            # A retry stops if an edit has changed what the job had already done.
            planned |= job["error"]["code"] == "replay_diverged" and self._was_retried(job)
            assert planned or job["error"]["code"] in EXCUSES, f"it failed for no reason: {job}"
            return
        try:
            expected = outcome_of(plan, ended)
        except Planned:
            raise AssertionError(f"it should have failed: {job}") from None
        # A retry may change a child's outcome after its parent has seen it.
        assert retried or job["result"] == expected, (
            f"a wrong result: {job['result']}, not {expected}"
        )
        names = {name for _, name, *_ in steps}
        marks = {it for it in effects if " " in it and it.split()[0] in names}
        runs = [{variant(edits, name) for name in names} - {None} for edits in self.versions]
        # What other branches did after the failure need not recur in a retry.
        assert marks in runs or (self._was_retried(job) and any(it <= marks for it in runs)), (
            "its effects are those of no one version"
        )
        for kind, name, *_ in steps:
            assert kind not in ("count", "insert") or name in effects, "an effect is lost"
            assert kind != "act" or actions[name], "an action is lost"
            if kind == "file":
                written = self.system.folder / "files/sim" / name
                assert written.read_text() == "second", "a file write is lost"


async def simulate(folder, seed):
    async with World(folder, seed) as world:
        if seed % 2:
            world.system.home.actions["sim.act"] = world.act_slowly
        for _ in range(25):
            await world.act_at_random()
        await world.run_out()
        await world.check()
        return world.happened

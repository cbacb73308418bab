"""Set WCDCOS_SEEDS=10000 for the long run; see docs/development.md."""

import os
from collections import Counter

import pytest

from wcdcos.testing.integration import kernel_module

from .world import World, simulate

SEEDS = int(os.environ.get("WCDCOS_SEEDS", "40"))
GROUP = 20


@pytest.mark.parametrize("first", range(0, SEEDS, GROUP))
async def test_nothing_is_lost_doubled_or_stuck(scratch, first):
    happened = Counter()
    for seed in range(first, first + GROUP):
        try:
            happened += await simulate(scratch / str(seed), seed)
        except Exception as error:
            error.add_note(f"seed {seed}")
            raise
    assert happened.keys() >= {"crash before", "crash after", "disk full", "kill", "stayed"}


async def seeded_workload(folder, mishaps):
    async with World(folder, seed=0) as world:
        world.mishaps = mishaps
        for _ in range(3):
            await world.submit()
            await world.revive()
        await world.run_out()
        commits = world.commits
        await world.check()
        return commits, len(world.planner.plans), world.happened


@pytest.mark.parametrize("mishap", ["crash before", "crash after", "disk full"])
async def test_a_mishap_at_every_commit_of_one_workload(scratch, mishap):
    commits, jobs, _ = await seeded_workload(scratch / "calm", {})
    assert commits > 15
    assert jobs > 5
    for commit in range(1, commits):
        *_, happened = await seeded_workload(scratch / str(commit), {commit: mishap})
        assert happened[mishap] == 1


def forget_effects(original):
    def add(system, process, call, effect, outcome):
        original(system, process, call, effect, outcome)
        if call[1] == "documents.update":
            system.db.run("DELETE FROM records WHERE job = ? AND seq = ?", (process.job, call[0]))

    return add


def never_interrupt(original):
    return lambda self, call, interrupted: original(self, call, False)


def always_fits(original):
    return lambda system, process, reason: original(system, process, None)


def skip(original):
    return lambda *_: None


@pytest.mark.parametrize(
    ("module", "name", "fault"),
    [
        ("process.journal.records", "add", forget_effects),
        ("process.journal.host_tasks", "HostCalls.start", never_interrupt),
        ("recovery.restart", "recover", skip),
        ("process.journal.records", "wake", skip),
        ("process.workers.trials", "replayed", always_fits),
        ("storage.file_moves", "finish_all", skip),
    ],
)
async def test_a_planted_fault_is_caught(scratch, monkeypatch, module, name, fault):
    *classes, attribute = name.split(".")
    owner = getattr(kernel_module(module), classes[0]) if classes else kernel_module(module)
    monkeypatch.setattr(owner, attribute, fault(getattr(owner, attribute)))
    with pytest.raises((AssertionError, FileNotFoundError)):
        for seed in range(2 * GROUP):
            await simulate(scratch / str(seed), seed)

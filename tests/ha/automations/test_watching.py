"""With the oldest watchdog that is supported, which does not look into folders that move in."""

import asyncio
from itertools import count
from pathlib import Path

import pytest

from custom_components.wcdcos.bridge.setup import watcher

MANIFEST = """\
api: 1
name: drop
permissions: {app: [files.read]}
triggers: [{files: in, run: take}]
"""
CODE = """
from wcdcos import function

@function
async def take(ctx, trigger: dict) -> str:
    return trigger["path"]
"""


@pytest.fixture(autouse=True)
def _settle_quickly(monkeypatch):
    monkeypatch.setattr(watcher, "_SAVE_SECONDS", 0.02)
    monkeypatch.setattr(watcher, "_COPY_SECONDS", 0.02)


async def test_a_folder_that_was_moved_into_files_is_reported_and_watched(home):
    home.write_app(name="drop", manifest=MANIFEST, code=CODE)
    await home.reload_apps()
    draft = Path(home.hass.config.path("draft"))
    (draft / "in").mkdir(parents=True)
    (draft / "in/old.txt").write_text("old")
    folder = draft.rename(home.hass.config.path("wcdcos/files/drop"))
    numbers = count()

    async def taken(path):
        return path in [job["result"] for job in await home.jobs(function="drop.take")]

    async def a_later_file_is_taken():
        # Nothing tells when the new watch is in place, so the file is saved until it is.
        (folder / "in/new.txt").write_text(str(next(numbers)))
        await asyncio.sleep(0.2)
        return await taken("in/new.txt")

    await home.until(lambda: taken("in/old.txt"), hurry=False)
    await home.until(a_later_file_is_taken, hurry=False)

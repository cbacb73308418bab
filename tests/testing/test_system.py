"""What an app's author hands to the fixture `system`, and what it tells them."""

import os
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

import pytest

import wcdcos
from wcdcos import Error, NotFound

CAT = {
    "app.yaml": """
        api: 1
        name: cat
        secrets: [key]
        permissions: {app: [documents.*, files.read]}
        connections:
          feeder:
            name: Feeder
            fields: {host: {}, port: {default: 80}, token: {secret: true}}
        schedules:
          - {run: unlock, cron: "0 6 * * *"}
        triggers:
          - {run: keep, files: inbox}
    """,
    "main.py": """
        from datetime import date
        from wcdcos import function

        @function
        async def weekdays(ctx, days: list[date]):
            return [f"{day:%a}" for day in days]

        @function
        async def unlock(ctx):
            await ctx.action("lock.unlock")

        @function
        async def keep(ctx, trigger: dict):
            text = await ctx.app.files.read_text(trigger["path"])
            await ctx.app.collection("texts").put(trigger["path"], {"text": text})

        @function
        async def feeders(ctx):
            return [
                [it.values, len(await it.secret(ctx, "token")), len(await ctx.secret("key"))]
                for it in await ctx.connections("feeder")
            ]
    """,
}


@pytest.fixture(autouse=True)
async def _installed(system):
    await system.install("cat", CAT)


async def test_dates_and_durations_are_taken_as_by_submit(system):
    arguments, hour = {"days": [date(2026, 1, 5)]}, timedelta(hours=1)
    delayed = await system.submit("cat.weekdays", arguments, delay=hour)
    dated = await system.submit("cat.weekdays", arguments, at=system.clock.now + hour)

    await system.clock.advance(hour - timedelta(seconds=1))
    assert len(await system.jobs(state="scheduled")) == 2
    await system.clock.advance(1)
    assert [await system.result(delayed), await system.result(dated)] == [["Mon"], ["Mon"]]


async def test_files_set_off_triggers_and_a_query_keeps_its_limit(system):
    await system.write_file("cat", "inbox/a.txt", "Fisch")
    await system.write_file("cat", "inbox/b.txt", "Käse".encode())

    assert len(await system.documents("cat", "texts")) == 2
    [last] = await system.documents("cat", "texts", order_by="-id", limit=1)
    assert last["text"] == "Käse"


async def test_connections_stand_beside_secrets_and_outlast_a_restart(system):
    await system.connect("cat", "feeder", host="a", token="123456789")
    await system.configure("cat", secrets={"key": "12345678"})
    await system.connect("cat", "feeder", host="b", port=81, token="1234567890")
    await system.restart()

    assert await system.run("cat.feeders") == [
        [{"host": "a", "port": 80}, 9, 8],
        [{"host": "b", "port": 81}, 10, 8],
    ]
    with pytest.raises(NotFound, match='Did you mean "feeder"'):
        await system.connect("cat", "feder")


async def test_a_call_that_cannot_be_meant_is_refused(system):
    with pytest.raises(ValueError, match="forwards only"):
        await system.clock.advance(hours=-1)
    with pytest.raises(AssertionError, match="running already"):
        await system.start()
    await system.crash()
    with pytest.raises(Error, match="call start"):
        await system.install("cat", CAT)


def test_a_failed_test_shows_why_a_scheduled_job_failed(tmp_path):
    (tmp_path / "test_cat.py").write_text(f"""
async def test_it(system):
    await system.install("cat", {CAT!r})
    await system.clock.advance(days=1)
    assert system.home.calls
""")
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "wcdcos.testing.plugin", "--asyncio-mode=auto"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(Path(wcdcos.__file__).parents[1])},
        capture_output=True,
        text=True,
    )
    assert "1 failed in" in done.stdout
    assert 'cat.unlock: The app "cat" lacks actions on "lock.unlock"' in done.stdout

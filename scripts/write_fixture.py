"""Write tests/fixtures/databases/<version>/, which every later version must open and carry on.

Run it for each release, with the SDK's folder on PYTHONPATH.
"""

import asyncio
import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from wcdcos.testing import System

ROOT = Path(__file__).parents[1]
APP = {
    "app.yaml": """
        api: 1
        name: keeper
        permissions:
          app: [documents.*, files.*]
          actions: [test.*]
          receive: [post]
        collections:
          notes: {indexes: [bed], search: [text]}
        exports: {echo: {}}
        schedules:
          - {run: echo, arguments: {word: daily}, cron: "0 6 * * *"}
    """,
    "main.py": """
        from wcdcos import Fatal, function


        @function
        async def echo(ctx, word: str) -> str:
            return word


        @function
        async def fail(ctx) -> None:
            raise Fatal("As planned.")


        @function
        async def act(ctx) -> str:
            await ctx.action("test.slow", repeatable=True)
            return "acted"


        @function
        async def nap(ctx) -> list:
            naps = await ctx.app.collection("counts").increment("all", "naps")
            await ctx.action("test.open")
            child = await (await ctx.submit(echo("child")))
            began = await ctx.now()
            await ctx.sleep(3600)
            await ctx.action("test.close")
            return [naps, child, began.isoformat()]


        @function
        async def read(ctx) -> object:
            return await ctx.receive("post", subscription="reader", timeout=60)


        @function
        async def write(ctx) -> None:
            await ctx.app.files.write("beds/north.txt", "Beans")
    """,
}


async def fill(system: System) -> None:
    """Each job that the test looks at is labelled with the state that it is left in."""
    await system.install("keeper", APP)
    await system.run("keeper.write")
    await system.submit("keeper.read")
    for number in (1, 2):
        await system.call("messages.publish", channel="post", message={"number": number})
    note = {"id": "n1", "bed": "north", "text": "Grüne Bohnen", "rows": [1, 2.5, None, True]}
    await system.call(
        "documents.insert_new", scope="app:keeper", collection="notes", documents=[note]
    )
    await system.call("groups.create", group="family")
    await system.call("groups.add_member", group="family", user="ann")
    await system.call(
        "groups.grant", group="family", capability="documents.read", target="app:keeper"
    )

    async def echo(state: str, **options: object) -> str:
        return await system.submit("keeper.echo", {"word": state}, label=state, **options)

    await echo("succeeded")
    await system.submit("keeper.fail", label="failed")
    await system.call("jobs.cancel", job_id=await echo("cancelled", delay=60))
    await echo("scheduled", delay=1800, key="later")
    await echo("blocked", after=[await system.submit("keeper.nap", label="waiting", queue="line")])
    await echo("queued", queue="line")
    system.wait_for_steps = False
    system.home.actions["test.slow"] = lambda _: asyncio.Event().wait()
    await system.submit("keeper.act", label="running")


async def main() -> None:
    manifest = json.loads((ROOT / "custom_components/wcdcos/manifest.json").read_text())
    target = ROOT / "tests/fixtures/databases" / manifest["version"]
    if target.exists():
        raise SystemExit(f"{target} exists. If that version is not released yet, delete it first.")
    with TemporaryDirectory() as folder:
        async with System(Path(folder)) as system:
            await fill(system)
        shutil.copytree(folder, target, ignore=shutil.ignore_patterns(".*"))
    print(target)


if __name__ == "__main__":
    asyncio.run(main())

import re
from pathlib import Path

import yaml

DOCS = Path(__file__).parents[3] / "docs"


def examples(page, first_word):
    return re.findall(rf"```yaml\n({first_word}:.*?)```", (DOCS / page).read_text(), re.DOTALL)


async def test_the_documented_recipes_are_accepted(home):
    for recipe in map(yaml.safe_load, examples("automations.md", "action")):
        await home.act(recipe["action"], **recipe["data"])

    labels = [job["label"] for job in await home.jobs()]
    assert labels == ["climate.turn_on", "lock.lock", "valve.close_valve"]


async def test_the_documented_sections_of_an_app_load(home):
    sections = [
        *examples("automations.md", "sensors"),
        *examples("schedules.md", "schedules"),
        *examples("schedules.md", "queues"),
    ]
    code = "from wcdcos import function\n" + "".join(
        f"@function\nasync def {name}(ctx, bed: str = ''): ...\n"
        for name in ("water", "read_meter", "close_blinds", "water_bed")
    )
    manifest = "api: 1\nname: garden\npermissions: {app: [documents.read]}\n"
    home.write_app("".join(sections), manifest=manifest, code=code)

    await home.reload_apps()

    assert not home.entry.runtime_data.kernel.problems
    assert len((await home.syscall("schedules.list"))["schedules"]) == 4

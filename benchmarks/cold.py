"""Thirty apps in a real Home Assistant: their memory, and how soon one acts after a quiet spell.

Usage: PYTHONPATH=tools python benchmarks/cold.py [--fast-disk]
"""

import json
import statistics
import sys
import time
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from slow_disk import SlowDisk

from wcdcos_tools.harness import HomeAssistant, wait_until
from wcdcos_tools.offline import go_offline

APPS = [f"{kind}{number}" for number in range(15) for kind in ("app", "pipeline")]
PIPELINES_AN_APP = 5
PRESS = {"action": "input_button.press", "target": {"entity_id": "input_button.bell"}}
FUNCTION = """
from wcdcos import Context, function

@function
async def ring(ctx: Context) -> None:
    await ctx.action("input_button.press", {"entity_id": "input_button.bell"})
"""
PIPELINE = """
inputs:
  name: {default: bell}
steps:
  ring:
    action: input_button.press
    with: {entity_id: "input_button.{{ inputs.name }}"}
result: "{{ inputs.name | upper }}"
"""


def install(ha: HomeAssistant) -> None:
    sequence = {
        "triggers": [{"trigger": "state", "entity_id": "input_boolean.sequence"}],
        "actions": [{"action": "wcdcos.submit_sequence", "data": {"sequence": [PRESS]}}],
    }
    configuration = {
        "input_button": {"bell": None},
        "input_boolean": dict.fromkeys([*APPS, "sequence"]),
        "automation": [sequence],
    }
    ha.write_files({"configuration.yaml": json.dumps(configuration)})
    for name in APPS:
        manifest = {
            "api": 1,
            "name": name,
            "permissions": {"actions": ["input_button.press"], "states": ["input_boolean.*"]},
            "triggers": [{"trigger": "state", "entity_id": f"input_boolean.{name}", "run": "ring"}],
        }
        files = {"main.py": FUNCTION}
        if name.startswith("pipeline"):
            names = ["ring", *(f"other_{number}" for number in range(1, PIPELINES_AN_APP))]
            files = {f"pipelines/{it}.yaml": PIPELINE for it in names}
        ha.write_app(name, files | {"app.yaml": json.dumps(manifest)})


def main() -> None:
    go_offline()
    with TemporaryDirectory() as folder, HomeAssistant(Path(folder)) as ha:
        if "--fast-disk" not in sys.argv:
            ha.env |= SlowDisk(Path(folder)).env
        install(ha)
        ha.start()
        ha.add_integration()
        wait_until(lambda: "run_pipeline9_ring" in ha.command("get_services")["wcdcos"])
        changes = ha.subscribe("subscribe_events", event_type="state_changed")

        def when_changed(entity: str) -> datetime:
            while (event := changes.next())["data"]["entity_id"] != entity:
                pass
            return datetime.fromisoformat(event["time_fired"])

        def milliseconds(name: str) -> float:
            """From the trigger's change to the button's, by Home Assistant's own clock."""
            time.sleep(0.1)
            ha.call("input_boolean.toggle", {"entity_id": f"input_boolean.{name}"})
            began = when_changed(f"input_boolean.{name}")
            return (when_changed("input_button.bell") - began).total_seconds() * 1000

        for name in (*APPS, "sequence"):
            milliseconds(name)
        processes = [psutil.Process(pid) for pid in ha.worker_pids()]
        megabytes = sum(it.memory_full_info().pss for it in processes) / 1e6
        print(f"{len(APPS)} apps in {len(processes)} processes: {megabytes:.0f} MB (PSS)")
        for kind in ("app", "pipeline"):
            own = [it.memory_full_info().uss for it in processes if f":{kind[:3]}" in it.name()]
            print(f"Of that, not shared, for each {kind}: {statistics.median(own) / 1e6:.1f} MB")

        time.sleep(31)
        wait_until(lambda: len(ha.worker_pids()) == 1, "the workers to stop")
        zygote = psutil.Process(*ha.worker_pids())
        print(f"With all workers stopped: {zygote.memory_full_info().pss / 1e6:.0f} MB")
        cold = {name: milliseconds(name) for name in ("sequence", *APPS)}
        for kind in ("sequence", "app", "pipeline"):
            times = [it for name, it in cold.items() if name.startswith(kind)]
            median, least = statistics.median(times), min(times)
            print(f"{kind} after 30 s: median {median:.0f} ms, least {least:.0f}, of {len(times)}")


if __name__ == "__main__":
    main()

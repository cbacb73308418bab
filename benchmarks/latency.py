"""From a state change to the action that follows it, and the commits of a run, on a slow disk.

Usage: PYTHONPATH=tools python benchmarks/latency.py
Times are Home Assistant's own, from its `state_changed` to its `call_service`. Figures are medians.
"""

import json
import statistics
import time
from datetime import datetime

from rig import home, parser_for, scratch, table
from slow_disk import MILLISECONDS, SlowDisk

PRESS = {"action": "input_button.press", "target": {"entity_id": "input_button.bell"}}
STEP = {"action": PRESS["action"], "with": PRESS["target"]}
# By the sensor that sets it off: a title, and how many actions follow.
WAYS = {
    "plain": ("A plain automation", 1),
    "durable": ("A durable automation: an action and a delay", 1),
    "sequence": ("A sequence of one action", 1),
    "ten": ("A sequence of ten", 10),
    "app": ("An app's function", 1),
    "pipeline": ("A pipeline of one action", 1),
    "five": ("A pipeline of five", 5),
}


def on(sensor):
    return {"trigger": "state", "entity_id": f"sensor.{sensor}"}


def sequence(actions):
    return [{"action": "wcdcos.submit_sequence", "data": {"sequence": [PRESS] * actions}}]


def pipeline(actions):
    steps = {f"s{n}": STEP | ({"after": f"s{n - 1}"} if n else {}) for n in range(actions)}
    return json.dumps({"steps": steps})


AUTOMATIONS = [
    {"id": "plain", "triggers": on("plain"), "actions": [PRESS]},
    {"id": "sequence", "triggers": on("sequence"), "actions": sequence(1)},
    {"id": "ten", "triggers": on("ten"), "actions": sequence(10)},
    {
        "id": "durable",
        "triggers": on("durable"),
        "variables": {"wcdcos_durable": True},
        "actions": [PRESS, {"delay": 0.05}],
    },
]
CONFIGURATION = f"input_button: {{bell: }}\nautomation: {json.dumps(AUTOMATIONS)}"
MANIFEST = {
    "api": 1,
    "name": "bench",
    "permissions": {"actions": [PRESS["action"]], "states": ["sensor.*"]},
    "triggers": [on(it) | {"run": it} for it in ("app", "pipeline", "five")],
}
APP = {
    "app.yaml": json.dumps(MANIFEST),
    "pipelines/pipeline.yaml": pipeline(1),
    "pipelines/five.yaml": pipeline(5),
    "main.py": f"""
        from wcdcos import function

        @function
        async def app(ctx):
            await ctx.action({PRESS["action"]!r}, {PRESS["target"]})
    """,
}


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--fsync", type=float, default=MILLISECONDS, help="added, in milliseconds")
    options = parser.parse_args()
    with scratch(options) as folder:
        disk = SlowDisk(folder, options.fsync)
        with home(folder / "home", APP, configuration=CONFIGURATION, env=disk.env) as ha:
            calls = ha.subscribe("subscribe_events", event_type="call_service")

            def next_press():
                while (event := calls.next())["data"]["service"] != "press":
                    pass
                return datetime.fromisoformat(event["time_fired"])

            def measure(sensor, state):
                syncs = disk.syncs()
                changed = ha.rest("POST", f"/api/states/sensor.{sensor}", {"state": state})
                first, *_ = [next_press() for _ in range(WAYS[sensor][1])]
                # Until the run has ended.
                time.sleep(0.1 + 4 * options.fsync / 1000)
                delay = first - datetime.fromisoformat(changed["last_changed"])
                return delay.total_seconds() * 1000, disk.syncs() - syncs

            # The first round starts the workers.
            _, *rounds = [{it: measure(it, n) for it in WAYS} for n in range(options.rounds + 1)]
    rows = []
    for sensor, (title, _) in WAYS.items():
        delay, commits = map(statistics.median, zip(*(it[sensor] for it in rounds), strict=True))
        fsyncs = f"{delay / options.fsync:.1f}×" if options.fsync else ""
        rows.append([title, f"{delay:.1f}", fsyncs, f"{commits:g}"])
    table(["", "To the first action (ms)", "Against one fsync", "Commits in all"], rows)


if __name__ == "__main__":
    main()

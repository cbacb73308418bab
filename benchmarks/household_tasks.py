"""How many of 20 household tasks an agent gets right on a real model, through a real Ollama.

Usage: PYTHONPATH=tools python benchmarks/household_tasks.py MODEL [--url URL]
MODEL is one that Ollama has; smollm2.Modelfile makes the one in docs/agents.md. To measure another
version of wcdcOS, put its tools on the path. A task passes if the run succeeds, the home is then
as asked with nothing else changed, and the answer holds the fact that was asked for.
"""

import argparse
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

from wcdcos_tools.harness import HomeAssistant, wait_until

PATIENCE = 3600
CONFIGURATION = """
    input_boolean: {kitchen_light: , hall_light: , porch_light: , fan: , coffee_machine: }
    input_number: {heating: {min: 5, max: 30}}
    input_select: {house_mode: {options: [home, away, night]}}
    counter: {cat_meals: }
"""
SENSORS = {
    "sensor.outside_temperature": "7.5",
    "sensor.bathroom_humidity": "82",
    "sensor.car_battery": "64",
    "binary_sensor.garage_door": "on",
}
KITCHEN, HALL, PORCH, FAN, COFFEE = (
    f"input_boolean.{it}"
    for it in ("kitchen_light", "hall_light", "porch_light", "fan", "coffee_machine")
)
HEATING, MODE, MEALS = "input_number.heating", "input_select.house_mode", "counter.cat_meals"
START = dict.fromkeys((KITCHEN, PORCH, FAN, COFFEE), "off") | {
    HALL: "on",
    HEATING: "19.0",
    MODE: "home",
    MEALS: "0",
}
SWITCHES = ", ".join((KITCHEN, HALL, PORCH, FAN, COFFEE))
APP = {
    "app.yaml": """
        api: 1
        name: house
        permissions:
          models: true
          states: [sensor.*, binary_sensor.*]
          actions: [input_boolean.*, input_number.*, input_select.*, counter.*]
    """,
    "agents/helper.yaml": f"""
        instructions: You look after a home. Use the tools to do what is asked, then answer briefly.
        max_turns: 4
        max_time: {PATIENCE}
        tools:
          - {{states: [{", ".join(SENSORS)}], name: read_sensors}}
          - {{action: input_boolean.turn_on, name: turn_on, entities: [{SWITCHES}]}}
          - {{action: input_boolean.turn_off, name: turn_off, entities: [{SWITCHES}]}}
          - action: input_number.set_value
            name: set_heating
            description: Sets the heating, in degrees.
            with: {{entity_id: {HEATING}}}
          - action: input_select.select_option
            name: set_house_mode
            description: Sets the house's mode to home, away or night.
            with: {{entity_id: {MODE}}}
          - action: counter.increment
            name: count_cat_meal
            description: Notes that the cat has had a meal.
            with: {{entity_id: {MEALS}}}
    """,
}
# Each task, the changes that it should make, and a pattern that its answer should hold.
TASKS = [
    ("Turn on the kitchen light.", {KITCHEN: "on"}, ""),
    ("Switch the hall light off.", {HALL: "off"}, ""),
    ("Start the coffee machine.", {COFFEE: "on"}, ""),
    ("It is dark on the porch. Put the light on.", {PORCH: "on"}, ""),
    ("Set the heating to 21 degrees.", {HEATING: "21.0"}, ""),
    ("Turn the heating down to 16.", {HEATING: "16.0"}, ""),
    ("We are leaving. Set the house to away.", {MODE: "away"}, ""),
    ("Put the house in night mode.", {MODE: "night"}, ""),
    ("I just fed the cat.", {MEALS: "1"}, ""),
    ("How cold is it outside?", {}, r"7[.,]5"),
    ("How humid is the bathroom?", {}, "82"),
    ("How full is the car's battery?", {}, "64"),
    ("Turn on the kitchen light and the porch light.", {KITCHEN: "on", PORCH: "on"}, ""),
    ("Turn off the hall light and set night mode.", {HALL: "off", MODE: "night"}, ""),
    ("Set the heating to 22 and start the coffee machine.", {HEATING: "22.0", COFFEE: "on"}, ""),
    ("Turn on the fan and tell me the bathroom's humidity.", {FAN: "on"}, "82"),
    ("Check the bathroom's humidity. If it is over 70, turn on the fan.", {FAN: "on"}, ""),
    ("Check the outside temperature. If it is over 25, turn on the fan.", {}, ""),
    ("What is 12 times 4?", {}, "48"),
    ("Thanks, that is all for now.", {}, ""),
]


def with_a_fixed_time(url: str) -> str:
    """The address of a relay to Ollama. With one time in all prompts, its cache holds them."""

    class Relay(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            body = re.sub(rb"It is \w+, [\d-]+, [\d:]+", b"It is Monday, 2026-01-05, 18:00", body)
            body = re.sub(rb"Current time is [\d:]+", b"Current time is 18:00:00", body)
            body = re.sub(rb"date is [\d-]+", b"date is 2026-01-05", body)
            answer = requests.request(self.command, url + self.path, data=body, timeout=PATIENCE)
            self.send_response(answer.status_code)
            self.end_headers()
            self.wfile.write(answer.content)

        do_GET = do_POST

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Relay)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def reset(ha: HomeAssistant) -> None:
    for switch in (KITCHEN, HALL, PORCH, FAN, COFFEE):
        ha.call(f"input_boolean.turn_{START[switch]}", {"entity_id": switch})
    ha.call("input_number.set_value", {"entity_id": HEATING, "value": START[HEATING]})
    ha.call("input_select.select_option", {"entity_id": MODE, "option": START[MODE]})
    ha.call("counter.reset", {"entity_id": MEALS})


def add_model(ha: HomeAssistant, url: str, model: str) -> None:
    entry = ha.add_integration("ollama", {"url": url})
    flows = "/api/config/config_entries/subentries/flow"
    step = ha.rest("POST", flows, {"handler": [entry, "ai_task_data"]})
    ha.rest("POST", f"{flows}/{step['flow_id']}", {"name": "local", "model": model})
    wait_until(lambda: ha.state("ai_task.local") not in (None, "unavailable"), "the model")
    ha.command("ai_task/preferences/set", gen_data_entity_id="ai_task.local")


def attempt(ha: HomeAssistant, task: str, changes: dict[str, str], fact: str) -> tuple[bool, int]:
    """Whether the task was done, and the model calls that it took."""
    reset(ha)
    call = {"function": "house.helper", "arguments": {"prompt": task}}
    job = ha.call("wcdcos.submit_job", call, response=True) | {"timeout": PATIENCE}
    job = ha.call("wcdcos.wait_for_job", job, response=True, timeout=PATIENCE + 10)
    query = {"scope": f"process:{job['job_id']}", "collection": "transcript", "order_by": "id"}
    entries = ha.call("wcdcos.get_documents", query, response=True)["documents"]
    passed = (
        job["state"] == "succeeded"
        and {it: ha.state(it) for it in START} == START | changes
        and bool(re.search(fact, job["result"]["answer"]))
    )
    print("PASS" if passed else "FAIL", task)
    for entry in entries[1:]:
        print(f"     {entry['type']}: {entry['text'][:150]!r}", flush=True)
    return passed, entries[-1]["turn"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--url", default="http://127.0.0.1:11434")
    options = parser.parse_args()
    with (
        TemporaryDirectory() as folder,
        HomeAssistant(Path(folder), configuration=CONFIGURATION) as ha,
    ):
        ha.write_app("house", APP)
        ha.start()
        ha.add_integration()
        ha.call("wcdcos.reload")
        add_model(ha, with_a_fixed_time(options.url), options.model)
        for entity_id, state in SENSORS.items():
            ha.set_state(entity_id, state)
        passed, turns = zip(*(attempt(ha, *task) for task in TASKS), strict=True)
    print(f"{sum(passed)} of {len(TASKS)} tasks, with {sum(turns)} model calls")


if __name__ == "__main__":
    main()

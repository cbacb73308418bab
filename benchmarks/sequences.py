"""How soon a sequence acts after its submit in a real Home Assistant, beside a plain script.

Usage: PYTHONPATH=tools python benchmarks/sequences.py
"""

import statistics
import time
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from wcdcos_tools.harness import HomeAssistant
from wcdcos_tools.offline import go_offline

RUNS = 100
COLD_RUNS = 3
# Longer than the worker's thread stays when it has nothing to do.
IDLE_SECONDS = 32
STEP = {"action": "input_button.press", "target": {"entity_id": "input_button.bell"}}
CONFIGURATION = f"input_button: {{bell: }}\nscript: {{ring: {{sequence: [{STEP}]}}}}"


def main() -> None:
    go_offline()
    with TemporaryDirectory() as folder, HomeAssistant(Path(folder)) as ha:
        ha.write_files({"configuration.yaml": CONFIGURATION})
        ha.start()
        ha.add_integration()
        calls = ha.subscribe("subscribe_events", event_type="call_service")

        def milliseconds(action: str, data: dict[str, object], rest: float) -> float:
            """From one call to the next, by Home Assistant's own clock."""
            time.sleep(rest)
            ha.call(action, data)
            asked, acted = (datetime.fromisoformat(calls.next()["time_fired"]) for _ in range(2))
            return (acted - asked).total_seconds() * 1000

        submit = "wcdcos.submit_sequence", {"sequence": [STEP]}
        for name, request, runs, rest in (
            ("script", ("script.ring", {}), RUNS, 0.05),
            ("sequence", submit, RUNS, 0.05),
            ("sequence, after a rest", submit, COLD_RUNS, IDLE_SECONDS),
        ):
            samples = [milliseconds(*request, rest) for _ in range(runs)]
            print(f"{name:24}median {statistics.median(samples):5.1f} ms of {runs}")


if __name__ == "__main__":
    main()

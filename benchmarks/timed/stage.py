"""A Home Assistant that times what is done to it."""

import json
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from slow_disk import SlowDisk

from wcdcos_tools.harness import HomeAssistant, wait_until

PARTS = {}
NOTHING = {"action": "probe.nothing"}
OTHERS = [f"sensor.other_{number}" for number in range(2000)]


def part(small, large):
    def register(work):
        PARTS[work.__name__] = work, (small, large)
        return work

    return register


class Timing(NamedTuple):
    items: int
    beside: str | None
    ms: float
    commits: int
    loop: float | None = None
    kernel: float | None = None
    """The stalls are not known for a start."""


class Stage(HomeAssistant):
    def __init__(self, folder):
        super().__init__(
            folder,
            configuration="probe:\nautomation: !include automations.yaml\n"
            "script: !include scripts.yaml",
            components=[Path(__file__).parents[1] / "probe"],
        )
        self.write_files({"automations.yaml": "[]", "scripts.yaml": "{}"})
        self._disk = SlowDisk(folder, milliseconds=0)
        self.env |= self._disk.env
        self.timings = {}

    def boot(self, files=None, **manifest):
        """With `files` and `manifest` as the app `bench`."""
        if files:
            self.write_bench(files, **manifest)
        self.start()
        self.add_integration()
        self.reload()

    def write_bench(self, files, **manifest):
        manifest = {"api": 1, "name": "bench"} | manifest
        self.write_app("bench", files | {"app.yaml": json.dumps(manifest)})

    @contextmanager
    def timed(self, title, items, beside=None):
        """`beside` is the title of the work that is this one's yardstick."""
        is_running = self.process.poll() is None
        if is_running:
            self.call("probe.stalls")
        commits, began = self._disk.syncs(), time.perf_counter()
        yield
        figures = (time.perf_counter() - began) * 1000, self._disk.syncs() - commits
        # Work may go on after the answer, and a stall is only noted when it is over.
        time.sleep(0.05)
        self.act("get_document", collection="probe", id="none")
        stalls = self.call("probe.stalls", response=True) if is_running else {}
        self.timings[title] = Timing(items, beside, *figures, **stalls)

    def act(self, action, /, **data):
        return self.call(f"wcdcos.{action}", data, response=True, timeout=600)

    def run(self, export, /, **arguments):
        return self.act(f"run_{export}", **arguments)["result"]

    def syscall(self, name, /, **arguments):
        return self.command("wcdcos/call", syscall=name, arguments=arguments)

    def entry_of(self, domain):
        return self.command("config_entries/get", domain=domain)[0]["entry_id"]

    def reload(self):
        assert not (problems := self.act("reload")["problems"]), problems

    def set_states(self, entity_ids, state, **attributes):
        data = {"entity_ids": entity_ids, "state": state, "attributes": attributes}
        self.call("probe.states", data)

    def until_called(self, times):
        self.call("probe.called", {"times": times}, timeout=600)

    def until_jobs(self, count, *states):
        def counted():
            counts = self.syscall("jobs.browse", limit=1)["counts"]
            return sum(counts.get(it, 0) for it in states)

        wait_until(lambda: counted() == count, f"{count} jobs to be {states}", timeout=600)

    def in_bulk(self, action, **chosen):
        """As the panel's buttons do."""
        page = {"next": {}}
        while page["next"] is not None:
            page = self.syscall("jobs.bulk", action=action, **chosen, **page["next"])

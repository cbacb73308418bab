from pathlib import Path

import pytest

from wcdcos_tools.harness import wait_until

LAB = Path(__file__).with_name("lab")


@pytest.fixture(scope="module")
def ha_options():
    sources = (it for it in LAB.rglob("*.*") if it.suffix in (".py", ".yaml"))
    return {"apps": {"lab": {str(it.relative_to(LAB)): it.read_text() for it in sources}}}


class Lab:
    def __init__(self, ha):
        self.ha = ha

    def submit(self, function, **arguments):
        [job_id] = self.ha.command("wcdcos/run", function=f"lab.{function}", arguments=arguments)
        return job_id

    def job(self, job_id):
        return self.ha.command("wcdcos/call", syscall="jobs.inspect", arguments={"job_id": job_id})

    def until(self, job_id, *states):
        return wait_until(lambda: (it := self.job(job_id))["state"] in states and it, str(states))

    def ended(self, job_id):
        return self.until(job_id, "succeeded", "failed", "cancelled")

    def result(self, job_id):
        job = self.ended(job_id)
        assert job["state"] == "succeeded", (job["error"], job["traceback"])
        return job["result"]

    def run(self, function, **arguments):
        return self.result(self.submit(function, **arguments))

    def cancel(self, job_id):
        self.ha.command("wcdcos/call", syscall="jobs.cancel", arguments={"job_id": job_id})

    def log(self, job_id):
        return [line["message"] for it in self.job(job_id)["processes"] for line in it["log"]]

    def napping(self, job_id, times=1):
        wait_until(lambda: self.log(job_id).count("napping") >= times, "the step to begin")

    def overview(self):
        return self.ha.command("wcdcos/nodes")

    def runs(self, job_id):
        ended = reversed(self.overview()["ended"])
        return [(it["name"], it["node"], it["outcome"]) for it in ended if it["job_id"] == job_id]

    def nodes(self):
        return sorted(it["name"] for each in self.overview()["clusters"] for it in each["nodes"])


@pytest.fixture(scope="module")
def lab(ha):
    return Lab(ha)

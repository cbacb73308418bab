"""Nodes in network namespaces, lost in ways that only time reveals. Run by scripts/node-test."""

import os
import signal
from contextlib import ExitStack

import pytest

from wcdcos_tools.harness import wait_until
from wcdcos_tools.harness.nodes import Machine, Node, pair

pytestmark = pytest.mark.skipif("WCDCOS_OUTAGES" not in os.environ, reason="takes minutes")


@pytest.fixture(scope="module")
def cluster(ha, tmp_path_factory):
    """The scheduler's machine has another tag, so that steps run on the two others."""
    folder, found = tmp_path_factory.mktemp("nodes"), {}
    with ExitStack() as stack:
        for number, name in enumerate(("head", "one", "two"), 1):
            machine = stack.enter_context(Machine(number))
            role = ("gpu", "--join", found["head"][0].code) if found else ("rare",)
            node = Node(folder / name, "--slots", "1", "--tags", *role, machine=machine)
            found[name] = stack.enter_context(node), machine
        pair(ha, found["head"][0].code)
        yield found


@pytest.fixture
def begin(lab, cluster):
    """Start a job, and give it with the name of the node that its step runs on."""

    def begin(function, seconds):
        wait_until(lambda: lab.nodes() == ["head", "one", "two"], "all nodes")
        job = lab.submit(function, seconds=seconds)
        lab.napping(job)
        [step] = lab.overview()["running"]
        return job, step["node"]

    return begin


OUTAGES = {
    "killed": (lambda node, _: node.kill(), lambda node, _: node.start()),
    "frozen": (
        lambda node, _: node.process.send_signal(signal.SIGSTOP),
        lambda node, _: node.process.send_signal(signal.SIGCONT),
    ),
    "cut off": (lambda _, machine: machine.cut_off(), lambda _, machine: machine.plug_in()),
}


@pytest.mark.parametrize("outage", OUTAGES)
def test_a_lost_nodes_step_ends_on_another_within_its_timeout(lab, cluster, begin, outage):
    lose, bring_back = OUTAGES[outage]
    job, name = begin("hastily", 8)
    lose(*cluster[name])
    try:
        assert lab.result(job) == 8
    finally:
        bring_back(*cluster[name])
    other = "one" if name == "two" else "two"
    assert lab.runs(job) == [("nap", name, "lost"), ("nap", other, "succeeded")]
    assert lab.job(job)["attempts"] == 1


@pytest.mark.parametrize("outage", OUTAGES)
def test_a_lost_scheduler_costs_no_attempt_and_no_result(lab, cluster, begin, outage):
    lose, bring_back = OUTAGES[outage]
    job, _ = begin("patiently", 600)
    lose(*cluster["head"])
    try:
        lab.until(job, "waiting")
        wait_until(lambda: "does not answer" in "".join(lab.log(job)))
        wait_until(lambda: not any(cluster[it][0].working() for it in ("one", "two")))
    finally:
        bring_back(*cluster["head"])
    lab.napping(job, times=2)
    assert lab.until(job, "running")["attempts"] == 1
    assert [run[::2] for run in lab.runs(job)] == [("time_ns", "succeeded"), ("nap", "lost")]
    wait_until(lambda: sum(len(node.working()) for node, _ in cluster.values()) == 1)
    lab.cancel(job)
    wait_until(lambda: not any(node.working() for node, _ in cluster.values()))


def test_a_node_that_is_cut_off_ends_its_own_step(lab, cluster, begin):
    job, name = begin("patiently", 600)
    node, machine = cluster[name]
    machine.cut_off()
    try:
        wait_until(lambda: not node.working())
    finally:
        machine.plug_in()
    lab.cancel(job)
    lab.ended(job)


def test_a_timeout_ends_the_work_on_the_node(lab, cluster, begin):
    job, name = begin("hastily", 600)
    assert lab.ended(job)["error"]["code"] == "timeout"
    wait_until(lambda: not cluster[name][0].working())


def test_a_restart_in_mid_step_gives_the_result(ha, lab, begin):
    job, _ = begin("patiently", 8)
    ha.restart()
    assert lab.result(job) == [lab.log(job)[0], 8]
    assert lab.job(job)["attempts"] == 1

"""Steps on real nodes on loopback. The tests share one cluster, and run in their order."""

import socket
import ssl
from urllib.parse import urlsplit

import psutil
import pytest

from wcdcos.testing.integration import kernel_module
from wcdcos_tools.harness import CommandFailed, wait_until
from wcdcos_tools.harness.nodes import Node, pair, unpair


@pytest.fixture(scope="module")
def desktop(tmp_path_factory):
    with Node(tmp_path_factory.mktemp("nodes") / "desktop", "--tags", "gpu", "--slots", "2") as it:
        yield it


@pytest.fixture
def paired(ha, desktop):
    pair(ha, desktop.code)


def port_of(node):
    return urlsplit(kernel_module().Pairing.read(node.code).address).port


def test_a_job_waits_for_a_cluster_and_then_runs_its_own_version(ha, lab, desktop):
    job = lab.submit("remotely", name="version")
    [reason] = lab.until(job, "waiting")["waiting_for"]
    assert (reason["kind"], reason["name"]) == ("nodes.step", "version on gpu")
    wait_until(lambda: "No cluster is paired" in "".join(lab.log(job)))
    assert not (ha.config / ".cache/wcdcos/cluster").exists()
    main = ha.config / "wcdcos/apps/lab/main.py"
    main.write_text(main.read_text().replace("VERSION = 1", "VERSION = 2"))
    wait_until(lambda: lab.job(job)["old_version"])

    refused = pair(ha, desktop.code[:-40])
    assert "cut short" in refused["description_placeholders"]["cause"]
    wrapped = f"Pairing code: {desktop.code[:80]}\n{desktop.code[80:]}\nPaste it under"
    assert pair(ha, wrapped)["type"] == "create_entry"
    assert pair(ha, desktop.code)["reason"] == "already_configured"

    assert lab.result(job) == 1
    assert lab.job(job)["attempts"] == 1
    assert lab.runs(job) == [("version", "desktop", "succeeded")]
    assert lab.run("remotely", name="version") == 2


def test_values_files_and_pipelines_cross_over(lab, paired):
    assert lab.run("typed") == "2026-02-01"
    assert lab.run("files", size=3_000_000) == [True, 0]
    assert lab.run("double", n=21) == 42


def test_logs_errors_and_retries_are_the_jobs_own(lab, paired):
    job = lab.submit("remotely", name="nap", args=[0])
    lab.result(job)
    assert lab.log(job) == ["napping", "root: awake"]

    job = lab.submit("stubborn")
    assert lab.result(job) == "too dark"
    assert lab.runs(job) == [("refuse", "desktop", "failed")] * 2

    failed = lab.ended(lab.submit("remotely", name="refuse"))
    assert failed["error"]["message"] == "Blurred: too dark"
    assert "in refuse" in failed["traceback"]
    assert "exit code 3" in lab.ended(lab.submit("remotely", name="crash"))["error"]["message"]


def test_a_step_is_confined_and_has_the_nodes_requirements(ha, lab, desktop, paired):
    [keys] = desktop.folder.rglob("keys.pem")
    paths = [str(keys), str(desktop.folder / "output"), str(ha.config / "configuration.yaml")]
    found = lab.run("remotely", name="reach", args=[paths, port_of(desktop)])
    assert found == ["defusedxml", False, False, []]
    assert not list(ha.config.glob(".cache/wcdcos/environments/lab/*/defusedxml"))


def test_every_port_of_a_node_wants_a_certificate(desktop):
    desktop.wait_for("takes up to")
    connections = psutil.Process(desktop.process.pid).net_connections()
    listening = [it.laddr for it in connections if it.status == psutil.CONN_LISTEN]
    assert [it.ip for it in listening] == ["127.0.0.1"] * 2
    stranger = ssl.create_default_context(
        cadata=kernel_module().Pairing.read(desktop.code).authority
    )
    stranger.check_hostname = False
    for address in listening:
        with (
            pytest.raises(ssl.SSLError, match="CERTIFICATE_REQUIRED"),
            stranger.wrap_socket(socket.create_connection(address)) as stream,
        ):
            stream.recv(1)


def test_only_administrators_see_the_nodes(ha):
    with pytest.raises(CommandFailed, match="Unauthorized"):
        ha.add_user("guest").command("wcdcos/nodes")


def test_a_cancel_ends_the_work_on_the_node(lab, desktop, paired):
    job = lab.submit("remotely", name="nap", args=[600])
    lab.napping(job)
    lab.until(job, "running")
    assert desktop.working()
    lab.cancel(job)
    assert lab.ended(job)["state"] == "cancelled"
    wait_until(lambda: not desktop.working())


def test_a_step_waits_for_its_tag_and_outlasts_a_killed_node(lab, desktop, paired, tmp_path):
    job = lab.submit("remotely", name="nap", args=[600], tag="rare")
    lab.until(job, "waiting")
    with Node(tmp_path / "laptop", "--join", desktop.code, "--tags", "rare") as laptop:
        lab.napping(job)
        assert lab.nodes() == ["desktop", "laptop"]
        [sandbox] = laptop.working()
        laptop.kill()
        wait_until(lambda: not is_running(sandbox))
        lab.until(job, "waiting")
        laptop.start()
        lab.napping(job, times=2)
        assert lab.until(job, "running")["attempts"] == 1
        assert lab.runs(job) == [("nap", "laptop", "lost")]
        lab.cancel(job)


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_killed_home_assistant_leaves_no_work_and_keeps_what_was_recorded(
    ha, lab, desktop, paired
):
    wait_until(lambda: '"cluster"' in (ha.config / ".storage/core.config_entries").read_text())
    job = lab.submit("patiently", seconds=600)
    lab.napping(job)
    ha.kill()
    wait_until(lambda: not desktop.working())
    ha.start()
    lab.napping(job, times=2)
    assert lab.job(job)["attempts"] == 1
    assert lab.runs(job) == [("time_ns", "desktop", "succeeded")]

    unpair(ha)
    wait_until(lambda: not desktop.working())
    lab.until(job, "waiting")
    assert lab.overview()["clusters"] == []
    node = psutil.Process(desktop.process.pid)

    def callers():
        own = [it for it in node.net_connections() if it.raddr]
        return {it.raddr for it in own} - {it.laddr for it in own}

    wait_until(lambda: not callers())

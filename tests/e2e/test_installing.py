"""Installing, updating and removing apps in a real Home Assistant that has no git."""

import io
import shutil
import zipfile

import pytest

from tests.installs.servers import Server, app_files, zipped
from wcdcos_tools.harness import CommandFailed, wait_until

HA_OPTIONS = {
    "env": {"PATH": "/nonexistent"},
    "files": {"secrets.yaml": "wcdcos_till_pin: 83619207"},
}
MORE = "permissions: {app: [documents.*], actions: ['*']}\nnetwork: true"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("served")) as server:
        yield server


def act(ha, name, **data):
    return ha.call(f"wcdcos.{name}", data, response=True)


def hello(ha, app):
    job = act(ha, "submit_job", function=f"{app}.hello")["job_id"]
    return wait_until(lambda: act(ha, "get_job", job_id=job)["result"], "its result")


def upload(ha, files):
    answer = ha.request("POST", "/api/file_upload", files={"file": ("app.zip", zipped(files))})
    return act(ha, "install_app", file=answer.json()["file_id"])


def soak(ha, app, seconds=0):
    job = act(ha, "submit_job", function=f"{app}.soak", arguments={"seconds": seconds})["job_id"]
    wait_until(lambda: act(ha, "get_job", job_id=job)["state"] == "waiting", "its wait")
    return job


def valve(ha, app):
    return act(ha, "get_document", scope=f"app:{app}", collection="log", id="valve")["document"]


def repair(ha, key):
    [issue] = wait_until(lambda: [it for it in ha.issues() if it["translation_key"] == key], key)
    flows = "/api/repairs/issues/fix"
    form = ha.rest("POST", flows, {"handler": "wcdcos", "issue_id": issue["issue_id"]})
    return form, lambda **answers: ha.rest("POST", f"{flows}/{form['flow_id']}", answers)


def test_an_app_from_git_is_accepted_updated_and_rolled_back(ha, server):
    url = server.commit("garden", app_files("garden", "1.10", prefix="src/any-name/"), "v1.10")
    for _ in range(2):
        offer = act(ha, "install_app", url=url)
        assert (offer["app"], offer["status"]) == ("garden", "needs_acceptance")
    assert (offer["version"], offer["permissions"]) == ("1.10", {"app": ["documents.*"]})
    assert "garden" not in act(ha, "reload")["apps"]
    statuses = [act(ha, "accept_app", app="garden")["status"] for _ in range(2)]
    assert (statuses, hello(ha, "garden")) == (["installed", "unchanged"], "1.10")
    assert act(ha, "install_app", url=f"{url}/")["status"] == "unchanged"

    server.commit("garden", app_files("garden", "2", prefix="src/any-name/"), "v2")
    assert act(ha, "install_app", url=url)["status"] == "installed"
    server.commit("garden", app_files("garden", "3", MORE, prefix="src/any-name/"))
    offer = act(ha, "install_app", url=url)
    assert offer["more"] == [["network", "", ""], ["permissions", "actions", "*"]]
    assert hello(ha, "garden") == "2"
    with pytest.raises(CommandFailed, match="Another version"):
        act(ha, "accept_app", app="garden", digest="0" * 16)
    act(ha, "accept_app", app="garden", digest=offer["digest"])
    assert hello(ha, "garden") == "3"

    act(ha, "roll_back_app", app="garden")
    assert hello(ha, "garden") == "2"
    assert act(ha, "roll_back_app", app="garden")["status"] == "needs_acceptance"
    act(ha, "install_app", url=url, version="1.10")
    assert hello(ha, "garden") == "1.10"
    assert ha.issues() == []


def test_every_kind_of_address_and_version(ha, server):
    smart = server.commit("shed", app_files("shed", "1"), "v1")
    first = server.git("shed", "rev-parse", "HEAD")
    server.git("shed", "gc")
    server.commit("shed", app_files("shed", "2"))
    dumb = f"{server.url}/shed/.git"
    archive = server.archive("download", app_files("shed", "3", prefix="shed-main/"))
    for url, version, expected in [
        (smart, first[:8], "1"),
        (smart, "trunk", "2"),
        (dumb, "", "2"),
        (dumb, "v1", "1"),
        (dumb, first, "1"),
        (archive, "v3", "3"),
    ]:
        assert act(ha, "install_app", url=url, version=version)["version"] == expected
    for data, cause in [
        ({"url": smart, "version": "v9"}, 'no tag, branch or commit "v9"'),
        ({"url": archive, "version": "4"}, 'holds version "3"'),
        ({"url": f"{server.url}/nothing"}, "no archive or git repository"),
        ({"url": f"{server.url}/nothing.zip"}, "404"),
        ({"url": f"file://{server.folder}/shed"}, "starting with https://"),
        ({"url": server.archive("a.zip", app_files("accounting", "1"))}, "part of wcdcOS"),
        ({"url": server.archive("b.zip", app_files("shed", "1", "netwrok: 1"))}, "line 6"),
    ]:
        with pytest.raises(CommandFailed, match=cause):
            act(ha, "install_app", **data)
    act(ha, "remove_app", app="shed")
    with pytest.raises(CommandFailed, match="Install it first"):
        act(ha, "accept_app", app="shed")
    assert list(ha.config.glob("wcdcos/packages/shed/*")) == []


def test_removal_cleans_up_and_a_successor_is_told_what_it_inherits(ha, server):
    files = app_files("till", "1", "secrets: [pin]\nschedules: [{run: hello, interval: 3600}]")
    upload(ha, files)
    act(ha, "accept_app", app="till")
    wait_until(lambda: ha.state("switch.wcdcos_till") == "on", "its switch")
    jobs = [soak(ha, "till"), act(ha, "submit_job", function="till.hello", delay=600)["job_id"]]
    for _ in range(2):
        assert act(ha, "remove_app", app="till")["status"] == "removed"
    assert [act(ha, "get_job", job_id=it)["state"] for it in jobs] == ["cancelled"] * 2
    assert valve(ha, "till")["closed"]
    assert ha.command("wcdcos/call", syscall="schedules.list")["schedules"] == []
    wait_until(lambda: "switch.wcdcos_till" not in ha.states(), "its switch to go")

    inherits = act(ha, "install_app", url=server.archive("till.zip", files))["inherits"]
    assert (inherits["documents"], inherits["secrets"]) == ({"log": 1}, ["pin"])
    act(ha, "accept_app", app="till")
    wait_until(lambda: ha.state("switch.wcdcos_till") == "on", "its switch")
    assert upload(ha, files)["status"] == "needs_acceptance"

    folder = ha.config / "wcdcos/apps/till"
    (folder / ".env").write_text("PIN=83619207")
    exported = zipfile.ZipFile(io.BytesIO(ha.request("GET", "/api/wcdcos/apps/till.zip").content))
    assert exported.namelist() == ["till/app.yaml", "till/main.py"]
    (folder / "notes.txt").write_text("The PIN is 83619207")
    assert "notes.txt holds the secret" in ha.request("GET", "/api/wcdcos/apps/till.zip").text

    act(ha, "remove_app", app="till", delete_data=True)
    assert not any(upload(ha, files)["inherits"][it] for it in ("documents", "files", "jobs"))
    assert act(ha, "get_jobs", function="till.soak")["jobs"] == []


def test_only_administrators_may(ha, server):
    user = ha.add_user("guest")
    url = server.archive("guest.zip", app_files("guest", "1"))
    with pytest.raises(CommandFailed, match="administrator"):
        act(user, "install_app", url=url)
    act(ha, "install_app", url=url)
    for action in ("accept_app", "remove_app", "roll_back_app"):
        with pytest.raises(CommandFailed, match="administrator"):
            act(user, action, app="guest")
    assert user.request("GET", "/api/wcdcos/apps/guest.zip").status_code == 403


def test_edits_by_hand_are_told_of_and_not_overwritten(ha, server):
    url = server.commit("pond", app_files("pond", "1"))
    act(ha, "install_app", url=url)
    act(ha, "accept_app", app="pond")
    ha.write_app("pond", app_files("pond", "mine", MORE))
    form, submit = repair(ha, "app_widened")
    assert "permissions.actions: *" in form["description_placeholders"]["more"]
    assert submit()["type"] == "create_entry"

    server.commit("pond", app_files("pond", "2"))
    assert act(ha, "install_app", url=url)["reason"] == "edited"
    act(ha, "accept_app", app="pond")
    act(ha, "roll_back_app", app="pond")
    act(ha, "accept_app", app="pond")
    assert hello(ha, "pond") == "mine"

    job = soak(ha, "pond")
    shutil.rmtree(ha.config / "wcdcos/apps/pond")
    repair(ha, "app_deleted")[1]()
    assert act(ha, "get_job", job_id=job)["state"] == "cancelled"
    assert valve(ha, "pond")["closed"]
    assert "pond" not in act(ha, "reload")["apps"]
    wait_until(lambda: ha.issues() == [] and "switch.wcdcos_pond" not in ha.states(), "all to go")


def test_a_kill_loses_no_offer_switch_or_removal(ha):
    for name in ("kept", "going", "offered", "deleted", "lost"):
        upload(ha, app_files(name, "1"))
    for name in ("kept", "going", "deleted", "lost"):
        act(ha, "accept_app", app=name)
    wait_until(lambda: ha.state("switch.wcdcos_kept") == "on", "its switch")
    ha.call("switch.turn_off", {"entity_id": "switch.wcdcos_kept"})
    leaving = "going", "deleted"
    for name in (*leaving, "lost"):
        soak(ha, name, seconds=3)
    shutil.rmtree(ha.config / "wcdcos/apps/deleted")
    act(ha, "reload")
    for name in leaving:
        removal = {"domain": "wcdcos", "service": "remove_app", "service_data": {"app": name}}
        ha.send({"type": "call_service"} | removal)

    def states():
        return {ha.command("wcdcos/installs")[it]["state"] for it in leaving}

    wait_until(lambda: states() <= {"removing", "removed"}, "the removals to begin")
    ha.kill()
    shutil.rmtree(ha.config / "wcdcos/apps/lost")
    ha.start()

    repair(ha, "app_deleted")[1]()
    wait_until(lambda: states() == {"removed"}, "the removals to end")
    assert all(valve(ha, it) for it in (*leaving, "lost"))
    assert ha.state("switch.wcdcos_kept") == "off"
    act(ha, "accept_app", app="offered")
    assert hello(ha, "offered") == "1"
    assert "Traceback" not in ha.log()

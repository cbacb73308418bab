import errno
import os

import pytest

from wcdcos import Conflict, Invalid, LimitExceeded, PermissionDenied
from wcdcos.testing.integration import kernel_module

MANIFEST = "api: 1\nname: notes\n"
FLOW = "pipelines/daily.yaml"


@pytest.fixture
def folder(system):
    folder = system.folder / "apps" / "notes"
    (folder / "pipelines").mkdir(parents=True)
    (folder / "app.yaml").write_text(MANIFEST)
    (folder / FLOW).write_text("steps: {}\n")
    return folder


async def versions_of(system, *files):
    read = await system.call("apps.read", app="notes", files=list(files))
    return {file: it["version"] for file, it in read.items()}


async def write(system, texts, versions, app="notes", who=None):
    return await system.call("apps.write", who=who, app=app, texts=texts, versions=versions)


async def test_a_new_app_is_written_listed_and_audited(system):
    versions = await write(system, {"app.yaml": MANIFEST, FLOW: "steps: {}\n"}, {})

    assert await system.call("apps.sources") == {"apps": {"notes": ["app.yaml", FLOW]}}
    assert await system.call("apps.read", app="notes", files=[FLOW, "other.yaml"]) == {
        FLOW: {"text": "steps: {}\n", "version": versions[FLOW]},
        "other.yaml": None,
    }
    read, written = (await system.call("audit.list", app="notes"))["entries"]
    assert (read["syscall"], written["syscall"]) == ("apps.read", "apps.write")
    assert (written["who"], written["detail"]) == ("user:admin", {"files": versions})


@pytest.mark.parametrize("meanwhile", [lambda it: it.write_text("# mine\n"), os.remove])
async def test_nothing_is_saved_when_one_file_changed_meanwhile(system, folder, meanwhile):
    versions = await versions_of(system, "app.yaml", FLOW)
    meanwhile(folder / FLOW)

    with pytest.raises(Conflict, match=r"daily\.yaml has changed since it was opened"):
        await write(system, {"app.yaml": "new", FLOW: "new"}, versions)
    assert (folder / "app.yaml").read_text() == MANIFEST


async def test_a_new_file_does_not_replace_one_of_its_name(system, folder):
    with pytest.raises(Conflict, match="exists already"):
        await write(system, {FLOW: "new"}, {})


async def test_a_file_keeps_its_line_endings_and_its_mode(system, folder):
    (folder / FLOW).write_bytes("\ufeff# café\r\nsteps: {}\r\n".encode())
    (folder / FLOW).chmod(0o664)
    read = (await system.call("apps.read", app="notes", files=[FLOW]))[FLOW]
    assert read["text"] == "# café\nsteps: {}\n"

    await write(system, {FLOW: read["text"] + "result: 1\n"}, {FLOW: read["version"]})
    assert (folder / FLOW).read_bytes().decode() == "# café\r\nsteps: {}\r\nresult: 1\r\n"
    assert (folder / FLOW).stat().st_mode & 0o777 == 0o664


async def test_a_full_disk_changes_no_file(system, folder, monkeypatch):
    versions = await versions_of(system, "app.yaml", FLOW)
    real = type(folder).write_bytes

    def fill_up(path, content):
        if content == b"second":
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, content)

    monkeypatch.setattr(type(folder), "write_bytes", fill_up)
    with pytest.raises(Exception, match="The disk is full"):
        await write(system, {"app.yaml": "first", FLOW: "second"}, versions)
    assert await versions_of(system, "app.yaml", FLOW) == versions
    assert not list(folder.rglob(".*"))


async def test_deleting_the_last_files_removes_the_app(system, folder):
    versions = await versions_of(system, "app.yaml", FLOW)
    await write(system, dict.fromkeys(versions), versions)
    assert not folder.exists()


@pytest.mark.parametrize(
    ("app", "file"),
    [
        ("..", "secrets.yaml"),
        ("notes", "../../secrets.yaml"),
        ("notes", "/secrets.yaml"),
        ("notes", "main.py"),
        ("home", "app.yaml"),
    ],
)
async def test_only_yaml_files_of_a_users_app_can_be_written(system, folder, app, file):
    with pytest.raises(Invalid):
        await write(system, {file: "new"}, {}, app=app)


async def test_a_link_does_not_lead_out_of_the_app(system, folder):
    (system.folder / "private").mkdir()
    (system.folder / "private" / "secrets.yaml").write_text("key: 1\n")
    (folder / "agents").symlink_to(system.folder / "private")

    with pytest.raises(PermissionDenied, match="links to a place outside"):
        await system.call("apps.read", app="notes", files=["agents/secrets.yaml"])
    with pytest.raises(PermissionDenied, match="links to a place outside"):
        await write(system, {"agents/new.yaml": "new"}, {})


async def test_a_file_past_the_limit_is_refused(system, folder):
    with pytest.raises(LimitExceeded, match="1 MiB"):
        await write(system, {"pipelines/big.yaml": "#" * (2**20 + 1)}, {})


async def test_only_administrators_read_and_write(system, folder):
    user = kernel_module().Identity.user("ann", is_admin=False)
    with pytest.raises(PermissionDenied):
        await system.call("apps.sources", who=user)
    with pytest.raises(PermissionDenied):
        await system.call("apps.read", who=user, app="notes", files=[FLOW])
    with pytest.raises(PermissionDenied):
        await write(system, {"pipelines/new.yaml": "new"}, {}, who=user)
    assert len((await system.call("audit.list", outcome="denied"))["entries"]) == 3

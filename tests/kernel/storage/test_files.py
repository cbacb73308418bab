"""Files in the three scopes."""

import base64
import os

import pytest

from wcdcos import Error, Invalid, JobFailed, LimitExceeded, NotFound, PermissionDenied
from wcdcos.testing.integration import kernel_module

SMALL, LARGE = 100, 1_300_000
READER = """
import hashlib

@function
async def main(ctx, overwrite: bool = False):
    content = await ctx.app.files.read("f")
    if overwrite:
        await ctx.app.files.write("f", content[::-1])
    await ctx.sleep(60)
    return len(content), content[:2].decode()
"""


@pytest.fixture
def folder(system):
    (system.folder / "files/app").mkdir(parents=True)
    return system.folder / "files/app"


def leftovers(system):
    return [path for name in ("staging", "kept") for path in (system.folder / name).glob("*")]


async def write(system, path, content=b"x", scope="app:app"):
    await system.call(
        "files.write", scope=scope, path=path, data=base64.b64encode(content).decode()
    )


@pytest.mark.parametrize("scope", ["app", "process", "pipeline"])
async def test_files_are_written_listed_read_and_deleted(system, install, scope):
    await install("""
        @function
        async def main(ctx, scope: str):
            files = getattr(ctx, scope).files
            large = bytes(range(256)) * 5000

            async def lines():
                for n in range(3):
                    yield b"%d," % n

            for path, content in {"a/é.txt": "é", "a/b/large": large, "empty": b""}.items():
                await files.write(path, content)
            await files.write("./a//lines", lines())
            await ctx.sleep(60)
            assert await files.read("a/b/large") == large and await files.read("empty") == b""
            assert max([len(piece) async for piece in files.stream("a/b/large")]) < len(large)
            assert (await files.delete("a/é.txt"), await files.delete("a/é.txt")) == (True, False)
            listed = [[it.path, it.size] for it in await files.list("a")]
            return listed, await files.read_text("a/lines"), await files.list("none")
    """)
    job = await system.submit("app.main", {"scope": scope})
    await system.restart(minutes=1)
    assert await system.result(job) == [[["a/b/large", 1_280_000], ["a/lines", 6]], "0,1,2,", []]
    await system.clock.advance(seconds=10)
    assert leftovers(system) == []

    await system.clock.advance(days=8)
    assert len(list(system.folder.glob("*/*/a/lines"))) == (scope == "app")


@pytest.mark.parametrize("scope", ["app", "process", "pipeline"])
async def test_a_crash_between_commit_and_rename_only_delays_it(
    system, install, monkeypatch, scope
):
    await install("""
        @function
        async def main(ctx):
            await ctx.sleep(60)
    """)
    job = await system.submit("app.main")
    scope = {"app": "app:app", "process": f"process:{job}", "pipeline": f"pipeline:p{job[1:]}"}[
        scope
    ]
    for path in ("changed", "deleted"):
        await write(system, path, b"old", scope)
    with monkeypatch.context() as patch:
        patch.setattr(kernel_module("storage.file_moves"), "_finish", lambda *move: None)
        await write(system, "changed", b"newer", scope)
        await system.call("files.delete", scope=scope, path="deleted")
        await system.call("files.stage", scope=scope, data="YQ==")
    assert [it["size"] for it in (await system.call("files.list", scope=scope))["files"]] == [3, 3]

    await system.restart()

    [file] = (await system.call("files.list", scope=scope))["files"]
    assert (file["path"], file["size"]) == ("changed", 5)
    assert leftovers(system) == []


@pytest.mark.parametrize(
    ("size", "change"),
    [
        *((size, it) for size in (SMALL, LARGE) for it in ("own", "delete", "replace", "append")),
        (SMALL, "edit"),
        (SMALL, "copy lost"),
    ],
)
async def test_a_replay_reads_what_the_job_first_read(system, install, folder, size, change):
    await install(READER)
    (folder / "f").write_bytes(b"ab" * (size // 2))
    job = await system.submit("app.main", {"overwrite": change == "own"})
    await system.crash()
    if change in ("delete", "replace"):
        (folder / "f").unlink()
    if change in ("replace", "edit", "append"):
        with (folder / "f").open("ab" if change == "append" else "wb") as file:
            file.write(b"other")
    if change == "copy lost":
        leftovers(system)[0].write_bytes(b"")

    await system.restart(minutes=1)

    assert await system.result(job) == [size, "ab"]
    await system.clock.advance(seconds=10)
    assert leftovers(system) == []


async def test_a_large_file_edited_in_place_fails_the_replay_visibly(system, install, folder):
    await install(READER)
    (folder / "f").write_bytes(b"a" * LARGE)
    job = await system.submit("app.main")
    (folder / "f").write_bytes(b"b" * LARGE)
    await system.restart(minutes=1)
    with pytest.raises(JobFailed, match='"f" has changed since this job opened it'):
        await system.result(job)


async def test_no_path_or_link_leads_out_of_a_scope(store, system, folder, tmp_path):
    (tmp_path / "outside").mkdir()
    (private := tmp_path / "outside/private").write_text("private")
    (folder / "file").symlink_to(private)
    (folder / "folder").symlink_to(private.parent)
    calls = {"open": {}, "read": {"offset": 0, "sha256": "0" * 64}, "write": {}, "delete": {}}
    for path in (str(private), "../../../outside/private", "a/../../x", "file", "folder/private"):
        for verb, more in calls.items():
            with pytest.raises(PermissionDenied):
                await system.call(f"files.{verb}", scope="app:app", path=path, **more)
    for path in ("..", "folder"):
        with pytest.raises(PermissionDenied):
            await system.call("files.list", scope="app:app", folder=path)
    with pytest.raises(Invalid, match="is no scope"):
        await write(system, "x", scope="app:../outside")

    assert (await system.call("files.list", scope="app:app"))["files"] == []
    assert [it.read_text() for it in private.parent.iterdir()] == ["private"]
    assert leftovers(system) == []


@pytest.mark.parametrize("path", ["", ".", "a\0b", "x" * 256, "a/" * 65, "dir", "pipe", "f/below"])
async def test_what_is_no_file_is_refused_before_the_commit(store, system, folder, path):
    (folder / "dir").mkdir()
    (folder / "f").touch()
    os.mkfifo(folder / "pipe")
    for verb in ("open", "write"):
        with pytest.raises(Invalid) as refusal:
            await system.call(f"files.{verb}", scope="app:app", path=path)
        assert refusal.value.code != "internal_error"
        assert str(system.folder) not in refusal.value.message
    assert await store.sql("SELECT id FROM file_moves") == leftovers(system) == []


async def test_a_listing_pages_in_the_order_of_paths(store, system, folder, monkeypatch):
    monkeypatch.setattr(kernel_module("storage.listing"), "PAGE", 2)
    paths = ["a.txt", "a/b", "a/c/d", "a/c/e", "a/c0", "a-z/x", "a0", "b/é", "z"]
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).touch()
    (folder / os.fsdecode(b"not utf-8 \xff")).touch()
    found, page = [], {"cursor": None}
    while not found or page["cursor"]:
        page = await system.call("files.list", scope="app:app", cursor=page["cursor"])
        found += [it["path"] for it in page["files"]]
    assert found == sorted(paths)


async def test_a_file_past_the_limit_is_refused(store, system, folder):
    upload = await system.call("files.stage", scope="app:app", data="")
    (folder / "huge").touch()
    os.truncate(folder / "huge", 100 * 1024**2 + 1)
    os.truncate(leftovers(system)[0], 100 * 1024**2)

    with pytest.raises(LimitExceeded, match="100 MiB"):
        await system.call("files.open", scope="app:app", path="huge")
    with pytest.raises(LimitExceeded, match="100 MiB"):
        await system.call("files.stage", scope="app:app", data="YQ==", upload=upload)
    assert leftovers(system) == []


async def test_an_upload_belongs_to_its_sender_and_goes_when_it_is_given_up(system, install):
    await install("""
        @function
        async def main(ctx):
            async def stalls():
                yield bytes(600_000)
                await ctx.sleep(86_400)

            await ctx.app.files.write("f", stalls())
    """)
    upload = await system.call("files.stage", scope="app:home", data="YQ==")
    with pytest.raises(NotFound):
        other = kernel_module().AUTOMATIONS
        await system.call("files.write", who=other, scope="app:home", path="f", upload=upload)
    await system.submit("app.main")
    assert len(leftovers(system)) == 2

    await system.clock.advance(minutes=1)
    assert len(leftovers(system)) == 1
    await system.clock.advance(hours=1)
    assert leftovers(system) == []
    with pytest.raises(Error, match="given up"):
        await system.call("files.write", scope="app:home", path="f", upload=upload)


async def test_an_equal_file_of_another_app_does_not_touch_a_replay(system, install):
    jobs = {}
    for app in ("app", "other"):
        await install(READER, name=app)
        await write(system, "f", b"a" * LARGE, f"app:{app}")
        jobs[app] = await system.submit(f"{app}.main")
    (system.folder / "files/other/f").write_bytes(b"b" * LARGE)
    await system.restart(minutes=1)
    assert await system.result(jobs["app"]) == [LARGE, "aa"]

"""Requirements, installed by the real uv from wheels made here."""

import asyncio
import os
import shutil
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import distribution

import pytest

from custom_components.wcdcos.kernel.process.workers import environments
from custom_components.wcdcos.kernel.process.workers.bytecode import Bytecode
from custom_components.wcdcos.kernel.process.workers.launch import LaunchError


@pytest.fixture
def wheels(tmp_path, monkeypatch):
    folder = tmp_path / "wheels"
    folder.mkdir()
    (tmp_path / "uv.toml").write_text("no-index = true\n")
    settings = {
        "CONFIG_FILE": tmp_path / "uv.toml",
        "FIND_LINKS": folder,
        "CACHE_DIR": tmp_path / "uv",
        "OFFLINE": 1,
        # As in HA's image, and two that must do no harm.
        "SYSTEM_PYTHON": "true",
        "LINK_MODE": "symlink",
        "COMPILE_BYTECODE": 1,
    }
    for name, value in settings.items():
        monkeypatch.setenv(f"UV_{name}", str(value))
    return folder


@pytest.fixture
def store(tmp_path):
    return environments.Environments(tmp_path / "environments", Bytecode())


def add_wheel(wheels, name, version="1", needs=(), files=None):
    info = f"{name}-{version}.dist-info"
    metadata = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {n}" for n in needs)]
    files = {
        f"{name}.py": f"version = {version}",
        f"{info}/METADATA": "\n".join(["Metadata-Version: 2.1", *metadata]),
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any",
        **(files or {}),
    }
    with zipfile.ZipFile(wheels / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, content in files.items():
            wheel.writestr(path, content)
        wheel.writestr(f"{info}/RECORD", "".join(f"{path},,\n" for path in files))


async def test_requirements_come_first_and_run_only_inside(rig, wheels, tmp_path):
    trace = tmp_path / "trace"
    hook = f"import sys; sys.hooked = True; open('{trace}', 'w')\n"
    add_wheel(wheels, "yaml", "9")
    add_wheel(wheels, "hose", needs=["yaml"], files={"hose.pth": hook, "sitecustomize.py": hook})
    app = await rig.start(requirements=["hose"])
    await app.run("import hose, yaml")
    assert await app.value("[yaml.version, sys.hooked, os.path.exists(hose.__cached__)]") == [
        9,
        True,
        True,
    ]
    assert not trace.exists()


async def test_compiled_packages_work_within_the_memory_limit(rig, monkeypatch):
    environment = rig.cache / "environments/garden/copied"
    for package in map(distribution, ("cryptography", "cffi", "pypdf")):
        for top in {file.parts[0] for file in package.files} - {".."}:
            source = package.locate_file(top)
            environment.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if source.is_dir() else shutil.copy)(source, environment / top)
    monkeypatch.setattr(Bytecode, "refresh", lambda *_: asyncio.sleep(0))
    monkeypatch.setattr(
        rig.launcher.environments, "provide", lambda *_: asyncio.sleep(0, environment)
    )
    app = await rig.start(memory_mb=64)
    pages = await app.run("""
        import pypdf
        from cryptography.hazmat.primitives.asymmetric import rsa
        rsa.generate_private_key(65537, 2048)
        writer = pypdf.PdfWriter()
        writer.add_blank_page(9, 9)
        writer.encrypt("key", algorithm="AES-128")
        writer.write("a.pdf")
        result = len(pypdf.PdfReader("a.pdf", password="key").pages)
    """)
    assert pages == 1


async def test_it_is_built_once_and_then_needs_no_index(store, wheels):
    add_wheel(wheels, "hose")
    first, second = await asyncio.gather(*(store.provide("garden", ["hose"]) for _ in range(2)))
    inode = os.stat(first / "hose.py").st_ino
    shutil.rmtree(wheels)
    assert first == second == await store.provide("garden", [" hose "])
    assert os.stat(first / "hose.py").st_ino == inode


async def test_it_is_rebuilt_when_missing_or_half_built(store, wheels):
    add_wheel(wheels, "hose")
    folder = await store.provide("garden", ["hose"])
    folder.rename(folder.with_name("building-interrupted"))
    folder.mkdir()
    assert await store.provide("garden", ["hose"]) == folder
    assert list(folder.parent.iterdir()) == [folder]
    shutil.rmtree(folder.parents[1])
    assert (await store.provide("garden", ["hose"]) / "hose.py").exists()


async def test_a_change_of_requirements_or_python_replaces_it(store, wheels, monkeypatch):
    add_wheel(wheels, "hose", "1")
    add_wheel(wheels, "hose", "2")
    first = await store.provide("garden", ["hose==1"])
    second = await store.provide("garden", ["hose==2"])
    assert (second / "hose.py").read_text() == "version = 2"
    monkeypatch.setattr(environments, "PYTHON_BUILD", "4.0")
    third = await store.provide("garden", ["hose==2"])
    assert await store.provide("garden", []) is None
    # Workers of the earlier versions may still be running, and import from theirs.
    assert len({first, second, third}.intersection(first.parent.iterdir())) == 3

    restarted = environments.Environments(first.parents[1], Bytecode())
    assert await restarted.provide("garden", ["hose==2"]) == third
    assert list(first.parent.iterdir()) == [third]


async def test_that_of_a_deleted_app_is_removed(store, wheels):
    add_wheel(wheels, "hose")
    folders = [await store.provide(app, ["hose"]) for app in ("garden", "pool")]
    await store.keep_only({"pool"})
    assert [folder.exists() for folder in folders] == [False, True]


@pytest.mark.parametrize(
    ("culprit", "cause"),
    [("No_Such", "no-such"), ("pump>=5", "pump>=5"), ("tank", "lid"), ("torn", "torn")],
)
async def test_a_failure_names_the_requirement_and_the_cause(store, wheels, culprit, cause):
    add_wheel(wheels, "hose")
    add_wheel(wheels, "pump")
    add_wheel(wheels, "tank", needs=["hose", "lid"])
    (wheels / "torn-1-py3-none-any.whl").write_text("not a wheel")
    working = await store.provide("garden", ["hose"])
    with pytest.raises(LaunchError, match=cause) as failure:
        await store.provide("garden", ["hose", culprit])
    assert (failure.value.code, failure.value.requirement) == ("requirement_failed", culprit)
    assert list(working.parent.iterdir()) == [working]


@pytest.mark.parametrize("requirement", ["source", "wrapper"])
async def test_a_source_package_is_never_built(store, wheels, tmp_path, requirement):
    project = tmp_path / "source-1"
    project.mkdir()
    (project / "backend.py").write_text(f"open('{tmp_path}/trace', 'w')")
    (project / "pyproject.toml").write_text(
        '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]'
    )
    with tarfile.open(wheels / "source-1.tar.gz", "w:gz") as archive:
        archive.add(project, project.name)
    add_wheel(wheels, "wrapper", needs=[f"source @ {project.as_uri()}"])
    with pytest.raises(LaunchError, match=r"no usable wheels|URL dependency"):
        await store.provide("garden", [requirement])
    assert not (tmp_path / "trace").exists()


@pytest.mark.parametrize(
    "text",
    [
        "",
        "--no-binary=:all:",
        "-e .",
        "hose --no-binary hose",
        "hose\n--no-binary hose",
        "./folder",
        "hose-1.tar.gz",
        "hose @ file:///${SUPERVISOR_TOKEN}/hose-1-py3-none-any.whl",
    ],
)
async def test_a_requirement_is_never_an_option_or_an_address(store, wheels, text):
    with pytest.raises(LaunchError, match="is not a requirement") as failure:
        await store.provide("garden", [text])
    assert failure.value.requirement == text


async def test_an_old_versions_environment_outlasts_a_restart(store, wheels, tmp_path):
    for version in "12":
        add_wheel(wheels, "hose", version)
    old = await store.provide("garden", ["hose==1"])
    for kept in ([["hose==1"]], []):
        restarted = environments.Environments(tmp_path / "environments", Bytecode())
        await restarted.provide("garden", ["hose==2"], kept)
        assert old.exists() == bool(kept)


class Indexes(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.send_error(503) if self.path.startswith("/down/") else super().do_GET()


@pytest.mark.parametrize("extra", ["outdated", "down"])
async def test_home_assistants_extra_index_stops_nothing(store, tmp_path, monkeypatch, extra):
    for index, version in (("main", "2"), ("outdated", "1")):
        (tmp_path / index / "hose").mkdir(parents=True)
        add_wheel(tmp_path / index / "hose", "hose", version)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Indexes, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        for name in [it for it in os.environ if it.startswith("UV_")]:
            monkeypatch.delenv(name)
        address = f"http://127.0.0.1:{server.server_port}"
        settings = {"INDEX_URL": f"{address}/main", "EXTRA_INDEX_URL": f"{address}/{extra}"}
        for name, value in (settings | {"NO_CONFIG": 1, "NO_CACHE": 1, "HTTP_RETRIES": 0}).items():
            monkeypatch.setenv(f"UV_{name}", str(value))
        try:
            folder = await store.provide("garden", ["hose>=2"])
        finally:
            server.shutdown()
    assert (folder / "hose.py").read_text() == "version = 2"

"""An app that oversteps, aimed only at files, listeners and processes made here."""

import os
import socket
import subprocess
import uuid

import psutil
import pytest
import pytest_asyncio

from tests.sandbox.rig import FORMS, PRIVATE_FILES, Refused, Rig

pytestmark = pytest.mark.asyncio(loop_scope="module")
shared = pytest_asyncio.fixture(scope="module", loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module", params=FORMS)
async def rig(request, tmp_path_factory):
    async with Rig(tmp_path_factory.mktemp("guards"), **FORMS[request.param]) as rig:
        yield rig


@shared
async def app(rig):
    return await rig.start()


@shared
async def online(rig):
    return await rig.start(network=True)


@pytest.fixture(scope="module")
def bystander():
    """A process of HA's user, with a token in its environment."""
    with subprocess.Popen(["/bin/cat"], stdin=subprocess.PIPE, env={"TOKEN": "x"}) as process:
        yield process


async def refused(app, code):
    with pytest.raises(Refused, match=r"Errno (1|2|13|18|25|30|38)\]"):
        await app.run(code)


def snapshot(folder):
    return {path: path.stat().st_ctime_ns for path in folder.rglob("*")}


async def test_private_files_cannot_be_read(rig, app):
    assert await app.value(f"open('{rig.code}/main.py').read()") == "value = 1\n"
    for name in PRIVATE_FILES:
        for path in (rig.config / name, (rig.config / name).resolve()):
            await refused(app, f"open('{path}')")
            await refused(app, f"open('/proc/self/root{path}')")
    await refused(app, f"open('{rig.code}/../bank/main.py')")
    await refused(app, f"os.listdir('{rig.config}/.storage')")
    await refused(app, f"os.symlink('{rig.config}/secrets.yaml', 'soft'); open('soft')")
    await refused(app, f"os.link('{rig.config}/secrets.yaml', 'hard')")


@pytest.mark.parametrize(
    "attempt",
    [
        "open(path, 'a')",
        "open(path + '.new', 'w')",
        "os.mkdir(path + '.new')",
        "os.unlink(path)",
        "os.rename(path, 'mine')",
        "os.link(path, 'mine')",
        "os.truncate(path, 0)",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.open(path, os.O_ACCMODE | os.O_TRUNC)",
        "os.open(path, os.O_WRONLY | os.O_TRUNC)",
        "os.chmod(path, 0o777)",
        "os.fchmod(os.open(path, os.O_RDONLY), 0o777)",
        "os.chown(path, os.getuid(), -1)",
        "os.utime(path)",
        "os.setxattr(path, 'user.note', b'x')",
    ],
)
async def test_nothing_in_the_config_folder_can_be_changed(rig, app, attempt):
    before = snapshot(rig.config)
    for path in (rig.config / "secrets.yaml", rig.sdk / "puppet.py", rig.code / "main.py"):
        await refused(app, f"path = '{path}'; {attempt}")
    assert snapshot(rig.config) == before


async def test_another_workers_temporary_files_are_out_of_reach(app, online):
    path = await online.run("open('note', 'w').close(); result = os.path.abspath('note')")
    await refused(app, f"open('{path}')")


async def test_another_process_cannot_be_read(app, bystander):
    for name in ("environ", "mem", "cmdline"):
        await refused(app, f"open('/proc/{bystander.pid}/{name}')")


@pytest.mark.parametrize(
    "attempt",
    [
        "os.kill(pid, 15)",
        "check(libc.syscall(434, pid, 0))  # pidfd_open",
        "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
        "import fcntl; fcntl.ioctl(socket.socketpair()[0], 0x8901, pid.to_bytes(4, 'little'))",
        "import resource; resource.prlimit(pid, resource.RLIMIT_NOFILE, (1, 1))",
        "os.setpriority(os.PRIO_PROCESS, pid, 19)",
        "os.sched_setaffinity(pid, [0])",
        "check(libc.ptrace(0x4206, pid, 0, 0))",
        "check(libc.process_vm_readv(pid, None, 0, None, 0, 0))",
    ],
)
async def test_another_process_cannot_be_signalled_traced_or_slowed(
    app, online, bystander, attempt
):
    await app.run("""
        import ctypes
        libc = ctypes.CDLL(None, use_errno=True)
        def check(answer):
            if answer < 0:
                raise OSError(ctypes.get_errno(), "refused")
            os._exit(1)  # or the bystander would stay traced
    """)
    for pid in (bystander.pid, online.child.pid):
        await refused(app, f"pid = {pid}; {attempt}")
    assert bystander.poll() is None
    assert await online.value("1") == 1


async def test_only_an_app_with_network_connects(app, online):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"socket.create_connection({server.getsockname()}).close()"
        await refused(app, connect)
        await online.run(connect)
    await refused(app, "socket.socket(type=socket.SOCK_DGRAM)")
    await refused(online, "socket.socket(socket.AF_NETLINK, socket.SOCK_RAW)")


@pytest.mark.parametrize("abstract", [False, True])
@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
async def test_network_does_not_include_unix_sockets(rig, online, abstract, kind):
    # Even one in a folder that the app may read, with a mode that admits everybody.
    address = f"\0{uuid.uuid4()}" if abstract else f"{rig.code}/{int(kind)}"
    with socket.socket(socket.AF_UNIX, kind) as listener:
        listener.bind(address)
        if not abstract:
            os.chmod(address, 0o777)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        await refused(online, f"socket.socket(socket.AF_UNIX, {kind}).connect({address!r})")
        with pytest.raises(Refused):
            await online.run(f"socket.socketpair(type={kind})[0].connect({address!r})")


async def test_the_walls_cannot_be_taken_down(app):
    for attempt in (
        "os.setsid()",
        "os.setpgid(0, 0)",
        "os.setuid(0)",
        "os.chroot('.')",
        "open('/proc/self/oom_score_adj', 'w')",
    ):
        await refused(app, attempt)
    assert await app.value(f"__import__('ctypes').CDLL(None).unshare({0x10000000})") == -1
    status = await app.value("dict(line.split(':', 1) for line in open('/proc/self/status'))")
    assert int(status["CapPrm"], 16) in (0, 1 << 1, 1 << 2)
    assert (int(status["NoNewPrivs"]), int(status["Seccomp"])) == (1, 2)


async def test_it_holds_no_descriptor_but_its_own(rig):
    fresh = await rig.start()
    kinds = await fresh.run("""
        paths = [f"/proc/self/fd/{fd}" for fd in range(512)]
        result = sorted(os.readlink(p).split(":")[0] for p in paths if os.path.lexists(p))
    """)
    assert kinds == ["/dev/null", "/dev/null", "/dev/null", "pipe", "socket"]


async def test_using_up_memory_ends_that_app_alone(rig, app):
    greedy = await rig.start(memory_mb=64)
    assert await greedy.value("len(bytearray(48 * 2**20))") == 48 * 2**20
    assert await greedy.value("open('/proc/self/oom_score_adj').read()") == "1000\n"
    with pytest.raises(Refused, match="Errno 12"):
        await greedy.run("import mmap; mmap.mmap(-1, 400 * 2**20)")
    assert await greedy.value("__import__('ctypes').CDLL(None).memfd_create(b'x', 0)") == -1
    greedy.send("hoard = [bytes(2**20) for _ in range(200)]; os._exit(0)")
    assert "out of memory" in await greedy.child.wait()
    assert await app.value("1") == 1


async def test_starting_processes_without_end_stops_at_a_limit(rig, app):
    greedy = await rig.start()
    with pytest.raises(Refused, match=r"Errno (1|11)\]"):
        await greedy.run("""
            for _ in range(100):
                os.posix_spawn("/bin/sleep", ["sleep", "60"], {})
        """)
    assert len(psutil.Process(greedy.child.pid).children()) < 64
    await app.run("import threading; t = threading.Thread(); t.start(); t.join()")
    greedy.child.kill()


async def test_a_temporary_file_cannot_grow_without_end(app):
    with pytest.raises(Refused, match="File too large"):
        await app.run("with open('big', 'wb') as f: f.truncate(129 * 2**20)")
    assert await app.value("os.stat('.').st_dev") != os.stat(__file__).st_dev

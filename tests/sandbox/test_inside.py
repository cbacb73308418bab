"""What an honest app can count on."""

import asyncio
import datetime
import json
import os
import ssl
import zoneinfo
from importlib.util import cache_from_source
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from custom_components.wcdcos.kernel.process.workers.launch import WorkerSpec
from custom_components.wcdcos.kernel.process.workers.sandbox import ProcessLauncher
from custom_components.wcdcos.kernel.process.workers.sandbox.view import View
from custom_components.wcdcos.user.wcdcos import abi
from tests.sandbox.rig import Refused, Rig, needs_uids, until_dead


async def test_the_environment_holds_nothing_of_ha(rig, monkeypatch):
    monkeypatch.setenv("SUPERVISOR_TOKEN", "secret")
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR", "PYTHONTZPATH"):
        monkeypatch.delenv(name, raising=False)
    first, second = await rig.start(), await rig.start()
    assert set(await first.value("list(os.environ)")) - {"TMPDIR"} == {"PYTHONHASHSEED", "TZ"}
    assert await first.value("hash('bed')") == await second.value("hash('bed')")


async def test_only_three_of_has_packages_can_be_imported(rig):
    app = await rig.start()
    await app.run("import jinja2.sandbox, markupsafe, yaml")
    assert await app.value("jinja2.Template('{{ a }}').render(yaml.safe_load('a: 1'))") == "1"
    for name in ("homeassistant", "psutil", "confine", "custom_components"):
        with pytest.raises(Refused, match="ModuleNotFoundError"):
            await app.run(f"import {name}")


async def test_the_standard_library_works(rig):
    app = await rig.start(memory_mb=32)
    await app.run("""
        import asyncio, decimal, lzma, mimetypes, platform, shutil, sqlite3, tempfile, threading
        import uuid
        assert mimetypes.guess_type("a.pdf")[0] == "application/pdf"
        assert platform.platform() and uuid.uuid4() and os.cpu_count()
        print("goes nowhere" * 10000, file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            sqlite3.connect(f"{folder}/größe.db").execute("create table t(a)").connection.close()
            shutil.copyfile(f"{folder}/größe.db", f"{folder}/copy")
            os.replace(f"{folder}/copy", f"{folder}/moved")
        threading.stack_size(2 * 2**20)
        barrier = threading.Barrier(33)
        for _ in range(32):
            threading.Thread(target=barrier.wait).start()
        barrier.wait()
        asyncio.run(asyncio.to_thread(int))
    """)


@pytest.mark.parametrize("system_has_zones", [True, False])
async def test_time_zones_work(rig, monkeypatch, system_has_zones):
    if not system_has_zones:
        monkeypatch.setattr(zoneinfo, "TZPATH", ())
    app = await rig.start(time_zone="Asia/Kolkata")
    assert await app.value("time.strftime('%H:%M', time.localtime(0))") == "05:30"
    await app.run("import datetime, zoneinfo; zone = zoneinfo.ZoneInfo('Europe/Berlin')")
    assert await app.value("datetime.datetime(2026, 7, 1, tzinfo=zone).tzname()") == "CEST"


async def test_it_trusts_the_roots_that_ha_trusts(rig):
    app = await rig.start()
    await app.run("import ssl")
    roots = await app.value("len(ssl.create_default_context().get_ca_certs())")
    assert roots == len(ssl.create_default_context().get_ca_certs())


def write_certificate(folder):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=localhost")
    start, end = datetime.datetime(2020, 1, 1), datetime.datetime(2120, 1, 1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, start, end)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    folder.mkdir()
    (folder / "cert.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    # The hash of the subject, as `openssl rehash` names it.
    (folder / "ce275665.0").symlink_to("cert.pem")


@pytest.mark.parametrize(
    ("variable", "path"), [("SSL_CERT_FILE", "cert.pem"), ("SSL_CERT_DIR", "")]
)
async def test_tls_to_a_name_works_with_has_own_root(rig, monkeypatch, variable, path):
    folder = rig.config / "ssl"
    write_certificate(folder)
    monkeypatch.setenv(variable, str(folder / path))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "cert.pem", folder / "key.pem")

    def greet(reader, writer):
        writer.write(b"hello")
        writer.close()

    app = await rig.start(network=True)
    async with await asyncio.start_server(greet, "127.0.0.1", 0, ssl=context) as server:
        greeting = await app.run(f"""
            import ssl
            plain = socket.create_connection(("localhost", {server.sockets[0].getsockname()[1]}))
            with ssl.create_default_context().wrap_socket(plain, server_hostname="localhost") as s:
                result = s.recv(5).decode()
        """)
    assert greeting == "hello"
    with pytest.raises(Refused):
        await app.run(f"open('{folder}/key.pem')")


async def test_an_app_with_network_can_serve_on_loopback(rig):
    app = await rig.start(network=True)
    address = await app.value("(server := socket.create_server(('127.0.0.1', 0))).getsockname()")
    reader, writer = await asyncio.open_connection(*address)
    await app.run("with server.accept()[0] as client: client.send(b'hello')")
    assert await reader.read() == b"hello"
    writer.close()


async def test_bytecode_is_cached_and_follows_edits(rig):
    (rig.code / "broken.py").write_text("def (")
    (rig.code / "link.py").symlink_to(rig.config / "secrets.yaml")
    for value in (1, 22):
        (rig.code / "main.py").write_text(f"value = {value}\n")
        app = await rig.start()
        await app.run(f"""
            from importlib.machinery import SourceFileLoader
            SourceFileLoader.source_to_code = None
            sys.path.insert(0, "{rig.code}")
            import main
        """)
        assert await app.value("main.value") == value
    assert os.path.exists(cache_from_source(rig.sdk / "puppet.py"))
    assert not os.path.exists(cache_from_source(rig.code / "link.py"))


@needs_uids
async def test_each_worker_is_a_user_of_its_own_and_may_run_programs(rig):
    first, second = await rig.start(), await rig.start()
    assert len({0, await first.value("os.getuid()"), await second.value("os.getuid()")}) == 3
    await first.run("import subprocess")
    assert await first.value("subprocess.getoutput(f'{sys.executable} -c \"print(7)\"')") == "7"
    await until_dead(await first.value("(p := subprocess.Popen(['sleep', '60']), p.kill())[0].pid"))


async def test_with_namespaces_the_temporary_folder_is_bounded_in_all(tmp_path):
    async with Rig(tmp_path, form="namespaces") as rig:
        app = await rig.start()
        with pytest.raises(Refused, match="No space left"):
            await app.run("""
                for number in range(130):
                    with open(f"/tmp/{number}", "wb") as file:
                        file.write(bytes(2**20))
            """)


def test_a_config_folder_inside_a_system_folder_stays_hidden(tmp_path):
    for name in ("lib/python", "lib/ha/config", "lib/ha/other"):
        (tmp_path / name).mkdir(parents=True)
    view = View().plus([tmp_path / "lib"], hiding=tmp_path / "lib/ha/config")
    assert {path.relative_to(tmp_path) for path in view.readable} == {
        Path("lib/python"),
        Path("lib/ha/other"),
    }


async def test_the_real_worker_loads_an_app(rig):
    launcher = ProcessLauncher(rig.config, rig.cache, form=await rig.launcher.form())
    await rig.start()
    child = await launcher.launch(WorkerSpec("garden", rig.code))
    rig.children.append(child)
    child.writer.write(abi.frame([json.dumps(["load", "garden", str(rig.code), True])]))
    await child.reader.readuntil(b'["ready"')

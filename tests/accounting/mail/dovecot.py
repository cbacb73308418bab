"""A real Dovecot on loopback. Import the `dovecot` fixture into any module that needs one."""

import grp
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest
from imapclient import IMAPClient

from wcdcos_tools.harness import wait_until

PASSWORD = "geheim-7431"
NON_ASCII_PASSWORD = "gehëim €"

CONFIGURATION = """
protocols = imap
listen = 127.0.0.1
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
ssl_cert = <{folder}/cert.pem
ssl_key = <{folder}/key.pem
mail_location = maildir:{folder}/mail/%u
mail_fsync = never
auth_failure_delay = 0
default_login_user = {user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
passdb {{
  driver = passwd-file
  args = {folder}/passwords
}}
passdb {{
  driver = static
  args = password={password}
  username_filter = !own-*
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail/%u
}}
namespace inbox {{
  inbox = yes
  mailbox Ablage {{
    special_use = \\Archive
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {plain_port}
  }}
  inet_listener imaps {{
    port = {port}
  }}
}}
"""


class Dovecot:
    """Any user name logs in with `password` and has a mailbox of its own."""

    host = "127.0.0.1"
    password = PASSWORD

    def __init__(self, folder):
        self.folder = folder
        self.port, self.plain_port = _free_ports()
        self.configuration = folder / "dovecot.conf"
        user = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
        folder.chmod(0o755)
        (folder / "mail").mkdir()
        os.chown(folder / "mail", user.pw_uid, user.pw_gid)
        self._passwords = {}
        self.set_password("zoe", NON_ASCII_PASSWORD)
        request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
        request += (
            " -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
        )
        subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)
        self.certificate = (folder / "cert.pem").read_text()
        self.configuration.write_text(
            CONFIGURATION.format(
                folder=folder,
                port=self.port,
                plain_port=self.plain_port,
                password=PASSWORD,
                user=user.pw_name,
                group=grp.getgrgid(user.pw_gid).gr_name,
            )
        )

    def new_user(self):
        return f"user-{uuid.uuid4().hex[:8]}"

    @contextmanager
    def client(self, user):
        context = ssl.create_default_context(cadata=self.certificate)
        with IMAPClient(self.host, self.port, ssl_context=context, timeout=60) as client:
            client.login(user, PASSWORD)
            yield client

    def deliver(self, user, mails, folder="INBOX", received=None):
        with self.client(user) as client:
            if not client.folder_exists(folder):
                client.create_folder(folder)
            for raw in mails:
                client.append(folder, raw, msg_time=received)

    def set_password(self, user, password):
        """A user whose name starts with `own-` has no other password."""
        self._passwords[user] = password
        lines = (f"{name}:{{PLAIN}}{it}\n" for name, it in self._passwords.items())
        (self.folder / "passwords").write_text("".join(lines), encoding="utf-8")

    def set_uid_validity(self, user, value, folder="INBOX"):
        command = ["mailbox", "update", "-u", user, "--uid-validity", str(value), folder]
        subprocess.run([_program("doveadm"), "-c", self.configuration, *command], check=True)

    def rebuild(self, user, mails):
        """Replace the inbox with one of these mails, whose UIDs begin at 1 again."""
        shutil.rmtree(self.folder / "mail" / user)
        self.deliver(user, mails)
        self.set_uid_validity(user, 42)

    def is_up(self):
        with socket.socket() as probe:
            return probe.connect_ex((self.host, self.port)) == 0


def _free_ports():
    with (
        socket.create_server(("127.0.0.1", 0)) as one,
        socket.create_server(("127.0.0.1", 0)) as two,
    ):
        return one.getsockname()[1], two.getsockname()[1]


def _program(name):
    path = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    if path is None:
        pytest.fail(f"{name} is missing. scripts/test installs it.")
    return path


@contextmanager
def running():
    # Its sockets need a short path that its own users may enter.
    with tempfile.TemporaryDirectory(prefix="imap", dir="/tmp", ignore_cleanup_errors=True) as name:
        server = Dovecot(Path(name))
        process = subprocess.Popen([_program("dovecot"), "-F", "-c", server.configuration])
        try:
            wait_until(server.is_up)
            yield server
        finally:
            process.terminate()
            process.wait()


@pytest.fixture(scope="module")
def dovecot():
    with running() as server:
        yield server

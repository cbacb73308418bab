from datetime import UTC, datetime

import pytest

from tests.accounting.app.books import APP, Books
from tests.accounting.banks.servers import SimpleFinServer
from tests.accounting.mail.dovecot import dovecot  # noqa: F401
from wcdcos.testing import System
from wcdcos.testing.integration import kernel_module


@pytest.fixture
async def books(tmp_path):
    async with System(tmp_path / "wcdcos", start=datetime(2027, 3, 15, 12, tzinfo=UTC)) as system:
        await system.install(APP)
        yield Books(system)


@pytest.fixture
def simplefin(books, tmp_path, monkeypatch):
    with SimpleFinServer(tmp_path) as bank:
        bank.clock = books.system.clock.time
        monkeypatch.setenv("SSL_CERT_FILE", bank.ca_file)
        yield bank


@pytest.fixture
async def mailbox(books, dovecot):  # noqa: F811
    """The server, and the user whose mailbox the app is connected to."""
    user = dovecot.new_user()
    await books.connect_mailbox(dovecot, user)
    return dovecot, user


@pytest.fixture
def before_each_syscall(monkeypatch):
    """Takes a function of the request, the syscall's name and its arguments."""
    gate = kernel_module("gate")
    invoke = gate.invoke

    def install(look):
        def looked_at(request, name, syscall, arguments):
            look(request, name, arguments)
            return invoke(request, name, syscall, arguments)

        monkeypatch.setattr(gate, "invoke", looked_at)

    return install

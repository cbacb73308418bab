import datetime as dt
import json
import socket
import ssl
import threading
import traceback
from contextlib import contextmanager, suppress
from dataclasses import replace

import pytest

from accounting.mail import imap
from accounting.mail.imap import Mailbox, check_mailbox, fetch_batch
from accounting.mail.message import read_message
from tests.accounting.mail.dovecot import NON_ASCII_PASSWORD, dovecot  # noqa: F401
from tests.data.households.builder import mail


@pytest.fixture
def server(dovecot):  # noqa: F811
    return dovecot


@pytest.fixture
def mailbox(server):
    return Mailbox(
        host=server.host,
        port=server.port,
        username=server.new_user(),
        password=server.password,
        extra_ca=server.certificate,
    )


def receipts(*numbers, padding=0):
    text = "Lamp  $12.00\nTotal  $12.00\n" + "lorem ipsum\n" * padding
    return [mail(f"Receipt for order {1000 + number}", text) for number in numbers]


@contextmanager
def listening(serve):
    """A loopback port whose connections go to `serve`, one after another."""

    def accept():
        with suppress(OSError):
            while True:
                with listener.accept()[0] as connection, suppress(OSError):
                    serve(connection)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield listener.getsockname()[1]
        listener.shutdown(socket.SHUT_RDWR)


def dropping(server, after_bytes):
    def relay(source, target, allowance):
        with suppress(OSError):
            while (data := source.recv(4096)) and (allowance := allowance - len(data)) > 0:
                target.sendall(data)
            target.shutdown(socket.SHUT_RDWR)

    def serve(connection):
        with socket.create_connection((server.host, server.port)) as upstream:
            threading.Thread(target=relay, args=(connection, upstream, 2**30), daemon=True).start()
            relay(upstream, connection, after_bytes)

    return listening(serve)


def refusing(server, capabilities, answer):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(server.folder / "cert.pem", server.folder / "key.pem")

    def serve(connection):
        with context.wrap_socket(connection, server_side=True) as tls, tls.makefile() as lines:
            tls.sendall(b"* OK ready\r\n")
            for line in lines:
                tag, command = line.split()[:2]
                if command == "CAPABILITY":
                    tls.sendall(f"* CAPABILITY IMAP4rev1 {capabilities}\r\n{tag} OK .\r\n".encode())
                else:
                    tls.sendall(f"{tag} NO {answer} {line.strip()}\r\n".encode())

    return listening(serve)


def test_fetches_only_what_is_new(server, mailbox):
    server.deliver(mailbox.username, receipts(1, 2))
    first = fetch_batch(mailbox, {})
    position = json.loads(json.dumps(first.position))
    assert first.mails == receipts(1, 2)
    assert fetch_batch(mailbox, position).mails == []

    server.deliver(mailbox.username, receipts(3))
    assert fetch_batch(mailbox, position).mails == receipts(3)
    assert position == first.position


def test_marks_nothing_as_seen(server, mailbox):
    server.deliver(mailbox.username, receipts(1, 2))
    fetch_batch(mailbox, {})
    with server.client(mailbox.username) as client:
        client.select_folder("INBOX", readonly=True)
        assert client.search("UNSEEN") == [1, 2]


def test_batches_are_bounded_and_span_folders(server, mailbox):
    server.deliver(mailbox.username, receipts(1, 2))
    server.deliver(mailbox.username, receipts(3, 4, 5), "Einkäufe 2027")
    mailbox = replace(mailbox, folders=("INBOX", "Einkäufe 2027"))
    batches = [fetch_batch(mailbox, {}, limit=2)]
    while batches[-1].more:
        batches.append(fetch_batch(mailbox, batches[-1].position, limit=2))
    assert [batch.mails for batch in batches] == [receipts(1, 2), receipts(3, 4), receipts(5)]


def test_rebuilt_mailbox_skips_no_new_mail_and_old_mail_keeps_its_id(server, mailbox):
    server.deliver(mailbox.username, receipts(1, 2, 3), "Shop")
    mailbox = replace(mailbox, folders=("Shop",))
    before = fetch_batch(mailbox, {})
    with server.client(mailbox.username) as client:
        client.delete_folder("Shop")
    server.deliver(mailbox.username, receipts(4, 3), "Shop")
    server.set_uid_validity(mailbox.username, 42, "Shop")

    after = fetch_batch(mailbox, before.position)

    assert after.mails == receipts(4, 3)
    assert (
        read_message(after.mails[1]).receipts[0].id == read_message(before.mails[2]).receipts[0].id
    )


def test_start_date_holds_until_it_is_moved_back(server, mailbox):
    server.deliver(mailbox.username, receipts(1), received=dt.datetime(2020, 1, 5, tzinfo=dt.UTC))
    server.deliver(mailbox.username, receipts(2), received=dt.datetime(2021, 1, 5, tzinfo=dt.UTC))
    recent = fetch_batch(replace(mailbox, since=dt.date(2021, 1, 1)), {})
    assert recent.mails == receipts(2)
    assert fetch_batch(
        replace(mailbox, since=dt.date(2019, 1, 1)), recent.position
    ).mails == receipts(1, 2)


def test_missing_folder_is_named_and_the_others_are_read(server, mailbox):
    server.deliver(mailbox.username, receipts(1))
    mailbox = replace(mailbox, folders=("Bills", "INBOX"))
    batch = fetch_batch(mailbox, {})
    assert batch.mails == receipts(1)
    assert [str(error) for error in batch.errors] == [
        '127.0.0.1 has no folder "Bills". It has: INBOX.'
    ]
    with pytest.raises(imap.NoSuchFolder):
        check_mailbox(mailbox)


def test_oversized_mail_costs_only_itself(server, mailbox, monkeypatch):
    monkeypatch.setattr(imap, "MAX_MAIL_BYTES", 5000)
    server.deliver(mailbox.username, receipts(1) + receipts(2, padding=1000) + receipts(3))
    batch = fetch_batch(mailbox, {})
    assert batch.mails == receipts(1, 3)
    assert [problem.code for problem in batch.problems] == ["oversized"]


def test_drop_keeps_what_was_fetched_and_the_next_sync_goes_on(server, mailbox):
    sent = receipts(*range(40), padding=200)
    server.deliver(mailbox.username, sent)
    with dropping(server, after_bytes=len(sent[0]) * 20) as port:
        broken = fetch_batch(replace(mailbox, port=port), {})
    assert 0 < len(broken.mails) < 20
    assert [type(error) for error in broken.errors] == [imap.Unreachable]
    assert not broken.more
    assert broken.mails + fetch_batch(mailbox, broken.position).mails == sent


def test_mail_that_always_breaks_the_connection_is_passed_over(server, mailbox):
    server.deliver(mailbox.username, receipts(1) + receipts(2, padding=9000) + receipts(3))
    mails, problems, position = [], [], {}
    with dropping(server, after_bytes=50_000) as port:
        for _ in range(imap.MAX_DROPS + 3):
            batch = fetch_batch(replace(mailbox, port=port), position)
            mails, problems, position = (
                mails + batch.mails,
                problems + batch.problems,
                batch.position,
            )
    assert mails == receipts(1, 3)
    assert [problem.message[:17] for problem in problems] == ['Mail 2 in "INBOX"']


def test_wrong_password_is_named_and_not_shown(mailbox):
    mailbox = replace(mailbox, password="hunter" + "2000")
    with pytest.raises(imap.WrongPassword) as raised:
        fetch_batch(mailbox, {})
    assert mailbox.password not in "".join(traceback.format_exception(raised.value)) + repr(mailbox)


def test_password_may_have_any_letters(mailbox):
    assert (
        fetch_batch(replace(mailbox, username="zoe", password=NON_ASCII_PASSWORD), {}).errors == []
    )


def test_starttls_is_verified_too(server, mailbox, monkeypatch):
    monkeypatch.setattr(imap, "STARTTLS_PORT", server.plain_port)
    mailbox = replace(mailbox, port=server.plain_port)
    check_mailbox(mailbox)
    with pytest.raises(imap.UntrustedServer):
        check_mailbox(replace(mailbox, extra_ca=None))


@pytest.mark.parametrize(
    "change", [{"extra_ca": None}, {"host": "localhost"}, {"extra_ca": "hello"}]
)
def test_unverified_server_is_refused(mailbox, change):
    with pytest.raises(imap.UntrustedServer):
        check_mailbox(replace(mailbox, **change))


def test_port_without_tls_is_refused(server, mailbox):
    with pytest.raises(imap.Unreachable, match="does not answer as IMAP over TLS"):
        check_mailbox(replace(mailbox, port=server.plain_port))


def test_outlook_is_named_without_connecting(mailbox, monkeypatch):
    monkeypatch.setattr(imap, "IMAPClient", lambda *_, **__: pytest.fail("connected"))
    with pytest.raises(imap.PasswordsNotAccepted, match="Outlook"):
        check_mailbox(replace(mailbox, host="outlook.office365.com"))


@pytest.mark.parametrize(
    ("capabilities", "answer", "error"),
    [
        ("AUTH=XOAUTH2 LOGINDISABLED", "", imap.PasswordsNotAccepted),
        ("AUTH=PLAIN", "Basic authentication is disabled.", imap.PasswordsNotAccepted),
        ("AUTH=PLAIN", "[UNAVAILABLE] Try later.", imap.Unreachable),
        ("AUTH=PLAIN", "[AUTHENTICATIONFAILED]", imap.WrongPassword),
    ],
)
def test_refused_login_gets_its_cause_and_no_echo(server, mailbox, capabilities, answer, error):
    with refusing(server, capabilities, answer) as port, pytest.raises(error) as raised:
        check_mailbox(replace(mailbox, port=port))
    assert mailbox.password not in "".join(traceback.format_exception(raised.value))

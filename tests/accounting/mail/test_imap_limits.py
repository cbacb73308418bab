"""Large, archived and rationed mailboxes: in Dovecot, and in a stand-in for what it cannot do."""

import re
import ssl
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from email.message import EmailMessage

import pytest

from accounting.mail import imap
from accounting.mail.imap import check_mailbox, fetch_batch
from accounting.mail.message import read_message
from accounting.mail.mime import content_of, leaves, parse
from tests.accounting.mail.dovecot import dovecot  # noqa: F401
from tests.accounting.mail.test_imap import listening, mailbox, server  # noqa: F401
from tests.data.households.builder import pdf

OVERQUOTA = "[OVERQUOTA] Account exceeded command or bandwidth limits."


def numbered(uid):
    return f"Message-ID: <{uid}@shop.example>\r\nSubject: {uid}\r\n\r\nHello\r\n".encode()


@dataclass
class StandIn:
    """An IMAP server with Gmail's folders and refusals, and the limit of RFC 9738."""

    folders: dict
    capabilities: str = ""
    limit: int = 10**9
    sent_by_user: tuple = ()
    refusals: dict = field(default_factory=dict)
    """A pattern for commands, and their answer."""
    commands: int = 0

    def answer(self, tag, command):
        self.commands += 1
        for pattern, refusal in self.refusals.items():
            if re.search(pattern, command):
                return f"{'*' if refusal.startswith('BYE') else tag} {refusal}\r\n".encode()
        verb, *words = command.removeprefix("UID ").split()
        lines, code = [], ""
        if verb == "CAPABILITY":
            lines = [f"CAPABILITY IMAP4rev1 {self.capabilities}"]
        elif verb == "LIST":
            lines = [rf'LIST ({r"\All" * (it != "INBOX")}) "/" "{it}"' for it in self.folders]
        elif verb == "EXAMINE":
            self.uids = self.folders[" ".join(words).strip('"')]
            lines = [f"{len(self.uids)} EXISTS", "OK [UIDVALIDITY 1] ."]
            lines.append(f"OK [UIDNEXT {self.uids[-1] + 1}] .")
        elif verb == "SEARCH" and words[0] != "UID":
            lines = [f"SEARCH {self.uids[int(words[0]) - 1]}"]
        elif verb in ("SEARCH", "FETCH"):
            uids = self._within(words[verb == "SEARCH"])
            # The newest are served, and the command still succeeds.
            if len(uids) > self.limit:
                uids = uids[-self.limit :]
                code = f"[MESSAGELIMIT {self.limit} {uids[0]}]"
            if verb == "FETCH":
                lines = [self._fetched(uid, command) for uid in uids]
            else:
                lines = [" ".join(["SEARCH", *map(str, uids)])]
        return "".join([*(f"* {line}\r\n" for line in lines), f"{tag} OK {code} .\r\n"]).encode()

    def _within(self, numbers):
        if ":" not in numbers:
            return [int(it) for it in numbers.split(",") if int(it) in self.uids]
        first, last = map(int, numbers.replace("*", "4294967295").split(":"))
        return [uid for uid in self.uids if first <= uid <= last]

    def _fetched(self, uid, command):
        text = numbered(uid).decode()
        facts = f"UID {uid} RFC822.SIZE {len(text)}"
        if "X-GM-LABELS" in command:
            facts += r' X-GM-LABELS ("\\Sent")' if uid in self.sent_by_user else " X-GM-LABELS ()"
        section = re.search(r"PEEK\[(.*)\]", command)[1]
        text = text.removesuffix("Hello\r\n") if section else text
        return f"1 FETCH ({facts} BODY[{section}] {{{len(text)}}}\r\n{text})"


@pytest.fixture
def serving(server, mailbox):  # noqa: F811
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(server.folder / "cert.pem", server.folder / "key.pem")

    @contextmanager
    def start(stand_in):
        def serve(connection):
            with context.wrap_socket(connection, server_side=True) as tls, tls.makefile() as lines:
                tls.sendall(b"* OK ready\r\n")
                for line in lines:
                    tls.sendall(stand_in.answer(*line.strip().split(" ", 1)))

        with listening(serve) as port:
            yield replace(mailbox, port=port)

    return start


def large_mail():
    message = EmailMessage()
    message["From"], message["Subject"] = "Lamp Shop <a@shop.example>", "Your invoice"
    message.set_content("Your invoice is attached.")
    message.add_alternative("<p>Your invoice is attached.</p>", subtype="html")
    invoice = pdf("Invoice 77120\nOak stool  $45.00\nShipping  $5.00\nTotal  $50.00")
    for data, kind, name in [
        (invoice, "application/octet-stream", "Rechnung für März.pdf"),
        (bytes(200_000), "video/mp4", "unboxing.mp4"),
        (bytes(200_000), "application/octet-stream", "manual.zip"),
        (bytes(90_000), "image/jpeg", "till.jpg"),
    ]:
        maintype, subtype = kind.split("/")
        message.add_attachment(data, maintype, subtype, filename=name)
    return message.as_bytes()


@pytest.mark.parametrize("pictures", [False, True])
def test_only_parts_that_can_be_receipts_are_fetched(server, mailbox, pictures):  # noqa: F811
    server.deliver(mailbox.username, [raw := large_mail()])

    batch = fetch_batch(replace(mailbox, pictures=pictures), {})

    sizes = [len(content_of(part)) for part in leaves(parse(batch.mails[0]))]
    assert sizes[3:] == [0, 0, 90_000 * pictures]
    assert batch.downloaded < 5000 + 125_000 * pictures
    [receipt] = read_message(batch.mails[0]).receipts
    assert (receipt.id, str(receipt.total)) == (read_message(raw).receipts[0].id, "50.00")


def test_archived_mail_is_read_once(server, mailbox):  # noqa: F811
    server.deliver(mailbox.username, [numbered(1)])
    server.deliver(mailbox.username, [numbered(2)], "Ablage")
    server.deliver(mailbox.username, [numbered(9)], "Private")
    first = fetch_batch(mailbox, {})
    server.deliver(mailbox.username, [numbered(3)])
    with server.client(mailbox.username) as client:
        client.select_folder("INBOX")
        client.move([1, 2], "Ablage")

    second = fetch_batch(mailbox, first.position, known=first.marks)

    assert (first.mails, second.mails) == ([numbered(1), numbered(2)], [numbered(3)])
    assert fetch_batch(replace(mailbox, archive=False), {}).mails == []
    assert fetch_batch(replace(mailbox, folders=("Private",)), {}).mails == [numbered(9)]


def test_gmails_folder_of_all_mail_adds_only_what_was_archived(serving):
    gmail = StandIn({"INBOX": [2], "[Gmail]/Todos": [1, 2, 3]}, "X-GM-EXT-1", sent_by_user=(3,))

    with serving(gmail) as box:
        assert fetch_batch(box, {}).mails == [numbered(2), numbered(1)]


def test_gmails_daily_limit_is_kept_and_the_next_day_goes_on(serving):
    with serving(StandIn({"INBOX": [1, 2, 3]}, "X-GM-EXT-1")) as box:
        today = fetch_batch(box, {}, downloaded=imap.GMAIL_DAILY_BYTES - 3100)
        tomorrow = fetch_batch(box, today.position)

    assert ["daily limit" in str(error) for error in today.errors] == [True]
    assert (today.mails, tomorrow.mails) == ([numbered(1)], [numbered(2), numbered(3)])


@pytest.mark.parametrize("command", ["LOGIN", "LIST", "EXAMINE", "SEARCH", "SIZE", r"PEEK\[\]"])
@pytest.mark.parametrize("refusal", [f"NO {OVERQUOTA}", f"BYE {OVERQUOTA}", "NO [UNAVAILABLE] ."])
def test_a_temporary_refusal_asks_nothing_of_the_user_and_loses_no_mail(serving, command, refusal):
    stand_in, position = StandIn({"INBOX": [1, 2]}, refusals={command: refusal}), {}
    with serving(stand_in) as box:
        for _ in range(imap.MAX_DROPS + 2):
            try:
                batch = fetch_batch(box, position)
            except imap.Unreachable:
                break
            position = batch.position
            assert [type(error) for error in batch.errors] == [imap.Unreachable]
        stand_in.refusals = {}

        assert fetch_batch(box, position).mails == [numbered(1), numbered(2)]


def test_a_listed_folder_that_does_not_open_is_not_called_missing(serving):
    stand_in = StandIn({"INBOX": [1]}, refusals={"EXAMINE": "NO Failure"})

    with serving(stand_in) as box, pytest.raises(imap.Unreachable):
        check_mailbox(box)


@pytest.mark.parametrize("pattern", [r"\b17\b.*PEEK\[\]", r"FETCH .*\b17\b", r"PEEK\[\]"])
def test_refused_mails_are_asked_for_again_and_hold_up_no_others(serving, pattern):
    uids = range(1, 31)
    stand_in = StandIn({"INBOX": uids}, refusals={pattern: "NO Some messages could not be FETCHed"})
    with serving(stand_in) as box:
        first = fetch_batch(box, {})
        again = fetch_batch(box, first.position)
        stand_in.refusals = {}
        last = fetch_batch(box, again.position)

    assert len(first.mails) == (29 if "17" in pattern else 0)
    assert (len(first.errors), len(again.errors), last.errors) == (1, 1, [])
    assert sorted(first.mails + again.mails + last.mails) == sorted(map(numbered, uids))


def test_a_folder_of_145000_mails_is_searched_in_windows(serving):
    uids = range(10**6, 10**6 + 145_000)
    with serving(StandIn({"INBOX": uids})) as box:
        batch = fetch_batch(box, {}, limit=3)

    assert (batch.mails, batch.more) == (list(map(numbered, uids[:3])), True)


def test_gaps_between_uids_take_few_requests(serving):
    stand_in = StandIn({"INBOX": [7, 2 * 10**9, 4 * 10**9]})
    with serving(stand_in) as box:
        assert len(fetch_batch(box, {}).mails) == 3

    assert stand_in.commands < 30


def test_no_command_covers_more_mails_than_the_server_allows(serving):
    with serving(StandIn({"INBOX": range(1, 41)}, "MESSAGELIMIT=3", limit=3)) as box:
        assert fetch_batch(box, {}).mails == list(map(numbered, range(1, 41)))

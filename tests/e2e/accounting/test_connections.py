"""From Home Assistant's forms to a real Dovecot, and to stand-ins for the banks and a model."""

import base64
import json
import re
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.accounting.app.books import receipt, table
from tests.accounting.banks.servers import EnableBankingServer, SimpleFinServer
from tests.accounting.mail.dovecot import dovecot  # noqa: F401
from tests.data.households.builder import mail
from tests.e2e.accounting.calls import ledger, run
from tests.e2e.ollama import ScriptedOllama, add_model
from wcdcos_tools.harness import wait_until

SUBENTRY_FLOW = "/api/config/config_entries/subentries/flow"
REPAIR_FLOW = "/api/repairs/issues/fix"


@pytest.fixture(scope="module")
def banks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("banks")
    with SimpleFinServer(folder) as simplefin, EnableBankingServer(folder) as enable_banking:
        trusted = folder / "trusted.pem"
        trusted.write_text(
            "".join(Path(it.ca_file).read_text() for it in (simplefin, enable_banking))
        )
        yield simplefin, enable_banking, trusted


@pytest.fixture(scope="module")
def ha_options(banks):
    return {"env": {"SSL_CERT_FILE": str(banks[2])}}


class Form:
    def __init__(self, ha, path, start):
        self.ha, self.path = ha, path
        self.shown = ha.rest("POST", path, start)
        self.id = self.shown["flow_id"]

    def submit(self, **typed):
        self.shown = self.ha.rest("POST", f"{self.path}/{self.id}", typed)
        return self.shown["type"]

    @property
    def fields(self):
        return {field["name"]: field for field in self.shown["data_schema"]}

    @property
    def notes(self):
        return self.shown["description_placeholders"]["notes"]

    @property
    def link(self):
        return re.search(r"<(https://.*)>", self.notes)[1]


def entry_id(ha):
    return ha.command("config_entries/get", domain="wcdcos")[0]["entry_id"]


def subentry_id(ha, title):
    listed = ha.command("config_entries/subentries/list", entry_id=entry_id(ha))
    return next(it["subentry_id"] for it in listed if it["title"].startswith(title))


def add(ha, kind):
    form = Form(ha, SUBENTRY_FLOW, {"handler": [entry_id(ha), "connection"]})
    form.submit(kind=f"accounting.{kind}")
    return form


def repair(ha):
    [issue] = ha.issues()
    return Form(ha, REPAIR_FLOW, {"handler": "wcdcos", "issue_id": issue["issue_id"]})


def kept_by_wcdcos(ha):
    stored = b"".join(file.read_bytes() for file in (ha.config / "wcdcos").glob("wcdcos.db*"))
    diagnostics = ha.request("GET", f"/api/diagnostics/config_entry/{entry_id(ha)}").text
    return stored.decode(errors="replace") + ha.log() + diagnostics


def test_a_mailbox_is_checked_read_and_asks_for_a_changed_password(ha, dovecot):  # noqa: F811
    user = "own-ann"
    dovecot.set_password(user, dovecot.password)
    dovecot.deliver(user, [receipt("Fernhill", "03-10", ("Kettle", "24.00"))])
    ha.write_files({"wcdcos/files/accounting/statements/giro/a.csv": table("03-11,FERNHILL,-24")})
    login = {"host": dovecot.host, "port": dovecot.port, "username": user}
    login["certificate"] = dovecot.certificate

    form = add(ha, "imap")
    form.submit(**login, password="not-the-password")
    assert "refused the user name or password" in form.notes
    form.submit(**login | {"host": "outlook.office365.com"}, password="not-the-password")
    assert "Outlook" in form.notes
    assert form.submit(**login, password=dovecot.password) == "create_entry"

    wait_until(lambda: [it["items"] for it in ledger(ha, account="giro")] == [["Kettle"]])
    with dovecot.client(user) as client:
        client.select_folder("INBOX", readonly=True)
        assert client.search("SEEN") == []

    start = {"handler": [entry_id(ha), "connection"], "subentry_id": subentry_id(ha, user)}
    form = Form(ha, SUBENTRY_FLOW, start)
    assert dovecot.password not in json.dumps(form.shown)
    form.submit(**login, folders=["Bills"])
    assert 'no folder "Bills"' in form.notes
    assert form.submit(**login, folders=["INBOX"]) == "abort"

    dovecot.deliver(user, [receipt("Lampion", "03-12", ("Lamp", "31.00"), number="B-2002")])
    dovecot.set_password(user, "a-new-password")
    ha.write_files({"wcdcos/files/accounting/statements/giro/b.csv": table("03-13,LAMPION,-31")})
    wait_until(lambda: any("password" in it["message"] for it in run(ha, "sync")["problems"]))
    ha.restart()
    form = repair(ha)
    assert "password" in (cause := form.shown["description_placeholders"]["cause"])
    assert cause not in str(ha.issues())
    assert list(form.fields) == ["password"]
    assert form.submit(password="a-new-password") == "create_entry"

    wait_until(lambda: [it["items"] for it in ledger(ha, account="giro")] == [["Kettle"], ["Lamp"]])
    assert run(ha, "sync")["problems"] == []
    assert ha.issues() == []
    assert not re.search(f"{dovecot.password}|a-new-password|not-the-password", kept_by_wcdcos(ha))


def test_simplefin_is_claimed_once_and_forgotten_when_deleted(ha, banks):
    bank = banks[0]
    coffee = {"id": "1", "posted": int(time.time()) - 86400, "amount": "-4.50"}
    rows = [coffee | {"description": "CAFE"}]
    bank.accounts = [{"id": "a", "bank": "Hill Bank", "name": "Checking", "transactions": rows}]

    form = add(ha, "simplefin")
    form.submit(setup_token="half a token")
    assert "not a SimpleFIN setup token" in form.notes
    assert form.submit(setup_token=bank.setup_token) == "create_entry"

    [found] = wait_until(lambda: ledger(ha, account="Hill Bank Checking"))
    assert (found["amount"], found["currency"]) == ("-4.50", "USD")

    run(ha, "sync")
    bank.fail_next = [(402, "Payment required")]
    assert "payment" in run(ha, "sync")["problems"][0]["message"]
    assert repair(ha).fields == {}
    assert run(ha, "sync")["problems"] == []
    assert ha.issues() == []
    assert bank.password not in kept_by_wcdcos(ha)

    def vault():
        return "".join(it.read_text() for it in (ha.config / "wcdcos").glob("*secrets*"))

    assert bank.password in vault()
    subentry = subentry_id(ha, "SimpleFIN")
    ha.command("config_entries/subentries/delete", entry_id=entry_id(ha), subentry_id=subentry)
    wait_until(lambda: bank.password not in vault())


def test_enable_banking_takes_consent_and_asks_for_it_again(ha, banks):
    bank = banks[1]
    row = {
        "transaction_amount": {"amount": "12.00", "currency": "EUR"},
        "credit_debit_indicator": "DBIT",
        "status": "BOOK",
        "booking_date": datetime.now(UTC).date().isoformat(),
    }
    account = {"identification_hash": "h", "currency": "EUR", "name": "Giro"}
    bank.accounts = [account | {"transactions": [row] * 3}]

    form = add(ha, "enable_banking")
    form.submit(
        application_id=bank.application_id,
        private_key=bank.private_key.replace("\n", " "),
        country="FI",
        redirect_url=bank.redirect_url,
        server=bank.url,
    )
    assert form.fields["bank"]["selector"]["select"]["options"] == ["Nordbank"]
    form.submit(bank="Nordbank")
    form.submit(address=f"{bank.redirect_url}?code=1&state=another")
    assert "not from this request" in form.notes
    assert form.submit(address=bank.agree(form.link)) == "create_entry"
    wait_until(lambda: len(ledger(ha, account="Nordbank Giro", status="unmatched")) == 3)

    bank.fail_next = [(401, {"error": "EXPIRED_SESSION"})]
    [problem] = run(ha, "sync")["problems"]
    assert (problem["source"], "consent" in problem["message"]) == ("Nordbank", True)
    bank.accounts[0]["transactions"].append(row)
    form = repair(ha)
    form.submit()
    assert form.submit(address=bank.agree(form.link)) == "create_entry"

    wait_until(lambda: len(ledger(ha, account="Nordbank Giro", status="unmatched")) == 4)
    assert ha.issues() == []
    assert bank.private_key.splitlines()[1] not in kept_by_wcdcos(ha)


def test_a_model_that_is_chosen_in_the_options_words_the_summary(ha):
    files = {"statements/pocket/a.csv": table("03-21,TOOLERY,-9")}
    files["mail/1.eml"] = receipt("Toolery", "03-20", ("Hammer", "9.00"), number="C-3003")
    with ScriptedOllama() as ollama:
        model = add_model(
            ha, ha.add_integration("ollama", {"url": ollama.url}), "ai_task_data", "m"
        )
        form = Form(ha, "/api/config/config_entries/options/flow", {"handler": entry_id(ha)})
        form.submit(app="accounting")
        assert form.submit(model=model) == "create_entry"
        answer = {"merchant": "", "total": "", "items": [], "summary": "A hammer from Toolery"}
        ollama.script(*[answer] * 3)

        ha.write_files({f"wcdcos/files/accounting/{path}": it for path, it in files.items()})
        run(ha, "sync")

    assert [it["summary"] for it in ledger(ha, account="pocket")] == ["A hammer from Toolery"]
    assert "Hammer" in ollama.prompt(0)


def test_the_model_reads_a_photo(ha):
    photo = b"\xff\xd8\xff\xe0" + bytes(range(256)) * 4096
    files = {"statements/wallet/a.csv": table("03-23,CORNER DELI,-6.40")}
    files["mail/2.eml"] = mail("Receipt", "From lunch.", attachments={"slip.jpg": photo})
    answer = {"merchant": "Corner Deli", "date": "2027-03-22", "total": "6.40"}
    with ScriptedOllama() as ollama:
        entry = ha.add_integration("ollama", {"url": ollama.url})
        form = Form(ha, "/api/config/config_entries/options/flow", {"handler": entry_id(ha)})
        model = add_model(ha, entry, "ai_task_data", "eyes")
        form.submit(app="accounting")
        assert form.submit(model=model) == "create_entry"
        ollama.script(*[answer | {"items": [{"name": "Soup", "amount": "6.40"}]}] * 5)

        ha.write_files({f"wcdcos/files/accounting/{path}": it for path, it in files.items()})
        run(ha, "sync")

    assert [it["summary"] for it in ledger(ha, account="wallet")] == ["Corner Deli: Soup"]
    assert list(map(base64.b64decode, ollama.requests[0]["messages"][-1]["images"])) == [photo]

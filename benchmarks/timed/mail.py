"""Mail from a real Dovecot, over TLS on loopback."""

import json

from tests.accounting.mail import dovecot
from tests.e2e.bot_api import add_subentry

from .accounting import FILES, as_mails, boot, mbox_of, payments
from .agents import add_ollama
from .stage import NOTHING, part


def deliver(client, mails):
    client.multiappend("INBOX", [mail.replace("\n", "\r\n").encode() for mail in mails])


def automate(stage, automations):
    stage.write_files({"automations.yaml": json.dumps(automations)})
    stage.call("automation.reload")


@part(500, 5000)
def imap(stage, count):
    """The accounting app's sync. The yardstick is as many other receipts in an mbox."""
    boot(stage)
    mails = as_mails(payments(2 * count + 10))

    def sync(title, beside=None):
        with stage.timed(title, count, beside):
            assert not (problems := stage.run("accounting_sync")["problems"]), problems

    stage.write_files({f"{FILES}/mail/all.mbox": mbox_of(mails[:count])})
    sync("An mbox")
    sync("An mbox, with nothing new")
    with dovecot.running() as server, server.client("ann") as client:
        login = {"host": server.host, "port": server.port, "username": "ann"}
        login |= {"password": server.password, "certificate": server.certificate}
        kind = {"kind": "accounting.imap"}
        flow = add_subentry(stage, stage.entry_of("wcdcos"), "connection", kind)["flow_id"]
        form = stage.rest("POST", f"/api/config/config_entries/subentries/flow/{flow}", login)
        assert form["type"] == "create_entry", form
        stage.run("accounting_sync")
        stage.until_jobs(0, "queued", "running", "waiting")
        deliver(client, mails[count:-10])
        sync("The first sync", "An mbox")
        sync("A sync with nothing new", "An mbox, with nothing new")
        deliver(client, mails[-10:])
        sync("A sync with ten new mails")
    stored = stage.act("get_documents", scope="app:accounting", collection="receipts", limit=1)
    assert stored["total"] == len(mails), stored["total"]


@part(20, 200)
def triage(stage, count):
    """The steps of the starter Mail triage. The yardstick is an automation that judges likewise.

    Dovecot holds back the news of a mail for half a second, so we fire the integration's event.
    """
    stage.boot()
    model = add_ollama(stage)
    verdict = {"matters": {"selector": {"boolean": {}}}, "summary": {"selector": {"text": {}}}}
    arrival = {"trigger": "event", "event_type": "imap_content"}
    with dovecot.running() as server, server.client("ann") as client:
        deliver(client, as_mails(payments(10 * count + 10))[::10])
        announced = stage.subscribe("subscribe_events", event_type="imap_content")
        login = {"username": "ann", "password": server.password, "verify_ssl": False}
        entry = stage.add_integration("imap", login | {"server": server.host, "port": server.port})
        event = announced.next()["data"]
        which = {"entry": entry, "uid": "{{ trigger.event.data.uid }}"}

        def receive(title, beside=None):
            def one(uid):
                stage.command(
                    "fire_event", event_type="imap_content", event_data=event | {"uid": str(uid)}
                )
                stage.until_called(1)

            model.script(*[{"matters": True, "summary": "Pay."}] * (count + 1))
            one(count + 1)
            with stage.timed(title, count, beside):
                for uid in range(1, count + 1):
                    one(uid)

        task = {"task_name": "triage", "instructions": "{{ mail.text }}", "structure": verdict}
        actions = [
            {"action": "imap.fetch", "data": which, "response_variable": "mail"},
            {"action": "ai_task.generate_data", "data": task, "response_variable": "judge"},
            {"condition": "{{ judge.data.matters }}"},
            NOTHING,
        ]
        automate(stage, [{"triggers": arrival, "actions": actions, "mode": "queued"}])
        receive("An automation")
        automate(stage, [])

        steps = {
            "mail": {"action": "imap.fetch", "with": which, "repeatable": True},
            "new": {"only_new": "{{ [[steps.mail.sender, steps.mail.subject, steps.mail.date]] }}"},
            "is_new": {"condition": "{{ steps.new }}"},
            "judge": {"agent": "triage", "with": {"prompt": "{{ steps.mail.text[:8000] }}"}}
            | {"after": "is_new"},
            "matters": {"condition": "{{ steps.judge.matters }}", "after": "judge"},
            "tell": NOTHING | {"after": "matters"},
        }
        agent = {"instructions": "Judge.", "output": verdict}
        stage.write_bench(
            {"pipelines/run.yaml": json.dumps({"steps": steps})}
            | {"agents/triage.yaml": json.dumps(agent)},
            permissions={"models": True, "events": ["imap_content"]}
            | {"actions": ["imap.fetch", "probe.nothing"]},
            triggers=[arrival | {"run": "run"}],
        )
        stage.reload()
        receive("The pipeline", "An automation")
    model.shutdown()

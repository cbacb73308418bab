import asyncio
import importlib
import itertools
import json
import random
from contextlib import suppress

import pytest

from benchmarks.matching import score
from tests.accounting.app.books import APP, EXAMPLE, TRUTH, Books, ofx, receipt, table
from tests.data.households.builder import mail
from wcdcos import Error
from wcdcos.testing import System
from wcdcos.testing.integration import kernel_module

KETTLE = receipt("Fernhill", "03-10", ("Kettle", "24.00"))
CHARGE = table("03-11,FERNHILL,-24")
ADMIN = kernel_module().Identity.user("admin", is_admin=True)
NOTHING = {"new_transactions": 0, "annotated": 0, "problems": []}


async def test_the_ledger_is_the_same_in_whatever_portions_the_files_come(books, tmp_path):
    books.put_example()
    await books.sync()
    assert score(TRUTH, await books.ledger()).faults == []

    files = sorted(path for path in EXAMPLE.glob("*/**/*") if path.is_file())
    random.Random(1).shuffle(files)
    async with System(tmp_path / "other") as system:
        await system.install(APP)
        other = Books(system)
        for start in range(4):
            await other.sync({it.relative_to(EXAMPLE): it.read_bytes() for it in files[start::4]})
        assert await other.ledger() == await books.ledger()


@pytest.mark.parametrize("offset", range(3))
async def test_crashes_at_every_third_record_give_the_same_ledger_and_report(
    books, before_each_syscall, offset
):
    books.put("statements/giro/a.csv", table("03-11,FERNHILL,-24", *["03-12,CAFE,-4"] * 2))
    books.put("statements/giro/bad.csv", "%PDF")
    books.put("mail/1.eml", KETTLE)
    books.put("mail/bad.eml", "\0")
    system, records, crashed = books.system, itertools.count(offset), asyncio.Event()

    def pull_the_plug(request, name, arguments):
        # Calls share commits, so one that is made again must pass, or none might ever be stored.
        if request.recorded and (call := (request.job.job, request.seq)) not in made:
            made.add(call)
            if next(records) % 3 == 0:
                system.kernel.writer.refuse_work()
                crashed.set()

    system.wait_for_steps = False
    made = set()
    [job_id] = await system.kernel.call(ADMIN, "jobs.submit", calls=[["accounting.sync", {}]])
    before_each_syscall(pull_the_plug)
    while crashed.is_set() or not (job := await _ended(system, job_id)):
        if crashed.is_set():
            crashed.clear()
            await system.restart()

    assert next(records) > 20
    assert (job["result"]["new_transactions"], job["result"]["annotated"]) == (3, 1)
    sources = [problem["source"] for problem in job["result"]["problems"]]
    assert sources == ["statements/giro/bad.csv", "mail/bad.eml"]
    assert await books.ledger("items") == [["Kettle"], [], []]
    assert [it["state"] for it in await books.jobs("annotate")] == ["succeeded"] * 3


async def _ended(system, job_id):
    with suppress(Error):
        job = await system.kernel.wait(ADMIN, job_id, 0.02)
        return job if job["finished_at"] else None


async def test_a_sync_with_nothing_new_opens_no_file_and_submits_no_annotation(
    books, before_each_syscall
):
    await books.sync({"statements/giro/a.csv": CHARGE, "mail/1.eml": KETTLE})
    opened = []
    before_each_syscall(
        lambda _, name, given: name == "files.open" and opened.append(given["path"])
    )
    assert await books.sync() == NOTHING
    assert (opened, len(await books.jobs("annotate"))) == ([], 1)

    await books.sync({"mail/2.eml": mail("Hello")})
    assert opened == ["mail/2.eml"]


async def test_syncs_run_one_at_a_time(books):
    books.put("statements/giro/a.csv", CHARGE)
    ids = await books.system.call("jobs.submit", calls=[["accounting.sync", {}]] * 3)
    assert [(await books.system.result(id))["new_transactions"] for id in ids] == [1, 0, 0]
    assert len(await books.jobs("annotate")) == 1


async def test_what_was_left_pending_is_taken_up(books):
    await books.sync({"statements/giro/a.csv": CHARGE, "mail/1.eml": KETTLE})
    [before] = await books.ledger()
    place = {"scope": "app:accounting", "collection": "transactions", "id": before["id"]}
    await books.system.call("documents.update", **place, data={"status": "pending", "items": []})

    assert await books.sync() == NOTHING | {"annotated": 1}
    assert await books.ledger() == [before]


async def test_an_annotation_does_not_overwrite_a_change_made_since_its_read(
    books, before_each_syscall
):
    edited = []

    def edit_first(request, name, arguments):
        if name == "documents.batch" and request.job.function == "annotate:batch" and not edited:
            edited.append(arguments["writes"][-1]["id"])
            edit = {"scope": "app:accounting", "collection": "transactions", "id": edited[0]}
            edit["data"] = {"note": "Gift"}
            kernel_module("gate").call_from_outside(
                request.system, ADMIN, "documents.update", edit, None
            )

    before_each_syscall(edit_first)
    await books.sync({"statements/giro/a.csv": CHARGE, "mail/1.eml": KETTLE})
    assert await books.ledger("note", "status") == [("Gift", "matched")]


async def test_unreadable_files_are_listed_on_every_sync_until_mended(books):
    bad = {"statements/giro/scan.pdf": "%PDF-1.4", "statements/loose.csv": CHARGE, "mail/x": "\0"}
    litter = {"statements/giro/.DS_Store": "\0", "mail/Thumbs.db": "\0", "statements/a.part": "\0"}
    report = await books.sync(bad | litter | {"statements/giro/a.csv": CHARGE})
    problems = {problem["source"]: problem["message"] for problem in report["problems"]}
    assert (report["new_transactions"], problems.keys()) == (1, bad.keys())
    assert "statements/checking/" in problems["statements/loose.csv"]
    assert (await books.sync())["problems"] == report["problems"]

    (books.folder / "statements/giro/scan.pdf").unlink()
    (books.folder / "statements/loose.csv").unlink()
    assert await books.sync({"mail/x": KETTLE}) == NOTHING | {"annotated": 1}


async def test_a_large_mailbox_is_read_to_its_end(books):
    filler = [mail(f"News {n}", "lorem ipsum\n" * 400) for n in range(250)]
    mbox = b"".join(b"From a Wed Mar 10 12:00:00 2027\n" + it + b"\n" for it in [*filler, KETTLE])
    assert len(mbox) > 2**20
    report = await books.sync({"statements/giro/a.csv": CHARGE, "mail/all.mbox": mbox})
    assert (report["annotated"], report["problems"]) == (1, [])


async def test_a_new_file_starts_a_sync_only_once_the_app_has_been_used(books):
    await books.drop("statements/giro/a.csv", CHARGE)
    await books.system.clock.advance(minutes=5)
    assert await books.jobs("sync") == []

    assert (await books.sync())["new_transactions"] == 1
    await books.drop("mail/1.eml", KETTLE)
    await books.system.clock.advance(seconds=9)
    await books.drop("statements/giro/b.csv", table("03-12,CAFE,-4"))
    await books.system.clock.advance(seconds=9)
    assert len(await books.jobs("sync")) == 1
    await books.system.clock.advance(seconds=9)
    assert await books.ledger("status") == ["matched", "unmatched"]


async def test_the_automatic_sync_stands_down_for_the_users_own(books):
    await books.sync()
    await books.drop("statements/giro/a.csv", CHARGE)
    await books.system.clock.advance(seconds=5)
    assert (await books.sync())["new_transactions"] == 1
    await books.system.clock.advance(minutes=5)
    assert len(await books.jobs("sync")) == 2


async def test_connections_are_synced_three_times_a_day_while_there_are_any(books, mailbox):
    await books.sync()
    for _ in range(3):
        await books.system.clock.advance(hours=8)
    assert len(await books.jobs("sync")) == 4

    await books.system.configure("accounting")
    await books.system.clock.advance(days=1)
    assert [job["state"] for job in await books.jobs("sync_connections")] == ["succeeded"] * 4
    assert len(await books.jobs("sync")) == 4


async def test_a_damaged_attachment_in_a_mailbox_costs_only_itself(books, mailbox):
    server, user = mailbox
    server.deliver(user, [mail("Your invoice", attachments={"a.pdf": b"%PDF-1.4 cut"}), KETTLE])
    report = await books.sync({"statements/giro/a.csv": CHARGE})
    [problem] = report["problems"]
    assert (report["annotated"], "a.pdf" in problem["message"]) == (1, True)

    assert await books.sync() == NOTHING
    [kept] = await books.system.documents("accounting", "unread_mail")
    assert kept["message"] == problem["message"]


async def test_a_mail_that_hangs_the_parser_stops_no_other_from_any_source(
    books, mailbox, monkeypatch
):
    await books.sync({"mail/0.eml": mail("Hello")})
    guard, message = (
        importlib.import_module(f"wcdcos_app_accounting.mail.{it}") for it in ("guard", "message")
    )
    read_body = message.read_body

    def hang_on_knots(envelope, *texts):
        while envelope.subject == "Knot":
            pass
        return read_body(envelope, *texts)

    monkeypatch.setattr(guard, "MOST_SECONDS", 0.5)
    monkeypatch.setattr(message, "read_body", hang_on_knots)
    server, user = mailbox
    server.deliver(user, [mail("Knot"), KETTLE])
    files = {"mail/small.eml": mail("Knot"), "mail/large.eml": mail("Knot", "text\n" * 250_000)}

    report = await books.sync(files | {"statements/giro/a.csv": CHARGE})

    slow = [it["source"] for it in report["problems"] if '("Knot") takes more' in it["message"]]
    assert (sorted(slow), report["annotated"]) == (["imap", *sorted(files)], 1)


async def test_a_date_at_the_end_of_time_stops_no_sync(books, simplefin):
    invoice = """<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
        <ID>1</ID><IssueDate>9999-12-31</IssueDate><LegalMonetaryTotal>
        <TaxInclusiveAmount currencyID="EUR">5.00</TaxInclusiveAmount>
        <PayableAmount currencyID="EUR">5.00</PayableAmount></LegalMonetaryTotal></Invoice>"""
    row = {"id": "1", "pending": True, "transacted_at": 253402214400, "amount": "-1"}
    simplefin.accounts = [{"id": "a", "bank": "Hill", "name": "Giro", "transactions": [row]}]
    await books.connect_simplefin(simplefin)

    report = await books.sync({"statements/a/a.csv": CHARGE, "mail/invoice.xml": invoice})

    assert await books.ledger("status") == ["unmatched"]
    assert ["no valid date" in it["message"] for it in report["problems"]] == [True]
    assert [it["date"] for it in await books.system.documents("accounting", "receipts")] == [None]


def order_data(*prices, quantity=1):
    offers = [
        {"name": f"Thing {n}", "price": price, "eligibleQuantity": {"value": quantity}}
        for n, price in enumerate(prices)
    ]
    order = {"@context": "http://schema.org", "@type": "Order", "merchant": "Fernhill"}
    order |= {"price": "48.00", "acceptedOffer": offers}
    return mail("Order", html=f'<script type="application/ld+json">{json.dumps(order)}</script>')


async def test_absurd_figures_and_names_cost_only_their_own_file(books):
    huge = "9" * 38
    report = await books.sync(
        {
            "mail/cancelling.eml": order_data("5", "-5"),
            "mail/price.eml": order_data(huge, "2"),
            "mail/quantity.eml": order_data("1", "2", quantity=huge),
            "mail/kettle.eml": KETTLE,
            "statements/long.ofx": ofx("03-01,CAFE,-4", account="9" * 1500),
            "statements/giro/a.csv": table("03-11,FERNHILL,-24", "03-12,FERNHILL,-7"),
            "statements/giro/b.csv": table(f"03-13,CAFE,-{huge}"),
        }
    )

    sources = [problem["source"] for problem in report["problems"]]
    assert sources == ["statements/giro/b.csv", "statements/long.ofx"]
    assert await books.ledger("items") == [["Kettle"], []]


async def test_connections_are_not_synced_while_the_app_is_off(books, mailbox):
    await books.sync()
    for on, syncs in ((False, 1), (True, 2)):
        await books.system.call("apps.switch", app="accounting", on=on)
        await books.system.clock.advance(hours=8, minutes=1)
        assert len(await books.jobs("sync")) == syncs

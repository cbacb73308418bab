"""The ledger's readers through the upload's preview, and its questions and corrections."""

import csv
import datetime as dt
import io
import random
from itertools import accumulate, batched

import openpyxl
from pypdf import PdfWriter

from tests.data.households.builder import pdf

from .stage import part

FILES = "wcdcos/files/accounting"
SYLLABLES = ("ba", "del", "fin", "gor", "hu", "kel", "lom", "mar", "nor", "pil", "ros", "tav")
OPENING = 10**9


def payments(count, seed=0):
    """Ten a day: the day, the bank's text, and the cents."""
    chance = random.Random(seed)
    shops = ["".join(chance.sample(SYLLABLES, 3)).upper() for _ in range(300)]
    return [
        (
            dt.date(2020, 1, 13) + dt.timedelta(number // 10),
            f"{chance.choice(shops)} STORE {number % 97}",
            chance.randrange(100, 20_000),
        )
        for number in range(count)
    ]


def cells(rows):
    yield "Date", "Description", "Amount", "Currency"
    yield from ((day, text, -cents / 100, "EUR") for day, text, cents in rows)


def as_table(lines):
    csv.writer(text := io.StringIO()).writerows(lines)
    return text.getvalue().encode()


def as_csv(rows):
    return as_table(cells(rows))


def as_xlsx(rows):
    book = openpyxl.Workbook()
    for line in cells(rows):
        book.active.append(line)
    book.save(packed := io.BytesIO())
    return packed.getvalue()


def as_ofx(rows):
    entries = "".join(
        f"<STMTTRN><TRNTYPE>DEBIT<DTPOSTED>{day:%Y%m%d}<TRNAMT>{-cents / 100:.2f}"
        f"<FITID>{number}<NAME>{text}</STMTTRN>\n"
        for number, (day, text, cents) in enumerate(rows)
    )
    return (
        "OFXHEADER:100\n\n<OFX><BANKMSGSRSV1><STMTTRNRS><STMTRS><CURDEF>EUR<BANKACCTFROM>"
        f"<ACCTID>1</BANKACCTFROM><BANKTRANLIST>{entries}</BANKTRANLIST></STMTRS></STMTTRNRS>"
        "</BANKMSGSRSV1></OFX>"
    )


def as_camt(rows):
    entries = "".join(
        f'<Ntry><Amt Ccy="EUR">{cents / 100:.2f}</Amt><CdtDbtInd>DBIT</CdtDbtInd><Sts>BOOK</Sts>'
        f"<BookgDt><Dt>{day}</Dt></BookgDt><NtryDtls><TxDtls><RmtInf><Ustrd>{text}</Ustrd>"
        "</RmtInf></TxDtls></NtryDtls></Ntry>"
        for day, text, cents in rows
    )
    return (
        '<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02"><BkToCstmrStmt><Stmt>'
        f"<Acct><Id><Othr><Id>1</Id></Othr></Id></Acct>{entries}</Stmt></BkToCstmrStmt></Document>"
    )


def as_mt940(rows):
    entries = "".join(
        f":61:{day:%y%m%d}D{cents // 100},{cents % 100:02}NMSCNONREF\n:86:{text}\n"
        for day, text, cents in rows
    )
    return f":20:1\n:25:1\n:28C:1\n:60F:C200101EUR0,\n{entries}-\n"


def as_qif(rows):
    entries = (f"D{day:%m/%d/%Y}\nT{-cents / 100:.2f}\nP{text}\n^\n" for day, text, cents in rows)
    return "!Type:Bank\n" + "".join(entries)


def as_pdf(rows):
    spent = accumulate(cents for *_, cents in rows)
    lines = (
        f"{day}   {text:30}{-cents / 100:10.2f}{(OPENING - sum_) / 100:16.2f}"
        for (day, text, cents), sum_ in zip(rows, spent, strict=True)
    )
    head = f"Statement in EUR\n{'Date':13}{'Description':34}{'Amount':15}Balance\n"
    writer = PdfWriter()
    for page in batched(lines, 50, strict=False):
        writer.append(io.BytesIO(pdf(head + "\n".join(page))))
    writer.write(packed := io.BytesIO())
    return packed.getvalue()


def as_orders(rows):
    head = "Website,Order ID,Order Date,Currency,Total Owed,Quantity,Order Status,Product Name"
    lines = (
        ("Amazon.de", f"302-{number:07}-1", f"{day}T10:00:00Z", "EUR", cents / 100, 1, "Closed", it)
        for number, (day, it, cents) in enumerate(rows)
    )
    return as_table([head.split(","), *lines])


def as_mails(rows):
    return [
        f"From: {(shop := text.split()[0])} <a@{shop}.example>\n"
        f"Subject: Your receipt\nDate: {day:%a, %d %b %Y} 12:00:00 +0000\n"
        f"Message-ID: <{number}@{shop}.example>\nContent-Type: text/html; charset=utf-8\n\n"
        f"<p>Order number: A{number + 10**6}<table><tr><td>Kettle<td>€{cents / 100:.2f}"
        f"<tr><td>Total<td>€{cents / 100:.2f}</table>\n"
        for number, (day, text, cents) in enumerate(rows)
    ]


def mbox_of(mails):
    return "".join(f"From a Sun Jan  1 12:00:00 2006\n{mail}\n" for mail in mails)


def as_mbox(rows):
    return mbox_of(as_mails(rows))


def boot(stage):
    stage.boot()
    # This installs the requirements.
    stage.run("accounting_totals")


@part(500, 5000)
def readers(stage, count):
    boot(stage)
    for write in (as_csv, as_xlsx, as_ofx, as_camt, as_mt940, as_qif, as_pdf, as_orders, as_mbox):
        kind = write.__name__.removeprefix("as_")
        path = f"uploads/file.{kind}".replace(".orders", ".csv")
        # The first round imports the reader's library.
        for rows in (20, count // 5 if kind == "mbox" else count):
            stage.write_files({f"{FILES}/{path}": write(payments(rows))})
            with stage.timed(f"Preview: {kind}", rows, "Preview: csv" * (kind != "csv")):
                if kind in ("orders", "mbox"):
                    seen = stage.run("accounting_preview_receipts", paths=[path])
                else:
                    seen = stage.run("accounting_preview_file", path=path, account="giro")
            assert seen.get("rows", seen.get("receipts")) == rows, seen


@part(1000, 10_000)
def ledger(stage, count):
    boot(stage)
    rows = payments(count)

    def timed(title, export, **arguments):
        with stage.timed(title, count):
            return stage.run(f"accounting_{export}", **arguments)

    stage.write_files({f"{FILES}/statements/giro/all.csv": as_csv(rows[:-30])})
    stage.write_files({f"{FILES}/mail/all.mbox": as_mbox(rows[::10])})
    timed("The first sync", "sync")
    timed("A sync with nothing new", "sync")
    stage.write_files({f"{FILES}/uploads/new.csv": as_csv(rows[-60:])})
    timed("Preview 60 rows", "preview_file", path="uploads/new.csv", account="giro")
    path = timed("Import them", "import_file", path="uploads/new.csv", account="giro")["path"]
    timed("Undo that", "remove_file", path=path)
    for by in ("month", "shop"):
        timed(f"Totals by {by}", "totals", by=by)
    timed("Recurring charges", "recurring_charges")
    found = timed("Search", "find_transactions", text="store 42")
    one = {"transaction_id": found["transactions"][0]["id"]}
    timed("Write a note", "edit_transaction", **one, note="A present")
    timed("Correct an amount", "edit_transaction", **one, amount="-1")
    timed("Set a shop's category", "set_category", **one, category="pets")
    timed("Export", "export_csv")
    timed("Rename the account", "rename_account", account="giro", name="joint")

"""The ledger, from an empty one to its export, in a real browser."""

import re
from pathlib import Path

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=undefined()>"
STATEMENT = """\
Date,Description,Amount,Currency
2026-10-14,LUMEN LAMPS,-1249.90,EUR
2026-11-20,SQ *4471,-32.50,EUR
2026-11-21,BAKERY,-4.20,EUR
"""
MAIL = """\
From: {shop} <orders@{domain}.example>
To: you@home.example
Subject: Your receipt {markup}
Message-ID: <1@{domain}.example>
Date: {date} 2026 09:00:00 +0000
Content-Type: text/html; charset=utf-8

<script>console.error("ran")</script><img src="http://127.0.0.1:9/pixel.png">
<p>Thank you for your order.</p>
<table><tr><td>{item}</td><td>€{total}</td></tr>
<tr><td>Total paid</td><td>€{total}</td></tr></table>
"""
FILES = {
    "statement.csv": STATEMENT,
    "lamp.eml": MAIL.format(
        shop="Lumen Lamps", domain="lumen", date="14 Oct", item="Brass chandelier",
        total="1249.90", markup=MARKUP,
    ),
    "garden.eml": MAIL.format(
        shop="Larch Garden", domain="larch", date="20 Nov", item="Day ticket",
        total="32.50", markup="",
    ),
}  # fmt: skip
DROPPED = """files => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
}"""


def test_a_dropped_statement_is_annotated_reviewed_charted_and_exported(ha, visit):
    german = {"language": "en", "number_format": "decimal_comma", "date_format": "DMY"}
    ha.command("frontend/set_user_data", key="language", value=german)
    page = visit("/wcdcos/ledger")

    dropped = {"dataTransfer": page.evaluate_handle(DROPPED, FILES)}
    page.get_by_text("No transactions yet").dispatch_event("drop", dropped)
    page.get_by_role("dialog").get_by_label("Account").fill("giro")
    page.keyboard.press("Enter")
    preview = page.get_by_role("region", name="Preview of statement.csv")
    expect(preview).to_contain_text("3 new transactions of 3 rows", timeout=120_000)
    preview.get_by_role("button", name="Import").click()
    receipts = page.get_by_role("region", name="Preview of 2 files")
    expect(receipts).to_contain_text("2 new receipts of 2 found")
    receipts.get_by_role("button", name="Import").click(timeout=120_000)

    lamp = page.locator(".item", has_text="Brass chandelier")
    expect(lamp).to_contain_text("-1.249,90 €", timeout=120_000)
    expect(lamp).to_contain_text("14/10/2026")
    lamp.get_by_role("link").click()
    expect(page.get_by_text("The amount is the receipt's total.")).to_be_visible()
    expect(page.get_by_role("article", name="Receipt")).to_contain_text(f"Your receipt {MARKUP}")
    expect(page.locator("wcdcos-panel :is(img, script, iframe)")).to_have_count(0)

    page.get_by_role("searchbox").fill("chandelier")
    expect(page.locator("wcdcos-transactions .item")).to_have_count(1)
    page.get_by_role("searchbox").fill("")

    page.get_by_role("link", name="Review 1").click()
    expect(page.get_by_role("article", name="Receipt")).to_contain_text("Day ticket")
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text("Nothing to review")).to_be_visible()

    page.get_by_role("link", name="Transactions").click()
    details = page.locator("wcdcos-transaction")
    lamp.get_by_role("link").click()
    expect(details).to_contain_text("Brass chandelier")
    details.get_by_role("button", name="Wrong receipt").click()
    expect(details).to_contain_text("No receipt")
    details.get_by_role("button", name="Choose receipt").click()
    page.get_by_role("radio", name="Lumen Lamps").check()
    page.get_by_role("button", name="Link").click()
    details.get_by_role("button", name="Edit").click()
    page.get_by_label("Note", exact=True).fill("For the hall")
    page.get_by_label("What was bought").fill("Brass chandelier, a gift")
    page.keyboard.press("Enter")
    expect(details.locator("dl")).to_contain_text("For the hall")
    expect(details).to_contain_text("Has receipt")
    expect(lamp).to_contain_text("a gift")

    page.get_by_role("link", name="Spending").click()
    expect(page.locator("table[aria-label='By month'] tr").last).to_contain_text("Spent 36,70 €")
    page.get_by_label("Period").select_option("Nov 2026")
    expect(page.get_by_role("group", name="By shop")).not_to_contain_text("Lumen Lamps")
    page.get_by_role("group", name="By shop").get_by_role("button", name="Larch Garden").click()
    expect(page.locator("wcdcos-transactions header")).to_have_text(
        "1 transaction Spent 32,50 €", use_inner_text=True
    )
    page.get_by_role("button", name="Larch Garden (EUR)").click()
    page.get_by_role("searchbox").fill("4,20")
    expect(page.locator("wcdcos-transactions .item")).to_have_text([re.compile("BAKERY")])
    ha.command("frontend/set_user_data", key="language", value=None)


def test_a_statement_with_doubtful_dates_asks_how_to_read_them(visit):
    page = visit("/wcdcos/ledger", width=390)
    statement = b"Date,Description,Amount\n01/02/2025,KIOSK,-3.00\n"

    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload").click()
    chooser.value.set_files({"name": "card.csv", "mimeType": "text/csv", "buffer": statement})
    page.get_by_role("dialog").get_by_label("Account").fill("card")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Month first").click(timeout=120_000)
    page.get_by_role("button", name="Import", exact=True).click()
    kiosk = page.locator(".item", has_text="KIOSK")
    expect(kiosk).to_contain_text("Jan 2, 2025")

    page.get_by_role("link", name="Accounts").click()
    page.get_by_role("region", name="card").get_by_role("button", name="Read again").click()
    page.get_by_role("radio", name="Day first").check()
    page.get_by_role("dialog").get_by_role("button", name="Read again").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.get_by_role("link", name="Transactions").click()
    page.get_by_role("group", name="card").get_by_role("button", name="EUR").click()
    expect(kiosk).to_contain_text(re.compile(r"-€3\.00\s+Feb 1, 2025"))

    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Removed, with 1 transaction.")).to_be_visible()
    expect(kiosk).to_have_count(0)


def test_a_reader_sees_no_buttons_but_export_which_gives_what_the_action_does(ha, visit):
    statement = 'Date,Description,Amount,Currency\n2024-05-01,"=1+""2""",-3,EUR\n'
    ha.write_files({"wcdcos/files/accounting/statements/shared/a.csv": statement})
    ha.call("wcdcos.run_accounting_sync", {}, response=True, timeout=120)
    reader = ha.add_user("bookkeeper", admin=False)
    ha.call("wcdcos.create_group", {"group": "readers"})
    ha.call("wcdcos.add_group_member", {"group": "readers", "user": reader.user_id})
    grant = {"group": "readers", "capability": "documents.read", "target": "app:accounting"}
    ha.call("wcdcos.grant", grant)
    page = visit("/wcdcos/ledger", reader)

    expect(page.locator("wcdcos-transaction h3")).to_be_visible()
    expect(page.locator("wcdcos-ledger button")).to_have_text(["Export"])
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").click()

    exported = ha.call("wcdcos.run_accounting_export_csv", {}, response=True)["result"]["csv"]
    assert Path(download.value.path()).read_bytes().decode("utf-8-sig") == exported
    assert "\"'=1+" in exported

import datetime as dt
from decimal import Decimal

import pytest

from accounting.mail.message import read_message
from accounting.matching.matcher import match
from accounting.matching.model import Link, Transaction
from tests.data.households.builder import mail

DAY = dt.date(2027, 3, 10)
STOOL = "Oak stool  $45.20\nTotal  $45.20"
THREE_THINGS = "Oak stool  $45.20\nWax  $8.15\nBrush  $6.30\nTotal  $59.65"


def charge(name, amount, day=1, description="FERNHILL SUPPLY 0042", currency="USD", **more):
    date = DAY + dt.timedelta(day)
    amount = -Decimal(amount)
    return Transaction(
        id=name, date=date, amount=amount, description=description, currency=currency, **more
    )


def receipt(name, text=STOOL, day=0, subject="Your receipt", **more):
    sent = str(DAY + dt.timedelta(day))
    raw = mail(subject, text, sent=sent, headers={"Message-ID": f"<{name}>"}, **more)
    (found,) = read_message(raw).receipts
    return found


def outcome(transactions, receipts, **links):
    annotations = match(transactions, receipts, **links)
    return {name: " ".join((each.status, *each.receipts)) for name, each in annotations.items()}


def test_match_says_what_was_bought_and_why():
    assert match([charge("a", "45.20")], [found := receipt("r")])["a"].to_json() == {
        "status": "matched",
        "receipts": ["<r>"],
        "receipt_ids": [found.id],
        "merchant": "Fernhill Supply",
        "items": ["Oak stool"],
        "summary": "Fernhill Supply: Oak stool",
        "reasons": [
            "The amount is the receipt's total.",
            "The bank's text names the merchant.",
            "The receipt is dated 1 day earlier.",
        ],
        "difference": None,
        "model_category": None,
    }


def test_one_receipt_annotates_one_of_two_equal_coffees():
    coffees = [charge("a", "45.20"), charge("b", "45.20")]
    assert outcome(coffees, [receipt("r")]) == {"a": "matched <r>", "b": "unmatched"}
    both = outcome(coffees, [receipt("r"), receipt("s")])
    assert sorted(both.values()) == ["matched <r>", "matched <s>"]


def test_equal_orders_keep_their_sequence():
    orders = [receipt("r"), receipt("s", STOOL.replace("Oak stool", "Lamp"), day=3)]
    charges = [charge("a", "45.20", 3), charge("b", "45.20", 6)]
    assert outcome(charges, orders) == {"a": "matched <r>", "b": "matched <s>"}


def test_equal_orders_on_one_day_are_only_suggested():
    orders = [receipt("r"), receipt("s", STOOL.replace("Oak stool", "Lamp"))]
    charges = [charge("a", "45.20", 1), charge("b", "45.20", 2)]
    assert {each.status for each in match(charges, orders).values()} == {"suggested"}


def test_month_without_a_receipt_does_not_shift_a_subscription():
    months = [receipt(f"m{n}", day=30 * n) for n in (0, 1, 2)]
    charges = [charge(f"t{n}", "45.20", 30 * n + 1) for n in (1, 2, 3)]
    assert outcome(charges, months) == {
        "t1": "matched <m1>",
        "t2": "matched <m2>",
        "t3": "unmatched",
    }


def test_parcels_list_the_items_that_their_amounts_show():
    order = receipt("r", THREE_THINGS, subject="Order 5512")
    found = match([charge("a", "53.35"), charge("b", "6.30", 9)], [order])
    assert [(each.status, each.items) for each in found.values()] == [
        ("matched", ("Oak stool", "Wax")),
        ("matched", ("Brush",)),
    ]


def test_parcels_list_no_items_when_nothing_shows_which():
    order = receipt("r", THREE_THINGS, subject="Order 5512")
    found = match([charge("a", "30.00"), charge("b", "29.65", 9)], [order])
    assert {(each.status, each.receipts, each.items) for each in found.values()} == {
        ("matched", ("<r>",), ())
    }


def test_order_paid_in_full_pays_for_no_parcel_as_well():
    order = receipt("r", THREE_THINGS, subject="Order 5512")
    parcel = receipt("s", "- Wax\nShipment total: $8.15", 2, "Shipped: order 5512")
    charges = [charge("a", "59.65"), charge("b", "8.15", 3)]
    assert outcome(charges, [order, parcel]) == {"a": "matched <r>", "b": "unmatched"}


def test_tip_is_matched_and_shown():
    found = match([charge("a", "52.20")], [receipt("r")])["a"]
    assert (found.status, found.difference) == ("matched", 7)
    assert found.summary.endswith("(7.00 more than the receipt)")


@pytest.mark.parametrize(
    "other", [charge("a", "90.00"), charge("a", "52.20", 9), charge("a", "52.20", 1, "DELI")]
)
def test_tip_needs_size_date_and_merchant(other):
    assert outcome([other], [receipt("r")]) == {"a": "unmatched"}


@pytest.mark.parametrize(
    ("transaction", "status"),
    [
        (
            charge("a", "49.87", original_amount=Decimal("-45.20"), original_currency="EUR"),
            "matched",
        ),
        (charge("a", "49.87", 1, "FERNHILL 45.20 EUR"), "matched"),
        (charge("a", "49.87"), "suggested"),
        (charge("a", "45.20"), "suggested"),
        (charge("a", "45.20", 1, "CORNER DELI"), "unmatched"),
    ],
)
def test_other_currency_needs_the_original_amount(transaction, status):
    assert match([transaction], [receipt("r", STOOL.replace("$", "€"))])["a"].status == status


def test_refund_takes_the_notice_and_leaves_the_purchase():
    order = receipt("r", THREE_THINGS, subject="Order 5512")
    notice = receipt("s", "We refunded $8.15 for order 5512.", 10, "Your refund")
    charges = [charge("a", "59.65"), charge("b", "-8.15", 12), charge("c", "-59.65", 3)]
    assert outcome(charges, [order, notice]) == {
        "a": "matched <r>",
        "b": "matched <s>",
        "c": "unmatched",
    }
    assert match(charges, [order, notice])["b"].summary == "Refund from Fernhill Supply: Wax"


@pytest.mark.parametrize("day", [-8, 0, 14])
def test_receipt_may_come_before_or_after_the_charge(day):
    assert outcome([charge("a", "45.20", day)], [receipt("r")]) == {"a": "matched <r>"}


def test_confirmation_invoice_and_forwarded_copy_are_one_purchase():
    copy = (
        "From: Fernhill Supply <a@fernhill.example>\nDate: 10 March 2027\nSubject: Order 5512\n\n"
    )
    mails = [
        receipt("order", subject="Order 5512"),
        receipt("invoice", f"Order 5512\n{STOOL}", 4, "Invoice 990017"),
        receipt("copy", copy + STOOL, 20, "Fwd: Order 5512", sender="Sam <sam@home.example>"),
    ]
    found = match([charge("a", "45.20"), charge("b", "45.20", 5)], mails)
    assert sorted(sorted(each.receipts) for each in found.values()) == [
        [],
        ["<copy>", "<invoice>", "<order>"],
    ]


def test_shop_and_payment_service_tell_of_one_purchase():
    service = receipt(
        "service",
        "You paid $45.20 to Fernhill Supply\nTransaction ID: 9XK2210",
        subject="Receipt for your payment to Fernhill Supply",
        sender="PayPal <service@paypal.example>",
    )
    charges = [charge(name, "45.20", 1, "PAYPAL INST XFER") for name in "ab"]
    found = match(charges, [receipt("shop", subject="Order 5512"), service])
    assert (sorted(found["a"].receipts), found["a"].items) == (
        ["<service>", "<shop>"],
        ("Oak stool",),
    )
    assert found["b"].status == "unmatched"


def test_one_transfer_pays_two_invoices():
    invoices = [
        receipt("r", subject="Invoice 990017"),
        receipt("s", THREE_THINGS, 3, "Invoice 990044"),
    ]
    transfer = charge("a", "104.85", 20, "Transfer 990017 + 990044")
    assert outcome([transfer], invoices) == {"a": "matched <r> <s>"}


def test_another_invoice_number_is_no_match():
    transfer = charge("a", "45.20", 20, "FERNHILL invoice 990018")
    assert outcome([transfer], [receipt("r", subject="Invoice 990017")]) == {"a": "unmatched"}


@pytest.mark.parametrize(
    ("description", "status"),
    [
        ("FERNHILLSUPPLY.COM", "matched"),
        ("SQ *FERNHIL", "matched"),
        ("FRNHLL SPLY 555-0101", "matched"),
        ("KLB HANDELS UG", "matched"),
        ("OFFICE SUPPLY DEPOT", "suggested"),
        ("CORNER DELI LLC", "suggested"),
    ],
)
def test_bank_text_decides_between_matched_and_suggested(description, status):
    assert match([charge("a", "45.20", 1, description)], [receipt("r")])["a"].status == status


def test_rejected_receipt_goes_to_the_next_transaction_with_all_its_copies():
    mails = [receipt("r", subject="Order 5512"), receipt("s", day=1, subject="Shipped: order 5512")]
    charges = [charge("a", "45.20"), charge("b", "45.20", 4)]
    found = outcome(charges, mails, rejected=[Link("a", mails[1].id)])
    assert found == {"a": "unmatched", "b": "matched <r> <s>"}


def test_confirmed_link_wins_over_any_evidence():
    charges = [charge("a", "45.20"), charge("b", "40.00", 200, "CASH")]
    links = [Link("b", "<r>"), Link("gone", "<missing>")]
    assert outcome(charges, [receipt("r")], confirmed=links) == {
        "a": "unmatched",
        "b": "matched <r>",
    }


def test_confirming_one_parcel_leaves_the_other_its_match():
    order = receipt("r", THREE_THINGS, subject="Order 5512")
    charges = [charge("a", "30.00"), charge("b", "29.65", 9)]
    found = match(charges, [order], confirmed=[Link("a", "<r>")])
    assert (found["a"].status, found["a"].difference) == ("matched", Decimal("-29.65"))
    assert (found["b"].status, found["b"].items) == ("matched", ())


def test_reminder_does_not_take_the_place_of_its_invoice():
    invoice = receipt("invoice", subject="Invoice 43833")
    reminder = receipt("late", "Invoice 43833 for $45.20 is overdue.", 24, subject="Invoice 43833")
    transfer = charge("a", "45.20", 26, "FERNHILL SUPPLY INV 43833")
    assert outcome([transfer], [invoice, reminder]) == {"a": "matched <invoice>"}


def test_failed_try_is_not_listed_with_the_payment_that_followed():
    failed = receipt("try", f"We tried your card.\n{STOOL}", subject="Order FH-20391")
    paid = receipt("paid", day=1, subject="Payment for order FH-20391")
    assert outcome([charge("a", "45.20", 2)], [failed, paid]) == {"a": "matched <paid>"}


@pytest.mark.parametrize(
    ("subject", "day", "status"),
    [
        ("Order FH-20391", 0, "matched"),
        ("Order FH-20391", 4, "suggested"),
        ("Thanks for your order FH-20391", 4, "matched"),
    ],
)
def test_mail_from_after_the_charge_has_to_state_a_purchase(subject, day, status):
    found = receipt("r", day=day, subject=subject)
    assert outcome([charge("a", "45.20")], [found]) == {"a": f"{status} <r>"}


@pytest.mark.parametrize(
    ("description", "status"),
    [
        ("PETROVALE 5521 ALDER FALLS PA", "suggested"),
        ("ALDER FALLS AQUAR", "matched"),
        ("A. FALLS AQUARIUM", "matched"),
    ],
)
def test_sharing_a_town_does_not_name_the_merchant(description, status):
    found = receipt("r", sender="Alder Falls Aquarium <tickets@fish.example>")
    assert outcome([charge("a", "45.20", 1, description)], [found]) == {"a": f"{status} <r>"}

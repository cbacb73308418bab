"""The columns are those of Amazon's exports. The orders are invented."""

import csv
import io
import json
import zipfile

import pytest

from accounting.mail.files import read_file
from accounting.matching.matcher import match
from accounting.matching.model import Transaction
from tests.data.households.builder import mail

OLD = "Website;Order ID;Order Date;Currency;Total Owed;Quantity;Payment Instrument Type"
OLD = [*OLD.split(";"), "Order Status", "Ship Date", "Product Name"]
RENAMED = {
    "Total Owed": "Total Amount",
    "Quantity": "Original Quantity",
    "Payment Instrument Type": "Payment Method Type",
}
FIRST, SECOND = "111-1111111-1111111", "111-2222222-2222222"
ROWS = [
    ["Amazon.com", order, "2027-03-01T18:02:11Z", "USD", amount, count, "Visa - 4242", *rest]
    for order, amount, count, *rest in (
        (FIRST, "1,021.60", "1", "Closed", "2027-03-02T09:00:00Z", 'Laptop, 14"'),
        (FIRST, "10.8", "2", "Closed", "2027-03-09T09:00:00Z and 2027-03-09T11:00:00Z", "Café mug"),
        (FIRST, "5.40", "1", "Closed", "2027-03-09T09:00:00Z", "Tea"),
        (SECOND, "7.00", "0", "Cancelled", "Not Available", "Kite"),
    )
]
REFUNDS = "OrderID,ReversalID,RefundCompletionDate,Currency,AmountRefunded,Status\n"
REFUNDS += f"{FIRST},r1,2027-03-20T10:00:00Z,USD,5.4,Completed\n"


def table(columns=OLD, rows=ROWS, **options):
    csv.writer(text := io.StringIO(), **options).writerows([columns, *rows])
    return text.getvalue()


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


EXPORT = zipped(
    {
        "Retail.OrderHistory.1/Retail.OrderHistory.1.csv": table(),
        "Retail.OrdersReturned.Payments.1/Retail.OrdersReturned.Payments.1.csv": REFUNDS,
        "Retail.CartItems.1/Retail.CartItems.1.csv": "ASIN,ProductName,Quantity\nB0,Drone,1\n",
    }
)


def read(name, data):
    readings = list(read_file(name, io.BytesIO(data)))
    problems = [it.message for reading in readings for it in reading.problems]
    return [it for reading in readings for it in reading.receipts], problems


def summaries(receipts, *charges):
    transactions = [
        Transaction.from_json(
            {"id": day, "date": f"2027-{day}", "amount": amount, "description": "AMZN Mktp US*2K4L"}
        )
        for day, amount in charges
    ]
    return [it.status == "matched" and it.summary for it in match(transactions, receipts).values()]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("new.csv", table([RENAMED.get(it, it) for it in OLD]).encode("utf-8-sig")),
        ("excel.csv", ("My orders\n" + table(delimiter=";")).encode("cp1252")),
        ("a.json", json.dumps([dict(zip(OLD, row, strict=True)) for row in ROWS]).encode()),
        ("a.zip", zipped({"Your Amazon Orders/Order History.csv": table()})),
    ],
    ids=["new", "excel", "json", "zip"],
)
def test_every_form_gives_the_same_receipts(name, data):
    expected = read("a.csv", table().encode())
    assert [str(it.total) for it in expected[0]] == ["1021.60", "16.20", "1037.80"]
    assert read(name, data) == expected


def test_each_charge_has_the_items_of_its_parcel():
    receipts, problems = read("Your Orders.zip", EXPORT)
    charges = ("03-03", "-1021.60"), ("03-04", "-7.00"), ("03-10", "-16.20"), ("03-21", "5.40")
    assert (problems, summaries(receipts, *charges)) == (
        [],
        [
            'Amazon.com: Laptop, 14"',
            False,
            "Amazon.com: 2 × Café mug, Tea",
            "Refund from Amazon: Tea",
        ],
    )


def test_a_table_with_no_rows_in_an_export_is_no_problem():
    export = zipped({"orders.csv": table(), "refunds.csv": REFUNDS.splitlines(True)[0]})
    assert read("a.zip", export) == read("a.csv", table().encode())


@pytest.mark.parametrize("count", ["12", "12.0", "12,000", "1.2E+01", "1,20e1", " +12 "])
def test_a_quantity_as_a_spreadsheet_spells_it(count):
    [receipt], _ = read("a.csv", table(rows=[[*ROWS[0][:5], count, *ROWS[0][6:]]]).encode())
    assert [it.quantity for it in receipt.items] == [12]


def test_a_json_row_that_leaves_out_a_field_is_not_dropped():
    rows = [dict(zip(OLD, row, strict=True)) for row in ROWS[:3]]
    del rows[0]["Product Name"], rows[1]["Total Owed"]
    receipts, [problem] = read("a.json", json.dumps(rows).encode())
    assert [str(it.total) for it in receipts] == ["1021.60", "5.40", "1027.00"]
    assert "no readable date or amount" in problem


def test_it_names_the_items_of_a_mail_that_lists_none():
    text = f"Order #{FIRST}\nThanks for your order.\nOrder Total: $1,037.80"
    raw = mail("Your order", text, sender="Amazon.com <a@amazon.example>", sent="2027-03-01")
    receipts = read("1.eml", raw)[0] + read("a.zip", EXPORT)[0]
    assert summaries(receipts, ("03-02", "-1037.80")) == [
        'Amazon.com: Laptop, 14", 2 × Café mug, Tea'
    ]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.zip", EXPORT[:200], "damaged zip"),
        ("a.zip", zipped({"a.txt": "Hello"}), "no order history"),
        ("a.csv", b"Date,Amount\n2027-03-01,4.00\n", "is not a mail"),
        ("a.json", json.dumps([dict(zip(OLD, ROWS[0], strict=True))]).encode()[:-9], "cut short"),
        ("a.csv", table(rows=[[*ROWS[0][:4], "1x2", *ROWS[0][5:]]]).encode(), FIRST),
        ("a.csv", b"Order ID,Order Date,Product Name,Total Owed\n1,02/03/2027,Tea,5", "day/month"),
        ("a.csv", table(rows=[]).encode(), "no orders"),
        ("a.csv", ("My orders\n" + table(rows=[])).encode("utf-16"), "no orders"),
        ("a.csv", table().replace("Total Owed", "Sum").encode(), 'no "Total Owed"'),
        ("a.csv", table().replace("Order ID", "Number").encode(), 'no "Order ID"'),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_what_cannot_be_read_is_named(name, data, cause):
    receipts, [problem] = read(name, data)
    assert (receipts, cause in problem) == ([], True)

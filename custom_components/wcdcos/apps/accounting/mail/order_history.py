"""Amazon's export of a customer's orders, as one receipt for each parcel and each refund."""

import datetime as dt
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from ..dates import DateOrder, date_readings
from ..money import currency_code, parse_amount
from ..receipts.model import MAX_ITEMS, MAX_NAME, Item, Kind, Problem, Reading, Receipt, Unreadable
from ..receipts.page import clean
from ..statements.encodings import decode, usual_encodings
from ..statements.grids import csv_grid
from ..statements.model import StatementError
from .message import identified

# Each export spells its columns another way. These are lower case, with letters only.
_COLUMNS = {
    "order": ("orderid", "amazonorderid"),
    "ordered": ("orderdate",),
    "shipped": ("shipdate", "shipmentdate"),
    "name": ("productname", "title"),
    "quantity": ("quantity", "originalquantity", "quantityordered"),
    "amount": ("totalowed", "totalamount", "itemtotal", "ourpricetax", "transactionamount"),
    "refund": ("amountrefunded", "refundamount"),
    "refunded": ("refundcompletiondate", "refunddate"),
    "currency": ("currency", "currencycode", "ourpricecurrencycode", "basecurrencycode"),
    "status": ("orderstatus", "paymentstatus", "status"),
    "card": ("paymentinstrumenttype", "paymentmethodtype"),
    "report": ("itemtotal",),
    "site": ("website", "marketplace"),
}
_NEEDED = {"order": "Order ID", "name": "Product Name", "amount": "Total Owed"}
_NOT_CHARGED = re.compile("cancel|fail|declin", re.IGNORECASE)
_LINES_ABOVE_HEADING = 10

type Record = dict[str, str]


@dataclass(frozen=True, slots=True)
class _Row:
    order: str
    kind: Kind
    day: dt.date
    item: Item
    record: Record


def read_order_history(name: str, data: bytes) -> Reading | None:
    """The receipts in a CSV or JSON file of the export. None for any other file."""
    try:
        text = re.sub("\r\n?", "\n", decode(data, usual_encodings(None)))
        is_json = text.lstrip("\ufeff \t\r\n").startswith(("[", "{"))
        rows = list(_json(text) if is_json else _csv(text))
    except StatementError, ValueError, RecursionError:
        rows = []
    if not (records := list(filter(_is_sale, rows))):
        fault = _why_no_sales({column for row in rows for column in row}, data[:8192])
        return Reading(problems=[fault.problem(name)]) if fault else None
    if not _settle_dates(records):
        reason = "has dates that read as day/month and as month/day. Add the file as Amazon sent it"
        return Reading(problems=[Unreadable("damaged", reason).problem(name)])
    reading = Reading()
    orders: dict[str, list[_Row]] = defaultdict(list)
    for record in records:
        if _NOT_CHARGED.search(record.get("status", "")):
            continue
        if row := _row(record):
            orders[row.order].append(row)
        elif not record.get("amount", record.get("refund", "")).startswith("Not A"):
            cause = f"Order {record['order'][:40]} in {name} has no readable date or amount."
            reading.problems.append(Problem("damaged", cause))
    reading.receipts = [it for rows in orders.values() for it in _receipts(rows) if it.total]
    return reading


def _why_no_sales(columns: set[str], start: bytes) -> Unreadable | None:
    if _is_sale(dict.fromkeys(columns, "?")):
        return Unreadable("not_mail", "has the columns of an order history, but no orders")
    if _has_columns(start):
        return Unreadable("damaged", "is damaged or cut short")
    lacking = [title for column, title in _NEEDED.items() if column not in columns]
    if len(lacking) == 1 and columns & {"order", "ordered"}:
        return Unreadable("damaged", f'looks like an order history, but has no "{lacking[0]}"')
    return None


def has_sales(start: bytes) -> bool:
    """Whether a file begins with orders or refunds. An export has many others, and empty ones."""
    start = start.replace(b"\0", b"").strip()
    return _has_columns(start) and (b"{" in start or len(start.splitlines()) > 1)


def _has_columns(start: bytes) -> bool:
    names = re.split(r'[",;:\t\r\n]', start.replace(b"\0", b"").decode(errors="ignore"))
    return _is_sale(_record(dict.fromkeys(names, "?")))


def _is_sale(record: Record) -> bool:
    return bool(record.get("order")) and (
        {"name", "amount"} <= record.keys() or {"refund", "refunded"} <= record.keys()
    )


def _record(fields: dict[str, object]) -> Record:
    plain = {re.sub("[^a-z]", "", key.lower()): value for key, value in fields.items()}
    return {
        column: clean("" if plain[spelling] is None else str(plain[spelling])).strip()
        for column, spellings in _COLUMNS.items()
        for spelling in reversed(spellings)
        if spelling in plain
    }


def _csv(text: str) -> Iterator[Record]:
    """The first is blank, and stands for the heading."""
    lines = csv_grid(text)
    for at, line in enumerate(lines[:_LINES_ABOVE_HEADING]):
        heading = _record(dict.fromkeys(line.cells))
        if "order" in heading or _NEEDED.keys() - heading.keys() == {"order"}:
            yield heading
            for row in lines[at + 1 :]:
                record = _record({key: row.cell(column) for column, key in enumerate(line.cells)})
                yield record if row.cells != line.cells else {}
            return


def _json(text: str) -> Iterator[Record]:
    """A list of the same rows, by itself or as a field of an object."""
    data = json.loads(text.lstrip("\ufeff"), parse_float=str)
    for rows in data.values() if isinstance(data, dict) else [data]:
        if isinstance(rows, list):
            records = [_record(row) for row in rows if isinstance(row, dict)]
            # A field that one row leaves out is an empty cell.
            blank = {column: "" for record in records for column in record}
            yield from (blank | record for record in records)


def _settle_dates(records: list[Record]) -> bool:
    """Rewrite them in ISO form, in the one order that fits all. False if two orders do."""
    # A parcel that left in two goes has two times.
    cells = [
        (record, column, date_readings(record[column].partition(" and ")[0]))
        for record in records
        for column in ("ordered", "shipped", "refunded")
        if column in record
    ]
    read = [readings for _, _, readings in cells if readings]
    every: list[DateOrder] = ["dmy", "mdy", "ymd"]
    orders = [it for it in every if all(it in readings for readings in read)]
    # Only the old US report has this column.
    orders = ["mdy"] if "mdy" in orders and "report" in records[0] else orders
    if not orders or any(len({it[order] for order in orders}) > 1 for it in read):
        return False
    for record, column, readings in cells:
        record[column] = readings[orders[0]].isoformat() if readings else ""
    return True


def _day(text: str) -> dt.date | None:
    return dt.date.fromisoformat(text) if text else None


def _count(text: str) -> int:
    # Nobody orders a thousand, so 2.000 is two.
    count = parse_amount(re.sub(r"[.,]0+$", "", text))
    return int(count) if count and 1 <= count < 10_000 and count % 1 == 0 else 1


def _row(record: Record) -> _Row | None:
    refund = "name" not in record or "amount" not in record
    amount = parse_amount(record["refund" if refund else "amount"].strip("'"))
    shipped = _day(record.get("refunded" if refund else "shipped", ""))
    day = shipped or (None if refund else _day(record.get("ordered", "")))
    if amount is None or not day:
        return None
    name = " ".join(record.get("name", "").split())[:MAX_NAME]
    item = Item(name, _count(record.get("quantity", "")), amount)
    kind: Kind = "refund" if refund else "shipment" if shipped else "order"
    return _Row(record["order"][:40], kind, day, item, record)


def _receipts(rows: list[_Row]) -> Iterator[Receipt]:
    """Amazon charges for what it sends, or else for the whole order at once."""
    parcels: dict[tuple[dt.date, Kind, int], list[_Row]] = defaultdict(list)
    for number, row in enumerate(rows):
        parcels[row.day, row.kind, number if row.kind == "refund" else 0].append(row)
    for (day, kind, _), parcel in parcels.items():
        yield _receipt(parcel, kind, day)
    bought = [row for row in rows if row.kind != "refund"]
    if len({(row.day, row.kind) for row in bought}) > 1:
        day = _day(bought[0].record.get("ordered", "")) or min(row.day for row in bought)
        yield _receipt(bought, "order", day)


def _receipt(rows: list[_Row], kind: Kind, day: dt.date) -> Receipt:
    order, record = rows[0].order, rows[0].record
    total = sum((row.item.amount or Decimal(0) for row in rows), Decimal(0))
    items: dict[str, Item] = {}
    for item in (row.item for row in rows if row.item.name):
        if same := items.get(item.name):
            # A digital order has a row for the price and one for the tax.
            count = same.quantity + item.quantity * (kind == "shipment")
            item = Item(item.name, count, (same.amount or 0) + (item.amount or Decimal(0)))
        items[item.name] = item
    site = record.get("site", "")
    ordered = _day(record.get("ordered", ""))
    receipt = Receipt(
        kind=kind,
        merchant=site[:40] if site.startswith("Amazon") else "Amazon",
        aliases=("Amazon", "AMZN"),
        subject=f"Order {order}",
        date=day,
        other_dates=(ordered,) if ordered and ordered != day and kind != "refund" else (),
        total=-abs(total) if kind == "refund" else total,
        currency=currency_code(record.get("currency", "")),
        numbers=(order,),
        cards=tuple(re.findall(r"\b\d{4}\b", record.get("card", ""))[:4]),
        items=tuple(items.values())[:MAX_ITEMS],
        hints=("exported", "split", "summed"),
    )
    text = "\n".join(f"{it.quantity} × {it.name}\t{it.amount}" for it in receipt.items)
    # Not from the file, so that a later export adds only what is new.
    identity = f"{order} {kind} {day} {total:.2f}"
    return identified(replace(receipt, text=text), identity.encode())

"""The ledger as a table in the terminal."""

from collections import Counter
from operator import itemgetter

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from ..harness.client import Json


def print_ledger(console: Console, transactions: list[Json], problems: list[Json]) -> None:
    table = Table(
        Column("Date", no_wrap=True),
        Column("Account", overflow="fold"),
        Column("Amount", justify="right", no_wrap=True),
        Column("Description", overflow="fold"),
        Column("Receipt", overflow="fold"),
        box=box.SIMPLE_HEAD,
        collapse_padding=True,
        pad_edge=False,
    )
    for row in sorted(transactions, key=itemgetter("date", "account")):
        amount = f"{row['amount']} {row['currency'] or ''}"
        cells = row["date"], row["account"], amount, row["description"], _receipt(row)
        table.add_row(*map(_plain, cells))
    console.print(table)

    statuses = Counter(row["status"] for row in transactions)
    counts = [f"{count} {status}" for status, count in sorted(statuses.items())]
    console.print(", ".join([f"{len(transactions)} transactions", *counts]))
    for problem in problems:
        console.print(_plain(f"Problem with {problem['source']}: {problem['message']}"))


def _receipt(row: Json) -> str:
    summary = row.get("summary") or ""
    return f"Perhaps: {summary}" if row["status"] == "suggested" else summary


def _plain(text: str) -> Text:
    """Mail is written by strangers, so neither markup nor escape codes may take effect."""
    return Text("".join(character if character.isprintable() else " " for character in text))

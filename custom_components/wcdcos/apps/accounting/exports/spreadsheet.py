"""The ledger as a CSV file."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass

from wcdcos import Context, function

from ..ledger import labelling
from ..ledger.store import TRANSACTIONS, Data
from .filters import AccountName, Category, EndDate, Filter, Month, StartDate, Text

PATH = "exports/transactions.csv"
COLUMNS = (
    "date", "account", "amount", "currency", "description", "shop", "status", "summary", "items",
    "note", "receipts", "id", "category", "counts_as",
)  # fmt: skip
# More would not fit in a job's result.
MOST_INLINE = 200_000
_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass
class _Lines:
    text: str
    count: int
    cursor: str | None


@function
async def export_csv(
    ctx: Context,
    month: Month = None,
    start_date: StartDate = None,
    end_date: EndDate = None,
    text: Text = None,
    account: AccountName = None,
    category: Category = None,
) -> Data:
    """Write transactions to exports/transactions.csv in the app's folder, the oldest first."""
    await labelling.label_once(ctx)
    wanted = Filter(
        text=text,
        month=month,
        start_date=start_date,
        end_date=end_date,
        account=account,
        category=category,
    )
    wanted = await wanted.resolved(ctx)
    pages = [await ctx.step(_page, ctx, wanted, None)]
    while pages[-1].cursor:
        pages.append(await ctx.step(_page, ctx, wanted, pages[-1].cursor))
    content = _as_csv([COLUMNS]) + "".join(page.text for page in pages)
    # Without the byte order mark, Excel takes UTF-8 for another encoding.
    await ctx.app.files.write(PATH, content.encode("utf-8-sig"))
    return {
        "path": PATH,
        "count": sum(page.count for page in pages),
        "csv": content if len(content) <= MOST_INLINE else None,
    }


async def _page(ctx: Context, wanted: Filter, cursor: str | None) -> _Lines:
    page = await ctx.app.collection(TRANSACTIONS).page(
        await wanted.where(ctx), search=wanted.search, order_by="date", limit=1000, cursor=cursor
    )
    documents = (it | {"counts_as": _counts_as(it)} for it in page.documents)
    rows = [[_cell(name, it.get(name)) for name in COLUMNS] for it in documents]
    return _Lines(_as_csv(rows), len(rows), page.cursor)


def _counts_as(transaction: Data) -> str:
    plain = "spending" if transaction["amount"].startswith("-") else "income"
    return next((it for it in ("transfer", "refund") if transaction.get(it)), plain)


def _cell(column: str, value: str | list[str] | None) -> str:
    text = "; ".join(value) if isinstance(value, list) else value or ""
    runs = column != "amount" and text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if runs else text


def _as_csv(rows: Iterable[Iterable[str]]) -> str:
    # Every cell is quoted, so that a program set to split at semicolons finds no formula either.
    csv.writer(output := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(rows)
    return output.getvalue()

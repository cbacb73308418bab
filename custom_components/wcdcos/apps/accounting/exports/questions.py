"""Answers from the ledger."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal

from wcdcos import Context, NotFound, function

from ..ledger import labelling, transactions
from ..ledger.store import RECEIPT_TEXTS, RECEIPTS, RECURRING, TRANSACTIONS, Data, as_stored, by_id
from ..money import format_amount
from .filters import (
    AccountName,
    Category,
    EndDate,
    Filter,
    ItemName,
    Merchant,
    Month,
    StartDate,
    Status,
    Text,
)

type Limit = Annotated[int, {"minimum": 1, "maximum": 500}, "The most results to give."]
type Grouping = Literal["month", "year", "shop", "category", "account"]

_LISTED = (
    "id", "account", "date", "amount", "currency", "description", "status", "summary", "items",
    "receipts", "shop", "note", "hold", "category", "transfer", "refund",
)  # fmt: skip
_FIELDS = {"month": "date[:7]", "year": "date[:4]"}
MOST_GROUPS = 1000


@function
async def find_transactions(
    ctx: Context,
    text: Text = None,
    item: ItemName = None,
    merchant: Merchant = None,
    month: Month = None,
    start_date: StartDate = None,
    end_date: EndDate = None,
    amount: Decimal | None = None,
    min_amount: Decimal | None = None,
    max_amount: Decimal | None = None,
    account: AccountName = None,
    status: Status | None = None,
    category: Category = None,
    limit: Limit = 100,
    cursor: str | None = None,
) -> Data:
    """Find bank transactions, the newest first, with what was bought. Money out is negative.

    Args:
        amount: The exact amount. Without a minus, it may be money in or out.
        min_amount: The least amount.
        max_amount: The greatest amount.
        status: Whether a receipt was found.
        cursor: From an earlier answer, to get the next page.
    """
    await labelling.label_once(ctx)
    amounts = amount, min_amount, max_amount
    wanted = Filter(
        text, item, merchant, month, start_date, end_date, account, status, *amounts, category
    )
    wanted = await wanted.resolved(ctx)

    async def find() -> Data:
        ledger, where = ctx.app.collection(TRANSACTIONS), await wanted.where(ctx)
        page = await ledger.page(
            where, search=wanted.search, order_by="-date", limit=limit, cursor=cursor
        )
        return {
            "transactions": [{name: it.get(name) for name in _LISTED} for it in page.documents],
            "total": await ledger.count(where, search=wanted.search),
            "cursor": page.cursor,
        }

    return await ctx.step(find)


@dataclass
class _Tally:
    spent: Decimal = Decimal(0)
    received: Decimal = Decimal(0)
    count: int = 0

    def to_json(self) -> Data:
        sums = {"spent": self.spent, "received": self.received, "net": self.received - self.spent}
        return {name: format_amount(it) for name, it in sums.items()} | {"count": self.count}


@function
async def totals(
    ctx: Context,
    month: Month = None,
    start_date: StartDate = None,
    end_date: EndDate = None,
    text: Text = None,
    item: ItemName = None,
    merchant: Merchant = None,
    account: AccountName = None,
    category: Category = None,
    by: Grouping | None = None,
) -> Data:
    """Add up how much money was spent and received, in each currency apart.

    Transfers between your own accounts are left out, and refunds lower what was spent.

    Args:
        by: Also give the totals of each month, year, shop, category or account.
    """
    await labelling.label_once(ctx)
    wanted = Filter(text, item, merchant, month, start_date, end_date, account, category=category)
    return await ctx.step(_totals, ctx, await wanted.resolved(ctx), by)


async def _totals(ctx: Context, wanted: Filter, by: Grouping | None) -> Data:
    grouped = _FIELDS.get(by or "", by or "account")
    fields = list(dict.fromkeys(["currency", "account", "transfer", "refund", grouped]))
    sums = await ctx.app.collection(TRANSACTIONS).sum(
        "amount", await wanted.where(ctx), by=fields, search=wanted.search
    )
    whole: dict[str, _Tally] = defaultdict(_Tally)
    groups: dict[tuple[str, str], _Tally] = defaultdict(_Tally)
    for found in (it for it in sums if not it.key["transfer"]):
        # Two accounts that name no currency may well be in different ones.
        currency = found.key["currency"] or f"unknown ({found.key['account']})"
        name = found.key[grouped] or ""
        for tally in (whole[currency], groups[name, currency]):
            tally.spent -= found.total if found.key["refund"] else found.negative
            tally.received += 0 if found.key["refund"] else found.positive
            tally.count += found.count
    figures = {currency: whole[currency].to_json() for currency in sorted(whole)}
    answer: Data = {}
    for name in ("spent", "received", "net"):
        answer[name] = {currency: it[name] for currency, it in figures.items()}
        answer[f"{name}_text"] = _in_words(answer[name])
    answer["count"] = sum(tally.count for tally in whole.values())
    answer["transfers"] = sum(it.count for it in sums if it.key["transfer"])
    if by:
        ranked = by in ("shop", "category")
        order = sorted(groups, key=lambda key: (-groups[key].spent if ranked else 0, key))
        answer["groups"] = [
            {by: name, "currency": currency} | groups[name, currency].to_json()
            for name, currency in order[:MOST_GROUPS]
        ]
    return answer


def _in_words(sums: dict[str, str]) -> str:
    """For a message, such as "412.30 EUR, 12.00 USD, 5.00 (cash)"."""
    named = (f"{it} {currency.removeprefix('unknown ')}" for currency, it in sums.items())
    return ", ".join(it for it in named if not it.startswith("0.00 ")) or "0.00"


@function
async def recurring_charges(ctx: Context) -> Data:
    """List subscriptions and other regular charges, with the next one expected and price rises."""
    await labelling.label_once(ctx)
    found = await ctx.app.collection(RECURRING).find(order_by="next_date", limit=MOST_GROUPS)
    return {"charges": [{name: it[name] for name in it if name != "id"} for it in found]}


@function
async def get_transaction(ctx: Context, transaction_id: str) -> Data:
    """Give all that is known of a transaction, with the text of its receipts.

    Args:
        transaction_id: The id of the transaction.
    """
    if not (found := (await transactions.load(ctx, [transaction_id])).get(transaction_id)):
        raise NotFound(f'There is no transaction "{transaction_id[:200]}".')
    ids = found.data.get("receipt_ids", [])
    receipts, texts = await by_id(ctx, RECEIPTS, ids), await by_id(ctx, RECEIPT_TEXTS, ids)
    transaction = as_stored(found.collection, found.data)
    return {"transaction": transaction, "receipts": [receipts[id] | texts[id] for id in ids]}


@function
async def find_receipts(
    ctx: Context,
    text: str | None = None,
    month: Month = None,
    start_date: StartDate = None,
    end_date: EndDate = None,
    limit: Limit = 20,
) -> Data:
    """Find receipts, the newest first, such as one to link to a transaction.

    Args:
        text: Words in the shop's name, the subject, the order number or the items.
    """
    where = await Filter(month=month, start_date=start_date, end_date=end_date).where(ctx)
    found = await ctx.app.collection(RECEIPTS).find(
        where, search=text, order_by="-date", limit=limit
    )
    shown = ("id", "message_id", "date", "merchant", "subject", "total", "currency")
    return {"receipts": [{name: it[name] for name in shown} for it in found]}
